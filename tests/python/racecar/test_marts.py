"""One run over many outings."""

import random
from collections import Counter
from datetime import datetime, timedelta

import pytest
from racecar.cars import NOWHERE, START, dotnet, drive, gps_file, iso, sensor_file

# 3,010 m, so 75.25 s at 40 m/s. The start line is at (0, 0), and the car passes it going east.
LAP = [(500, 0), (500, 505), (-500, 505), (-500, 0), (0, 0)]
FLYING = [(-130, 0), (0, 0), *LAP * 3, (200, 0)]
# The same length, with a stretch that runs the other way 12 m from the line.
HAIRPIN = [(746.5, 0), (746.5, 12), (-746.5, 12), (-746.5, 0), (0, 0)]
# And with one that runs the same way 60 m from it.
SPIRAL = [(250, 0), (250, 200), (-200, 200), (-200, 60), (200, 60), (200, 100), (-615, 100)]


def noisy(fixes, metres):
    rng = random.Random(1)
    return [(t, e + rng.gauss(0, metres), n + rng.gauss(0, metres), v) for t, e, n, v in fixes]


def repeated(fixes, times):
    """A logger that writes faster than its GPS finds positions."""
    return [(at + n / times, *rest) for at, *rest in fixes for n in range(times)]


def with_fix(fixes, seconds, east, north):
    return [(t, east, north, v) if t == seconds else (t, e, n, v) for t, e, n, v in fixes]


# Each outing's GPS file, the laps that the car drove, and how near their times must be.
DRIVES = {
    "one fix a second": (gps_file(drive(FLYING)), [75.25] * 3, 0.002),
    "whole seconds": (gps_file(drive(FLYING, rate=5), spell=dotnet), [75.25] * 3, 0.002),
    "elapsed times": (gps_file(drive(FLYING), spell=str), [75.25] * 3, 0.002),
    "newest first": (gps_file(list(drive(FLYING))[::-1]), [75.25] * 3, 0.002),
    "repeated positions": (gps_file(repeated(drive(FLYING), 4)), [75.25] * 3, 0.002),
    "noisy": (gps_file(noisy(drive(FLYING, rate=10), 2)), [75.25] * 3, 0.3),
    "a fix every five seconds": (gps_file(drive(FLYING, rate=0.2)), [75.25] * 3, 0.002),
    "no fixes at the line": (
        gps_file(fix for fix in drive(FLYING) if not 73 < fix[0] < 84),
        [75.25] * 3,
        0.002,
    ),
    "a stray fix far away": (
        gps_file(with_fix(drive(FLYING), 40, 90_000, 70_000)),
        [75.25] * 3,
        0.002,
    ),
    "a stray fix across the line": (
        gps_file(with_fix(drive(FLYING), 70, 3000, 0)),
        [75.25] * 3,
        0.002,
    ),
    "line on the pit wall": (
        gps_file((t, e, n - 40, v) for t, e, n, v in drive(FLYING)),
        [75.25] * 3,
        0.002,
    ),
    "the other way round": (gps_file(drive(FLYING[::-1])), [75.25] * 3, 0.002),
    "hairpin": (
        gps_file(drive([(-130, 0), (0, 0), *HAIRPIN * 3, (200, 0)], rate=5)),
        [75.25] * 3,
        0.002,
    ),
    "a parallel straight": (
        gps_file(drive([(-130, 0), *[*SPIRAL, (-615, 0)] * 2, (200, 0)])),
        [75.25] * 2,
        0.002,
    ),
    "standing start and finish": (
        gps_file(noisy(drive([(0, 0), 60, *LAP * 2, 60], rate=5), 0.7)),
        [75.25] * 2,
        0.4,
    ),
    "a stop on the line": (
        gps_file(noisy(drive([(-130, 0), (0, 0), *LAP, 30, *LAP, (200, 0)], rate=5), 0.7)),
        [75.25] * 2,
        0.4,
    ),
    "a stop on the far side": (
        gps_file(drive([(-130, 0), *LAP[:2], 20, *LAP[2:], *LAP, (200, 0)])),
        [95.25, 75.25],
        0.002,
    ),
    "no circuit": (gps_file(drive([(0, 0), *LAP * 3, (200, 0)]), NOWHERE), [75.25] * 3, 0.002),
    "no circuit, from a corner": (
        gps_file(drive([(500, 0), *LAP[1:], *LAP * 2, *LAP[:2]], rate=10), NOWHERE),
        [75.25] * 3,
        0.1,
    ),
    "on the date line": (
        gps_file(drive([(0, 0), *LAP * 3, (200, 0)]), (-16.8, 179.999)),
        [75.25] * 3,
        0.002,
    ),
    "half a lap": (gps_file(drive(FLYING[:4])), [], 0),
    "parked": (gps_file(noisy(drive([(0, 0), 300]), 3)), [], 0),
    "one reading": (gps_file([(0, 0, 0, 0)]), [], 0),
}


