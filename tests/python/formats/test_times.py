from datetime import date, datetime

import pyarrow as pa
import pytest
from formats.test_numbers import alone_and_in_an_array

from loaders.errors import BadFileError, UsageError
from loaders.formats import date_order, times
from loaders.records import InputFile
from loaders.settings import SourceSpec

SHIPPED = SourceSpec(environment=True, dotnet_dates=True)

TEN = datetime(2025, 3, 4, 10)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2014-06-05 13:02:03", "2014-06-05 13:02:03"),
        ("2014-06-05T13:02:03Z", "2014-06-05 13:02:03"),
        ("2014-06-05T01:02:03+05:30", "2014-06-04 19:32:03"),
        ("2014-06-05T13:02:03.1234567-0100", "2014-06-05 14:02:03.123456"),
        ("2014-06-05 13:02:03,5 UTC", "2014-06-05 13:02:03.5"),
        ("2014/6/5 7:02", "2014-06-05 07:02"),
        ("6/5/2014 1:02:03 PM", "2014-06-05 13:02:03"),
        ("6/5/2014 12:02:03 AM", "2014-06-05 00:02:03"),
        ("6/5/2014 1:02:03\u202fPM +02:00", "2014-06-05 11:02:03"),
        ("2/29/2016 1:02:03 PM", "2016-02-29 13:02:03"),
        ("6/5/14 13:02", "2014-06-05 13:02"),
        ("2019.04.19.", "2019-04-19"),
        ("4.19.2019. 13:02", "2019-04-19 13:02"),
        ("5-Jun-14", "2014-06-05"),
        ("Thursday, June 5, 2014", "2014-06-05"),
        ("Thu, 05 Jun 2014 13:02:03 GMT", "2014-06-05 13:02:03"),
        ("2024-06-01 00:00:00 CEST+0200", "2024-05-31 22:00"),
        ("2024-06-01 00:00:00 +0200 CEST", "2024-05-31 22:00"),
        ("2024-06-01 00:00:00 CEST", None),
        ("2/30/2014 1:02:03 PM", None),
        ("2014-02-30 10:00:00", None),
        ("2014-06-05 13", None),
        ("0001-01-01T00:00:00+01:00", None),
        ("14-06-05", None),
        ("41795", None),
    ],
)
def test_timestamps(text, expected):
    value = alone_and_in_an_array(times.timestamp, times.timestamps, text, "mdy")
    assert value == (expected and datetime.fromisoformat(expected))


@pytest.mark.parametrize("odd", ["2014-06-05T13+01:00", "0000-06-05T13:00Z", "2014-06-05", ""])
def test_a_time_is_read_alike_among_iso_times(odd):
    for usual in "2014-06-05T13:00Z", "2014-06-05T13:00":
        texts = [usual, odd, odd.rstrip("Z")]
        for pair in texts[:2], texts[::2]:
            assert times.timestamps(pa.array(pair)).to_pylist() == list(map(times.timestamp, pair))


def test_excels_day_count_is_read_only_when_asked_for():
    assert times.timestamp("41795.75", serials=True) == datetime(2014, 6, 5, 18)


def test_a_date_is_not_moved_by_its_offset():
    assert times.day("2021-02-01T00:00:00+01:00") == date(2021, 2, 1)


def test_day_and_month_are_not_guessed():
    assert times.day("1/2/2024") is None
    assert times.day("1/2/2024", "dmy") == date(2024, 2, 1)
    assert times.day("2/2/2024") == date(2024, 2, 2)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1/2/2024", "13/2/2024"], "dmy"),
        (["1/2/2024", "1/13/2024"], "mdy"),
        ([("1/2/2024", 2)], "dmy"),
        (["1/2/2024 12:00:00 AM"], "mdy"),
        (["1/2/2024 12:00:00 AM", "13/2/2024 12:00:00 AM"], "dmy"),
        (["13/1/2024"] + ["1/13/2024"] * 20, "mdy"),
        (["2024-01-02", "3/3/2024"], None),
    ],
)
@pytest.mark.parametrize("setting", ["", "mdy", "dmy"])
def test_what_a_file_proves_outranks_the_setting(values, expected, setting, monkeypatch):
    monkeypatch.setenv("FILEMART_DATE_ORDER", setting)
    assert date_order.settle(values, InputFile("a.csv", b""), SHIPPED) == expected


@pytest.mark.parametrize("values", [["01.02.2024"], ["13/1/2024", "1/13/2024"]])
def test_unsettled_order_takes_the_setting(values, monkeypatch):
    monkeypatch.delenv("FILEMART_DATE_ORDER", raising=False)
    with pytest.raises(BadFileError, match=f"{values[0]}.*FILEMART_DATE_ORDER"):
        date_order.settle(values, InputFile("a.csv", b""), SHIPPED)
    monkeypatch.setenv("FILEMART_DATE_ORDER", "DMY")
    assert date_order.settle(values, InputFile("a.csv", b""), SHIPPED) == "dmy"
    monkeypatch.setenv("FILEMART_DATE_ORDER", "european")
    with pytest.raises(UsageError, match="'dmy' or 'mdy'"):
        date_order.settle(values, InputFile("a.csv", b""), SHIPPED)


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-04 05:00:00 GMT-05:00",
        "2025-03-04 11:00:00 UTC+1",
        "2025-03-04 10:00:00 +0000 UTC",
        "2025-03-03T24:00:00-10:00",
        "/Date(1741082400000+0100)/",
        "20250304100000",
        "20250304_100000",
        "Tue Mar  4 10:00:00 2025",
        "Tue Mar 04 10:00:00 UTC 2025",
    ],
)
def test_spellings_of_one_instant(text):
    assert times.timestamp(text) == TEN
    assert times.timestamps(pa.array([text])).to_pylist() == [TEN]


def test_only_midnight_has_the_hour_24():
    assert times.timestamp("2025-02-28 24:00:00") == datetime(2025, 3, 1)
    assert times.timestamp("2025-02-28 24:00:01") is None
    assert times.timestamp("9999-12-31 24:00:00") is None


@pytest.mark.parametrize(
    "count",
    [1741082400, "1741082400,0", 1741082400e3, 1741082400 * 10**6, 1741082400e9, 6387667920e8],
)
def test_a_count_shows_its_unit_by_its_size(count):
    assert times.from_epoch(count) == TEN


@pytest.mark.parametrize("count", [0, 86400, "45444.5", 5e9, -1741082400, float("nan"), 10**400])
def test_a_count_of_another_size_needs_its_unit(count):
    assert times.from_epoch(count) is None


def test_a_declared_unit_holds_for_any_size():
    assert times.from_epoch("1.5", "epoch_s") == datetime(1970, 1, 1, 0, 0, 1, 500_000)
    assert times.from_epoch(10**19, "epoch_s") is None


def test_a_time_that_dotnet_never_set():
    assert times.is_unset("1/1/0001 12:00:00 AM")
    assert times.is_unset("0001-01-01T00:00:00+01:00")
    assert not times.is_unset("2025-03-04")


@pytest.mark.parametrize(
    "odd",
    ["2023-02-29", "0000-06-05", "0999-06-05", "2014-6-5", "2014-06-05 13:00", "20140605", ""],
)
def test_a_day_is_read_alike_among_iso_days(odd):
    texts = ["2024-02-29", odd, "9999-12-31"]
    assert times.days(pa.array(texts)).to_pylist() == list(map(times.day, texts))
