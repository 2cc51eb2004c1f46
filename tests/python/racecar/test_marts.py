"""One run over many outings."""

import math
import random
from collections import Counter
from datetime import datetime, timedelta
from itertools import chain

import pytest
from racecar import loggers
from racecar.cars import (
    LAP,
    NOWHERE,
    START,
    dotnet,
    drive,
    first_blocks,
    gps_file,
    iso,
    placed,
    sensor_file,
)

from loaders.areas.racecar.packing import pack
from loaders.records import InputFile

FLYING = [(-130, 0), (0, 0), *LAP * 3, (200, 0)]
# As long as LAP, with a stretch that runs the other way 12 m from the line.
HAIRPIN = [(746.5, 0), (746.5, 12), (-746.5, 12), (-746.5, 0), (0, 0)]
# And with one that runs the same way 60 m from it.
SPIRAL = [(250, 0), (250, 200), (-200, 200), (-200, 60), (200, 60), (200, 100), (-615, 100)]
# Two loops of 1,500 m that cross at (0, 0).
EIGHT = [(375, 0), (375, 375), (0, 375), (0, -375), (-375, -375), (-375, 0), (0, 0)]
# The end of a lap, through a pit lane 60 m from the line.
WIDE = [*LAP[:3], (-500, -60), (100, -60), (100, 0)]
CUT = [(500, 0), (500, 505), (-200, 505), (-200, 0), (0, 0)]
# A lap with a chicane 20 m deep, which adds 40 m, and one by a pit lane 8 m from the back straight.
CHICANE = [(200, 0), (200, -20), (220, -20), (220, 0), *LAP]
PIT_LANE = [*LAP[:2], (260, 505), (245, 513), (-245, 513), (-260, 505), *LAP[2:]]


def noisy(fixes, metres):
    rng = random.Random(1)
    return [(t, e + rng.gauss(0, metres), n + rng.gauss(0, metres), v) for t, e, n, v in fixes]


def repeated(fixes, times):
    """A logger that writes faster than its GPS finds positions."""
    return [(at + n / times, *rest) for at, *rest in fixes for n in range(times)]


def with_fix(fixes, seconds, east, north):
    return [(t, east, north, v) if t == seconds else (t, e, n, v) for t, e, n, v in fixes]


def slowed(fixes, start, end, times):
    """The same path, taking so many times as long between two moments."""
    return [
        (
            t + (times - 1) * (min(max(t, start), end) - start),
            e,
            n,
            v / (times if start < t <= end else 1),
        )
        for t, e, n, v in fixes
    ]


def paused(fixes, stop, resume=None, seconds=600):
    """The log breaks off at one moment of the drive, and much later goes on from another."""
    return [
        (t + seconds * (t > stop), *rest) for t, *rest in fixes if not stop < t < (resume or stop)
    ]


def driven(*laps, rate=5):
    return drive([(-130, 0), (0, 0), *chain(*laps), (100, 0)], rate=rate)


