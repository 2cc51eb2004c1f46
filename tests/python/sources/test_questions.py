"""`filemart add` asks where two readings are plausible and nowhere else, and each answer works."""

import re
import shlex
from datetime import date, datetime
from decimal import Decimal
from string import ascii_lowercase

import pytest
from saved_tables import workbook
from sources.conftest import forget
from sources.test_layouts import add, loaded
from typer.testing import CliRunner

from filemart.cli.add import app
from loaders.errors import BadFileError, UsageError
from loaders.formats.tabular import rows


def column(cells, delimiter=","):
    return f"who{delimiter}n\n" + "".join(f'a{delimiter}"{each}"\n' for each in cells.split())


@pytest.mark.parametrize(
    ("text", "total"),
    [
        (column("584 1,338 2,001 3,002 4,003 5,004"), 15_932),
        (column("584 1.338 2.001 3.002 4.003 5.004", ";"), 15_932),
        (column("£584 £6,755"), 7_339),
    ],
    ids=["commas", "points", "money"],
)
def test_whole_hundreds_show_that_a_mark_groups_thousands(project, text, total):
    add(project, text)
    assert "decimal_mark" in project.text()
    assert sum(loaded(project, text, "n")[0]) == total


@pytest.mark.parametrize("cells", ["100 1,125", "2 1,338 2,001 3,002 4,003 5,004", "€1,659 €1,709"])
def test_weights_and_prices_may_have_three_decimals(project, cells):
    with pytest.raises(UsageError, match="decimal mark"):
        project.add(column(cells))


def test_the_date_in_a_name_has_the_order_of_those_in_the_rows(project):
    with pytest.raises(UsageError, match="the date in x_02-03-2024"):
        project.add("day,n\n2024-02-28,4\n", "x_02-03-2024.csv")
    project.add("day,n\n28/02/2024,4\n", "x_02-03-2024.csv")
    assert "name_date_order: dmy" in project.text()


AGES = {"young": 1, "total": 4}
LEDGER = "day,ref,memo,n\n2024-03-14,a,x,4\n{}2024-03-15,b,y,5\n{}"


@pytest.mark.parametrize(
    "lines",
    [
        (",,and more,\n", ""),
        ("April,,,\n", ""),
        ("", "Errors excepted,,,\n"),
        ("", "All Total,,,7\n"),
    ],
    ids=["wrapped text", "a heading", "a remark", "a total"],
)
def test_lines_that_cannot_be_dated_records_are_skipped_with_no_question(project, lines):
    add(project, text := LEDGER.format(*lines))
    assert loaded(project, text, "n") == ([4, 5], 1)
    later = project.read(LEDGER.format(",,a fee,1\n", ""))
    assert [row[-1] for row in later["t"]] == [4, 1, 5]


@pytest.mark.parametrize(
    "text",
    [
        LEDGER.format(",,a fee,1\n", ""),
        LEDGER.format("", ",,Total Energies,7\n"),
        "name,born,job,n\nAl,1990-03-14,x,4\nCy,,,\nBo,1991-03-15,y,5\n",
        "who,day,met,place\nAl,2024-03-14,x,Rome\n,,y,\nBo,2024-03-15,z,Oslo\n",
    ],
    ids=["an amount", "a firm", "a name", "a table of text"],
)
def test_a_sparse_row_that_could_be_a_record_is_asked_about(project, text):
    with pytest.raises(UsageError, match="If they are records"):
        project.add(text)


def test_an_apostrophe_between_thousands_makes_no_note_of_the_last_record(project):
    text = "memo;out;in;rest\nx;4;;10.00\ny;5;;5.00\nz;;1'200.00;1'205.00\n"
    add(project, text)
    assert loaded(project, text, "rest") == ([10, 5, 1205], 0)


def test_a_reference_is_text_with_no_question(project):
    assert project.add("n;m;reference\n1,5;2,5;187.6094\n")["reference"] == "varchar"


def test_either_mark_reads_losses_and_the_question_says_so(project):
    text = column("10,50 4.75 (0,10) (6.97)")
    with pytest.raises(UsageError, match=r"'\(0,10\)' is negative"):
        project.add(text)
    add(project, text, "either_mark")
    assert sum(loaded(project, text, "n")[0]) == Decimal("8.18")