def untidy_outing():
    """Each sensor's rows: none to four in a second, with nulls anywhere."""
    rng = random.Random(3)

    def rows(*ranges):
        return [
            tuple(
                None if rng.random() < 0.1 else value
                for value in (dotnet(second), *(rng.uniform(*each) for each in ranges))
            )
            for second in range(400)
            for _ in range(rng.randrange(5))
        ]

    return {
        "gps": rows((10, 10.001), (20, 20.001), (0, 200)),
        "engine": rows((900, 9000), (60, 130)),
        "brake": rows((50, 900)),
    }


def drop_and_run(home):
    def outing(folder, **sensors):
        for sensor, rows in sensors.items():
            home.drop(f"racecar/{folder}/{sensor}.avro", sensor_file(sensor, rows))

    for name, (content, _, _) in DRIVES.items():
        home.drop(f"racecar/{name}/gps.avro", content)
    seconds = [half / 2 for half in range(460)]
    outing(
        "one fix a second",
        engine=[(iso(s), 9000 if s == 100.5 else 5000, 80 + s / 10) for s in seconds],
        brake=[(iso(s), 700 - s) for s in seconds],
    )
    outing("untidy", **untidy_outing())
    outing(
        "no oil or brake",
        gps=[("0", 1, 2, None), ("1", 1, 2, None)],
        engine=[("0", 3000, None), ("1", None, None)],
        brake=[("0", None), ("1", None)],
    )
    outing("no gps", brake=[("0", 300)])
    outing("Åland O'Hare 鈴鹿", gps=[("0", 1, 2, 3)])
    outing("åland o'hare 鈴鹿", brake=[("0", 300)])
    outing("no records", gps=[])
    home.drop("racecar/text/gps.avro", sensor_file("gps", [("0", 1, 2, 3)] * 3))
    texts = sensor_file("brake", [("0", "1"), ("0", "hot"), ("0", "3")], value="string")
    home.drop("racecar/text/brake.avro", texts)

    loose = [0, 1800, 3601, 3602]
    outing(".", gps=[(dotnet(s), 1, 2, s) for s in loose], brake=[(iso(s), s) for s in loose])
    outing(".", engine=[("00:00:01", 1, 2)])
    home.filemart("run", status=3)


@pytest.fixture(scope="module")
def built(made_once):
    return made_once("racecar", drop_and_run)


def readings(home, outing, columns):
    return home.rows(
        f"select {columns} from fct_lap_readings where outing_id = '{outing}' "
        "order by lap_time, reading_number"
    )


def test_readings_equal_an_independent_join(built):
    def by_time_and_number(rows):
        seen = Counter()
        for time, *values in rows:
            seen[time] += 1
            if time:
                yield (datetime.strptime(time, "%m/%d/%Y %I:%M:%S %p"), seen[time]), values

    gps, engine, brake = (dict(by_time_and_number(rows)) for rows in untidy_outing().values())
    engine = {key: values for key, values in engine.items() if None not in values}
    expected = [
        (key[0], *values, *engine.get(key, [None, None]), *brake.get(key, [None]))
        for key, values in sorted(gps.items())
        if None not in values[:2]
    ]
    assert len(expected) > 1.5 * len({row[0] for row in expected}) > 400
    columns = "lap_time, lat, lon, speed, revs, oil_temp, brake_temp"
    assert readings(built, "untidy", columns) == expected
    lap_data = built.rows(
        "select LapTime, Lat, Lon, Speed, Revs, OilTemp, BrakeTemp from LapData "
        "where OutingId = 'untidy' order by LapTime, ReadingNumber"
    )
    assert lap_data == expected