def in_unit(kmh):
    return gps_file((t, e, n, v / kmh) for t, e, n, v in noisy(drive(FLYING, rate=10), 1))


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
    "from the paddock": (
        gps_file(
            slowed(drive([(90, -400), (90, 0), *LAP * 3, (400, 0)], rate=5), 0, 10, 8), NOWHERE
        ),
        [75.25] * 3,
        0.002,
    ),
    "after a long drive": (
        gps_file(drive([(90, -9000), (90, 0), *LAP * 3, (200, 0)]), NOWHERE),
        [75.25] * 3,
        0.4,
    ),
    "figure of eight": (
        gps_file(drive([(0, 0), *EIGHT * 3, (200, 0)], rate=5), NOWHERE),
        [75] * 3,
        0.002,
    ),
    "a wide lap, no circuit": (
        gps_file(drive([(0, 0), *LAP, *WIDE, *LAP * 2, (400, 0)]), NOWHERE),
        [75.25, 153.5, 75.25],
        0.002,
    ),
    "a missed crossing": (
        gps_file(drive([(-130, 0), *LAP, *WIDE, *LAP * 2, (200, 0)])),
        [75.25, 153.5, 75.25],
        0.002,
    ),
    "a cut": (
        gps_file(drive([(-130, 0), *LAP, *CUT, *LAP, (200, 0)])),
        [75.25, 60.25, 75.25],
        0.002,
    ),
    "through the pit lane": (
        gps_file(slowed(drive(FLYING), 74, 83, 3)),
        [84.25, 84.25, 75.25],
        0.002,
    ),
    "a slow first sector": (
        gps_file(slowed(drive(FLYING), 85, 95, 1.2)),
        [75.25, 77.25, 75.25],
        0.002,
    ),
    "a skipped chicane": (gps_file(driven(CHICANE, LAP, CHICANE)), [76.25, 75.25, 76.25], 0.002),
    "a chicane skipped on one lap of two": (gps_file(driven(CHICANE, LAP)), [76.25, 75.25], 0.002),
    "a drive-through": (
        gps_file(slowed(driven(LAP, PIT_LANE, LAP), 110, 122, 3)),
        [75.25, 99.35, 75.25],
        0.002,
    ),
    "a drive-through on one lap of two": (
        gps_file(slowed(driven(LAP, PIT_LANE), 110, 122, 3)),
        [75.25, 99.35],
        0.002,
    ),
    "a wide line": (gps_file(driven(LAP, PIT_LANE, LAP)), [75.25, 75.35, 75.25], 0.002),
    "a yellow flag": (
        gps_file(slowed(driven(*[LAP] * 3), 110, 122, 3)),
        [75.25, 99.25, 75.25],
        0.002,
    ),
    "drifting fixes": (
        gps_file((t, e + t / 4, n, v) for t, e, n, v in driven(*[LAP] * 3)),
        [74.78] * 3,
        0.01,
    ),
    # The second lap of these ends at 153.75 s.
    "a break on the line": (gps_file(paused(driven(*[LAP] * 3), 153.7)), [75.25] * 3, 0.002),
    "a short break on the line": (
        gps_file((t, e, n, None) for t, e, n, _ in paused(driven(*[LAP] * 3), 153.7, seconds=20)),
        [75.25] * 3,
        0.002,
    ),
    "a lap left out of the log": (
        gps_file(paused(driven(*[LAP] * 4), 153.5, 229.3, seconds=0)),
        [75.25] * 3,
        0.002,
    ),
    "two runs that overlap on the line": (
        gps_file([*driven(LAP), *((t + 600, *rest) for t, *rest in driven(LAP, LAP))]),
        [75.25] * 3,
        0.002,
    ),
    "a break that hides a start": (
        gps_file(paused(driven(*[LAP] * 4), 153.7, 170)),
        [75.25] * 3,
        0.002,
    ),
    "a break in the lap": (
        gps_file(paused(driven(*[LAP] * 3), 110)),
        [75.25, 675.25, 75.25],
        0.002,
    ),
    "half a lap": (gps_file(drive(FLYING[:4])), [], 0),
    "parked": (gps_file(noisy(drive([(0, 0), 300]), 3)), [], 0),
    "one reading": (gps_file([(0, 0, 0, 0)]), [], 0),
}
# The laps of those that are not valid, and why.
NOT_VALID = {
    "no fixes at the line": {1: "bad fixes", 2: "bad fixes"},
    "standing start and finish": {2: "pits or stop"},
    "a stop on the line": {1: "pits or stop", 2: "pits or stop"},
    "a stop on the far side": {1: "pits or stop"},
    "a missed crossing": {2: "too long"},
    "a wide lap, no circuit": {2: "too long"},
    "a break in the lap": {2: "bad fixes"},
    "a cut": {2: "too short"},
    "through the pit lane": {1: "pits or stop", 2: "pits or stop"},
    "a skipped chicane": {2: "off the track"},
    "a chicane skipped on one lap of two": {2: "off the track"},
    "a drive-through": {2: "pits or stop"},
    "a drive-through on one lap of two": {2: "pits or stop"},
}
KMH_PER_UNIT = {"km/h": 1, "mph": 1.609344, "knots": 1.852, "m/s": 3.6}
EXPORTS = [loggers.aim_from_excel, loggers.motec, loggers.racechrono, loggers.vbo, loggers.hhmmss]


