"""Small WITSML files, and the loader's reading of them without a lake."""

from collections import defaultdict
from datetime import datetime, timedelta

from filemart.demo.samples.witsml import curve, document, element, log_data
from loaders.areas import drilling
from loaders.records import InputFile

NIL = "00000000-0000-0000-0000-000000000000"


class Staged:
    """A file's raw rows by table, its rejects, and how many records it loaded."""

    def __init__(self, content, name="file.xml"):
        self.tables, self.rejects, self.loaded = defaultdict(list), [], 0
        content = content.encode() if isinstance(content, str) else content
        file = InputFile(name, content)
        for batch in drilling.read(file):
            self.tables[batch.table.name.removeprefix("drilling_")] += batch.rows.to_pylist()
            self.rejects += batch.rejects
            self.loaded += batch.rows_loaded
        assert file.result.records == self.loaded + len(self.rejects)

    def columns(self, table, *names):
        return [tuple(row[name] for name in names) for row in self.tables[table]]

    @property
    def reasons(self):
        return [reject.reason for reject in self.rejects]

    def values(self, by="mnemonic"):
        """{curve: {index: number or text}}"""
        curves = dict(self.columns("log_curves", "curve_number", by))
        found = defaultdict(dict)
        for row in self.tables["log_values"]:
            index = row.get("measured_at") or row["index_value"]
            found[curves[row["curve_number"]]][index] = row.get("log_text") or row["log_value"]
        return found


def log(rows, mnemonics="MD,GR", units="m,gAPI", curves=None, uids="W/B/L", **header):
    """Version 1.4.1.1. Unless given, the curves are those of the lists."""
    if curves is None:
        curves = map(curve, mnemonics.split(","), units.split(","))
    header = {"indexType": "measured depth", "indexCurve": mnemonics.split(",")[0]} | header
    data = log_data(rows, mnemonics, units)
    return document("log", element("log", uids, *curves, data, **header))


def time_log(rows, mnemonics="TIME,DMEA", units="s,m", **header):
    return log(rows, mnemonics, units, indexType="date time", **header)


def moment(**since):
    """So long after the start of 1 March 2024."""
    return f"{(datetime(2024, 3, 1) + timedelta(**since)).isoformat()}Z"


def depth_feed(depths, uids="W/B/L", minutes=60, mnemonic="DMEA"):
    """A reading every so many minutes, or {hour: depth}. None is a gap."""
    if not isinstance(depths, dict):
        depths = {n * minutes / 60: depth for n, depth in enumerate(depths)}
    rows = [f"{moment(hours=hour)},{depth}" for hour, depth in depths.items() if depth is not None]
    return time_log(rows, f"TIME,{mnemonic}", uids=uids)


def data_alone(rows, mnemonics="MD,GR", units="m,gAPI", uids="W/B/L"):
    """What a server sends for a growing log: no header but the uids."""
    return document("log", element("log", uids, log_data(rows, mnemonics, units)))


def old_log(rows, *inner, **header):
    """Version 1.3.1.1."""
    header = {"indexType": "measured depth"} | header
    own = element("log", "W/B/L", *inner, log_data(rows), **header)
    return document("log", own, version="1.3.1.1")


def well_log(rows, passes, uids="W/B/L"):
    """`rows` are (block, text). `passes` gives each block's curves, in column order.

    A block is its uid, or "uid:name" for one whose pass has another name.
    """
    blocks = [
        element(
            "blockInfo",
            uid.partition(":")[0],
            *(
                element("blockCurveInfo", f"c{n}", curveId=name, columnIndex=n)
                for n, name in enumerate(names.split(","), 1)
            ),
            **{"pass": uid.rpartition(":")[2], "indexType": "measured depth", "indexCurve": "MD"},
        )
        for uid, names in passes.items()
    ]
    data = "".join(f'<data id="{block}">{text}</data>\n' for block, text in rows)
    curves = curve("MD", "ft"), curve("GR", "gAPI"), curve("SP", "mV")
    own = element("wellLog", uids, *curves, *blocks, f"<logData>{data}</logData>", nullValue=-1)
    return document("wellLog", own, version="1.3.1.1")


def station(uid, md, incl=0, azi=0, length="m", angle="dega"):
    measures = {"md": (md, length), "tvd": (md, length), "incl": (incl, angle), "azi": (azi, angle)}
    return element("trajectoryStation", uid, **measures)


def trajectory(uids, *stations):
    return document("trajectory", element("trajectory", uids, *stations))


def header(kind, uids, **children):
    return document(kind, element(kind, uids, **children))


def activity(start, end, **children):
    """From one hour to another."""
    times = {"dTimStart": moment(hours=start), "dTimEnd": moment(hours=end)}
    return element("activity", "", **times | children)


def report(uids, *activities, day=0, kind="drillReport", **children):
    period = {"dTimStart": moment(days=day), "dTimEnd": moment(days=day + 1)}
    if kind == "opsReport":
        period = {"dTim": period["dTimEnd"]}
    return document(kind, element(kind, uids, *activities, **period | children))


def mud_log(uids, rocks):
    intervals = (element("geologyInterval", uid, description=rock) for uid, rock in rocks.items())
    return document("mudLog", element("mudLog", uids, *intervals))


def version_2(kind, uuid, title, body="", **parents):
    """`parents` are references, such as Well=(uuid, title)."""
    references = "".join(
        f"<{name}><e:Title>{title}</e:Title><e:Uuid>{uuid}</e:Uuid></{name}>"
        for name, (uuid, title) in parents.items()
    )
    return (
        f'<{kind} xmlns="http://www.energistics.org/energyml/data/witsmlv2" uuid="{uuid}" '
        'xmlns:e="http://www.energistics.org/energyml/data/commonv2" schemaVersion="2.0">'
        f"<e:Citation><e:Title>{title}</e:Title></e:Citation>{body}{references}</{kind}>"
    )
