"""Workbooks that are no .xlsx, and the files that hold no table that is read."""

import struct
from datetime import date

import pytest
from harness import zipped

from loaders.errors import BadFileError, UsageError

OPEN = "urn:oasis:names:tc:opendocument:xmlns"


def ods(rows, manifest=""):
    spaces = " ".join(f'xmlns:{name}="{OPEN}:{name}:1.0"' for name in ("office", "table", "text"))
    lines = "".join(f"<table:table-row>{each}</table:table-row>" for each in rows)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{lines}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": content,
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        }
    )


def cell(value, more=""):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    text = f"<text:p>{value}</text:p>"
    return f"<table:table-cell office:value-type={kind} {more}>{text}</table:table-cell>"


def xlsb(cells):
    def record(kind, body=b""):
        return (
            bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7])
            + bytes([len(body)])
            + body
        )

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, bytes(16)) + record(145)
    for (row, column), value in cells.items():
        kind, body = (6, wide(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
        sheet += record(0, struct.pack("<I", row) + bytes(21))
        sheet += record(kind, struct.pack("<II", column, 0) + body)
    listed = record(156, struct.pack("<II", 0, 1) + wide("rId1") + wide("S"))
    link = '<Relationship Id="rId1" Target="worksheets/sheet1.bin"/>'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "xl/workbook.bin": record(131) + record(143) + listed + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{link}</Relationships>",
            "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        }
    )


def spreadsheet_ml(*rows):
    lines = "".join(f"<Row>{each}</Row>" for each in rows)
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    return (
        f'\ufeff\ufeff<?xml version="1.0"?>\n<Workbook xmlns={space} xmlns:ss={space}>'
        f'<Worksheet ss:Name="S"><Table>{lines}</Table></Worksheet></Workbook>'
    )


def data(value, kind="String", more=""):
    return f'<Cell {more}><Data ss:Type="{kind}">{value}</Data></Cell>'


ROWS = [("Shop", "Paid"), ("Zoë", 1.5), ("Ely", 2.25)]
HEAD = "<tr><th>Shop</th><th>Paid</th></tr>"
KINDS = {
    "a.ods": ods([cell(a) + cell(b) for a, b in ROWS]),
    "a.xlsb": xlsb({(r, c): each for r, row in enumerate(ROWS) for c, each in enumerate(row)}),
    "html.xls": f"<table>{HEAD}<tr><td><b>Zo&euml;<td>1.5<tr><td>Ely&nbsp;<td>2.25</table>",
    "xml.xls": spreadsheet_ml(
        data("Shop") + data("Paid"), *(data(a) + data(b, "Number") for a, b in ROWS[1:])
    ),
}


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_is_drafted_with_no_question_and_loads(project, name):
    assert project.add(KINDS[name], name) == {"shop": "varchar", "paid": "decimal(18,2)"}
    assert project.read(KINDS[name], name)["t"] == [(2, "Zoë", 1.5), (3, "Ely", 2.25)]
    [entry] = project.load(**{name: KINDS[name]}).entries
    assert (entry.file_name, entry.rows_loaded) == (name, 2)


def test_merged_and_skipped_cells_keep_the_others_in_their_columns(project):
    project.add("Shop,Day,Paid\nAyr,2024-01-31,1.5\n")
    day, names = "2024-01-31", ("Shop", "Day", "Paid")
    contents = [
        "<table><tr><th>Shop<th>Day<th>Paid"
        f"<tr><td rowspan=2>Ayr<td>{day}<td>1<tr><td><td>2</table>",
        spreadsheet_ml(
            "".join(map(data, names)),
            data("Ayr", more='ss:MergeDown="1"')
            + data(f"{day}T00:00:00.000", "DateTime")
            + data(1),
            data(2, "Number", 'ss:Index="3"'),
        ),
        ods(
            [
                "".join(map(cell, names)),
                cell("Ayr", 'table:number-rows-spanned="2"') + cell(day) + cell(1),
                "<table:covered-table-cell/><table:table-cell/>" + cell(2),
            ]
        ),
    ]
    for content in contents:
        rows = project.read(content, "a.xls")["t"]
        assert rows == [(2, "Ayr", date(2024, 1, 31), 1), (3, "Ayr", None, 2)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"<table>{HEAD}<tr><td>Ayr<td>1.234</table>", "decimals or thousands"),
        (f"<table>{HEAD}<tr><td>Ayr<td>1", "ends inside a table"),
        ("<html><body>Please log in</body></html>", "web page with no table"),
        (KINDS["xml.xls"][:-30], "not a readable workbook"),
        (ods([cell("a", 'table:number-columns-repeated="99999999"')]), "over the limit"),
        (xlsb({(0, 0): "a", (1_000_000, 16_000): "b"}), "over the limit"),
        (spreadsheet_ml(data("a", more='ss:Index="99999999"')), "over the limit"),
    ],
    ids=range(7),
)
def test_what_could_be_misread_or_is_too_large_is_held(project, content, cause):
    project.add("Shop,Paid\nAyr,1.5\n")
    with pytest.raises(BadFileError, match=cause):
        project.read(content, "a.xls")


def test_an_ampersand_need_not_be_escaped(project):
    names = ["M&S", "M&amp;S", "<![CDATA[M&S]]>"]
    content = spreadsheet_ml(data("Shop") + data("Paid"), *(data(e) + data(1) for e in names))
    project.add(content, "a.xls")
    assert [row[1] for row in project.read(content, "a.xls")["t"]] == ["M&S"] * 3


def ole(stream):
    return b"\xd0\xcf\x11\xe0".ljust(512, b"\0") + stream.encode("utf-16-le").ljust(128, b"\0")


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("a PDF", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n"),
        ("a mail", "From: a@example.com\nMIME-Version: 1.0\nSubject: Sales\n\nAttached.\n"),
        ("a mail", ole("__substg1.0_0037001F")),
        ("an encrypted workbook", ole("EncryptedPackage")),
        ("an encrypted workbook", ods([], "<encryption-data/>")),
        ("a Word document", zipped({"[Content_Types].xml": "", "word/document.xml": ""})),
        ("an image", b"\x89PNG\r\n\x1a\n"),
        ("a 7z archive", b"7z\xbc\xaf\x27\x1c"),
    ],
    ids=range(8),
)
def test_what_is_not_read_is_named(project, kind, content):
    with pytest.raises(UsageError, match=f"it is {kind}, not a table"):
        project.add(content)


def test_a_report_that_starts_with_from_and_to_is_no_mail(project):
    content = "From: 2024-01-01\nTo: 2024-01-31\n\nShop,Paid\nAyr,1.5\nEly,2\n"
    assert list(project.add(content)) == ["shop", "paid"]
