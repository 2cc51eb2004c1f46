"""JSON as a stream, and the telling apart of formats."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.errors import BadFileError
from loaders.formats.detect import format_of
from loaders.formats.structured import json as decoder
from loaders.formats.structured import paths
from loaders.records import InputFile

PLAIN = st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text(max_size=30)
VALUES = st.recursive(PLAIN, lambda v: st.lists(v) | st.dictionaries(st.text(max_size=3), v))


def documents(text, window=4):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoder, "WINDOW_LENGTH", window)
        found = decoder.documents(InputFile("a.json", text.encode()), decoder.NATIVE)
        return list(map(decoder.whole, found))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(VALUES, min_size=1, max_size=3), st.integers(1, 40), st.sampled_from([None, 2]))
def test_the_stream_gives_what_the_standard_library_does(values, window, indent):
    assert documents("\n".join(json.dumps(v, indent=indent) for v in values), window) == values


@pytest.mark.parametrize("window", [4, 1000])
@pytest.mark.parametrize("text", ['{"a": [{"b": 12.5}, "xy", true], "c": [1, 2]}', "[[1], 22, {}]"])
def test_no_cut_goes_unseen(text, window):
    for length in range(len(text)):
        with pytest.raises(BadFileError, match="cut short" if length else "empty"):
            documents(text[:length], window)


@pytest.mark.parametrize("window", [4, 1000])
@pytest.mark.parametrize("slip", ["[1,]", "[1 2]", "[,1]", '{"a" 1}', '{"a": 1,}', "{a: 1}", "[1}"])
def test_a_slip_is_named_with_its_line(slip, window):
    with pytest.raises(BadFileError, match="line 3: the JSON is cut short or malformed"):
        documents(f'{{"first": [0,\n0],\n"next": {slip}, "last": "{"x" * 50}"}}', window)


@pytest.mark.parametrize(
    ("form", "path"), [("%s", ""), ('{"data": {"rows": %s}, "shop": "A"}', "data.rows")]
)
def test_a_list_is_never_held_whole(monkeypatch, tmp_path, form, path):
    monkeypatch.setattr(decoder, "WINDOW_LENGTH", 10_000)
    (saved := tmp_path / "a.json").write_text(form % json.dumps([{"a": "x" * 2000}] * 4000))
    tracemalloc.start()
    sizes = [len(record) for _, record in paths.in_json(InputFile("a.json", saved), path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sizes == [2 if path else 1] * 4000  # each has the shop, which stands after the list
    assert peak < saved.stat().st_size / 4


@pytest.mark.parametrize("value", ["x" * 900, {"a": [1] * 300}, dict.fromkeys(range(100))])
def test_what_must_be_held_whole_has_a_limit(monkeypatch, value):
    monkeypatch.setattr(decoder, "MAX_VALUE_LENGTH", 200)
    assert len(documents(json.dumps([1] * 300))[0]) == 300
    with pytest.raises(BadFileError, match="over the limit"):
        documents(json.dumps([value]))


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a", "<r>5</r>", "xml"),
        ("a", '<設備 名="1"/>', "xml"),
        ("a.txt", "<TICKER>,<DATE>\nA,20240601\n", None),
        ("a.txt", "[Time];[Flow]\n1;2\n", None),
        ("a.txt", "{3F2504E0},1\n{3F2504E1},2\n", None),
        ("a.csv", '{"a": 1}\n{"a": 2}\n', "jsonl"),
        ("a.csv", '{\n"a": 1\n}', "json"),
        ("a.jsonl", '[{"a": 1},\n{"a": 2}]', "json"),
        ("a.json", "garbled", "json"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_format_is_known_by_its_content(name, text, kind, encoding):
    assert format_of(InputFile(name, text.encode(encoding))) == kind
