"""Files as businesses send them, read rightly with only what `filemart add` offers."""

import io
import re
import shlex
import zipfile
from decimal import Decimal

import pyarrow.parquet as pq
import pytest
from lakes import open_ledger
from saved_tables import workbook
from sources.conftest import forget
from typer.testing import CliRunner

from filemart.cli.add import app
from loaders.errors import BadFileError, UsageError
from loaders.formats.tabular.rows import Block, Dialect
from loaders.formats.tabular.sieve import Sieve
from loaders.settings import SourceSpec


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.txt", text)
    return content.getvalue()


def add(project, content, *answers, name="a.csv"):
    """Run the command, and again with the offered options that hold each of these words."""
    command = ["add", "t", str(project.save(f"samples/{name}", content))]
    for answer in answers:
        error = CliRunner().invoke(app, command).exception
        assert isinstance(error, UsageError), "it asks"
        offered = re.findall(r"`(--.*?)`", str(error))
        command += shlex.split(next(each for each in offered if answer in each))
    CliRunner().invoke(app, command, catch_exceptions=False)
    forget()


def loaded(project, content, column, name="a.csv"):
    """The column's values, and the count of skipped lines. Nothing may need a look."""
    entries = project.load(**{name: content}).entries
    assert {each.status for each in entries} - {"not_read"} == {"loaded"}, entries
    assert not any(each.rows_rejected for each in entries)
    assert stored("loaders_findings", "detail") == []
    return stored("t", column), sum(each.rows_skipped or 0 for each in entries)


def stored(table, column):
    ledger = open_ledger()
    parts = (each.key for each in ledger.parts.values() if each.table == table)
    tables = (pq.read_table(ledger.storage.open(key)) for key in parts)
    return [value for each in tables for value in each[column].to_pylist()]


def statement(*amounts):
    balances = "<Bal><Tp>open</Tp><Amt>7</Amt></Bal><Bal><Tp>close</Tp><Amt>9</Amt></Bal>"
    entries = "".join(f"<Ntry><Amt>{each}</Amt><Ref>r{each}</Ref></Ntry>" for each in amounts)
    return f"<Doc><Stmt><Id>s</Id>{balances}{entries}</Stmt></Doc>"


VISITS = "Week,Visits\n1,4\n2,5\n\nOrders by week\nWeek,Orders\n1,70\n2,80\n"
SHEET = [["Shop", "N"], ["a", 4], ["b", 5]]
DAYS = [[1, "2024-03-14", 4, "x", "p"], [2, "2024-03-15", 5, "y", "q"]]
DEALS = "Part,Kind,Item,Day,N\nDeal,Data,x,2024-01-02,4\nDeal,SubTotal,x,,4\n"
DEALS += "Deal,Data,y,2024-01-03,5\nDeal,SubTotal,y,,5\n"
SERIES = ",N,Rate\nUnit,000,%\nKind,Flow,Stock\nMonth,3,3\nStart,2020-03-01,2020-03-01\n"
SERIES += "2020-03-01,4,1.5\n2020-06-01,5,2.5\n"
WALLET = "User,Id,At,Kind,N,Start,End,Legal\nme,,,,,$0,,\n,1,2024-03-14,Pay,4,,,\n"
WALLET += ',2,2024-03-15,Pay,5,,,\n,,,,,,$9,\n,,,,,,,"Call us.\nAny day."\n'
PREAMBLE = "".join(f"Note {n}: keep this\n" for n in range(9))
LEGAL = 'Code,Name,N\na,A,4\nb,B,5\n \n"No advice, and\nsee the "Fees" page.\n'
LEGAL += 'Up, or down, or not.\nRef 1"\n'
LOG = "#Version: 1.0\n#Fields: date n c-ip\n2024-03-14\t4\t192.0.2.1\n2024-03-14\t5\t192.0.2.2\n"
RECORDS = "type,account,id,n\nH,20260301,BANK,\nD,0031,X1,4\nD,0083,X2,5\nT,2,,9\n"
WRAPPED = "day,due,memo,n\n2024-03-14,2024-03-14,Card,4\n,,13/03/24 Rome\n"
WRAPPED += "2024-03-15,2024-03-15,Card,5\n,,14/03/24 Oslo,\n"
MONTHS = "day;memo;n\n2024-03-14;x;4\nApril;;\n2024-04-15;y;5\n"
PARTICULARS = "Summary, , \nName:,Ann, \nNumber:,7, \n\n"
PARTICULARS += "Day,Ref,Memo,N\n2024-03-14,a,x,4\n2024-03-15,b,y,5\n"
STATISTICS = 'Doctors   by   field\n\n;2020;2021\n"   Bones  x";4;1\n"   Eyes   y";5;2\n\n'
STATISTICS += "*****\n1.;Counted in May\nSource: us\n"
CLOSED = "id,ref,day,memo,n,rest\n1,a,2024-03-14,x,4,4\n2,b,2024-03-15,y,5,9\n,,,Closing,,9\n"
SPACED = "id,memo,n,ref,code\n1,Card   Rome   x,4\n2,Cash   Oslo   y,5\n"
ZIP = zipped(shops="shop,town\na,Rome\n", sales="sale,shop,n\n1,a,4\n2,a,5\n", readme="Hello\n")

