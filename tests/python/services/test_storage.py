"""The storage interface, on a folder and on Blob Storage."""

import gzip
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest


def read(storage, key):
    with storage.open(key) as file:
        return file.read()


def keys(storage, folder):
    return sorted(file.key for file in storage.list(folder))


@pytest.mark.parametrize("content", [b"", b"a,b\r\n", gzip.compress(b"packed", mtime=0)])
@pytest.mark.parametrize("name", ["a.csv", "Zürich 50% #1 a+b&c=d?.csv", "%2F'[x].csv"])
def test_a_file_comes_back_as_it_was_put(storage, name, content):
    storage.put(f"landing/x/{name}", content)
    storage.sync()
    assert read(storage, f"landing/x/{name}") == content
    [listed] = storage.list("landing")
    assert listed == storage.stat(f"landing/x/{name}")
    assert listed.size == len(content)
    assert not storage.is_being_written(listed.key)


def test_a_large_file_is_put_from_a_path_and_read_from_anywhere(storage, tmp_path):
    content = random.Random(1).randbytes(9 << 20)
    (tmp_path / "large").write_bytes(content)
    storage.put("archive/large", tmp_path / "large")
    with storage.open("archive/large") as file:
        storage.remove("archive/large")
        assert file.read() == content
        file.seek(-5, 2)
        assert file.read() == content[-5:]


def test_a_listing_has_every_depth_but_no_neighbour(storage):
    for key in ("lake/a", "lake/b/c/d", "lakeside/e"):
        storage.put(key, b"x")
    storage.prepare("lake/empty")
    assert keys(storage, "lake") == ["lake/a", "lake/b/c/d"]
    assert keys(storage, "nothing") == []


def test_a_missing_file(storage):
    assert storage.stat("lake/none") is None
    assert not storage.is_being_written("lake/none")
    storage.remove("lake/none")
    with pytest.raises(FileNotFoundError):
        storage.open("lake/none")


def test_of_racing_creators_one_wins_even_with_the_same_content(storage):
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda _: storage.create("lake/1", b"same"), range(8)))
    assert won.count(True) == 1
    assert not storage.create("lake/1", b"other")
    assert read(storage, "lake/1") == b"same"
    assert keys(storage, "lake") == ["lake/1"]


def test_a_file_is_removed_only_if_it_is_still_the_one_listed(storage):
    storage.put("landing/a", b"old")
    [old] = storage.list("landing")
    storage.put("landing/a", b"new")
    storage.remove("landing/a", old.version)
    assert read(storage, "landing/a") == b"new"
    [new] = storage.list("landing")
    storage.remove("landing/a", new.version)
    assert keys(storage, "landing") == []


def test_a_worker_process_can_be_given_the_storage(storage):
    storage.put("lake/a", b"x")
    assert read(pickle.loads(pickle.dumps(storage)), "lake/a") == b"x"


def test_a_file_grows_only_where_it_is_expected_to_end(storage):
    assert not storage.append("lake/a", b"x")
    assert storage.stat("lake/a") is None
    storage.begin("lake/a")
    assert storage.append("lake/a", b"one", at=0)
    storage.begin("lake/a")
    assert storage.append("lake/a", b"!")
    for wrong in (0, 3, 9):
        assert not storage.append("lake/a", b"two", at=wrong)
    assert storage.append("lake/a", b"two", at=4)
    assert read(storage, "lake/a") == b"one!two"
