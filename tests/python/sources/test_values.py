"""Nearly typed columns, durations, unpivoting, time zones and checks."""

import io
import json
import re
import shlex
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import fastavro
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from filemart.cli.add import app
from loaders.errors import BadFileError, UsageError
from loaders.formats import spellings


def add(project, content, options="", name="a.csv"):
    """As it is typed, with no terminal."""
    words = ["add", "t", str(project.save(f"samples/{name}", content)), *shlex.split(options)]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    project.save("samples/.done", "")


def answered(project, content, answer=0):
    """The question, and then the rows after one of the answers that it offers."""
    with pytest.raises(UsageError) as asked:
        add(project, content)
    add(project, content, re.findall("`(--.*?)`", str(asked.value))[answer])
    found = project.read(content)
    return str(asked.value), [row[1:] for row in found["t"]], found["rejects"]


def unasked(project, content):
    add(project, content)
    found = project.read(content)
    assert not found["rejects"]
    return [row[1:] for row in found["t"]]


def workbook(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


MARKS = "town,rain,sun,wind\nAyr,1.5,10,100\nBude,\u2013,--,200 b\nCork,:,30,: c\nDeal,2.5,..,400\n"


def test_marks_and_flags_are_asked_about_once_and_the_flags_are_kept(project):
    question, rows, rejects = answered(project, MARKS)
    assert "rain is mostly numbers, but has '\u2013', ':'." in question
    assert rows == [
        ("Ayr", Decimal("1.5"), 10, 100, None),
        ("Bude", None, None, 200, "b"),
        ("Cork", None, 30, None, ": c"),
        ("Deal", Decimal("2.5"), None, 400, None),
    ]
    assert not rejects
    later = project.read("town,rain,sun,wind\n:,1,2,3 e\nEly,?,1,2\nFife,1,2,3\n")
    assert later["t"][0] == (2, ":", 1, 2, 3, "e")
    assert later["rejects"] == [(3, "rain is '?', not a number that fits decimal(18,2)")]
    before = project.text()
    add(project, MARKS)
    assert project.text() == before


def test_the_other_answer_is_text(project):
    assert answered(project, MARKS, 1)[1][1] == ("Bude", "\u2013", "--", "200 b")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Pending", "14-Mar-2024", "15-Mar-2024"], [None, date(2024, 3, 14), date(2024, 3, 15)]),
        (["2024-03-14", "0000-00-00", "2024-03-15"], [date(2024, 3, 14), None, date(2024, 3, 15)]),
        (["10,50", "1.020,25", "4.75", "(3)"], [10.5, 1020.25, 4.75, -3]),
        (["$1.50", "free", "($2.00)"], [1.5, None, -2]),
        (["ND"] * 20 + [f"{n}.50" for n in range(8)], [None] * 20 + [n + 0.5 for n in range(8)]),
        (["1.50", "2.50", "9.50 (refunded 2.25)"], [1.5, 2.5, 9.5]),
        (["7:30", "37:15", "-0:45"], [7.5, 37.25, -0.75]),
    ],
)
def test_a_nearly_typed_column_is_typed_by_what_is_offered(project, cells, expected):
    _, rows, rejects = answered(project, "who,x\n" + "".join(f'a,"{e}"\n' for e in cells))
    assert ([row[1] for row in rows], rejects) == (expected, [])


def test_each_currency_is_kept_beside_its_amount(project):
    _, rows, _ = answered(project, "who,paid\na,€10.00\nb,-$5.25\nc,£-1.50\nd,2.00 CHF\n")
    assert [row[1:] for row in rows] == [(10, "€"), (-5.25, "$"), (-1.5, "£"), (2, "CHF")]


def test_a_mistake_is_rejected_and_not_taken_for_a_mark(project):
    _, rows, rejects = answered(project, "who,day\na,2024-02-28\nb,2024-02-31\nc,2024-03-01\n")
    assert (len(rows), rejects) == (2, [(3, "day is '2024-02-31', not a date")])


def test_a_mistake_is_found_among_dates_that_have_the_day_first(project):
    days = [f"{day}.09.2024" for day in range(10, 30)]
    content = "who,day\n" + "".join(f"a,{each}\n" for each in [*days, "010.09.2024"])
    assert answered(project, content)[2] == [(22, "day is '010.09.2024', not a date")]


def test_strings_in_json_may_group_thousands(project):
    content = json.dumps([{"paid": each, "rate": 1.125} for each in ("$1,000", "-$2,500.50", "$3")])
    assert unasked(project, content) == [(1000, 1.125), (-2500.5, 1.125), (3, 1.125)]