# The file, the answers to give, the column that holds 4 and 5, and how many lines are skipped.
CASES = {
    "two tables": (VISITS, ["--table 1"], "visits", 4),
    "a zip of tables": (ZIP, ["--table 1"], "n", 0),
    "the same rows on two sheets": (workbook(a=SHEET, b=SHEET), ["--table 2"], "n", 0),
    "two tables on a sheet": (
        workbook(a=[*SHEET, [], ["Day", "M"], [1, 2], [2, 3]]),
        ["1"],
        "n",
        3,
    ),
    "subtotals in the second column": (DEALS, [], "n", 2),
    "subtotals and a total": (DEALS + "Deal,Total,,,9\n", [], "n", 3),
    "metadata under the header": (SERIES, [], "n", 4),
    "balances around the records": (WALLET, [], "n", 3),
    "a long preamble": (PREAMBLE + "\nId,N,Note,\n1\t,4,,\n2\t,5,,\n", [], "n", 9),
    "a summary above": (
        "For;May\n\nCcy;In;Out\nEUR;1,00;2,00\n\nId;Day;N;Text\n1;2024-03-14;4;x\n2;2024-03-15;5;y\n",
        [],
        "n",
        3,
    ),
    "a disclaimer with quotes": (LEGAL, [], "n", 4),
    "a header wider than its rows": ("id,n,ref,code\na,4\nb,5\n", ["--ragged"], "n", 0),
    "rows wider than the header": ("id,side\n1,sell,4\n2,buy,5\n", ["--ragged"], "column_3", 0),
    "rows with names of their own": ("side,n\n1,sell,4\n2,buy,5\n", ["--names"], "n", 1),
    "fixed widths": ("Year    People   N\n2001    10,500   4\n2002     9,250   5\n", ["."], "n", 0),
    "a title over fixed widths": (
        "Census of 2002\n\nTown       N\n---------  --\nNew York    4\nRome        5\n",
        [],
        "n",
        1,
    ),
    "an unbroken rule under fixed widths": (
        "Town   Rate   N\n---------------\nBonn      1   4\nRome      2   5\n",
        [],
        "n",
        1,
    ),
    "a count under fixed widths": (
        "Town   N\n-----  --\nBonn    4\nRome    5\n\n(2 rows affected)\n",
        [],
        "n",
        1,
    ),
    "a web server's log": (LOG, [], "n", 2),
    "the same with spaces": (LOG.replace("\t", " "), [], "n", 2),
    "header and trailer records": (RECORDS, [], "n", 2),
    "the same with no header": ("H|20260301\nD|X1|4\nD|X2|5\nT|2\n", [], "column_3", 2),
    "no header": ("2024-03-14,4\n2024-03-15,5\n", [], "column_2", 0),
    "years as headers": ("Land,2020,2021\na,4,1\nb,5,2\n", [], "_2020", 0),
    "months over rows of one kind": ("k,2024-01,2024-02\nD,4,1.5\nD,5,2.5\n", [], "_2024_01", 0),
    "particulars above the header": (
        workbook(a=[["Account", 123, "From", 2024], ["Id", "Day", "N", "Text", "Ref"], *DAYS]),
        [],
        "n",
        1,
    ),
    "a sparse first record": ("day,a,b,c,n\n2024-03-14,,,,4\n2024-03-15,x,y,z,5\n", [], "n", 0),
    "the rest of a description": (WRAPPED, [], "n", 2),
    "the same with semicolons": (WRAPPED.replace(",", ";"), [], "n", 2),
    "headings between the records": (MONTHS, [], "n", 1),
    "a closing balance": (CLOSED, [], "n", 1),
    "short rows with spaces in their text": (SPACED, ["--ragged"], "n", 0),
    "no header, and a currency": ("14-Mar-24,tea,$4\n15-Mar-24,jam,$5\n", [], "column_3", 0),
    "a title padded with spaces": (PARTICULARS, [], "n", 3),
    "years as headers below a title, and footnotes": (STATISTICS, [], "_2020", 4),
    "a copy that has text for numbers": (
        workbook(a=SHEET, b=[SHEET[0], ["a", "$4.00"], ["b", "$5.00"]]),
        ["--table 1"],
        "n",
        0,
    ),
    "a schema beside the records": (
        '{"schema": {"fields": [{"name": "n"}]}, "data": [{"n": 4}, {"n": 5}]}',
        [],
        "n",
        0,
    ),
    "a count in words": ("id,n\na,4\nb,5\nRecord count: 2\n", [], "n", 1),
}


