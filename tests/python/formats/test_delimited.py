import csv
from datetime import date

import pytest
from saved_tables import (
    CLEAN,
    HEADER,
    LINE,
    ROWS,
    SAVED,
    SHEET,
    TRIPS,
    file_of,
    read,
    undeclared,
    workbook,
)

from filemart.workspace import Workspace
from loaders.errors import BadFileError
from loaders.formats import delimited
from loaders.formats.tabular import dialect, rows
from loaders.records import InputFile, Reject


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them_give_the_clean_rows(name):
    loaded, rejects = read(SAVED[name])
    assert (list(loaded.values()), rejects) == (ROWS, [])


@pytest.mark.parametrize("name", ["semicolons", "sep line", "utf-16", "titles", "blank rows"])
def test_any_table_gives_its_cells_under_its_own_headers(name):
    headers, found = undeclared(file_of(SAVED[name]))
    assert headers == HEADER.strip().split(",")
    assert [row.cells[1:3] for row in found] == [["0005", "Portland, OR"], ["NA", "Mayagüez"]]


@pytest.mark.parametrize(
    ("content", "headers", "count"),
    [
        ("2024-01-01,5\n2024-01-02,6\n", ["column 1", "column 2"], 2),
        ("1,5;2,5\n3,5;4,5\n", ["column 1", "column 2"], 2),
        ('d1,5,"a;b"\n', ["column 1", "column 2", "column 3"], 1),
        (",value\n0,5\n", ["column 1", "value"], 1),
        ("a,a,\n1,2,3\n", ["a", "a 2", "column 3"], 1),
        ("Log,\n\ntime,value\n10:00,5\n", ["time", "value"], 1),
        ("value\n5\n", ["value"], 1),
        (workbook(notes=[["Saved by hand"]], data=[["a", "b"], [1, 2]]), ["a", "b"], 1),
    ],
    ids=range(8),
)
def test_headers_of_an_undeclared_table(content, headers, count):
    names, found = undeclared(file_of(content))
    assert (names, len(found)) == (headers, count)


def test_line_numbers_are_physical():
    content = "Title\n" + HEADER + "\n" + LINE.replace(" OR", "\nOR") + "# lap 1\n" + LINE
    loaded, rejects = read(content, comment="#")
    assert ([*loaded], loaded[4][2], rejects) == ([4, 7], "Portland,\nOR", [])
    assert [*read(SAVED["xlsx"])[0]] == [4, 5]


def test_best_alias_wins_and_absent_columns_are_left_out():
    [batch] = delimited.read(file_of("OldCode,UniqueCode,FL_DATE\nPA,PA (1),2021-02-01\n"), TRIPS)
    assert batch.rows.to_pylist() == [
        {"line_number": 2, "trip_date": date(2021, 2, 1), "code": "PA (1)"}
    ]


def test_date_from_year_month_and_day():
    loaded, rejects = read("Day,Month,Year\n1,2,2021\n30,2,2021\n,2,2021\n")
    assert loaded == {2: (date(2021, 2, 1),)}
    assert [reject.reason for reject in rejects] == [
        "Year/Month/Day is '2021/2/30', not a date",
        "no trip date",
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("2021-02-13,A,B,0705,soon", "DELAY is 'soon', not a number"),
        ("2021-02-13,A,B,0775,1", "LEAVES is '0775', not a time of day from 0000 to 2400"),
        (",A,B,0705,1", "no trip date"),
        ("2021-02-13,A,B,0705", "4 fields where a row has 5"),
        ("2021-02-13,A,Portland, OR,0705,", "6 fields where a row has 5"),
        ('2021-02-13,A,"B,0705,1', "a quote is opened and never closed"),
        ('2021-02-13,A,B,0705,"1', "a quote is opened and never closed"),
    ],
)
@pytest.mark.parametrize("after", [0, 2])
def test_a_bad_line_costs_only_itself(line, reason, after):
    loaded, rejects = read(HEADER + LINE * 2 + line + "\n" + LINE * after)
    assert list(loaded.values()) == [ROWS[0]] * (2 + after)
    assert rejects == [Reject(4, reason, line)]


def test_two_stray_quotes_do_not_join_their_rows():
    loaded, rejects = read(
        HEADER + '2021-02-13,"A,B,1,1\n2021-02-14,C,D,2,2\n2021-02-15,E",F,3,3\n'
    )
    assert ([*loaded], [reject.line_number for reject in rejects]) == ([3, 4], [2])


