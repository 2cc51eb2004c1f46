"""One small log for each thing that field data does."""

from datetime import datetime
from functools import partial

import pytest
from drilling.fixtures import Staged, data_alone, log, old_log, time_log, well_log

from filemart.demo.samples.witsml import curve, document, element, log_data
from loaders.errors import BadFileError
from loaders.formats.ahead import WORTH_A_THREAD

PLAIN = {"GR": {1: 10, 2: 20}}


def test_mnemonic_list_orders_the_columns():
    curves = [curve("SP", "mV"), curve("GR", "gAPI"), curve("MD", "m")]
    staged = Staged(log(["1,10,-5"], "MD,gr,SP", "m,,V", curves))
    assert staged.values() == {"GR": {1: 10}, "SP": {1: -5}}
    assert staged.columns("log_curves", "unit", "index_unit") == [("gAPI", "m"), ("V", "m")]


def test_column_index_orders_the_columns_and_the_index_need_not_be_first():
    places = {"SP": 3, "MD": 2, "GR": 1}
    curves = [curve(name, "m", columnIndex=place) for name, place in places.items()]
    staged = Staged(old_log(["10,1,-5"], *curves, indexCurve="MD"))
    assert staged.values() == {"GR": {1: 10}, "SP": {1: -5}}


@pytest.mark.parametrize("neighbour", ["7", "a word"])  # a word takes the slower way through
@pytest.mark.parametrize(
    "missing", ["-999.25", "-999.2500", "-9.9925E2", " -999.25 ", "-9999.0", "NaN", "nan", "", " "]
)
def test_null_of_the_log_or_the_curve_in_any_spelling(missing, neighbour):
    curves = [curve("MD"), curve("GR", nullValue=-9999)]
    staged = Staged(log([f"1,{missing}", f"2,{neighbour}"], curves=curves, nullValue="-999.250"))
    assert (list(staged.values()["GR"]), staged.loaded) == ([2], 2)


def test_declared_null_applies_to_its_own_curve():
    curves = [curve("MD"), curve("A", nullValue=0), curve("B"), curve("C", nullValue="N/A")]
    staged = Staged(log(["1,0,0,n/a", "2,-999.25,N/A,-999"], "MD,A,B,C", "m,,,", curves))
    assert staged.values() == {"A": {2: -999.25}, "B": {1: 0, 2: "N/A"}, "C": {2: -999}}


@pytest.mark.parametrize("neighbour", ["7", "a word"])
@pytest.mark.parametrize(
    ("text", "value"),
    [("+1.5", 1.5), (".5", 0.5), ("5.", 5), ("1E+0002", 100), ("-INF", "-INF"), ("1e999", "1e999")],
)
def test_a_cell_is_read_alike_whatever_is_beside_it(text, value, neighbour):
    assert Staged(log([f"1,{text}", f"2,{neighbour}"])).values()["GR"][1] == value


@pytest.mark.parametrize("delimiter", [";", "|", "\t", " ", "||"])
def test_data_delimiter(delimiter):
    text = log([f"1{delimiter}10", f"2{delimiter}20"], dataDelimiter=delimiter)
    assert Staged(text).values() == PLAIN
    in_lists_too = text.replace("MD,GR", f"MD{delimiter}GR").replace("m,g", f"m{delimiter}g")
    assert Staged(in_lists_too).values() == PLAIN


def test_text_stays_text():
    curves = [curve("MD"), curve("CODE", typeLogData="string"), curve("GR", typeLogData="double")]
    rows = ["1|007|10", "2|sand, grès &amp; shale|ERR", "3|-999.25|30"]
    staged = Staged(log(rows, "MD,CODE,GR", "m,,", curves, dataDelimiter="|", nullValue=-999.25))
    assert staged.values() == {
        "CODE": {1: "007", 2: "sand, grès & shale"},
        "GR": {1: 10, 2: "ERR", 3: 30},
    }


