"""Made-up files with the quirks of real meters' and loggers' exports."""

import json

import pytest
from devices.reading import Staged, T, offered
from devices.test_questions import message


def day_of_values(count):
    return ",".join(f"1.{n:03}" for n in range(count))


@pytest.mark.parametrize("units", [["kWh", "kW"], ["kvarh", "kvar"]])
def test_units_come_from_the_row_that_spells_the_time(units):
    head = (
        f";SN: 1;SN: 1\n;X;X\n;1;1\n;Yield;Power\n;Counter;Analog\ndd/MM/yyyy;{';'.join(units)}\n"
    )
    staged = Staged(f"{head}21/06/2022 12:00;100.5;2.5\n", time_field="key0")
    assert [row["field_unit"] for row in staged.rows if row["field_number"]] == units


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Date,Time,W\n20.3.2024,9:10:5.250,1\n", "2024-03-20 09:10:05.250000"),
        ("Date/Time,W\n01 02 2018 00:10,1\n13 02 2018 00:00,1\n", "2018-02-01 00:10:00"),
    ],
)
def test_unusual_spelling_of_a_time_is_read(content, expected):
    staged = Staged(content)
    assert (staged.times()[0], staged.rejects) == (expected, [])


def test_summary_does_not_load_in_place_of_a_meters_readings(seed):
    hours = "".join(
        f"<Reading><period><start>{1717200000 + 3600 * n}</start></period>"
        f"<value>{n}</value></Reading>"
        for n in range(3)
    )
    summary = "<Summary><use><timeStamp>1717286400</timeStamp><value>9</value></use></Summary>"
    content = f"<feed><entry>{summary}</entry><entry><Block>{hours}</Block></entry></feed>"
    [row] = offered(message("meter/m/a.xml", content)).values()
    assert ",Reading,,period.start," in row
    staged = Staged(content, record_path="Reading", time_field="period.start")
    assert [(at[11:16], numbers["value"]) for _, at, numbers in staged.numbers()] == [
        ("00:00", 0),
        ("01:00", 1),
        ("02:00", 2),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "100,NEM12,202406040900\n"
        + "".join(f"300,2024060{day},{day_of_values(48)},A,,20240609010000\n" for day in (1, 2, 3)),
        f"Date,{','.join(f'H{n}' for n in range(24))},Total\n2024-06-01,{day_of_values(25)}\n",
    ],
    ids=["no header", "numbered hours"],
)
def test_no_row_is_offered_that_puts_a_days_values_at_midnight(seed, content):
    said = message("meter/m/a.csv", content)
    assert "may be spread over that day" in said
    assert not offered(said)


def test_declared_date_may_have_as_many_metrics_as_a_day_has_hours():
    content = f"Date,{','.join(f'Ch{n}' for n in range(24))}\n2024-06-01,{day_of_values(24)}\n"
    assert Staged(content, time_field="Date").times() == ["2024-06-01 00:00:00"]


def dated(*dates):
    return "time,heat\n" + "".join(f"{date} 10:0{n},1\n" for n, date in enumerate(dates))


@pytest.mark.parametrize(
    ("dates", "answers"),
    [
        (["21.04.08"] * 2, {"year": "2021-04-08", "day": "2008-04-21"}),
        (["21.04.08", "21.04.09"], {"year": "2021-04-08", "day": "2008-04-21"}),
        (["21/12/31", "22/01/01"], {"year": "2021-12-31", "day": "2031-12-21"}),
        (["21.01.15", "22.01.15", "23.01.15"], {"year": "2021-01-15", "day": "2015-01-21"}),
        (["31.12.21", "01.01.22"], {"year": "2031-12-21", "day": "2021-12-31"}),
        (["05.05.25"], {"year": "2005-05-25", "day": "2025-05-05", "month": "2025-05-05"}),
        (["11/05/19"], {"year": "2011-05-19", "day": "2019-05-11", "month": "2019-11-05"}),
        (["21.04.08", "00.00.00", "21.04.08"], {"year": "2021-04-08", "day": "2008-04-21"}),
    ],
)
def test_short_year_that_fits_several_orders_is_asked_about(seed, dates, answers):
    asked = offered(message("logger/l/a.csv", dated(*dates)))
    assert list(asked) == [f"If the {part} comes first ({day}):" for part, day in answers.items()]
    for row, day in zip(asked.values(), answers.values(), strict=True):
        assert Staged(dated(*dates), time_format=row.rstrip(",")[-3:]).times()[0][:10] == day


@pytest.mark.parametrize(
    ("dates", "last"),
    [
        (["04/12/21", "04/13/21"], "2021-04-13"),
        (["21.04.98"], "1998-04-21"),
        (["08.08.08"], "2008-08-08"),
    ],
)
def test_short_year_that_can_only_be_last_is_not(dates, last):
    assert Staged(dated(*dates)).times()[-1][:10] == last