def test_rejecting_is_not_offered_where_it_would_hold_the_file(project):
    with pytest.raises(UsageError, match="--missing ND") as raised:
        project.add(column("ND " * 20 + "1.5 2.5 3.5 4.5 5.5 6.5 7.5"))
    assert "reject" not in str(raised.value)


@pytest.mark.parametrize("sign", ["kr", "kr.", "zł", "Kč"])
def test_crowns_and_zlotys_are_amounts(project, sign):
    add(project, text := f"who;n\na;-144,75 {sign}\nb;2 500,00 {sign}\n")
    assert loaded(project, text, "n") == ([-144.75, 2500], 0)


def test_a_first_record_with_a_mark_for_no_value_is_not_taken_for_the_header(project):
    add(project, text := "maio 1980,...\njunho 1980,4\njulho 1980,5\n", "--header no")
    assert loaded(project, text, "column_2") == ([None, 4, 5], 0)


def test_a_last_row_of_words_under_numbers_is_a_note(project):
    add(project, text := "month;n\n03/2012;4\n04/2012;5\nFonte;IBGE\n")
    assert loaded(project, text, "n") == ([4, 5], 1)


def test_a_number_below_codes_such_as_excel_quotes_does_not_make_a_record_of_a_note(project):
    add(project, text := "ref,memo,code,n,rest\na,x,'0011,4,4\nb,y,'0458,5,9\nEnd,=,9,,\n", "skip")
    assert loaded(project, text, "n") == ([4, 5], 1)


def test_a_sum_that_has_the_date_of_all_rows_is_asked_about_and_skipped_on_any_day(project):
    rows = ["All,60", "a,10", "b,20", "c,30"]
    text = "day,land,n\n" + "".join(f"2024-07-08,{each}\n" for each in rows)
    add(project, text, "--skip '^")
    assert loaded(project, text.replace("07-08", "08-09"), "n") == ([10, 20, 30], 1)


@pytest.mark.parametrize("units", ["-,-,-", ",-,-"])
def test_units_that_are_all_dashes_belong_to_the_header(project, units):
    add(project, text := f"site,n,wet\n{units}\na,4,1\nb,5,2\n")
    assert loaded(project, text, "n") == ([4, 5], 0)


@pytest.mark.parametrize("top", ["Shop,Sold,Rain\n\n", 'Shop,Sold,"Rain\nby\nthe\nday"\n'])
def test_a_header_of_two_rows_takes_no_record_however_many_lines_it_has(project, top):
    add(project, text := f"{top},Units,mm\na,4,1\nb,5,2\n")
    assert loaded(project, text, "sold_units") == ([4, 5], 0)


@pytest.mark.parametrize(("table", "name"), [("1", "visits_n"), ("2", "orders_n")])
def test_a_chosen_table_stays_chosen_when_its_header_is_asked_about(project, table, name):
    text = "Week,Visits,Stay\n-,n,-\n1,4,7\n2,5,8\n\nDay,Orders,Weight\n-,n,-\n1,4,2\n2,5,3\n"
    add(project, text, f"--table {table}", f"--header {'1-2' if table == '1' else '6-7'}")
    assert loaded(project, text, name) == ([4, 5], 4)


def test_a_table_is_held_to_its_own_total_and_not_to_its_neighbours_too(project):
    text = "Fund,Paid,N\na,x,4\nb,y,5\nTotal,,9\n\nShare,Rate,Tax\nc,z,1\nd,z,2\nTotal,,3\n"
    add(project, text, "--table 1")
    assert loaded(project, text, "n") == ([4, 5], 5)
    with pytest.raises(BadFileError, match="total n of 9, but its rows give 4"):
        project.read(text.replace("b,y,5\n", ""))


@pytest.mark.parametrize(
    "labels", [("Opening balance", "Closing balance"), ("Anfangssaldo", "Saldo am 31.03.2024")]
)
def test_a_statements_dated_balances_are_asked_about(project, labels):
    header, entries = LEDGER.format("", "").split("\n", 1)
    text = f"{header}\n2024-03-01,o,{labels[0]},100\n{entries}2024-03-31,c,{labels[1]},109\n"
    with pytest.raises(UsageError, match="may be a balance"):
        project.add(text)
    add(project, text, labels[0])
    assert loaded(project, text, "n") == ([4, 5], 2)