def test_array_is_kept_as_text():
    curves = [curve("MD"), curve("GR", axisDefinition="<count>3</count>")]
    staged = Staged(log(["1,\n  0.5 -1\n  2", "2,4"], curves=curves))
    assert staged.values() == {"GR": {1: "0.5 -1 2", 2: "4"}}


def test_mnemonic_twice():
    staged = Staged(log(["1,10,20"], "MD,TQ,TQ", "m,kN.m,L"))
    assert staged.values("occurrence") == {1: {1: 10}, 2: {1: 20}}
    assert staged.columns("log_curves", "mnemonic", "unit") == [("TQ", "kN.m"), ("TQ", "L")]


@pytest.mark.parametrize("make", [time_log, data_alone, partial(log, indexType="DateTime")])
def test_times_become_utc(make):
    times = ["2024-03-01T23:30:00-06:00", "2024-03-02T07:00:00.25+01:00", "2024-03-02T08:00:00"]
    staged = Staged(make([f"{time},{n}" for n, time in enumerate(times)], "TIME,DMEA", "s,m"))
    assert staged.values()["DMEA"] == {
        datetime(2024, 3, 2, 5, 30): 0,
        datetime(2024, 3, 2, 6, 0, 0, 250_000): 1,
        datetime(2024, 3, 2, 8): 2,
    }


def test_decreasing_index():
    assert Staged(log(["2,20", "1,10"], direction="decreasing")).values() == PLAIN


@pytest.mark.parametrize("index_curve", [curve("MD", "m", columnIndex=0), ""])
def test_implied_index_moves_by_the_exact_step(index_curve):
    text = old_log(
        ["10", "", "30", "40"],
        '<stepIncrement uom="ft" numerator="1" denominator="3">0.33</stepIncrement>',
        '<indexCurve columnIndex="0">MD</indexCurve>',
        index_curve,
        curve("GR", columnIndex=1),
        startIndex=(100, "ft"),
        direction="decreasing",
    )
    staged = Staged(text)
    assert staged.values() == {"GR": {100: 10, 99.333333333: 30, 99: 40}}
    assert staged.columns("log_curves", "index_unit") == [("ft",)]


def test_implied_index_of_times():
    curves = curve("T", columnIndex=0), curve("GR", columnIndex=1)
    header = {"indexType": "date time", "startDateTimeIndex": "2024-03-01T01:00:00+01:00"}
    staged = Staged(old_log(["10", "20"], *curves, stepIncrement=(5, "s"), **header))
    assert staged.values() == {"GR": {datetime(2024, 3, 1): 10, datetime(2024, 3, 1, 0, 0, 5): 20}}
    with pytest.raises(BadFileError, match="past the end of the calendar"):
        Staged(old_log(["10", "20"], *curves, stepIncrement=(1e15, "s"), **header))


def test_passes_have_their_own_columns_and_may_interleave():
    rows = [("a", "1,10"), ("B", "11,1"), ("a", "2,-1"), ("c", "2,12"), ("b", "21,2")]
    staged = Staged(well_log(rows, {"a": "MD,GR", "b": "GR,MD"}))
    assert staged.values("log_pass") == {"a": {1: 10}, "b": {1: 11, 2: 21}}
    assert (staged.loaded, staged.reasons) == (4, ["data row 4: its id names no pass of the log"])


def test_passes_under_one_uid_part_where_the_index_turns_back_and_keep_their_own_columns():
    rows = [("0", row) for row in ("1,10", "2,20", "2,-5", "3,-6")]
    staged = Staged(well_log(rows, {"0:main": "MD,GR", "0:repeat": "MD,SP"}))
    assert staged.values() == PLAIN | {"SP": {2: -5, 3: -6}}
    assert staged.columns("log_curves", "log_pass") == [("main",), ("repeat",)]


def test_curves_of_a_pass_under_one_uid_are_taken_in_order():
    text = well_log([("a", "1,10,-5")], {"a": "MD,GR,GR"}).replace('uid="SP"', 'uid="GR"')
    assert Staged(text).values() == {"GR": {1: 10}, "SP": {1: -5}}


