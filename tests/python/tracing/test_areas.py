"""Tracing the other shipped areas, in the demo and in files that correct one another."""

import re
import shutil

import pytest
from drilling import fixtures as witsml
from drilling import operations
from harness import ROOT
from racecar.cars import iso, sensor_file
from tracing.tracer import tracer_of

pytestmark = pytest.mark.slow

MARTS = {path.stem for each in ("marts/*", "*/audit") for path in ROOT.glob(f"models/{each}/*.sql")}
FACTS = sorted(name for name in MARTS if name.startswith("fct_"))
OTHERS = sorted(MARTS.difference(FACTS))


def messages(*rows):
    return "".join(f"m1,t1,{degrees},5,21,2024-03-01 {time}:00\n" for time, degrees in rows)


def pump(*flows):
    rows = (f"p1,2024-06-01 10:0{minute}:00,{flow}\n" for minute, flow in enumerate(flows))
    return "device_id,timestamp,flow\n" + "".join(rows)


FILES = {
    "telemetry/wrong.csv": messages(("09:00", 20)),
    "telemetry/sent.csv": messages(("10:00", 20), ("10:05", 20)),
    "telemetry/corrected.csv": messages(("10:00", 25), ("12:00", 30)),
    "devices/pump/first.csv": pump(1, 2),
    "devices/pump/second.csv": pump(1, 3),
    "devices/pump/wrong.csv": pump(9, 9),
    "racecar/own/gps.avro": sensor_file("gps", [(iso(n), 1, 2, 3) for n in (0, 0, 1, 2)]),
    "racecar/own/longer.avro": sensor_file("gps", [(iso(n), 1, 2, 3) for n in (0, 0, 1, 2, 3)]),
    "racecar/own/engine.avro": sensor_file("engine", [(iso(0), 900, 80), (iso(0), 950, 80)]),
    "racecar/own/brake.avro": sensor_file("brake", [(iso(2.1), 300)]),
    "racecar/own/wrong.avro": sensor_file("brake", [(iso(2.1), 999)]),
    "racecar/loose.avro": sensor_file("gps", [(iso(n), 1, 2, 777) for n in (3000, 4000)]),
    "racecar/loose engine.avro": sensor_file("engine", [(iso(4000), 777, 80)]),
    "drilling/feet.xml": witsml.log(["900,1", "1000,10"], units="ft,gAPI"),
    "drilling/metres.xml": witsml.log(["304.8,11"]),
    "drilling/wrong.xml": witsml.log(["1,1", "2,2", "304.8,99"]),
    "drilling/survey.xml": witsml.trajectory("W/B/T", witsml.station("a", 10)),
    "drilling/resurvey.xml": witsml.trajectory(
        "W/B/T", witsml.station("b", 5), witsml.station("a", 12)
    ),
    **{f"drilling/{name}": content for name, content in operations.CLEAN.items()},
}


@pytest.fixture(scope="module")
def home(made_once, demo):
    def make(home):
        shutil.copytree(demo.path, home.path, dirs_exist_ok=True)
        for name, content in FILES.items():
            home.drop(name, content)
        home.filemart("load", status=None)
        for name in filter(re.compile(r".*/wrong\.").match, FILES):
            home.filemart("withdraw", name)
        home.filemart("run", status=None)

    return made_once("traced areas", make)


@pytest.fixture(scope="module")
def trace(home):
    with tracer_of(home) as tracer:
        yield tracer


def files(lines):
    return [line[:2] for line in lines]


@pytest.mark.parametrize("fact", FACTS)
def test_every_fact_names_a_file_that_counts_for_each_row(trace, fact):
    found = trace(fact, "load_id is not null" if fact == "fct_findings" else "true", rows=3)
    assert found["error"] is None
    assert len(found["rows"]) == min(3, found["matched"])
    for row in found["rows"]:
        counted = {line["load_id"] for line in row["lines"] if line["role"] == "counts"}
        assert counted
        assert row["values"].get("load_id") in (None, *counted) or fact == "fct_flight_overlaps"


def test_every_other_mart_names_facts_or_seeds(trace):
    found = {mart: trace(mart) for mart in OTHERS}
    assert [mart for mart, each in found.items() if not each["ask"]] == ["dim_alert_conditions"]
    assert "fct_header_deliveries" in found["dim_wells"]["ask"]
    assert "fct_lap_readings" in found["agg_laps"]["ask"]