def test_strings_in_json_that_show_no_decimal_mark_are_asked_about(project):
    assert answered(project, '[{"paid": "$1,000"}, {"paid": "$3"}]')[1] == [(1000,), (3,)]


def test_dashes_and_dots_are_no_value_with_no_question(project):
    rows = unasked(project, "who,x\na,1.5\nb,--\n--,..\nd,2.5\n")
    assert rows == [("a", 1.5), ("b", None), ("--", None), ("d", 2.5)]


def test_a_timestamp_as_db2_writes_it(project):
    rows = unasked(project, "who,at\na,2024-03-14-08.21.36.470000\n")
    assert rows == [("a", datetime(2024, 3, 14, 8, 21, 36, 470000))]


def test_a_stray_word_may_be_rejected_instead(project):
    _, rows, rejects = answered(project, "who,paid\na,1.50\nb,2.50\nc,EUR\nd,3.00\n", 2)
    assert (len(rows), [line for line, _ in rejects]) == (3, [4])


def test_a_files_text_never_reaches_dbt_as_jinja(project):
    content = "who,paid\na,1.50\nb,2.50\nc,{{ x }}\nd,3.00\n"
    assert [line for line, _ in answered(project, content)[2]] == [4]
    assert project.text().count("{{") == 1, "only the query of its freshness"
    with pytest.raises(UsageError, match="Jinja"):
        add(project, content, "--missing '{{ x }}'")
    with pytest.raises(UsageError, match="load_id cannot name a column"):
        add(project, content, "--beside paid=load_id")


def test_a_remark_is_kept_beside_its_date(project):
    content = "who,day\na,07/16/2024\nb,07/17/2024\nc,07/15/2024 as of 07/12/2024\n"
    assert unasked(project, content)[2] == ("c", date(2024, 7, 15), "as of 07/12/2024")


def test_the_thirties_are_in_doubt_beside_the_last_century(project):
    mixed = "id,born\n1,13/02/85\n2,14/02/35\n"
    with pytest.raises(UsageError, match=r"14/02/35 .*`--last-year 2029`"):
        project.add(mixed)
    project.add("id,born\n1,13/02/85\n")
    assert project.read("id,born\n1,13/02/25\n2,14/02/35\n")["t"][1][2].year == 2035
    with pytest.raises(BadFileError, match="14/02/35 could be in either century"):
        project.read(mixed)
    project.add(mixed, last_year=2029)
    assert project.read(mixed)["t"][1][2].year == 1935


def test_with_either_mark_a_number_that_shows_neither_is_rejected(project):
    add(project, "who;x\na;1,5\nb;2.5\n", "--spelling x=either_mark")
    found = project.read("who;x\na;1,234\nb;1,5\nc;2.5\n")
    assert ([row[2] for row in found["t"]], found["rejects"][0][0]) == ([1.5, 2.5], 2)


def test_the_decimal_mark_shows_through_a_flag(project):
    add(project, "who;x\na;2.5\nb;1 b\n", "--beside x=flag")
    assert project.read("who;x\na;1,5 b\nb;1.234 e\n")["t"] == [
        (2, "a", 1.5, "b"),
        (3, "b", 1234, "e"),
    ]


@pytest.mark.parametrize(
    ("text", "halves"),
    [
        ("200 (p)", ("200", "(p)")),
        ("9.50 (refunded 2.25)", ("9.50", "(refunded 2.25)")),
        ("159 [130 - 188]", ("159", "[130 - 188]")),
        ("Rs.100", ("100", "Rs.")),
        ("<.5", (".5", "<")),
        ("\u20135 e", ("\u20135", "e")),
        ("5.25- EUR", ("5.25-", "EUR")),
        ("1 234,5 kr", ("1 234,5", "kr")),
        ("1 to 2", ("1 to 2", None)),
    ],
)
def test_a_sign_stays_with_its_number(text, halves):
    assert spellings.split(text) == halves


@pytest.mark.parametrize(
    "cells",
    [["12", "14", "12a"], ["536365", "536366", "C536379"], ["5", "tea", "jam"], ["07:30", "09:15"]],
)
def test_codes_words_and_times_of_day_are_text_with_no_question(project, cells):
    assert project.add("n,x\n" + "".join(f"1,{each}\n" for each in cells))["x"] == "varchar"