SOLINST = {
    "csv": "Serial_number:\n2091234\nLEVEL\nUNIT: m\nDate,Time,ms,LEVEL\n"
    + "".join(f"2024/06/21,01:00:00 pm,{ms},9.{ms}\n" for ms in (0, 5, 500)),
    "xle": "<Body_xle><Data>"
    + "".join(
        f"<Log><Date>2024/06/21</Date><Time>13:00:00</Time><ms>{ms}</ms><LEVEL>9.{ms}</LEVEL></Log>"
        for ms in (0, 5, 500)
    )
    + "</Data></Body_xle>",
}


@pytest.mark.parametrize(("kind", "row"), [("csv", {}), ("xle", {"record_path": "Log"})])
def test_milliseconds_in_a_field_of_their_own_keep_readings_apart(seed, kind, row):
    asked = offered(message(f"well/w/a.{kind}", SOLINST[kind]))
    assert [meaning.rpartition("ms is ")[2] for meaning in asked] == [
        "part of the time:",
        "a metric:",
    ]
    staged = Staged(SOLINST[kind], millisecond_field="ms", **row)
    assert [(at[11:], numbers) for _, at, numbers in staged.numbers()] == [
        ("13:00:00", {"LEVEL": 9.0}),
        ("13:00:00.005000", {"LEVEL": 9.5}),
        ("13:00:00.500000", {"LEVEL": 9.5}),
    ]


def test_field_called_ms_may_be_a_metric():
    reading = [("folder", "2024-06-01 10:00:00", {"ms": 12})]
    assert Staged(f"time,ms\n{T},12\n", millisecond_field="none").numbers() == reading
    assert Staged(json.dumps({"time": T, "ping": {"ms": 12}})).times() == [reading[0][1]]
    [reject] = Staged(f"time,ms,v\n{T},1,1\n{T},1000,2\n", millisecond_field="ms").rejects
    assert reject.reason == "ms is '1000', not milliseconds from 0 to 999"


@pytest.mark.parametrize(
    ("name", "hour"),
    [("outcome_time", 8), ("mgmt_time", 8), ("timeutc", 10), ("loggedUtc", 10), ("T UTC + 1", 9)],
)
def test_only_a_word_of_a_times_name_outranks_the_types_zone(name, hour):
    staged = Staged(f"{name},v\n2024-06-01 10:00,1\n", time_field=name, time_zone="CET")
    assert staged.times() == [f"2024-06-01 {hour:02}:00:00"]


R = f'<r time="{T}" v="1"/>'
ITEMS = [{"name": "a", "value": 1}]


@pytest.mark.parametrize(
    ("content", "path", "metrics"),
    [
        (f'<log rate="5" format="1.1">{R}</log>', "", ["v"]),
        (
            f'<log time="{T}" version="2" count="1" volts="3"><r v="1"/></log>',
            "",
            ["log.volts", "v"],
        ),
        (f"<log><date>2024-06-01</date><count>1</count><id>7</id>{R}</log>", "", ["v"]),
        (f"<log><header><time>{T}</time><rate>5</rate></header>{R}</log>", "", ["v"]),
        (f'<log time="{T}"><version>2</version><count>9</count></log>', "", ["text"]),
        (f"<log><info><rate>5</rate></info><lap><kcal>80</kcal>{R}</lap></log>", "r", ["v"]),
        (f'<log rate="5"><s time="{T}" volts="3"><p v="1"/></s></log>', "p", ["s.volts", "v"]),
        ({"rate": 5, "data": [{"time": T, "v": 1, "count": 4}]}, "", ["count", "v"]),
        ({"time": T, "count": 1, "volts": 3, "data": [{"time": T, "v": 1}]}, "", ["v", "volts"]),
        ({"time": T, "id": 7, "data": ITEMS}, "", ["value"]),
        ({"rate": 5, "data": [{"time": T, "items": ITEMS}]}, "", ["value"]),
        ({"gps": {"time": T}, "volts": 3, "items": ITEMS}, "", ["value", "volts"]),
    ],
)
def test_numbers_of_a_header_are_no_metrics(content, path, metrics):
    staged = Staged(content if isinstance(content, str) else json.dumps(content), record_path=path)
    assert sorted(name for _, _, numbers in staged.numbers() for name in numbers) == metrics


def test_no_time_is_offered_that_no_number_has(seed):
    content = f'<data><Me born="1965-07-31"/><Record start="{T}" steps="9"/></data>'
    assert list(offered(message("watch/w/a.xml", content))) == [f"If the time is start ({T}):"]


@pytest.mark.parametrize("marker", [-999999999, 9999999, -2147483648, 4294967295])
def test_long_marker_is_asked_about(seed, marker):
    content = f"time,depth\n{T},{marker}\n2024-06-02,4\n"
    assert f"If {marker} stands for no value:" in offered(message("gauge/g/a.csv", content))