def test_the_balances_between_two_months_go_too(project):
    month = "2024-0{0}-01,Likutis,100\n" + "2024-0{0}-14,Tea,4\n" * 3 + "2024-0{0}-28,Likutis,112\n"
    add(project, text := "day,what,n\n" + month.format(3) + month.format(4), "Likutis")
    assert loaded(project, text, "n") == ([4] * 6, 4)


def test_a_sum_is_asked_about_though_rows_named_total_are_records(project):
    lands = {f"land {n}": 1000 + n for n in range(40)} | {"Union": 40_600}
    rows = [f"{land},{age},{n * k}" for land, n in lands.items() for age, k in AGES.items()]
    add(project, text := "\n".join(["land,age,n", *rows, ""]), "--totals keep", "Union")
    assert loaded(project, text, "n")[1] == 2


STATEMENTS = {
    "codes": "10,o,100,a 20,Tea,4,b 20,Jam,5,c 82,t,70,d 82,t,30,e 86,c,3,f",
    "codes and a name": "10,o,100,a 20,Tea,4,b 20,Jam,5,c 82,t,70,d 82,t,30,e 86,Saldo,3,f",
    "names": "1,Balance,100,a 1,Tea,4,b 1,Jam,5,c 1,Turnover,7,d 1,Turnover,3,e 1,Balance,3,f",
    "a name and a gap": "1,Start,100, 1,Tea,4,b 1,Jam,5,c 1,In,70, 1,Out,30, 1,Saldo,3,",
}


@pytest.mark.parametrize("case", STATEMENTS)
def test_summary_rows_that_do_not_add_up_are_asked_about(project, case):
    text = "day,type,what,n,ref\n" + "".join(f"2024-03-14,{e}\n" for e in STATEMENTS[case].split())
    add(project, text, "--skip")
    assert loaded(project, text, "n") == ([4, 5], 4)


@pytest.mark.parametrize(
    "text",
    [
        "day,what,n\n20240301,Beginning balance as of the first of the month in EUR,9\n{entries}",
        "day,what,n\n{entries}20240331,Total debits,70\n20240331,Total credits,2\n",
        "day,what,n,ref\n{referenced}20240331,Soll,70,\n20240331,Haben,2,\n",
    ],
    ids=["a long label", "two totals", "a gap at the end"],
)
def test_summary_rows_of_other_forms_are_asked_about(project, text):
    entries = "20240313,Tea,4\n20240314,Jam,5\n20240315,Bun,6\n"
    text = text.format(entries=entries, referenced=entries.replace("\n", ",r\n"))
    add(project, text, "--skip")
    assert loaded(project, text, "n")[0] == [4, 5, 6]


def test_a_balance_among_the_records_of_json_is_asked_about(project):
    add(project, text := '[{"what": "Opening balance", "n": 9}, {"what": "Tea", "n": 4}]', "--skip")
    assert loaded(project, text, "n") == ([4], 1)


def test_tables_side_by_side_need_no_gap_if_their_headers_repeat(project):
    add(project, text := "shop,n,shop,n\na,4,c,7\nb,5,,\n", "C:")
    assert loaded(project, text, "n") == ([7], 1)


def test_keeping_one_kind_of_row_leaves_the_question_about_another(project):
    text = (
        "day,what,n\n2024-03-13,Balance,10\n2024-03-14,b,20\n2024-03-15,All,60\n2024-03-16,c,30\n"
    )
    add(project, text, "--keep", "--skip")
    assert loaded(project, text, "n") == ([10, 20, 30], 1)


def test_a_kept_row_is_no_total(project):
    text = "firm,note,n\nBP,x,1\nTotal Energies,,7\nENI,y,1\n"
    project.add(text, keep=("^Total Energies",))
    assert loaded(project, text, "n") == ([1, 7, 1], 0)


@pytest.mark.parametrize(
    ("start", "record", "end"),
    [
        ("", '{{"land":"{}","n":{},"tags":["x"]}}\n', ""),
        ("<lands>", "<r><land>{}</land><n>{}</n></r>", "</lands>"),
    ],
    ids=["json", "xml"],
)
def test_a_record_that_sums_the_others_is_asked_about(project, start, record, end):
    rows = {"a": 10, "Europe": 60, "b": 20, "c": 30}
    text = start + "".join(record.format(*each) for each in rows.items()) + end
    add(project, text, "--skip", name="a")
    assert loaded(project, text, "n", name="a") == ([10, 20, 30], 1)


