"""Load a 200 MB WITSML log, against a pass of lxml's iterparse that keeps nothing."""

import random
import sys
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.measure import Figure, filemart, measure
from filemart.demo.samples.witsml import curve, document, element, log_data

LOG_BYTES = 200_000_000
CURVES = ["TIME", "DMEA", "ROP", *(f"C{n}" for n in range(18))]  # as wide as the standard's example

BARE_PASS = """
import sys
from lxml import etree
for _, element in etree.iterparse(sys.argv[1]):
    element.clear()
    while element.getprevious() is not None:
        del element.getparent()[0]
"""


def write_log(path: Path, size: int) -> None:
    """A row a second, with one value in twenty missing."""
    rng = random.Random(0)
    units = ["s", "m", "m/h", *["kN"] * 18]
    data = log_data(["ROWS"], ",".join(CURVES), ",".join(units))
    header = {"indexType": "date time", "indexCurve": "TIME", "nullValue": -999.25}
    log = element("log", "W/B/L", *map(curve, CURVES, units), data, **header)
    head, _, tail = document("log", log).partition("<data>ROWS</data>\n")
    cells = ["-999.25" if n % 20 == 0 else f"{rng.uniform(0, 999):.2f}" for n in range(100_000)]
    rows = 0
    with path.open("w") as file:
        size -= file.write(head)
        while size > 0:
            moment = datetime(2024, 3, 1) + timedelta(seconds=rows)
            values = ",".join(rng.choices(cells, k=len(CURVES) - 2))
            size -= file.write(f"<data>{moment.isoformat()}Z,{rows / 400:.2f},{values}</data>\n")
            rows += 1
        file.write(tail)


def run(folder: Path, size: int = LOG_BYTES) -> Iterator[Figure]:
    log, zipped = folder / "log.xml", folder / "log.zip"
    write_log(log, size)
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(log, log.name)
    bare = measure(sys.executable, "-c", BARE_PASS, log, cwd=folder)
    for name, file in ("plain", log), ("zipped", zipped):
        load = filemart(folder / name, "load", "drilling", file)
        what = f"`load` a {size / 1e6:.0f} MB WITSML log, {name}"
        yield Figure(what, load, "A bare `iterparse` pass", bare)
