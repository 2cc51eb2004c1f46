"""Tables that were made for people to read: notes below, merged cells, units and amounts."""

import io
import re
from decimal import Decimal

import openpyxl
import pytest
from saved_tables import workbook

from loaders.errors import BadFileError, UsageError
from loaders.formats.tabular import rows

TABLE = "name,job,age,city\nAnn,cook,30,Rome\nBo,,41,Oslo\n"
ROWS = [(2, "Ann", "cook", 30, "Rome"), (3, "Bo", None, 41, "Oslo")]
TYPES = {"name": "varchar", "job": "varchar", "age": "bigint", "city": "varchar"}


@pytest.mark.parametrize(
    "notes",
    [
        "Some,,,\n,,at the,bottom\n",
        "Source: the census,,,\n",
        "Rows:,,2,\n",
        "\nPrinted,,2024,\nPage 1 of 1\n",
        "END",
    ],
)
def test_notes_below_a_later_file_are_rejected_with_the_line_that_skips_them(project, notes):
    project.add(TABLE)
    found = project.read(TABLE + notes)
    assert (found["t"], len(found["rejects"])) == (ROWS, len(notes.strip().splitlines()))
    line = re.search("`(footer: .*?)`", found["rejects"][0][1])[1]
    project.edit("mode: append", f"mode: append\n            {line}")
    found = project.read(TABLE + notes.replace("2", "37"))
    assert (found["t"], found["rejects"]) == (ROWS, [])


def test_notes_in_a_sample_are_asked_about_unless_they_are_plainly_notes(project):
    cells = [line.split(",") for line in (TABLE + "Some,,,\n,,at the,bottom").split("\n")]
    book = workbook(people=cells)
    with pytest.raises(UsageError, match=r"line 4 on .*`--footer skip` or `--footer keep`"):
        project.add(book)
    assert project.add(book, footer="skip") == TYPES
    assert project.read(book)["t"] == ROWS
    project.add(TABLE + "Source: the census,,,\n")
    found = project.read(TABLE + "Cy,,,\nSource: a survey,,,\n")
    assert (found["t"], found["rejects"]) == ([*ROWS, (4, "Cy", None, None, None)], [])


def test_a_record_that_starts_as_the_notes_do_ends_no_table(project):
    project.add(TABLE + "Re: all,,,\n")
    assert len(project.read(TABLE + "Re: Cy,cook,7,Bonn\nDi,,8,Graz\nRe: all,,,\n")["t"]) == 4


def test_a_sparse_last_row_is_a_record(project):
    project.add(TABLE)
    for last in "Cy,,,Bonn", ",,7,", "Cy,,NA,Bonn":
        assert len(project.read(f"{TABLE}{last}\n")["t"]) == 3
    project.add(TABLE + "Cy,,,\n", footer="keep")
    assert len(project.read(TABLE + "Di,,,\n")["t"]) == 3


@pytest.mark.parametrize(
    "count",
    [
        "\n(2 rows affected)\n\nCompletion time: 2024-06-01T10:00:00\n",
        "(2 row(s) affected),,,\n",
        "(2 rows)\n",
        "\n2 rows selected.\n",
    ],
)
def test_the_count_that_a_sql_tool_prints_is_no_row_but_must_be_met(project, count):
    assert project.add(TABLE + count) == TYPES
    found = project.read(TABLE + count)
    assert (found["t"], found["rejects"]) == (ROWS, [])
    with pytest.raises(BadFileError, match="say that it has 9 rows, but it has 2"):
        project.read(TABLE + count.replace("2 row", "9 row"))


def test_the_count_includes_a_row_of_totals(project):
    text = "a,n\nx,1\nTotal,1\n(2 rows)\n"
    project.add(text)
    assert project.read(text)["t"] == [(2, "x", 1)]


def test_notes_may_lie_across_blocks(project, monkeypatch):
    project.add(TABLE + "Source: x\n")
    monkeypatch.setattr(rows, "BLOCK_LENGTH", 1000)
    for count in range(110, 122):
        found = project.read(TABLE + "Cy,cook,30,Rome\n" * count + "Source: x\n" + "and more\n" * 9)
        assert (len(found["t"]), found["rejects"]) == (count + 2, [])