def test_records_cannot_pass_a_control_unchecked(project):
    project.add("shop,n\na,4\nb,5\nTotal,9\n")
    with pytest.raises(BadFileError, match="no line for `control`"):
        project.read('[{"shop": "a", "n": 4}]')


def test_a_sum_is_found_at_the_end_of_a_long_dated_file(project, monkeypatch):
    monkeypatch.setattr(rows, "BLOCK_LENGTH", 1000)
    text = "day,what,n\n" + "2024-03-14,Tea,4\n" * 300 + "2024-03-31,Month,1200\n"
    add(project, text, "--skip")
    assert loaded(project, text, "n") == ([4] * 300, 1)


@pytest.mark.parametrize(("answer", "read"), [("A:C", ([4, 5], 1)), ("D:", ([7, 8, 9], 0))])
def test_tables_side_by_side_are_asked_about(project, answer, read):
    add(project, text := 'shop,n,,town,n\na,4,,"Rome, I",7\nb,5,,Oslo,8\n,,,Bonn,9\n', answer)
    assert loaded(project, text, "n") == read


def test_an_empty_column_between_figures_parts_no_tables(project):
    add(project, text := "shop,n,,m,k\na,4,,1,7\nb,5,,2,8\n")
    assert loaded(project, text, "k") == ([7, 8], 0)


def test_days_as_excel_counts_them_and_as_cameras_write_them_are_dates(project):
    text = "Order Date,Year to date,taken\n45000,45000,2012:03:01\n"
    assert list(project.add(text).values()) == ["date", "bigint", "date"]
    assert project.read(text)["t"] == [(2, date(2023, 3, 15), 45000, date(2012, 3, 1))]


def test_a_short_japanese_file_is_offered_its_encoding(project):
    add(project, content := "name,n\n東京,4\n".encode("cp932"), "cp932")
    assert loaded(project, content, "name") == (["東京"], 0)


def test_lines_in_utf8_are_not_read_in_the_code_page_of_the_others(project):
    project.add(western := "name,n\nMüller,4\n".encode("cp1252"))
    with pytest.raises(BadFileError, match="'Jörg,5', in UTF-8"):
        project.read(western + "Jörg,5\n".encode())


def test_names_for_a_source_that_has_its_columns_are_refused_with_the_way_to_rename(project):
    project.add("2024-03-14,4\n")
    with pytest.raises(UsageError, match="--names cannot rename"):
        project.add("2024-03-14,4\n", names=("day", "n"))


FIGURES = "shop,n,m\n{}a,4,1\n{}b,5,2\n{}"


@pytest.mark.parametrize(
    ("text", "name", "skipped"),
    [
        (FIGURES.format(",kg,mm\n", "", ""), "n_kg", 0),
        (
            "shop,2016,2016,2016,2016,2016\nshop,all,x,y,z,9+\na,4,1,1,1,1\nb,5,1,1,1,1\n",
            "_2016_all",
            0,
        ),
        (",,in euros\n" + FIGURES.format("", "", ""), "n", 1),
        (FIGURES.format("", "", "1 The figures of last year have been adjusted.,,\n"), "n", 1),
        ("day,memo,n\n0049XX4939\n2024-03-14,x,4\n2024-03-15,y,5\n", "n", 1),
        ("shop,n,note\na,4,\nb,5\n", "n", 0),
        ("ann@example.org,4\nbo@example.org,5\n", "column_2", 0),
        ('shop,note,n\na,"One, two,\n\nthree",4\nb,x,5\n', "n", 0),
        ("day,n\n01/01/2023,4\n01/01/2024,5\n", "n", 0),
        ("day,shop,n\n01.02.2024,Köln,4\n02.02.2024,Bonn,5\n", "n", 0),
        ('shop,n\na,4.0\nb,"5,0"\n', "n", 0),
    ],
    ids=[
        *(
            "units",
            "years over groups",
            "a title",
            "a footnote",
            "a card's number",
            "no last field",
            "addresses",
        ),
        *("commas in a cell of several lines", "new years", "German dates", "both marks"),
    ],
)
def test_what_has_one_sensible_reading_is_not_asked(project, text, name, skipped):
    add(project, text)
    assert loaded(project, text, name) == ([4, 5], skipped)