def test_a_number_may_be_a_mark(project):
    content = "who,x\na,-999\nb,2\n"
    add(project, content, "--missing -999")
    assert [row[2] for row in project.read(content)["t"]] == [None, 2]


def test_a_formula_that_only_quotes_its_text_is_that_text(project):
    content = '="Date"\t="Code"\t="Paid"\n="20240315"\t="000123"\t10.50\n="20240316"\t=""\t2.25\n'
    assert list(project.add(content)) == ["date", "code", "paid"]
    assert project.read(content)["t"] == [
        (2, date(2024, 3, 15), "000123", 10.5),
        (3, date(2024, 3, 16), None, 2.25),
    ]


def test_durations_are_hours_and_times_of_day_are_not(project):
    spans = [timedelta(hours=each) for each in (7.5, 25, 230.5)]
    content = workbook(["long", "short", "start"], *([e, spans[0], time(7, 30)] for e in spans))
    types = project.add(content, "a.xlsx")
    assert types == {"long": "double", "short": "double", "start": "varchar"}
    assert sum(row[1] for row in project.read(content, "a.xlsx")["t"]) == 263
    assert project.read("long,short,start\nP1DT1H30M,0:00:36,\n")["t"] == [(2, 25.5, 0.01, None)]


WIDE = "Region,2024-01,2024-02\nNorth,1.50,2.50\nSouth,3.00,\n"
BY_MONTH = r"month=^\d{4}-\d\d$"


def test_a_new_month_needs_no_edit(project):
    project.add(WIDE, unpivot=BY_MONTH, key="Region")
    assert "key: [region, month]" in project.text()
    project.edit("mode: merge", 'mode: merge\n            ignore: "*"')
    found = project.read("Region,Note,2024-02,2024-03\nNorth,x,2.50,4\n")
    assert found["t"] == [(2, "North", "2024-02", 2.5), (2, "North", "2024-03", 4)]


def test_lines_are_counted_and_rejected_whole_when_unpivoted(project):
    types = project.add(WIDE, unpivot=BY_MONTH)
    assert types == {"region": "varchar", "month": "varchar", "value": "decimal(18,2)"}
    assert "columns: [load_id, line_number, month]" in project.text("fct_t.yml")
    later = "Sales\n\n2024-03;Region;2024-02\n5;North;2,5\nx;South;1\n6;West;\n"
    found = project.read(later)
    assert found["t"] == [
        (4, "North", "2024-03", 5),
        (4, "North", "2024-02", 2.5),
        (6, "West", "2024-03", 6),
        (6, "West", "2024-02", None),
    ]
    reason = "value is 'x', not a number that fits decimal(18,2), under 2024-03"
    assert (found["rejects"], found["findings"]) == ([(5, reason)], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Region,Total\nNorth,1\n", "none of its headers"),
        ("Region,Y2024,Y2024\nNorth,1,1\n", "two columns are headed Y2024"),
        ("Region,Y2024,Y2024 plan\nNorth,1,2\n", "both give the year 2024"),
    ],
)
def test_headers_that_cannot_be_unpivoted_hold_the_file(project, content, cause):
    assert project.add("Region,Y2023\nNorth,1\n", unpivot=r"year=Y(\d+)")["year"] == "bigint"
    with pytest.raises(BadFileError, match=cause):
        project.read(content)


def test_a_sheet_that_gains_a_month_has_grown(project):
    project.add("Region,M1\nNorth,1\n", unpivot="month=^M")
    [first] = project.load(**{"a.csv": "Region,M1,M2\nNorth,1,2\n"}).entries
    [second] = project.load(**{"a.csv": "Region,M1,M2,M3\nNorth,1,2,3\n"}).entries
    assert (second.status, second.series, second.rows_loaded) == ("loaded", first.load_id, 1)


def test_a_snapshot_that_loses_most_of_its_months_is_held(project):
    project.add("Region,M1\nNorth,1\n", unpivot="month=^M", mode="snapshot")
    project.load(**{"a.csv": "Region,M1,M2,M3,M4\nNorth,1,2,3,4\nSouth,5,6,7,8\n"})
    [entry] = project.load(**{"b.csv": "Region,M1\nNorth,1\nSouth,5\n"}).entries
    assert "it has 2 rows in place of 8" in entry.reason


def test_members_of_json_are_unpivoted_too(project):
    content = json.dumps([{"shop": "a", "q1": 1, "q2": 2}, {"shop": "b", "q1": 3, "q2": 4}])
    project.add(content, "a.json", unpivot="quarter=^q")
    assert [row[2:] for row in project.read(content, "a.json")["t"]][1:3] == [("q2", 2), ("q1", 3)]