@pytest.mark.parametrize("case", CASES)
def test_the_records_and_nothing_else(project, case):
    content, answers, column, skipped = CASES[case]
    add(project, content, *answers)
    assert loaded(project, content, column) == ([4, 5], skipped)


@pytest.mark.parametrize(
    ("content", "answers", "texts"),
    [
        ('id|text\n1|"a \\"big\\" box"\n2|"C:\\new"\n', [], ['a "big" box', "C:\\new"]),
        ('id\ttext\n1\t"great\n2\tok\n3\tthe 12"\n', [], ['"great', "ok", 'the 12"']),
        ("id,text\n1,'a, b'\n2,'c'\n3,'d'\n", [], ["a, b", "c", "d"]),
        ("text\nred\nblue;green\n", [], ["red", "blue;green"]),
        ("text\nDoe, Jane\nRoe, Al\n", [], ["Doe, Jane", "Roe, Al"]),
        ("id~text\n1~a\n", [], ["a"]),
        ("text,n\n#1001,4\n#1002,5\n", [], ["#1001", "#1002"]),
        ("id,text,n\n1,a,7\n2,b,8\n3,c,9\n4,d\n5,e\n", ["--ragged"], list("abcde")),
    ],
    ids=range(8),
)
def test_text_comes_out_as_it_was_meant(project, content, answers, texts):
    add(project, content, *answers)
    assert loaded(project, content, "text") == (texts, 0)


def test_the_question_lists_each_table_with_its_place_count_and_first_row(project):
    with pytest.raises(UsageError) as raised:
        project.add(VISITS)
    assert str(raised.value).splitlines()[1:3] == [
        "  `--table 1`  the block 'Week, Visits': 2 rows, the first 'Week=1, Visits=4'",
        "  `--table 2`  the block 'Week, Orders': 2 rows, the first 'Week=1, Orders=70'",
    ]


def test_tables_of_text_alone_are_told_apart(project):
    text = "Who,When,Met\nAl,May,Bo\n\nGifts,,\nWho,When,Gift\nAl,June,Pen\n"
    add(project, text, "--table 1")
    assert loaded(project, text, "met") == (["Bo"], 3)


def test_a_lone_entry_is_offered_beside_two_balances(project):
    add(project, statement(1), "--table 2", name="a.xml")
    assert loaded(project, statement(4, 5), "amt") == ([4, 5], 0)


def test_a_chosen_block_is_found_under_a_longer_preamble_and_in_another_place(project):
    project.add(VISITS, table=("Week, Orders",))
    later = "A note\n" * 300 + "Week;Orders\n3;90\n\n4;95\n\nWeek;Visits\n3;6\n"
    assert project.read(later)["t"] == [(302, 3, 90), (304, 4, 95)]
    with pytest.raises(BadFileError, match="no table Week, Orders"):
        project.read("Week,Visits\n3,6\n")


def test_a_chosen_member_is_found_under_another_date_and_missed_if_it_is_gone(project):
    add(project, zipped(sales_20240301="id,n\n1,3\n", shops="shop,town\na,Rome\n"), "--table 1")
    later = zipped(sales_20240401="id,n\n1,4\n2,5\n", refunds="id,n\n1,9\n")
    assert loaded(project, later, "n") == ([4, 5], 0)
    entries = project.load(**{"b.zip": zipped(refunds="id,n\n1,8\n", x="id,n\n1,7\n")}).entries
    assert {each.status for each in entries} == {"quarantined"}