@pytest.mark.parametrize("sensor", ["gps", "engine", "brake"])
def test_dropped_readings_are_counted_by_cause(built, sensor):
    rows = untidy_outing()[sensor]
    no_time = sum(row[0] is None for row in rows)
    other = sum(row[0] is not None and None in row[1:3] for row in rows)
    assert built.rows(
        "select readings, readings_kept, dropped_for_no_time, dropped_for_no_position, "
        f"dropped_for_no_value from agg_outing_sensors where outing_id = 'untidy' "
        f"and sensor = '{sensor}'"
    ) == [
        (len(rows), len(rows) - no_time - other, no_time)
        + ((other, 0) if sensor == "gps" else (0, other))
    ]


def test_a_channel_absent_from_the_whole_outing_drops_nothing(built):
    assert readings(built, "no oil or brake", "revs, oil_temp") == [(3000, None), (None, None)]
    assert built.rows(
        "select sensor, readings_dropped from agg_outing_sensors "
        "where outing_id = 'no oil or brake' order by sensor"
    ) == [("brake", 0), ("engine", 1), ("gps", 0)]


def test_a_rejected_record_keeps_its_place_in_its_second(built):
    assert readings(built, "text", "brake_temp") == [(1,), (None,), (3,)]
    assert built.rows("select line_number, reason from fct_rejected_rows") == [
        (2, "BrakeTemp is 'hot', not a number")
    ]


def test_an_outing_without_gps_is_listed_but_has_no_readings(built):
    assert built.value("select laps from dim_outings where outing_id = 'no gps'") == 0
    assert readings(built, "no gps", "*") == []


def test_folders_that_differ_in_case_are_one_outing(built):
    assert readings(built, "Åland O''Hare 鈴鹿", "speed, brake_temp") == [(3, 300)]


def test_files_with_no_folder_are_split_at_gaps_of_over_30_minutes(built):
    assert built.rows(
        "select outing_id, lap_time, brake_temp from fct_lap_readings "
        "where outing_id like '2014%' order by lap_time"
    ) == [
        (f"2014-06-05 / {start}", START + timedelta(seconds=seconds), seconds)
        for start, both in [("13:02:03", [0, 1800]), ("14:02:04", [3601, 3602])]
        for seconds in both
    ]


def test_elapsed_times_with_no_folder_are_quarantined(built):
    [(name, reason)] = built.rows(
        "select file_name, reason from fct_file_loads where status <> 'loaded'"
    )
    assert name == "engine.avro"
    assert "landing/racecar/<outing>/" in reason


def test_a_file_with_no_records_is_a_load_of_no_rows(built):
    assert built.rows(
        "select file_name from fct_file_loads where status = 'loaded' and rows_read = 0"
    ) == [("gps.avro",)]


@pytest.mark.parametrize("outing", DRIVES)
def test_laps_are_timed_as_driven(built, outing):
    _, driven, within = DRIVES[outing]
    found = built.rows(
        f"select lap_number, lap_seconds from agg_laps where outing_id = '{outing}' order by 1"
    )
    assert [seconds for _, seconds in found] == pytest.approx(driven, abs=within)
    assert [number for number, _ in found] == list(range(1, len(driven) + 1))


@pytest.mark.parametrize(
    "outing", ["whole seconds", "repeated positions", "a stray fix far away", "on the date line"]
)
def test_a_lap_is_as_long_as_the_track(built, outing):
    found = built.rows(f"select distance_m from agg_laps where outing_id = '{outing}'")
    assert [metres for (metres,) in found] == pytest.approx([3010] * 3, rel=0.02)


def test_a_lap_has_the_peaks_of_its_own_readings(built):
    # The second lap is from 78.5 s to 153.75 s, and its highest revs fall between two fixes.
    [lap] = built.rows(
        "select top_speed, mean_speed, peak_revs, peak_oil_temp, peak_brake_temp from agg_laps "
        "where outing_id = 'one fix a second' and lap_number = 2"
    )
    assert lap == pytest.approx((144, 144, 9000, 95.35, 621.5))


def test_each_reading_knows_its_place_in_its_lap(built):
    rows = readings(built, "one fix a second", "lap_number, lap_elapsed_seconds, lap_distance_m")
    assert rows[3:5] == [(None, None, None), pytest.approx((1, 0.75, 30))]
    assert Counter(row[0] for row in rows)[2] == 75


def test_the_start_line_is_the_seeds_or_else_the_first_position(built):
    assert built.rows(
        "select circuit_name, start_lat, start_lon from dim_outings "
        "where outing_id in ('noisy', 'no circuit') order by outing_id"
    ) == [(None, *NOWHERE), ("Sample Park", 52.5, -1)]