def test_a_row_that_lost_a_field_does_not_borrow_the_trailing_comma():
    _, rejects = read((HEADER + LINE * 2 + "2021-02-13,A,705,1\n").replace("\n", ",\n"))
    assert [reject.line_number for reject in rejects] == [4]


def test_rows_above_the_header_are_not_taken_for_titles():
    assert read(LINE + CLEAN)[1] == [Reject(1, "a row above the header", LINE.strip())]


@pytest.mark.parametrize("missing", range(2, 5))
def test_last_line_cut_inside_its_last_value(missing):
    loaded, [reject] = read(HEADER + LINE * 5 + LINE[:-missing])
    assert len(loaded) == 5
    assert "cut short" in reject.reason


def test_last_value_of_no_fixed_form_is_not_taken_for_cut():
    assert read(HEADER + LINE.replace("1.50", "1.25") * 5 + LINE.replace("1.50\n", "2"))[1] == []


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(rows, "BLOCK_LENGTH", 200)
    monkeypatch.setattr(dialect, "HEAD_ROWS", 3)


@pytest.mark.usefixtures("small_blocks")
def test_late_evidence_settles_the_whole_file():
    early = "1/2/2021;A;B;705;1.234\n" * 50
    loaded, rejects = read(HEADER.replace(",", ";") + early + "13/2/2021;A;B;705;0,5\n")
    assert (loaded[2], rejects) == ((date(2021, 2, 1), "A", "B", 705, 1234), [])


@pytest.mark.usefixtures("small_blocks")
def test_a_cell_of_several_lines_may_cross_blocks():
    loaded, rejects = read(HEADER + '2021-02-13,A,"one\ntwo\nthree",705,1\n' * 40)
    assert ([*loaded], rejects) == (list(range(2, 122, 3)), [])


@pytest.mark.usefixtures("small_blocks")
def test_a_late_stretch_in_the_other_order_is_not_swapped_silently(monkeypatch):
    monkeypatch.delenv("FILEMART_DATE_ORDER", raising=False)
    lines = ["1/13/2021,A\n"] * 500 + ["1/2/2021,A\n", "13/2/2021,A\n"]
    with pytest.raises(BadFileError, match="FILEMART_DATE_ORDER"):
        read("FL_DATE,CODE\n" + "".join(lines))


@pytest.mark.usefixtures("small_blocks")
def test_the_dates_of_bts_have_the_month_first_until_one_says_otherwise():
    content = "FL_DATE,CODE\n" + "2/1/2021 12:00:00 AM,A\n" * 50
    assert set(read(content)[0].values()) == {(date(2021, 2, 1), "A")}
    with pytest.raises(BadFileError, match="some the day"):
        read(content + "13/1/2021 12:00:00 AM,A\n")


@pytest.mark.parametrize(
    "cell", ["1" * 500_000 + "x", "1/2/2021 10:00" + " " * 500_000 + "x"], ids=[1, 2]
)
def test_a_huge_cell_is_rejected_rather_than_pondered(cell):
    loaded, [reject] = read(f"{CLEAN}{cell},A,B,{cell},{cell}\n")
    assert (list(loaded.values()), reject.line_number) == (ROWS, 4)


def test_an_error_in_a_workbook_is_not_an_empty_cell():
    _, [reject] = read(workbook(trips=[*SHEET, [*SHEET[-1][:-1], "#DIV/0!"]]))
    assert reject[:2] == (6, "DELAY is '#DIV/0!', not a number")


def test_the_month_column_settles_day_and_month():
    assert read("Month,FL_DATE\n2,1/2/2021\n")[0] == {2: (date(2021, 2, 1),)}


def test_real_files_give_what_the_csv_module_gives(real_data):
    paths = sorted(real_data.glob("flights/allfields_*.csv"))
    assert paths
    for path in paths:
        [batch] = Workspace.here().area("flights").read(InputFile(path.name, path))
        with path.open(encoding="cp1252", newline="") as stream:
            expected = list(csv.DictReader(stream))
        assert batch.rows["tail_number"].to_pylist() == [r["TAIL_NUM"] or None for r in expected]
        assert batch.rows["arr_delay"].to_pylist() == [
            float(row["ARR_DELAY"]) if row["ARR_DELAY"] else None for row in expected
        ]
