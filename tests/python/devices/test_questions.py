"""Every row that a message prints works when it is pasted, however the seed was saved."""

import pytest
from devices.cases import QUESTIONS, at
from devices.reading import Staged, offered

from loaders.areas.devices import read
from loaders.errors import BadFileError
from loaders.project import bundled_project
from loaders.records import InputFile

HEADER = (bundled_project() / "seeds/device_types.csv").read_text().partition("\n")[0]


def loaded(name, content):
    *folders, file_name = name.split("/")
    content = content.encode() if isinstance(content, str) else content
    return sum(each.rows_loaded for each in read(InputFile(file_name, content, tuple(folders))))


def message(name, content):
    with pytest.raises(BadFileError) as refusal:
        loaded(name, content)
    return str(refusal.value)


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("name", QUESTIONS)
def test_every_printed_row_reads_the_file(seed, name, delimiter):
    header = delimiter.join(reversed(HEADER.split(",")) if delimiter == ";" else [HEADER])
    seed.write_text(f"{header}\n")
    rows = offered(message(name, QUESTIONS[name][0]))
    assert rows
    for row in rows.values():
        seed.write_text(f"{header}\n      {row}\n")
        assert loaded(name, QUESTIONS[name][0])


def test_a_row_keeps_what_the_type_declares_and_names_the_columns_to_add(seed):
    seed.write_text("device_type,time_zone,note\npump,CET,Ours\n")
    content = "Zeit,heat\n2025-05-05 10:00,1\n"
    said = message("pump/p/a.csv", content)
    assert "Add ,time_field to the header" in said
    assert "in place of line 2" in said
    [row] = offered(said).values()
    assert row == "pump,CET,Ours,Zeit"
    seed.write_text(f"device_type,time_zone,note,time_field\npump,CET,Ours\n{row}\n")
    assert loaded("pump/p/a.csv", content) == 1


def test_no_row_is_offered_where_none_would_work(seed):
    said = message("pump/p/a.csv", "time,heat\n0,1\n1,2\n")
    assert "time is '0', not a time" in said
    assert not offered(said)


def test_a_type_whose_mappings_name_its_values_is_not_asked_again(seed):
    name = "unusual_tags/line-1/a.csv"
    seed.with_name("device_metrics.csv").write_text(
        "device_type,field,name_field\nunusual_tags,value,Messstelle\n"
    )
    assert loaded(name, QUESTIONS[name][0]) == 2


def test_a_type_declares_its_encoding(seed):
    content = f"time,температура\n{at(0)},1\n".encode("cp1251")
    assert "If it is in cp1251:" in message("pump/p/a.csv", content)
    seed.write_text("device_type,encoding\npump,cp1251\n")
    [batch] = read(InputFile("a.csv", content, ("pump", "p")))
    assert "температура" in batch.rows["field_name"].to_pylist()


def test_a_second_header_with_other_columns_is_refused(seed):
    content = f"time,a,b\n{at(0)},1,2\ntime,b,a\n{at(1)},3,4\n"
    assert "line 3 is another header" in message("pump/p/a.csv", content)


def staged_by(seed, content, meaning):
    """The records, once the row that has these words is pasted."""
    seed.write_text(f"{HEADER}\n")
    [row] = [r for m, r in offered(message("t/folder/a", content)).items() if meaning in m]
    cells = dict(zip(HEADER.split(",")[1:], row.split(",")[1:], strict=True))
    return Staged(content, **{name: cell for name, cell in cells.items() if cell})


@pytest.mark.parametrize(
    ("content", "meaning", "time"),
    [
        ("Date,Time,AM/PM,t\n03/14/2024,01:30:00,PM,1\n", "Time+AM/PM", "13:30"),
        ("Day,Clock,Half,t\n03/14/2024,01:30:00,PM,1\n", "Clock+Half", "13:30"),
        ("datetime,tz_cd,t\n2024-03-14 10:00,EDT,1\n", "New_York", "14:00"),
        ('{"timezone": "Europe/Berlin", "time": "2024-03-14T10:00", "t": 1}', "Berlin", "09:00"),
        ("Time (Pacific Standard Time),t\n2024-03-14 10:00,1\n", "write yours", "10:00"),
    ],
)
def test_what_stands_beside_a_time_and_moves_it_is_asked_about(seed, content, meaning, time):
    assert staged_by(seed, content, meaning).times() == [f"2024-03-14 {time}:00"]


def test_numbered_meters_that_are_polled_in_turn_are_not_one_series(seed):
    rows = "".join(f"2024-03-14 10:00:{n:02},{n % 2},{n}\n" for n in range(8))
    staged = staged_by(seed, f"time,slave_id,kwh\n{rows}", "is the device")
    assert [device for device, _, _ in staged.numbers()] == ["0", "1"] * 4
    assert loaded("t/folder/a", f"time,valve,record_id\n{rows}") == 8


@pytest.mark.parametrize(
    ("field", "numbers"),
    [
        ("sensor", [1, 2]),
        ("slave_id", [1, 2, 3]),
        ("tank_no", [1, 2, 1]),
        ("tank_no", [*range(12)] * 2),
    ],
)
def test_nor_are_they_in_a_short_file(seed, field, numbers):
    rows = "".join(f"{at(minute)},{n},{minute}.5\n" for minute, n in enumerate(numbers))
    assert f"{field} may say" in message("t/folder/a", f"time,{field},kwh\n{rows}")


@pytest.mark.parametrize("header", ["Time,A V,Time,B V", "A Time,A V,B Time,B V"])
def test_each_series_of_a_trend_has_its_own_time(header):
    day = "2024-03-14 10:00:0"
    assert Staged(f"{header}\n{day}1,1,{day}2,7\n{day}3,2,,\n").numbers() == [
        ("folder", f"{day}1", {"A V": 1}),
        ("folder", f"{day}2", {"B V": 7}),
        ("folder", f"{day}3", {"A V": 2}),
    ]


def test_a_type_that_looks_misspelt_is_asked_about(seed):
    content = f"time,heat\n{at(0)},1\n"
    seed.write_text("device_type,time_zone\npumps,CET\nboiler1,CET\n")
    assert "line 2 is for pumps" in message("pump/p/a.csv", content)
    assert loaded("boiler2/p/a.csv", content) == 1
    seed.write_text("device_type,time_zone\npumps,CET\npump\n")
    assert loaded("pump/p/a.csv", content) == 1
