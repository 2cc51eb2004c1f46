"""Daily reports that state depths and survey stations. Each case has a well of its own."""

from drilling.fixtures import depth_feed, moment, report

from filemart.demo.samples.witsml import element


def status(md, drilled=-999.99, unit="m"):
    return element("statusInfo", "", md=(md, unit), distDrill=(drilled, unit))


def survey(md, incl, kind="surveyStation"):
    return element(kind, "", md=(md, "m"), incl=(incl, "dega"), azi=(90, "dega"))


def local_day(day):
    return {
        "dTimStart": f"2024-03-0{day}T00:00:00+01:00",
        "dTimEnd": f"2024-03-0{day + 1}T00:00:00+01:00",
    }


_REPORTS = {
    "stated": [
        report("stated/B/1", status(1200, 200), survey(1190, 3), **local_day(1)),
        report("stated/B/2", status(1400, 200), survey(1190, 3), survey(1390, 5), **local_day(2)),
        report("stated/B/3", status(1250, 50), day=1, dTimEnd=moment(days=1, hours=5)),
    ],
    "depths alone": [
        report(f"depths alone/B/{day}", status(md), day=day)
        for day, md in enumerate([1200, 1350, 13500, 1500, -999.99])
    ],
    "between logs": [
        depth_feed({0: 1000, 23: 1100, 48: 1300, 60: 1350}, "between logs/B/L"),
        report("between logs/B/1", status(1111, 111)),
        report("between logs/B/2", status(1300, 200), day=1),
    ],
    "rig": [
        report(
            "rig/B/1",
            survey(300, 2, "trajectoryStation"),
            kind="opsReport",
            mdReport=(1000, "ft"),
            distDrill=(100, "ft"),
        )
    ],
}
FILES = {
    f"{well} {number}.xml": content
    for well, files in _REPORTS.items()
    for number, content in enumerate(files, 1)
}
