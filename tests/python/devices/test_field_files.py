"""Made-up files with the quirks of real meters' and loggers' exports."""

import pytest
from devices.reading import Staged, offered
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


def test_short_year_that_changes_overnight_is_asked_about(seed):
    content = "time,heat\n21.04.08 23:45:00,1\n21.04.09 00:00:00,2\n"
    asked = offered(message("logger/l/a.csv", content))
    assert list(asked) == ["If the year comes first:", "If the day comes first:"]
    assert Staged(content, time_format="ymd").times()[1] == "2021-04-09 00:00:00"


@pytest.mark.parametrize("dates", [["31.12.21", "01.01.22"], ["13.11.21", "13.12.21", "13.01.22"]])
def test_short_year_that_changes_at_new_year_is_not(dates):
    content = "time,heat\n" + "".join(f"{date} 10:00,1\n" for date in dates)
    assert Staged(content).times()[-1].startswith("2022-01")