def stamps(*texts):
    return "n,at\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))


def test_a_zone_applies_to_times_with_no_offset(project):
    project.add(stamps("2024-01-15 12:00:00"), time_zone="Europe/Berlin")
    found = project.read(
        stamps(
            *("2024-01-15 12:00:00", "15-Jul-2045 12:00", "2024-07-15T12:00:00-04:00"),
            *("2024-10-27 02:30:00", "2024-10-27 03:30:00", "2024-03-31 02:30:00"),
        )
    )
    assert [f"{row[2]:%H:%M}" for row in found["t"]] == [
        "11:00",
        "10:00",
        "16:00",
        "00:30",
        "02:30",
    ]
    assert "not a date and time in Europe/Berlin" in found["rejects"][0][1]
    assert found["findings"][0].startswith("1 of its times, such as 2024-10-27 02:30:00, are in")
    for text, hour in [("2024-07-15 12:00:00", 10), ("2024-07-15T12:00:00Z", 12)]:
        assert project.read(stamps(text))["t"][0][2].hour == hour


@pytest.mark.parametrize(("text", "hour"), [("12:00:00", 11), ("12:00:00Z", 12)])
def test_a_zone_applies_to_json_too(project, text, hour):
    content = f'{{"n": 1, "at": "2024-01-15T{text}"}}\n' * 3
    project.add(content, "a.jsonl", time_zone="Europe/Berlin")
    assert project.read(content, "a.jsonl")["t"][0][2].hour == hour


def test_a_format_says_which_of_its_times_are_instants(project):
    noon = datetime(2024, 1, 15, 12)
    kinds = {"local": pa.timestamp("us"), "instant": pa.timestamp("us", "Asia/Tokyo")}
    parquet, avro = io.BytesIO(), io.BytesIO()
    pq.write_table(pa.table({name: pa.array([noon], e) for name, e in kinds.items()}), parquet)
    logical = {"local": "local-timestamp-micros", "instant": "timestamp-micros"}
    fields = [{"name": n, "type": {"type": "long", "logicalType": e}} for n, e in logical.items()]
    row = dict.fromkeys(kinds, pa.scalar(noon).value)
    fastavro.writer(avro, {"type": "record", "name": "r", "fields": fields}, [row])
    project.add(parquet.getvalue(), "a.parquet", time_zone="Europe/Berlin")
    for content in (parquet, avro):
        assert project.read(content.getvalue())["t"] == [(1, noon.replace(hour=11), noon)]


def test_times_with_and_without_offsets_need_a_zone(project):
    mixed = stamps("2024-01-15 12:00:00", "2024-01-15T12:00:00+01:00")
    with pytest.raises(UsageError, match="`--time-zone UTC`"):
        project.add(mixed)
    with pytest.raises(UsageError, match="IANA"):
        project.add(mixed, time_zone="Berlin")
    project.add(stamps("2024-01-15 12:00:00"))
    with pytest.raises(BadFileError, match="time_zone: UTC"):
        project.read(mixed)


def test_a_row_that_fails_a_check_is_rejected_with_the_rule(project):
    content = "sku,qty\na,1\nb,-1\nc,\nd,2\nx,3\n"
    add(
        project,
        content,
        """--check 'qty > 0' --check "sku not in ('X', 'Y')" --clean 'sku=upper(sku)'""",
    )
    found = project.read(content)
    assert [row[1] for row in found["t"]] == ["A", "C", "D"]
    assert found["rejects"] == [
        (3, "fails the check qty > 0"),
        (6, "fails the check sku not in ('X', 'Y')"),
    ]
    with pytest.raises(UsageError, match="price"):
        add(project, content, "--check 'price > 0'")


def test_a_record_that_fails_a_check_takes_its_items_with_it(project):
    content = json.dumps([{"id": n, "items": [{"sku": f"s{n}"}]} for n in (1, 2, 3)])
    project.add(content, "a.json", check="id <> 2")
    assert [row[-1] for row in project.read(content, "a.json")["t__items"]] == ["s1", "s3"]


def test_a_failed_check_holds_a_snapshot(project):
    project.add("sku,qty\na,1\nb,2\nc,3\n", mode="snapshot", key="sku", check="qty > 0")
    [entry] = project.load(**{"a.csv": "sku,qty\na,1\nb,-2\nc,3\n"}).entries
    assert "fails the check qty > 0. That row would count as gone" in entry.reason
