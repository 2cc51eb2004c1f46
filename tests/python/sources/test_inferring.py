"""What `filemart add` makes of samples, and what it asks instead of guessing."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from harness import zipped

from loaders.errors import BadFileError, UsageError
from loaders.formats import file_dates
from loaders.records import InputFile

DAYS = ["2024-06-01", "2024-06-02", "2024-07-03"]
COLUMNS = {
    "whole": (["1", "-20", "NA"], "bigint", [1, -20, None]),
    "money": (["0.1", "20", "1,234.56"], "decimal(18,2)", map(Decimal, ["0.1", "20", "1234.56"])),
    "rate": (["0.125", "1", ""], "decimal(18,4)", [Decimal("0.125"), 1, None]),
    "measured": (["1.234567", "2.5", "1e-3"], "double", [1.234567, 2.5, 0.001]),
    "zeros": (["1", "007", "12"], "varchar", ["1", "007", "12"]),
    "long_id": (["1", "12345678901234567890", ""], "varchar", ["1", "12345678901234567890", None]),
    "phone": (["+4930123456", "", ""], "varchar", ["+4930123456", None, None]),
    "version": (["1.2.10", "1.3.11", ""], "varchar", ["1.2.10", "1.3.11", None]),
    "flag": (["Yes", "no", ""], "integer", [1, 0, None]),
    "country": (["NO", "NA", "NO"], "varchar", ["NO", "NA", "NO"]),
    "late_word": (["1", "no", "soon"], "varchar", ["1", "no", "soon"]),
    "day": (["1/2/2024", "13/2/2024", ""], "date", [date(2024, 2, 1), date(2024, 2, 13), None]),
    "ship_date": (["20240601", "", ""], "date", [date(2024, 6, 1), None, None]),
    "ticket": (["20240601", "", ""], "bigint", [20240601, None, None]),
    "tag": (["20240601", "20240602", "20240703"], "date", map(date.fromisoformat, DAYS)),
    "zoned": ([f"{each}+02:00" for each in DAYS], "date", map(date.fromisoformat, DAYS)),
    "spaced": (["- 1", "+ 2", "3"], "bigint", [-1, 2, 3]),
    "time": (["2024-06-01T02:00+02:00", "", ""], "timestamp", [datetime(2024, 6, 1), None, None]),
    "empty": (["", "", ""], "varchar", [None] * 3),
}


def test_each_type_holds_every_value_of_the_samples(project):
    rows = [COLUMNS, *zip(*(cells for cells, _, _ in COLUMNS.values()), strict=True)]
    text = "".join("\t".join(row) + "\n" for row in rows)
    assert project.add(text) == {name: each[1] for name, each in COLUMNS.items()}
    read = dict(zip(["line", *COLUMNS], zip(*project.read(text)["t"], strict=True), strict=True))
    assert read == {"line": (2, 3, 4)} | {name: tuple(each[2]) for name, each in COLUMNS.items()}


def test_the_last_row_of_the_last_sample_counts(project):
    samples = {"a.csv": "n,m\n1,1\n", "b.csv": "n,m\n" + "1,1\n" * 5000 + "007,1.5\n"}
    assert project.add(samples, overlap="keep") == {"n": "varchar", "m": "decimal(18,2)"}


def test_headers_become_names_and_each_keeps_its_own_values(project):
    headers = (
        "OrderID,Rain (mm),Rain (in),Größe,Цена,%,2024 total,Line Number,a b,a_b,A B,x,x,,{{ 1/0 }}"
    )
    text = f"{headers}\n{','.join(map(str, range(15)))}\n"
    assert list(project.add(text)) == [
        *("order_id", "rain_mm", "rain_in", "grosse", "tsena", "pct", "_2024_total"),
        *("source_line_number", "a_b", "a_b_2", "a_b_3", "x", "x_13", "column_14", "_1_0"),
    ]
    assert project.read(text)["t"] == [(2, *range(15))]
    assert project.text().count("{{") == 1, "only the query of its freshness"


@pytest.mark.parametrize(
    ("sample", "option", "answer", "written", "value"),
    [
        ("d,x\n01/02/2024,a\n", "--date-order", "dmy", "date_order: dmy", date(2024, 2, 1)),
        ("n;x\n1.234;a\n", "--decimal-mark", ",", 'decimal_mark: ","', 1234),
        ('n,x\n"1,234",a\n', "--decimal-mark", ",", 'decimal_mark: ","', Decimal("1.234")),
        ("d,x\n13/2/55,a\n", "--last-year", "2029", "last_year: 2029", date(1955, 2, 13)),
        ("d,x\n1-Feb-55,a\n", "--last-year", "2068", "last_year: 2068", date(2055, 2, 1)),
        ("a,7\nb,8\n", "--header", "no", "header: false", "a"),
    ],
)
def test_what_can_be_read_in_two_ways_is_asked(project, sample, option, answer, written, value):
    with pytest.raises(UsageError, match=option):
        project.add(sample)
    assert not (project.path / "models/staging/t").exists()
    project.add(sample, ask=lambda *_: answer)
    assert written in project.text()
    assert project.read(sample)["t"][0][1] == value


def test_what_the_samples_prove_settles_later_files_but_does_not_overrule_them(project):
    project.add("d;n\n13/01/2024;1,5\n")
    assert project.read("d;n\n01/02/2024;1.234\n")["t"] == [(2, date(2024, 2, 1), 1234)]
    assert project.read("d,n\n2024-02-01,1.25\n")["t"] == [(2, date(2024, 2, 1), 1.25)]
    with pytest.raises(BadFileError, match=r"are mdy, but dmy is declared.*`date_order: mdy`"):
        project.read("d;n\n01/02/2024;1\n01/13/2024;1\n")


def test_dotted_dates_between_semicolons_have_the_day_first(project):
    project.add("d;n\n01.02.2024;1\n")
    assert "date_order: dmy" in project.text()


def test_a_later_date_of_either_century_is_not_guessed(project):
    project.add("d,n\n13/1/24,1\n")
    with pytest.raises(BadFileError, match=r"13/1/55 could be in either.*`last_year: 2029`"):
        project.read("d,n\n13/1/24,1\n13/1/55,1\n")


def test_a_later_value_is_never_cut_to_fit_its_type(project):
    project.add("id,amount,day\n1,1.50,2024-06-01\n")
    rows = ["0.30000000000000004,2024-06-01 00:00:00", "1,", "2,", "1.555,", "1,2024-06-01 10:30"]
    found = project.read("id,amount,day\n" + "".join(f"1,{row}\n" for row in rows))
    assert found["t"][0] == (2, 1, Decimal("0.3"), date(2024, 6, 1))
    assert found["rejects"] == [
        (5, "amount is '1.555', not a number that fits decimal(18,2)"),
        (6, "day is '2024-06-01 10:30', not a date"),
    ]
    with pytest.raises(BadFileError, match=r"id is 007.*`data_type: varchar`"):
        project.read("id,amount,day\n007,1,\n")


def test_a_repeated_header_is_no_row_of_text(project):
    text = "a,b\nx,y\n\ufeffa,b\nz,w\n"
    project.add(text)
    assert project.read(text)["t"] == [(2, "x", "y"), (4, "z", "w")]


def test_a_row_of_totals_is_never_counted_unasked(project):
    plain = "firm,land,sales\nTotal,France,1\nShell,UK,2\n"
    project.add(plain)
    found = project.read(plain + "Total,,3\nBP,UK,lots\nENI,Italy,1\n")
    assert [row[0] for row in found["t"]] == [2, 3, 6]
    assert [(line, why[:15]) for line, why in found["rejects"]] == [
        (4, "a row of totals"),
        (5, "sales is 'lots'"),
    ]
    project.add(plain + "Grand Total:,,3\n")
    assert 'skip: "^Grand Total:,,"' in project.text()
    found = project.read(plain + "Grand Total:,,3\n")
    assert (len(found["t"]), found["rejects"]) == (2, [])


@pytest.mark.parametrize(
    ("sample", "key"),
    [
        ("amount,name,order_id\n1.5,a,1\n2.5,b,2\n", ("order_id",)),
        ("site,day,n\na,2024-06-01,1\na,2024-06-02,2\nb,2024-06-01,3\n", ("site", "day")),
        ("a,b\nx,1\nx,1\n", ()),
    ],
)
def test_a_key_is_suggested(project, sample, key):
    project.add(sample)
    assert project.added.likely_key == key


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("stock_2024-06-01.csv", {"": datetime(2024, 6, 1)}),
        ("20240601T133000Z.csv", {"": datetime(2024, 6, 1, 13, 30)}),
        ("2024-06-01_2024-06-07.csv", {"": datetime(2024, 6, 7)}),
        ("trips_2024-06.csv", {"": datetime(2024, 6, 1)}),
        ("01-22-2020.csv", {"mdy": datetime(2020, 1, 22)}),
        ("01-02-2020.csv", {"mdy": datetime(2020, 1, 2), "dmy": datetime(2020, 2, 1)}),
        ("2024/06/01/stock.csv", {"": datetime(2024, 6, 1)}),
        ("batch_120240601.csv", {}),
        ("2024-13-45.csv", {}),
    ],
)
def test_the_date_in_a_name(name, found):
    *folders, name = name.split("/")
    assert file_dates.readings(InputFile(name, b"", tuple(folders))) == found


def test_a_files_date_and_folder_are_columns_and_part_of_its_identity(project):
    text = "a,b\nx,1\n"
    project.add(
        {"east/2024-06-01.csv": text}, from_path={"region": "([^/]+)/[^/]+$"}, overlap="keep"
    )
    assert project.read(text, "2024-06-02.csv", folders=("west",))["t"] == [
        (2, "x", 1, date(2024, 6, 2), "west")
    ]
    files = {
        "t/east/2024-06-01.csv": text,
        "t/west/2024-06-01.csv": text,
        "t/east/2024-06-02.zip": zipped({"a.csv": text}),
        "t/east/again 20240602.csv": text,
        "t/nowhere.csv": text,
    }
    statuses = [entry.status for entry in project.load(**files).entries]
    assert statuses == ["loaded", "loaded", "loaded", "duplicate", "quarantined"]


@pytest.mark.parametrize(
    ("sample", "choices", "message"),
    [
        ("a,b\n", {}, "no rows"),
        ("a,b\nx,1\n", {"key": ("c",)}, "no column c. They have a, b"),
        ("a,b\nx,1\n", {"mode": "merge"}, "needs --key"),
        ("a,b\nx,1\n", {"inbox": "sftp://me:hush@host/in"}, "holds a password"),
        ("a,b\nx,1\n", {"encoding": "latin-99"}, "The choices are"),
        ("a,b\nМосква,1\n".encode("cp1251"), {}, "--encoding"),  # noqa: RUF001
        (b"PK\x03\x04 cut", {}, "cut short"),
        ('{"a": [1', {}, "cut short"),
    ],
)
def test_a_draft_that_cannot_work_is_not_written(project, sample, choices, message):
    with pytest.raises(UsageError, match=message):
        project.add(sample, **choices)
    assert not (project.path / "models/staging/t").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("flights", "own areas"),
        ("My Orders.csv", "my_orders"),
        ("findings", "fct_findings.sql exists"),
    ],
)
def test_a_name_that_cannot_be_used(project, name, message):
    assert message in project.filemart("add", name, project.save("a.csv", "a,b\nx,1\n"), status=2)


def test_totals_that_are_checked_must_add_up(project):
    rows = "day;item;amount;rate\n01.06.2024;a;1,10;3\n13.06.2024;b;2,20;5\n"
    project.add(rows + "Summe;;3,30;4\n", totals="check")
    for end, detail in [
        ("Summe;;3,30;4\n", None),
        ("Summe;;9,90;4\n", "It has a total amount of 9.9, but its rows give 3.3."),
        ("", "It has no row of totals, so it may be cut short."),
    ]:
        found = project.read(rows + end)
        assert (len(found["t"]), found["findings"]) == (2, [detail] if detail else [])


def test_totals_that_do_not_add_up_in_the_samples_are_only_skipped(project):
    text = "item,rate\na,3\nb,5\nTotal,4\n"
    project.add(text)
    assert (project.added.trial.remarks, project.read(text)["findings"]) == ([], [])


@pytest.mark.parametrize(
    ("names", "header", "given", "expected"),
    [
        (["2024-06-01.csv"], "Updated At", "", "updated_at"),
        (["2024-06-01.csv"], "Shipped", "", "file_date"),
        (["2024-06-01.csv"], "Updated At", "load_id", "load_id"),
        (["2024-06-01.csv", "a.csv"], "Shipped", "", ""),
    ],
)
def test_a_late_file_does_not_win_where_the_samples_show_what_is_newer(
    project, names, header, given, expected
):
    project.add(dict.fromkeys(names, f"id,{header}\n1,2024-05-01\n"), key=("id",), latest_by=given)
    assert project.added.after.tables["t"].spec.latest_by == expected


def test_a_file_with_no_date_does_not_lose_to_every_dated_one_in_silence(project):
    project.add("id,n\n1,1\n", "2024-06-01.csv", key=("id",))
    with pytest.raises(BadFileError, match="give no file_date"):
        project.read("id,n\n1,2\n", "fix.csv")


def test_subtotals_are_asked_about(project):
    report = "region,rep,sales\nEast,Ann,1\nEast Total,,1\nTotal for Bob,,2\n,Total,3\n"
    report += "Total Oil,Cy,4\n"
    with pytest.raises(UsageError, match=r"'East Total'.*`--skip .*`--totals keep`"):
        project.add(report)
    project.add(report, totals="skip")
    assert project.read(report)["t"] == [(2, "East", "Ann", 1), (6, "Total Oil", "Cy", 4)]


def test_the_dashes_under_a_header_are_no_row(project):
    text = "id,n\n--,-\n1,5\n"
    assert project.add(text) == {"id": "bigint", "n": "bigint"}
    assert project.read(text)["t"] == [(3, 1, 5)]


def test_a_header_of_two_rows_is_joined(project):
    text = "Shop,Q1,,Rain\n,Units,Amount,mm\na,1,2,3\n"
    assert list(project.add(text)) == ["shop", "q1_units", "q1_amount", "rain_mm"]
    assert project.read(f"A title\n{text}")["t"] == [(4, "a", 1, 2, 3)]
    with pytest.raises(BadFileError, match="rain_mm is missing"):
        project.read(text.replace(",mm", ",in"))


def test_notes_that_fill_a_row_are_not_taken_for_the_header(project):
    text = "made by,Ann\nname,age\nBo,7\n"
    with pytest.raises(UsageError, match="Which lines"):
        project.add(text)
    assert project.add(text, header="2") == {"name": "varchar", "age": "bigint"}
    assert project.read(text)["t"] == [(3, "Bo", 7)]


def test_a_later_sample_can_make_text_of_a_number_and_do_without_a_column(project):
    project.add("zip,n,fax\n1234,0,1\n")
    later = "zip,n\n1950 AB,0\n3825 AL,0\n3826 AL,lots\n"
    with pytest.raises(UsageError, match="`--optional`"):
        project.add(later)
    assert project.add(later, optional=True) == {"zip": "varchar", "n": "bigint", "fax": "bigint"}
    assert project.read(later)["t"] == [(2, "1950 AB", 0, None), (3, "3825 AL", 0, None)]


def test_one_header_is_offered_as_the_new_name_of_one_column(project):
    project.add("id,home_phone,work_phone\n1,2,3\n")
    with pytest.raises(BadFileError, match="home_phone is missing; work_phone is missing, and"):
        project.read("id,work_phone_no\n1,3\n")


def test_a_missing_column_is_never_offered_as_optional_alone_beside_a_new_one(project):
    project.add("id,Total (EUR),note\n1,2,x\n")
    with pytest.raises(BadFileError, match=r"and Amount \(EUR\) may be its new name"):
        project.read("id,Amount (EUR),note,Channel\n1,2,x,y\n")
    with pytest.raises(BadFileError, match=r"also has Sum, Way\..*--same total_eur=Sum`"):
        project.read("id,Sum,note,Way\n1,2,x,y\n")


def test_a_document_with_many_members_is_not_taken_for_the_wrapping_of_its_list(project):
    payment = '{"a": 1, "b": 2, "c": 3, "d": 4, "fee": 5, "cards": [{"n": 1}, {"n": 2}]}'
    with pytest.raises(UsageError, match=r"list 'cards'.*\n.*each file as one record"):
        project.add(payment, "a.json")


def test_optional_covers_a_column_that_only_some_samples_lack(project):
    project.add("a,b\n1,2\n")
    project.add({"x.csv": "a,b\n1,2\n", "y.csv": "a,c\n1,2\n"}, optional=True)
    assert project.read("a,c\n5,6\n")["t"] == [(2, 5, None, 6)]


def test_another_columns_points_do_not_overrule_the_declared_mark(project):
    project.add("lat;n\n52,5201;1.234\n")
    assert project.read("lat;n\n52.5201;7\n")["t"] == [(2, Decimal("52.5201"), 7)]
    with pytest.raises(BadFileError, match="go against the declared mark"):
        project.read("lat;n\n52.5201;1.234\n")
