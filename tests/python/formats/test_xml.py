import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.errors import BadFileError
from loaders.formats.structured import xml
from loaders.records import InputFile

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def walk(content, record="r"):
    file = InputFile("a.xml", content.encode() if isinstance(content, str) else content)
    return xml.elements(file, lambda element: xml.name(element) == record)


def test_records_keep_their_ancestors_and_lines_while_the_rest_is_freed():
    rows = "".join(f"<r>{n}</r>\n<other><x/></other>" for n in range(70_000))
    seen, most_held = [], 0
    for record in walk(f'<a xmlns="urn:x" site="S"><b id="1">{rows}</b><b id="2"><r>z</r></b></a>'):
        parent, top = record.iterancestors()
        seen.append((top.get("site"), parent.get("id"), record.text, record.sourceline))
        if len(seen) % 1000 == 0:
            most_held = max(most_held, len(parent))
    assert seen == [("S", "1", str(n), n + 1) for n in range(70_000)] + [("S", "2", "z", 70_001)]
    assert most_held < 10_000


@pytest.mark.parametrize(
    "content",
    [
        "<r>1<!-- c -->2<?p i?>&#176;<![CDATA[<]]>&amp;</r>",
        "<!DOCTYPE a><a><r>12°&lt;&amp;</r></a>",
        "<a><r>12°&lt;&amp;</r></a>".encode("utf-16"),
        "<a><r>12°&lt;&amp;</r></a>".encode("utf-8-sig"),
        '<?xml version="1.0" encoding="windows-1252"?><r>12°&lt;&amp;</r>'.encode("cp1252"),
    ],
)
def test_text_is_whole(content):
    assert [record.text for record in walk(content)] == ["12°<&"]


def test_a_record_inside_a_record_is_part_of_it():
    assert [xml.raw_text(each) for each in walk("<a><r><r/></r> </a>")] == ["<r><r/></r>"]


def test_no_other_file_is_read(tmp_path):
    (tmp_path / "secret").write_text("hush")
    (tmp_path / "dtd").write_text('<!ENTITY e "hush">')
    for doctype in (
        f'[<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]',
        f'[<!ENTITY % p SYSTEM "{(tmp_path / "dtd").as_uri()}"> %p;]',
        f'SYSTEM "{(tmp_path / "dtd").as_uri()}"',
    ):
        for body in "<r>&e;</r>", '<r x="&e;"/>':
            with pytest.raises(BadFileError, match=r"(?i)entit"):
                list(walk(f"<!DOCTYPE a {doctype}><a>{body}</a>"))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r>&e10;</r>', "declares XML entities"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r a="&e10;"/>', "entit"),
        ("<a>" * 257 + "</a>" * 257, "nest over 256 deep"),
        ("<a><r>" + "<x>one value</x>" * 600_000 + "</r></a>", "<r> holds over 8 MB"),
        ("<a>\n<r>1</r>\n<r>2", "line 3: the XML is cut short"),
        ("<a>\n<r>&nbsp;</r></a>", "line 2: .*nbsp"),
        ("<a/><a/>", "malformed"),
        ("", "line 1: the XML is cut short"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_their_cause(content, reason):
    with pytest.raises(BadFileError, match=reason):
        list(walk(content))


def test_the_stated_depth_is_read():
    assert len(list(walk("<a>" * 255 + "<r/>" + "</a>" * 255))) == 1


SOUND = ("<a>" + "".join(f'<b n="{n}"><r>{n}</r></b>\n' for n in range(40)) + "</a>").encode()


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, len(SOUND) - 1))
def test_no_cut_goes_unseen(length):
    with pytest.raises(BadFileError):
        list(walk(SOUND[:length]))
