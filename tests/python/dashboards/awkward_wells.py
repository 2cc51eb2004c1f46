"""Three wellbores, two of them of one name, with logs that mislead a chart."""

import math

from drilling.fixtures import activity, depth_feed, header, log, moment, report, time_log

from filemart.demo.samples.witsml import curve, document, element

BAD_DEPTH = 2500  # where RHOB reads a million
RESERVOIR = range(1100, 1120)


def trajectory(uids, reach, **children):
    """It turns upwards at its end, so that its deepest station is not its last."""
    stations = (
        element(
            "trajectoryStation",
            f"s{n}",
            md=(100 * n, "m"),
            tvd=(round(2400 * math.sin(n / 17), 1), "m"),
            incl=(3 * n, "dega"),
            azi=(45, "dega"),
            dispNs=(reach * n * n / 900, "m"),
            dispEw=(20 * n, "m"),
        )
        for n in range(30)
    )
    return document("trajectory", element("trajectory", uids, *stations, **children))


def gamma_and_density(depths):
    for depth in depths:
        density = 1e6 if depth == BAD_DEPTH else round(2.4 + math.sin(depth / 40) / 5, 3)
        gamma = -999 if depth == 1200 else round(70 + 40 * math.sin(depth / 25), 1)
        yield f"{depth},{gamma},{density}"


def resistivity():
    """A tenth of it is a reservoir, which reads hundreds of times as much as the shale."""
    rows = [f"{n},{(300 if n in RESERVOIR else 1) * (1 + n % 5 / 10)}" for n in range(1000, 1200)]
    described = curve("RES", "ohm.m", curveDescription="Deep phase resistivity, corrected " * 3)
    return log(rows, "MD,RES", "m,ohm.m", [curve("MD", "m"), described], uids="N/1/res")


def drop(home):
    curves = {"mnemonics": "MD,GR,RHOB", "units": "m,gAPI,g/cm3"}
    loads = [f"{moment(hours=n)},{100 + n % 7}" for n in (*range(48), 700_000)]
    files = {
        "north": header("wellbore", "N/1", nameWell="North", name="Main"),
        "south": header("wellbore", "S/1", nameWell="South", name="Main"),
        "bare": header("wellbore", "E&amp;#/1", nameWell="East", name="Sidetrack", md=(812, "m")),
        "run 1": log(gamma_and_density(range(1000, 2000)), uids="N/1/a", name="Run 1", **curves),
        "run 2": log(gamma_and_density(range(2200, 2985)), uids="N/1/b", name="Run 2", **curves),
        "resistivity": resistivity(),
        "vertical": log(
            [f"{depth},{depth / 100}" for depth in range(900, 2400, 10)],
            "TVD,PRES",
            "m,MPa",
            uids="N/1/c",
            indexType="vertical depth",
        ),
        "elapsed": log(
            [f"{n},{n * n}" for n in range(30)],
            "T,LOT",
            "s,kPa",
            uids="N/1/d",
            indexType="elapsed time",
        ),
        "wide": log(
            [f"{n},{n},{2 * n},{3 * n},{4 * n},{5 * n},7" for n in range(1, 50)],
            "MD,A,B,C,D,E,FLAT",
            "m,v,v,v,v,v,v",
            uids="S/1/a",
        ),
        "north feed": depth_feed([*range(1000, 2984, 16), 2984], uids="N/1/feed"),
        "south feed": depth_feed(range(100, 700, 10), uids="S/1/feed"),
        "hook": time_log(loads, "TIME,HKLD", "s,t", uids="N/1/hook"),
        "survey": trajectory("N/1/t", 700, name="Survey"),
        "plan": trajectory("N/1/p", 900, name="Design", commonData="<itemState>plan</itemState>"),
        "day 1": report(
            "N/1/r1",
            activity(0, 20, activityCode="drilling", comments="Drilled the\n 12 1/4 in section"),
            activity(20, 24, state="fail", stateDetailActivity="equipment failure"),
        ),
        "day 2": report(
            "N/1/r2",
            activity(24, 25.5, activityCode="wait on weather"),
            activity(25.5, 48, activityCode="drilling"),
            day=1,
        ),
        "bha": header(
            "bhaRun", "N/1/b1", name="Bit 3", dTimStart=moment(), dTimStop=moment(hours=36)
        ),
        "pump": header("message", "N/1/m", dTim=moment(hours=20), messageText="Pump 1\ndown"),
        "crew": header("message", "S/1/m", dTim=moment(hours=6), messageText="Crew change"),
    }
    for run in range(12):
        rows = [f"{50 + 5 * run + n},{n}" for n in range(5)]
        files[f"short run {run}"] = log(rows, "MD,A", "m,v", uids=f"S/1/short{run}")
    for name, content in files.items():
        home.drop(f"drilling/{name}.xml", content)