def test_message_names_its_deliveries_but_not_another_message_with_its_id(trace):
    assert trace.lines("fct_telemetry_readings", "device_id = 't1' and temperature = 25") == [
        ("counts", "corrected.csv", 1),
        ("replaced", "sent.csv", 1),
        ("replaced", "sent.csv", 2),
        ("withdrawn", "wrong.csv", 1),
    ]


def test_device_reading_names_the_field_in_each_file(trace):
    assert trace.lines("fct_device_readings", "device_id = 'p1' and reading_value = 3", "note") == [
        ("counts", "pump/second.csv", 3, "flow = 3"),
        ("replaced", "pump/first.csv", 3, "flow = 2"),
        ("withdrawn", "pump/wrong.csv", 3, "flow = 9"),
    ]


def test_alert_names_the_readings_that_held_it(trace, home):
    [alert] = trace("fct_alerts", "device_id = 'press-01'", rows=1, lines=10_000)["rows"]
    span = "reading_at between '{met_since}' and '{held_until}'".format(**alert["values"])
    assert {(line["load_id"], line["line_number"]) for line in alert["lines"]} == set(
        home.rows(
            f"""select load_id, line_number from fct_device_fields
            where device_id = 'press-01' and metric in ('value1', 'value2') and {span}"""
        )
    )


def test_lap_reading_names_each_sensors_record(trace):
    assert trace.lines("fct_lap_readings", "outing_id = 'own' and revs = 950") == [
        ("counts", "own/engine.avro", 2),
        ("counts", "own/longer.avro", 2),
        ("copy", "own/gps.avro", 2),
    ]
    assert trace.lines("fct_lap_readings", "outing_id = 'own' and brake_temp = 300") == [
        ("counts", "own/brake.avro", 1),
        ("counts", "own/longer.avro", 4),
        ("copy", "own/gps.avro", 4),
        ("withdrawn", "own/wrong.avro", 1),
    ]
    assert trace.lines("fct_lap_readings", "speed = 777 and revs = 777") == [
        ("counts", "loose engine.avro", 1),
        ("counts", "loose.avro", 2),
    ]


def test_mark_of_a_lap_names_the_fixes_on_either_side(trace, home):
    [mark] = trace("fct_lap_distances", "mark_number = 150", rows=1)["rows"]
    fixes = [(e["load_id"], e["line_number"]) for e in mark["lines"] if e["note"] == "gps"]
    before, after = home.rows(
        f"""select lap_elapsed_seconds from fct_lap_readings
        where (load_id, line_number) in {tuple(fixes)} order by all"""
    )
    assert before[0] < mark["values"]["lap_elapsed_seconds"] <= after[0]
    assert fixes[1][1] - fixes[0][1] == 1


def test_log_value_is_found_at_its_depth_in_any_unit(trace):
    assert trace.lines("fct_log_values", "log_key like 'w / b / log / l' and log_value = 11") == [
        ("counts", "metres.xml", 1),
        ("replaced", "feet.xml", 2),
        ("withdrawn", "wrong.xml", 3),
    ]


@pytest.mark.parametrize(
    ("fact", "where", "expected"),
    [
        ("fct_trajectory_stations", "md_m = 12", ["resurvey.xml", "survey.xml"]),
        ("fct_trajectory_stations", "md_m = 5", ["resurvey.xml"]),
        ("fct_bha_runs", "wellbore_uid = 'b'", ["run 2.xml", "run 1.xml"]),
        ("fct_drilling_messages", "message_text = 'Pump 1 down'", ["no uid 1.xml"]),
        ("fct_drilling_fields", "field_value = 'shale'", ["mud 2.xml", "mud 1.xml"]),
        ("fct_drilling_fields", "field_value = 'chalk'", ["mud 2.xml"]),
        ("fct_drilling_activities", "activity_state = 'fail'", ["final.xml", "rig's own.xml"]),
        ("fct_header_deliveries", "true", ["no depth.xml"]),
    ],
)
def test_drilling_object_names_the_deliveries_that_it_replaced(trace, fact, where, expected):
    ours = "object_key = 'w / b'" if fact == "fct_header_deliveries" else "well_uid = 'w'"
    first, *others = expected
    lines = trace.lines(fact, f"{ours} and {where}")
    assert files(lines) == [("counts", first), *(("replaced", each) for each in others)]
    assert all(line[2] for line in lines)