# Twelve readings, four a second, in two files: where the first stops and the second starts.
CUTS = [(6, 6), (5, 5), (6, 4), (7, 6), (12, 6), (11, 11), (8, 8)]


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
    for number, kmh in enumerate([*KMH_PER_UNIT.values(), 0.1]):
        home.drop(f"racecar/unit {number}/gps.avro", in_unit(kmh))
    fixes = [fix[:3] for fix in placed(drive(FLYING[1:], rate=2), NOWHERE)]
    for export in EXPORTS:
        packed = pack(InputFile("log.txt", export(fixes).encode()), {}, None)
        for sensor, content in packed.files.items():
            home.drop(f"racecar/{export.__name__}/{sensor}.avro", content)

    gps = placed(drive(FLYING, rate=2), NOWHERE)
    timed = [(iso(at), *rest) for at, *rest in gps]
    outing(
        "clocks",
        gps=timed,
        engine=[(iso(at + 0.0004), at, 90) for at, *_ in gps],
        brake=[(iso(tick / 10 + 0.03), tick) for tick in range(100)],
    )
    # Its laps end at 75.25, 150.5 and 225.75 s.
    outing(
        "gaps",
        gps=timed,
        engine=[(iso(at), at, 90) for at, *_ in gps if not 100 < at < 110],
        brake=[(iso(at), at) for at in range(0, 240, 20)],
    )
    for name, cut_sensor in ("engine cut", "engine"), ("gps cut", "gps"):
        for sensor, rows in ("gps", timed), ("engine", [(iso(at), at, 90) for at, *_ in gps]):
            whole = sensor_file(sensor, rows, sync_interval=1)
            content = first_blocks(whole, 401) if sensor == cut_sensor else whole
            home.drop(f"racecar/{name}/{sensor}.avro", content)
    outing("an hour out", gps=timed, engine=[(iso(at + 3600), 1, 90) for at, *_ in gps])
    outing("packed twice", gps=timed)
    home.drop("racecar/packed twice/old.avro", sensor_file("gps", [("0", *timed[0][1:])]))
    outing("first fix", gps=[("1980-01-06T00:00:00", *timed[0][1:]), *timed[1:]])
    outing("future", gps=[(at.replace("2014", "2150"), *rest) for at, *rest in timed])
    outing("restart", gps=timed + [(iso(at - 30), *rest) for at, *rest in gps[100:120]])
    outing("no fix", gps=[(iso(-n), 0, 0, 0) for n in range(60, 0, -1)] + timed)
    outing("silent", gps=timed[:2], brake=[(iso(0), 3.4028235e38), (iso(0.5), 300)])
    home.own_project("racecar").add_to_seed("circuits", "Sydney,34.0,151.0,\n")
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
    rows = [(dotnet(n // 4), 1, 2, n) for n in range(12)]
    for stop, start in CUTS:
        for name, part in ("late", rows[start:]), ("early", rows[:stop]):
            home.drop(f"racecar/cut {stop} {start}/{name}.avro", sensor_file("gps", part))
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


@pytest.mark.parametrize(("stop", "start"), CUTS)
def test_file_that_starts_in_the_middle_of_a_second_loses_and_doubles_nothing(built, stop, start):
    assert readings(built, f"cut {stop} {start}", "speed") == [(n,) for n in range(12)]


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
    _, times, within = DRIVES[outing]
    found = built.rows(
        f"select lap_number, lap_seconds from agg_laps where outing_id = '{outing}' order by 1"
    )
    assert [seconds for _, seconds in found] == pytest.approx(times, abs=within)
    assert [number for number, _ in found] == list(range(1, len(times) + 1))


@pytest.mark.parametrize("outing", DRIVES)
def test_a_lap_that_cannot_be_trusted_is_marked_and_never_the_best(built, outing):
    laps = built.rows(
        "select lap_number, lap_seconds, is_valid, invalid_reason, seconds_off_best from agg_laps "
        f"where outing_id = '{outing}'"
    )
    assert {lap[0]: lap[3] for lap in laps if not lap[2]} == NOT_VALID.get(outing, {})
    assert all((lap[4] is None) != lap[2] for lap in laps)
    valid = [lap[1] for lap in laps if lap[2]]
    assert built.rows(
        f"select valid_laps, best_lap_seconds from dim_outings where outing_id = '{outing}'"
    ) == [(len(valid), min(valid, default=None))]


@pytest.mark.parametrize("outing", [export.__name__ for export in EXPORTS])
def test_a_loggers_export_gives_its_laps(built, outing):
    laps = built.rows(
        f"select lap_seconds, top_speed_kmh from agg_laps where outing_id = '{outing}'"
    )
    assert laps == [pytest.approx((75.25, 144), abs=0.002)] * 3


@pytest.mark.parametrize(("number", "unit"), list(enumerate([*KMH_PER_UNIT, None])))
def test_the_positions_show_the_unit_of_speed(built, number, unit):
    kmh = pytest.approx(144) if unit else None
    assert built.rows(
        "select distinct speed_unit, top_speed_kmh, speed_kmh from dim_outings join agg_laps using "
        f"(outing_id) join fct_lap_readings using (outing_id) where outing_id = 'unit {number}'"
    ) == [(unit, kmh, kmh)]


def test_time_lost_shows_where_it_was_lost(built):
    # Lap 2 takes 2 s longer over the 400 m that start 260 m after the line.
    marks = built.rows(
        "select distance_m, seconds_off_best from fct_lap_distances "
        "where outing_id = 'a slow first sector' and lap_number = 2 order by mark_number"
    )
    assert len(marks) == 300
    assert marks[-1] == pytest.approx((3010, 2), rel=0.02)
    assert [lost for _, lost in marks] == pytest.approx(
        [min(max((metres - 260) / 200, 0), 2) for metres, _ in marks], abs=0.3
    )
    assert built.rows(
        "select sector_seconds, seconds_off_best_lap from agg_lap_sectors "
        "where outing_id = 'a slow first sector' and lap_number = 2 order by sector_number"
    ) == [pytest.approx((75.25 / 3 + lost, lost), abs=0.3) for lost in (2, 0, 0)]


def test_no_mark_beside_a_break_takes_up_its_time(built):
    marks = built.rows(
        "select lap_elapsed_seconds, 75.25 * mark_number / 300 from fct_lap_distances "
        "where outing_id in ('a break on the line', 'a lap left out of the log')"
    )
    assert len(marks) == 6 * 300
    assert max(abs(found - driven) for found, driven in marks) < 1


def test_sectors_add_up_to_their_lap(built):
    laps = built.rows(
        "select lap_seconds, invalid_reason, sum(sector_seconds) from agg_laps "
        "left join agg_lap_sectors using (outing_id, lap_number) "
        "where invalid_reason is distinct from 'bad fixes' group by outing_id, lap_number, 1, 2"
    )
    assert any(total for *_, total in laps)
    for seconds, reason, total in laps:
        assert (
            total is None if reason in ("too long", "too short") else math.isclose(total, seconds)
        )


def test_a_reading_with_no_equal_time_joins_the_nearest_gps_reading(built):
    rows = readings(built, "clocks", "elapsed_seconds, revs, brake_temp")
    assert [revs for _, revs, _ in rows] == [half / 2 for half in range(len(rows))]
    # The brake reads five times as often, and stops at 9.93 s.
    assert [brake for _, _, brake in rows[:22]] == [*range(0, 100, 5), 99, None]


def test_a_stray_time_is_no_time(built):
    assert built.rows("select started_at, laps from dim_outings where outing_id = 'first fix'") == [
        (START + timedelta(seconds=0.5), 3)
    ]


def test_what_a_silent_sensor_writes_is_no_value(built):
    assert readings(built, "silent", "brake_temp") == [(None,), (300,)]


def findings(home, outing):
    found = home.rows("select kind, detail from fct_findings order by kind")
    return [
        each for each in found if each[1].startswith((f"Outing {outing}:", f"Outing {outing} has"))
    ]


@pytest.mark.parametrize(
    ("outing", "kind", "words"),
    [
        ("half a lap", "no_laps", "does not cross the line of Sample Park twice"),
        ("no gps", "no_laps", "it has no GPS positions"),
        ("a cut", "laps_not_valid", "1 of 3 laps cannot be trusted, the first being lap 2"),
        ("a break that hides a start", "laps_not_timed", "a break in its log cuts short (1)"),
        ("an hour out", "sensor_not_joined", "only 0 of 469 engine readings"),
        ("engine cut", "sensor_incomplete", "engine readings miss all or part of 1 of 3 laps"),
        ("gps cut", "sensor_incomplete", "gps readings stop 34 s before those of another sensor"),
        ("gaps", "sensor_incomplete", "engine readings miss all or part of 1 of 3 laps"),
        ("first fix", "impossible_clock", "far from the rest of their file (1 of 469)"),
        ("future", "impossible_clock", "over a day later than their file came (469 of 469)"),
        ("packed twice", "impossible_clock", "gps files with dates and without"),
        ("no fix", "readings_set_aside", "timing skips 60"),
    ],
)
def test_what_needs_a_look_is_one_finding(built, outing, kind, words):
    [found] = findings(built, outing)
    assert found[0] == kind
    assert words in found[1]


def test_a_time_that_comes_back_is_a_finding_and_gives_no_wrong_lap(built):
    assert [kind for kind, _ in findings(built, "restart")] == ["readings_set_aside", "time_reused"]
    assert (
        built.rows("select lap_seconds from agg_laps where outing_id = 'restart'") == [(75.25,)] * 3
    )


def test_clean_outings_and_the_shipped_circuits_give_no_finding(built):
    clean = [name for name, (_, laps, _) in DRIVES.items() if laps and name not in NOT_VALID]
    clean.remove("a break that hides a start")
    clean.remove("two runs that overlap on the line")
    for outing in [*clean, *(export.__name__ for export in EXPORTS)]:
        assert findings(built, outing) == []
    assert built.rows("select detail from fct_findings where kind = 'circuit_not_used'") == [
        ("No outing is timed at the line of Sydney.",)
    ]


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


@pytest.mark.parametrize(
    ("outing", "peaks"),
    [
        ("engine cut", [(75, None), (150, None), (None, None)]),
        ("gaps", [(75, 60), (None, 140), (225.5, 220)]),
    ],
)
def test_a_lap_has_no_peak_from_a_sensor_that_missed_part_of_it(built, outing, peaks):
    columns = "peak_revs, peak_brake_temp"
    found = built.rows(
        f"select {columns} from agg_laps where outing_id = '{outing}' order by lap_number"
    )
    assert found == peaks


def test_each_reading_knows_its_place_in_its_lap(built):
    rows = readings(built, "one fix a second", "lap_number, lap_elapsed_seconds, lap_distance_m")
    assert rows[3:5] == [(None, None, None), pytest.approx((1, 0.75, 30))]
    assert Counter(row[0] for row in rows)[2] == 75


def test_the_start_line_is_the_seeds_or_else_the_first_that_gives_every_lap(built):
    assert built.rows(
        "select circuit_name, start_lat, start_lon from dim_outings "
        "where outing_id in ('noisy', 'no circuit') order by outing_id"
    ) == [(None, *NOWHERE), ("Sample Park", 52.5, -1)]