@pytest.mark.parametrize("first", ["c,secret,secret", "c,<5,>99"])
def test_a_first_row_of_marks_may_be_a_record(project, first):
    with pytest.raises(UsageError, match="`--header 1` or `--header 1-2` or `--header 2`"):
        project.add(FIGURES.format(f"{first}\n", "", ""))


def test_a_heading_among_figures_is_asked_about(project):
    add(project, text := FIGURES.format("", "Closed shops,,\n", ""), "--skip")
    assert loaded(project, text, "n") == ([4, 5], 1)


def test_a_mean_is_asked_about_with_what_breaks_the_order_above_it(project):
    text = "land,n\n" + "".join(f"{each}x,4\n" for each in ascii_lowercase) + "Aim,9\nMedian,4\n"
    add(project, text, "--skip")
    assert loaded(project, text, "n") == ([4] * 26, 2)


def test_a_header_is_found_below_particulars_that_are_a_table_themselves(project):
    add(project, text := "site,height,slope\nA,250,30\nyear,hour,n\n" + "2024,1,4\n" * 6)
    assert loaded(project, text, "n") == ([4] * 6, 2)


def test_a_sheet_of_notes_is_not_offered(project):
    book = workbook(notes=[["Name", "Means"], ["n", "Sold"]], data=[["Id", "N"], *[[1, 4]] * 9])
    add(project, book)
    assert loaded(project, book, "n")[0] == [4] * 9


def test_times_as_ofx_and_solar_data_write_them(project):
    project.add(text := "at,hour,n\n20091224120000[-5:EST],20160101:0010,N.A.\n,20160101:0110,4\n")
    assert project.read(text)["t"][0] == (
        2,
        datetime(2009, 12, 24, 17),
        datetime(2016, 1, 1, 0, 10),
        None,
    )


def test_a_table_of_balances_is_not_asked_about(project):
    text = "day,what,n\n" + "".join(f"2024-03-1{n},Daily balance,{n}\n" for n in range(3, 7))
    project.add(text)
    assert loaded(project, text, "n")[0] == [3, 4, 5, 6]


MONTHS = "2021-01,99.5,A\n2020-12,98.5,A\n2020-11,97.0,A\n"


def test_particulars_above_a_monthly_series_are_skipped(project):
    add(project, text := f"label,index,code\nidBank,010537426,\nPeriod,,\n{MONTHS}")
    assert loaded(project, text, "index") == ([Decimal("99.5"), Decimal("98.5"), 97], 2)


@pytest.mark.parametrize(("answer", "count"), [("skip", 3), ("keep", 4)])
def test_one_row_with_no_period_is_asked_about(project, answer, count):
    add(project, text := f"month,index,code\nEarlier,12.5,A\n{MONTHS}", answer)
    assert len(loaded(project, text, "index")[0]) == count


def test_a_note_parts_a_title_of_two_cells_from_the_header(project):
    text = "RATE,Funds rate\n,\nFrequency: Monthly,\nday,RATE\n"
    add(project, text := text + "2007-04-01,5.25\n2007-05-01,4.5\n2007-06-01,1\n")
    assert loaded(project, text, "rate")[0] == [Decimal("5.25"), Decimal("4.5"), 1]


def test_balances_that_lack_a_cell_of_every_entry_are_skipped_with_no_question(project):
    entries = "".join(f"'0{n}/07,shop {n},'0011,{n}.50,DB\n" for n in range(1, 10))
    below = "Starting Balance,=,90.00,,\nCredit,=,0,,\nDebet,=,49.50,,\nEnding Balance,=,40.50,,\n"
    add(project, text := f"date,memo,branch,amount,side\n{entries}{below}")
    amounts, skipped = loaded(project, text, "amount")
    assert (len(amounts), skipped) == (9, 4)


@pytest.mark.parametrize(
    ("answer", "first"), [("year-first", date(2021, 4, 8)), ("dmy", date(2008, 4, 21))]
)
def test_short_dates_whose_last_part_varies_most_may_start_with_the_year(project, answer, first):
    add(project, text := "day,n\n21.04.08,1\n21.04.09,2\n21.05.10,3\n", answer)
    assert loaded(project, text, "day")[0][0] == first


