import base64
import gzip
import hashlib
import io
import os
import tracemalloc
import zipfile

import pytest
from harness import zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.formats import containers
from loaders.records import InputFile

MEMBERS = {"a.csv": b"a,b\n" * 50, "in/b.csv": b"1,2\n" * 50}


def unpack(content, scratch):
    """{path: its bytes, or why it has none}"""
    found = {}
    file = InputFile("delivery", content)
    for member in containers.members(file, hashlib.sha256(content).hexdigest(), scratch):
        with member.file.open() as stream:
            found[member.path] = str(member.problem) if member.problem else stream.read()
    return found


def test_zips_and_gzips_nest(tmp_path):
    inner = zipped({"in\\b.csv.gz": gzip.compress(b"b")})
    assert unpack(zipped({"a.csv": "a", "x.zip": inner}), tmp_path) == {
        "a.csv": b"a",
        "x.zip/in/b.csv.gz": b"b",
    }


def test_nesting_is_limited(tmp_path):
    content = b"a"
    for _ in range(containers.MAX_NESTING + 1):
        content = gzip.compress(content)
    assert "deep" in unpack(content, tmp_path)[""]


@pytest.mark.parametrize("name", ["../up.csv", "/etc/up.csv", "a\\..\\..\\up.csv", "C:\\up.csv"])
def test_a_path_that_climbs_is_refused_and_the_rest_is_read(tmp_path, name):
    found = unpack(zipped({name: "x", "good.csv": "y"}), tmp_path)
    assert found.pop("good.csv") == b"y"
    assert ["climbs out" in reason for reason in found.values()] == [True]


def test_a_damaged_member_does_not_cost_the_others(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("a.csv", "first")
        archive.writestr("b.csv", "second")
    found = unpack(content.getvalue().replace(b"first", b"firsT"), tmp_path)
    assert "damaged" in found["a.csv"]
    assert found["b.csv"] == b"second"


def test_a_cut_zip_is_not_taken_for_a_zip_stored_inside_it(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("inner.zip", zipped({"a.csv": "a"}))
        archive.writestr("b.csv", "second")
    assert "cut short" in unpack(content.getvalue()[:-30], tmp_path)[""]


def test_a_gzip_bomb_is_refused_and_leaves_nothing_behind(tmp_path):
    bomb = gzip.compress(bytes(8 << 20)) * 40
    assert "times its packed size" in unpack(bomb, tmp_path)[""]
    assert not list(tmp_path.iterdir())


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_damage_gives_a_reason_or_the_true_content(tmp_path_factory, data):
    whole = data.draw(st.sampled_from([zipped(MEMBERS), gzip.compress(MEMBERS["a.csv"], mtime=0)]))
    content = bytearray(whole)
    for _ in range(data.draw(st.integers(1, 3))):
        content[data.draw(st.integers(4, len(whole) - 1))] = data.draw(st.integers(0, 255))
    content = content[: data.draw(st.just(len(whole)) | st.integers(4, len(whole)))]

    found = unpack(bytes(content), tmp_path_factory.getbasetemp())

    reasons = [each for each in found.values() if isinstance(each, str)]
    read = [each for each in found.values() if isinstance(each, bytes)]
    assert all(each in MEMBERS.values() for each in read)
    assert reasons or len(read) == (2 if whole.startswith(b"PK") else 1)


@pytest.mark.parametrize(
    "spelling",
    [b"N\xc3\xbcrburg", b"Nu\xcc\x88rburg", b"N\x81rburg"],
    ids=["UTF-8", "a Mac's two characters", "Windows' code page"],
)
def test_a_name_with_no_flag_for_its_encoding_is_read_as_meant(tmp_path, spelling):
    stand_in = "x" * len(spelling)
    content = zipped({f"{stand_in}/gps.avro": "a"}).replace(stand_in.encode(), spelling)
    assert unpack(content, tmp_path) == {"N\u00fcrburg/gps.avro": b"a"}


def test_deflate64_is_read_and_its_damage_is_seen(tmp_path):
    # As 7-Zip packs a text that repeats from further back than plain Deflate can reach.
    content = base64.b64decode(
        "UEsDBBUAAAAJALOjn11K5e+urQAAAFqcAAAHAAAAZmFyLmNzduXesQkAIAwAME/xtSp0ERH6/+DsCZJckqyze0b1"
        "EXM1Ho/H4/F4PB6Px+PxeDwej8fj8Xg8Ho/H4/F4PB6Px+PxeDwej8fj8Xg8Ho/H4/F4PB6Px+PxeDwej8fj8Xg8"
        "Ho/H4/F4PB6Px+PxeDwej8fj8Xg8Ho/H4/F4PB6Px+PxeDwej8fj8Xg8Ho/H4/F4PB6Px+PxeDwej8fj8Xg8Ho/H"
        "4/F4PB6P94MnE3cBUEsBAj8DFQAAAAkAs6OfXUrl766tAAAAWpwAAAcAJAAAAAAAAAAggKSBAAAAAGZhci5jc3YK"
        "ACAAAAAAAAEAGABtDd6nZZndAQAAAAAAAAAAAAAAAAAAAABQSwUGAAAAAAEAAQBZAAAA0gAAAAAA"
    )
    text = b"from far back" + bytes(40_000) + b"from far back"
    assert zipfile.ZipFile(io.BytesIO(content)).infolist()[0].compress_type == 9
    assert unpack(content, tmp_path) == {"far.csv": text}
    for at in range(40, 100, 10):
        flipped = content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]
        assert "damaged" in unpack(flipped, tmp_path)["far.csv"]


def test_deflate64_is_read_in_little_memory():
    # Random bytes pack to stored blocks, which the two methods spell alike.
    content = bytearray(zipped({"big.bin": os.urandom(8 << 20)}))
    content[8] = content[content.rindex(b"PK\x01\x02") + 10] = 9
    archive = zipfile.ZipFile(io.BytesIO(content))
    tracemalloc.start()
    with containers.zips.open_member(archive, archive.infolist()[0]) as stream:
        size = sum(map(len, iter(lambda: stream.read(1 << 16), b"")))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (size, peak < 1 << 20) == (8 << 20, True)
