"""Files of the operations record and other objects: clean ones, and one for each finding."""

from drilling import fixtures
from drilling.fixtures import activity, header, log, moment, report, station, trajectory

from filemart.demo.samples.witsml import document, element


def unnamed_report(day, *activities):
    """As Norway's operators write them: no uids, and every one with the same name."""
    names = {"nameWell": "15/9-X", "nameWellbore": "15/9-X A", "name": "name"}
    return report("", *activities, day=day, **names)


def components(*diameters):
    parts = (element("tubularComponent", f"c{n}", od=(od, "in")) for n, od in enumerate(diameters))
    return document("tubular", element("tubular", "W/B/T", *parts))


CLEAN = {
    "message.xml": header(
        "message", "W/B/M", dTim="2024-03-01T03:00:00+01:00", md=(1000, "ft"), messageText="Go"
    ),
    "no uid 1.xml": header("message", "W/B/", dTim=moment(hours=5), messageText="Pump 1 down"),
    "no uid 2.xml": header("message", "W/B/", dTim=moment(hours=5), messageText="Pump 2 down"),
    "run 1.xml": header("bhaRun", "W/B/R", dTimStart=moment()),
    "run 2.xml": header("bhaRun", "w/b/r", dTimStart=moment(), dTimStop=moment(hours=36)),
    "plan.xml": header(
        "bhaRun", "W/P/R", dTimStart=moment(days=30_000), commonData="<itemState>plan</itemState>"
    ),
    "final.xml": report(
        "W/B/F",
        activity(0, 2, activityCode="drilling", state="ok"),
        activity(2, 5, state="fail", stateDetailActivity="equipment failure"),
        versionKind="final",
    ),
    "preliminary.xml": report("W/B/P", activity(0, 9, state="fail"), versionKind="preliminary"),
    "rig's own.xml": report(
        "W/B/O",
        activity(2, 5, productive="false"),
        activity(5, 6.5, activityCode="Wait on weather", duration=(90, "min")),
        kind="opsReport",
    ),
    "day 1.xml": unnamed_report(
        0, activity(0, 4, md=(-999.99, "m"), proprietaryCode="interruption -- repair")
    ),
    "day 2.xml": unnamed_report(1, activity(24, 26, proprietaryCode="interruption -- repair")),
    "tubular 1.xml": components(8.5, 6.75, 5),
    "tubular 2.xml": components(12.25, -9999),
    "mud 1.xml": fixtures.mud_log("W/B/Mud", {"a": "sand", "b": "silt"}),
    "mud 2.xml": fixtures.mud_log("W/B/Mud", {"b": "shale", "c": "chalk"}),
    "same twice.xml": document("rig", *[element("rig", "W/B/R", owner="Us")] * 2),
    "header alone.xml": log([], uids="W/B/Header"),
    "repeated row.xml": log(["1,10", "1,10.0"], uids="W/B/Repeat"),
    "no depth.xml": header("wellbore", "W/B", md=(-999.25, "ft"), mdPlanned=(-9999, "m")),
    "notes.txt": "Call the rig.",
}
# Each file, its one finding's kind, and words of its detail or advice.
FAULTY = {
    "rows.xml": (log(["1,10", "1,11"], uids="F/B/1"), "conflicting_values", "GR has different"),
    "wells.xml": (
        document("well", element("well", "F", field="A"), element("well", "f", field="B")),
        "conflicting_values",
        "one uid, in f.",
    ),
    "stations.xml": (
        trajectory("F/B/1", station("a", 10, 1), station("a", 10, 2)),
        "conflicting_values",
        "in f / b / 1.",
    ),
    "rigs.xml": (
        document("rig", element("rig", "F/B/1", owner="A"), element("rig", "F/B/1", owner="B")),
        "conflicting_values",
        "in f / b / rig / 1.",
    ),
    "duration.xml": (
        report("F/B/1", activity(0, 9, duration=(2, "h"))),
        "conflicting_values",
        "The duration stands",
    ),
    "reversed.xml": (report("F/C/1", activity(9, 0)), "impossible_clock", "ends before it starts"),
    "endless.xml": (
        report("F/D/1", activity(0, 24 * 30_000, state="fail"), activity(1, 3, state="fail")),
        "impossible_clock",
        "activity/dTimEnd is over a day after",
    ),
    "unset.xml": (
        header("bhaRun", "F/D/1", dTimStart="1900-01-01T00:00:00Z", dTimStop=moment()),
        "impossible_clock",
        "dTimStart",
    ),
    "future.xml": (
        header("message", "F/B/1", dTim=moment(days=30_000)),
        "impossible_clock",
        "dTim",
    ),
    "time.xml": (header("message", "F/B/2", dTim="noon"), "unreadable_value", "dTim is not a date"),
    "number.xml": (header("message", "F/B/3", md=("1,5", "m")), "unreadable_value", "md is not a"),
    "message unit.xml": (header("message", "F/B/4", md=(5, "rod")), "unknown_unit", "`rod,length,"),
    "index unit.xml": (log(["1,1"], units="rod,", uids="F/B/2"), "unknown_unit", "`rod,length,"),
    "rate unit.xml": (
        fixtures.time_log([f"{moment()},1"], "T,ROP", "s,min/ft", uids="F/B/3"),
        "unknown_unit",
        "`min/ft,speed,",
    ),
    "angle unit.xml": (trajectory("F/B/2", station("a", 1, angle="")), "unknown_unit", "no unit"),
    "null.xml": (log(["1,-999", "2,8"], uids="F/B/6"), "undeclared_null", "GR reads -999"),
    "index.xml": (log(["-999.25,1", "2,2"], uids="F/B/4"), "rows_set_aside", "as their index"),
    "station.xml": (
        trajectory("F/B/3", station("a", -999.25), station("b", 5, -999.25)),
        "rows_set_aside",
        "as their depth",
    ),
    "no curve.xml": (log(["1"], "MD", "m", uids="F/B/5"), "reaches_no_mart", "no curve"),
    "gr.las": ("~Version\nVERS. 2.0 :\n~A\n1 2\n", "reaches_no_mart", "a LAS log"),
    "v2.xml": (fixtures.version_2("Log", "L", "Log"), "reaches_no_mart", "of version 2.0"),
}