def test_several_logs_and_several_log_data_in_one_file():
    first = log_data(["1,10"], "MD,GR", "m,gAPI"), log_data(["1,5"], "MD,SP", "m,mV")
    logs = element("log", "W/B/1", *first), element("log", "W/B/2", log_data(["2,20"], "MD,GR"))
    staged = Staged(document("log", *logs))
    assert staged.values() == PLAIN | {"SP": {1: 5}}
    assert staged.columns("log_curves", "log_uid") == [("1",), ("1",), ("2",)]


def test_header_alone_names_its_curves():
    staged = Staged(log([]))
    assert (staged.columns("log_curves", "mnemonic"), staged.loaded) == ([("GR",)], 1)


def test_bad_rows_are_rejected_and_empty_ones_skipped():
    rows = ["1,10", "3,30,9", "4;40", "", "x,50", "-999.25,60", "2,20"]
    text = log(rows, nullValue=-999.25)
    staged = Staged(text)
    assert (staged.values(), staged.loaded) == (PLAIN, 2)
    assert staged.reasons == [
        "data row 2: 3 values, but the log has 2 columns",
        "data row 3: no delimiter ',', but the log has 2 columns",
        "data row 5: its index is 'x', not a usable number",
        "data row 6: its index is '-999.25', not a usable number",
    ]
    for line, _, raw_text in staged.rejects:
        assert text.splitlines()[line - 1] == f"<data>{raw_text}</data>"


def test_log_of_many_batches_that_is_read_on_a_second_thread():
    count = 40_000
    text = log([f"{n},{n * 2:100}" if n % 9000 else str(n) for n in range(count)])
    assert len(text) > WORTH_A_THREAD
    staged = Staged(text)
    assert staged.values() == {"GR": {n: n * 2 for n in range(count) if n % 9000}}
    assert (staged.loaded, len(staged.rejects)) == (count - 5, 5)
    assert staged.reasons[-1].startswith("data row 36001:")


SOUND = log(["1,10"])
ONE_UID = {"0:main": "MD,GR", "0:repeat": "MD,GR"}
MANY = ",".join(f"C{n}" for n in range(101))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (log(["1,10"], indexCurve="DEPT"), "no column for its index curve, 'DEPT'"),
        (log(["1,10"], uids="L"), "no wellbore"),
        (old_log(["1,10"]), "data rows but no curves"),
        (old_log(["1,2"], *[curve("A", columnIndex=1)] * 2), "columnIndex that is missing or used"),
        (well_log([("a", "1,2")], {"a": "MD,RES"}), "no curve 'RES'"),
        (well_log([("0", "1,2"), ("0", "2,3")], ONE_UID), "2 passes with the uid '0'"),
        (well_log([("0", "1,2")] * 3, ONE_UID), "do not show where each begins"),
        (
            well_log([("a", "1,2")], {"a": "MD,GR"}).replace('uid="SP"', 'uid="GR"'),
            "different curves with the uid 'GR'",
        ),
        (SOUND.replace("</log>", "<nullValue>10</nullValue></log>"), "nullValue after its data"),
        (SOUND.replace("logData", "LogData"), "a <LogData> where <logData> belongs"),
        (SOUND.replace("data>", "row>"), "a <row> among its data rows"),
        (log(["1,1<b/>0"]), "a <b> inside a data row"),
        (data_alone(["1"], "MD" + ",A" * 10_000), "over 10,000 curves"),
        (
            log(["1"], MANY, curves=[curve(f"C{n}", nullValue=n) for n in range(101)]),
            "over 100 different null values",
        ),
    ],
    ids=lambda value: "" if "<?xml" in value else value,
)
def test_log_that_cannot_be_trusted_is_refused(text, reason):
    with pytest.raises(BadFileError, match=f"line 3: the log has .*{reason}"):
        Staged(text)