@pytest.mark.parametrize(
    ("later", "message"),
    [
        ("Week,N\n1,4\n\nWeek,Orders\n1,70\n", 'another table.*`table: "Week, N"`'),
        (workbook(**dict.fromkeys("ab", (["Week", "N"], [1, 4], [2, 5]))), "same rows as b"),
    ],
    ids=["block", "sheet"],
)
def test_a_second_table_in_a_later_file_is_not_stacked_on_the_first(project, later, message):
    project.add("Week,N\n1,4\n")
    with pytest.raises(BadFileError, match=message):
        project.read(later)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("D,0083,X2,5\n", "", "states 2 rows, but has 1"),
        ("X2,5", "X2,6", "total n of 9, but its rows give 10"),
        ("T,2,,9\n", "", "no line that matches its control"),
    ],
)
def test_a_file_that_does_not_meet_its_trailer_is_held(project, old, new, message):
    project.add(RECORDS)
    with pytest.raises(BadFileError, match=message):
        project.read(RECORDS.replace(old, new))


def test_patterns_hold_for_another_separator_and_for_quoted_amounts(project):
    project.add("item,note,n\na,x,1.50\nb,y,2.00\nTotal,,3.50\n")
    for later in 'a,x,"1,000.50"\nTotal,,"1,000.50"\n', '"a";"x";1000,50\nTotal ; ; 1000,50\n':
        found = project.read("item,note,n\n".replace(",", ";" if ";" in later else ",") + later)
        assert (found["t"], found["rejects"]) == ([(2, "a", "x", Decimal("1000.5"))], [])


def test_a_firm_called_total_leaves_a_trace(project):
    later = "firm,note,n\nBP,x,1\nENI,y,1\nTotal Energies,,7\n"
    project.add("firm,note,n\nBP,x,1\nENI,y,3\nTotal,,2\n")
    assert [line for line, _ in project.read(later)["rejects"]] == [4]
    project.add(later, totals="skip")
    assert loaded(project, later, "firm") == (["BP", "ENI"], 1)


@pytest.mark.parametrize(
    "text",
    [
        "land,n\nWorld,60\na,10\nb,20\nc,30\n",
        "land,n\na,10\nb,20\nc,30\n合计,60\n",
        "land,n\na,10\nb,20\nc,30\nTotal cases,55\n",
        "land,n\na,10\nb,20\nWorld,60\nc,30\n",
        "land,n,m,k\nWorld,61,6010,902\na,10,1000,200\nb,20,2000,300\nc,30,3000,400\n",
        "day,what,n\n2024-03-13,a,10\n2024-03-14,b,20\n2024-03-15,c,30\n2024-03-16,Turnover,60\n",
    ],
    ids=["first", "last", "by its name", "between", "nearly", "dated"],
)
def test_a_full_row_that_sums_the_others_is_asked_about(project, text):
    add(project, text, "--skip '^")
    assert loaded(project, text, "n") == ([10, 20, 30], 1)


@pytest.mark.parametrize(
    ("rows", "sums"),
    [
        ("A,x,10,7 A,y,20,8 A,z,30,9 City,all,60,24 B,a,40,10 B,b,15,11 B,c,5,3", [60]),
        ("1,All,41, 1,a,20, 1,b,21, 2,All,70, 2,a,30, 2,b,40,", [41, 70]),
        ("E,a,20, E,b,21, E,,41, W,c,30, W,d,40, W,,70,", [41, 70]),
        ("UK,,121, E,,41, E,a,20, E,b,15, E,c,6, W,,80, W,d,30, W,e,43, W,f,7,", [121, 41, 80]),
    ],
    ids=["of several breakdowns", "of each period", "of each group", "of two levels"],
)
def test_sums_with_no_word_for_a_total_are_asked_about(project, rows, sums):
    add(project, text := "\n".join(["group,item,n,m", *rows.split(), ""]), "--skip '^")
    every = [int(row.split(",")[2]) for row in rows.split()]
    assert loaded(project, text, "n") == ([n for n in every if n not in sums], len(sums))