def merged(cells, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(workbook(sales=cells)))
    for each in ranges:
        book["sales"].merge_cells(each)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_merged_cell_belongs_to_each_of_its_rows(project):
    cells = [
        ["Region", "Rep", "Sales"],
        ["East", "Ann", 1],
        [None, "Bo", 2],
        [None, "Total", 3],
        [None, "Cy", 4],
        ["West", "Di", 5],
        [],
    ]
    book = merged(cells, "A2:A4", "A6:A7", "B6:B7", "C6:C7")
    with pytest.raises(UsageError, match="'East Total' may be a sum"):
        project.add(book)
    project.add(book, totals="skip")
    found = project.read(book)
    assert [row[1:] for row in found["t"]] == [
        ("East", "Ann", 1),
        ("East", "Bo", 2),
        (None, "Cy", 4),
        ("West", "Di", 5),
    ]
    assert found["findings"] == []
    with pytest.raises(BadFileError, match=r"under Sales is merged.*`merged: once`"):
        project.read(merged(cells[:3], "C2:C3"))


@pytest.mark.parametrize(("answer", "second"), [("each", 9), ("once", None)])
def test_a_merged_number_may_be_a_total_so_it_is_asked_about(project, answer, second):
    cells = [["Order", "Item", "Postage"], [1, "a", 9], [None, "b"], [2, "c", 4]]
    book = merged(cells, "A2:A3", "C2:C3")
    with pytest.raises(UsageError, match=r"`--merged each`.*`--merged once`"):
        project.add(book)
    project.add(book, merged=answer)
    assert project.read(book)["t"] == [(2, 1, "a", 9), (3, 1, "b", second), (4, 2, "c", 4)]


def test_a_header_cell_may_be_merged_over_two_rows(project):
    cells = [["Shop", "Q1"], [None, "Units", "Amount"], ["a", 1, 2]]
    types = project.add(merged(cells, "A1:A2", "B1:C1"), header="1-2")
    assert list(types) == ["shop", "q1_units", "q1_amount"]


@pytest.mark.parametrize("units", [",mm,,", ",mm,1,h", "-,[mm],%,-"])
def test_a_row_of_units_below_the_given_header_is_asked_about_and_is_never_a_record(project, units):
    text = f"site,rain,wet,sun\n{units}\na,,2,3\nb,4,5,6\nc,7,8,9\n"
    with pytest.raises(UsageError, match="`--skip '") as raised:
        project.add(text, header="1")
    types = project.add(text, header="1", skip=re.search("--skip '(.*?)'", str(raised.value))[1])
    assert list(types.values()) == ["varchar", *["bigint"] * 3]
    assert (project.added.trial.remarks, project.added.trial.skipped) == ([], 1)


AMOUNTS = {
    "dollars": (["$12", "($1,234.50)", "-$3", "$ -", "7"], [12, "-1234.5", -3, 0, 7]),
    "euros": (["12 €", "1.50€", "€ 3", "-4 €", ""], [12, "1.5", 3, -4, None]),
    "francs": (["CHF 1'200", "CHF 2", "CHF (3)", "4- CHF", "n/a"], [1200, 2, -3, -4, None]),
    "share": (["12%", "0.5 %", "-1%", "100%", ""], [12, "0.5", -1, 100, None]),
}


def test_amounts_are_numbers_in_the_currency_of_the_samples(project):
    lines = [AMOUNTS, *zip(*(cells for cells, _ in AMOUNTS.values()), strict=True)]
    text = "".join("\t".join(line) + "\n" for line in lines)
    assert set(project.add(text).values()) == {"decimal(18,2)"}
    found = project.read(text + "€5\t\t\t\n$5\t\t\t0.12\n")
    assert list(zip(*found["t"], strict=True))[1:] == [
        tuple(each if each is None else Decimal(each) for each in values)
        for _, values in AMOUNTS.values()
    ]
    assert [reason for _, reason in found["rejects"]] == [
        "dollars is '€5', not a number that fits decimal(18,2), in $",
        "share is '0.12', not a number that fits decimal(18,2), in %",
    ]


def test_several_currencies_may_stay_text_and_a_decimal_comma_shows_through_one(project):
    text = "any;euros\n$1;1.234,50 €\n€2;2.000 €\n"
    as_text = {"any": {"data_type": "varchar"}}
    assert project.add(text, column_settings=as_text) == {
        "any": "varchar",
        "euros": "decimal(18,2)",
    }
    assert project.read(text)["t"] == [(2, "$1", Decimal("1234.5")), (3, "€2", 2000)]


def test_bare_brackets_are_asked_about_and_later_amounts_are_adopted(project):
    text = "a,b\nx,(5.25)\ny,3.50-\n"
    with pytest.raises(UsageError, match=r"\(5.25\), in b, .*`--brackets negative`"):
        project.add(text)
    project.add("a,b\nx,1\n")
    project.add(text, brackets="negative")
    project.add("a,b\nx,$1\n")
    assert [row[2] for row in project.read(text + "z,$2\n")["t"]] == [-5.25, -3.5, 2]
    assert project.add("a,b,c\nx,1,(2)\n", brackets="text")["c"] == "varchar"