@pytest.mark.parametrize(
    ("cells", "data_type"), [("00001 000.8 00.25", "decimal(18,2)"), ("001.4 008.9", "varchar")]
)
def test_zeros_that_only_fill_a_width_make_no_code(project, cells, data_type):
    assert project.add(column(cells))["n"] == data_type


@pytest.mark.parametrize(
    ("first", "later", "value"),
    [
        ("1.5 2.5", "1.5 2.5 3.5 4.5 8.7*", Decimal("8.7")),
        ("007 008", "009 6.3E+18", "6.3E+18"),
        ("1301 1302", "1301 1302 1303 130A", "130A"),
    ],
    ids=["a flag", "a rounded id", "a code"],
)
def test_add_offers_what_keeps_the_rejected_rows_of_a_later_file(project, first, later, value):
    project.add(column(first))
    command = ["add", "t", str(project.save("samples/later.csv", text := column(later)))]
    offer = re.search(r"`(--.*?)`", CliRunner().invoke(app, command).output)[1]
    forget()
    CliRunner().invoke(app, command + shlex.split(offer), catch_exceptions=False)
    forget()
    assert loaded(project, text, "n")[0][-1] == value


def test_many_headings_of_one_field_take_one_answer(project):
    groups = (f"Fund {name}, Ltd\n{n};x;1.5;2024-03-14\n" for n, name in enumerate("abcdefgh"))
    add(project, text := "code;plan;price;day\n" + "".join(groups), "--skip")
    assert loaded(project, text, "code") == (list(range(8)), 8)


def test_a_pattern_that_would_take_a_cut_off_record_is_asked_about(project):
    groups = (f"Region {name}\n2024-03-14,x,1.5\n2024-03-15,y,2.5\n" for name in "abcdefgh")
    with pytest.raises(UsageError, match="also leaves out a record that is cut off"):
        project.add("day,item,amount\n" + "".join(groups))


def test_rows_with_no_amount_are_no_balances(project):
    votes = [f"2024-03-1{n},text {n},no\n" for n in range(5)] + ["2024-03-20,,yes\n"] * 3
    add(project, text := "day,text,vote\n" + "".join(votes))
    assert len(loaded(project, text, "vote")[0]) == 8


def test_one_day_in_eight_digits_is_a_date_under_a_name_for_one(project):
    assert set(project.add("日付\n20220729\n20220729\n").values()) == {"date"}


def test_undated_balances_are_skipped_and_state_no_count(project):
    entries = "".join(f"2024031{n},tea,{n}\n" for n in range(1, 6))
    add(project, text := f"day,what,n\n,Saldo,100\n{entries},Saldo,5\n")
    assert loaded(project, text, "n") == ([1, 2, 3, 4, 5], 2)
    project.add(text, skip=[",Saldo,"])
    assert "control" not in project.text()


def test_years_that_follow_each_other_are_a_header(project):
    text = (
        "day,2015,2016,2017,2015-2017\n1 januari,295,245,339,293\n2 januari,1999,2001,2003,2001\n"
    )
    assert "_2016" in project.add(text)


def test_a_first_entry_with_one_gap_is_no_opening_balance(project):
    entries = "".join(f"{n},t{n},loan{n},Interest,2.5,2022-11-1{n},9\n" for n in range(2, 7))
    text = "no,id,loan,type,amount,day,balance\n1,t1,,Deposit,500,2022-11-08,500\n" + entries
    add(project, text := text + ",,,Final amount,,,9\n", "--skip")
    assert loaded(project, text, "no") == ([1, 2, 3, 4, 5, 6], 1)


def test_a_header_in_a_comment_may_have_an_empty_one_below_it(project):
    add(project, text := "# Source: a station\n# \n# STN,DAY,TG\n# \n330,1,128\n330,2,144\n")
    assert loaded(project, text, "tg")[0] == [128, 144]


def test_a_record_of_labels_can_be_skipped(project):
    rates = [("Date", "Rate in lev"), *((f"2019-02-0{n}", f"{n}.5") for n in range(1, 5))]
    records = (f"<row><day>{day}</day><rate>{rate}</rate></row>" for day, rate in rates)
    add(project, text := f"<rows>{''.join(records)}</rows>", "--skip", name="a.xml")
    values, skipped = loaded(project, text, "rate", name="a.xml")
    assert (sum(values), len(values), skipped) == (12, 4, 1)