@pytest.mark.parametrize(
    "rows",
    [
        "a,1 b,2 c,3 d,6",
        "in,20 in,30 in,50 out,60 out,25 out,15",
        "a,1000 b,2000 c,3000 d,6020",
        "deposit,150 loan,50 loan,50 loan,50 fee,17",
    ],
    ids=["small numbers", "two sides", "one near miss", "one group in one column"],
)
def test_what_adds_up_by_chance_is_not(project, rows):
    add(project, text := "\n".join(["what,n", *rows.split(), ""]))
    assert loaded(project, text, "n")[1] == 0


def test_a_header_stays_one_though_a_pattern_takes_it(project):
    text = "kind,Total\nH,\nD,4\nTotal,4\nX,1\nD,5\n"
    project.add(text, only=("^D,",), skip=("Total",))
    assert loaded(project, text, "total") == ([4, 5], 3)


def test_a_header_below_a_title_stays_one_though_a_pattern_takes_it(project):
    text = "Sales\nshop,n\na,4\nshops,0\nb,5\n"
    project.add(text, header="2", skip=("^shop",))
    assert loaded(project, text, "n") == ([4, 5], 2)


def test_a_skipped_line_does_not_set_off_the_last_record_as_a_note(project):
    text = "id,memo,n\na,x,4\nS,,0\nb,,5\n"
    project.add(text, skip=("^S,",))
    assert loaded(project, text, "n") == ([4, 5], 1)


@pytest.mark.parametrize(
    "pattern", ["^Sum,", "^Sums?,", "^X|^Sum", "(?i)^sum", "um,", "^S[u]m", "^(Sum)"]
)
def test_each_form_of_pattern_finds_a_quoted_line(pattern):
    sieve = Sieve(SourceSpec(skip=(pattern,)), Dialect(";"))
    assert sieve.sifted(Block(1, 2, b'a;1\n"Sum";1\n')).data == b"a;1\n\n"


def test_a_pattern_sees_a_row_of_several_lines_whole(project):
    text = 'a,b,n\n"x\nT,y",p,4\nT,q,0\nz,r,5\n'
    project.add(text, skip=("^T,",))
    assert loaded(project, text, "a") == (["x\nT,y", "z"], 1)


def test_what_a_later_file_would_garble_is_rejected_or_held(project):
    project.add('id,text\n1,"a"\n')
    [(_, reason)] = project.read('id,text\n1,"a"\n2,"a \\"big\\" box"\n')["rejects"]
    assert "`escape: " in reason


def test_a_log_is_read_by_the_names_in_its_comment(project):
    project.add(LOG)
    swapped = "#Fields: c-ip n date\n192.0.2.9\t6\t2024-03-15\n"
    assert project.read(swapped)["t"][0][2:] == (6, "192.0.2.9")
    with pytest.raises(BadFileError, match="its columns change"):
        project.read(LOG + swapped)


def test_a_number_that_outgrows_its_column_is_not_split(project):
    text = "Town   N  Rate\nRome   4     1\nOslo   5     2\n"
    project.add(text)
    assert "crosses the edge" in project.read(text + "Bonn  123456 3\n")["rejects"][0][1]


def test_packed_records_with_implied_decimals_and_batches_that_add_up(project):
    batch = "5PAYROLL          \n622Ann 0000012550\n627Bob 0000000005\n8020000500012550\n"
    text = "".join(f"{line:30}\n" for line in f"1BANK 240301\n{batch * 2}9".splitlines())
    with pytest.raises(UsageError, match="`--widths"):
        project.add(text)
    given = {"widths": (1, 2, 4, 10), "names": ("type", "code", "name", "amount")}
    project.add(
        text,
        only=("^6",),
        control=(r"^8(?P<rows>..)(?P<amount__debit>.{5})(?P<amount__credit>.{8})",),
        column_settings={"amount": {"implied_decimals": "2"}},
        **given,
    )
    with pytest.raises(BadFileError, match="total amount of 25110"):
        project.read(text.replace("Ann 0000012550", "Ann 0000012551", 1))
    unbroken = "".join(f"{line.strip():17}" for line in text.splitlines() if line[0] != "1")
    assert len(project.read(unbroken)["t"]) == 4
    assert loaded(project, text, "amount") == ([Decimal("125.50"), Decimal("0.05")] * 2, 6)
