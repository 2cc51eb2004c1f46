"""Small files through dlt on its Arrow path, with a parser written for each of their formats.

Arguments: FOLDER DATABASE. It hashes and archives nothing, and checks no row.
"""

import csv
import json
import re
import struct
import sys
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.peers.to_duckdb import pipeline

PATTERN = r"^(?P<timestamp>\S+) (?P<device_id>\S+) a=(?P<a>\S+) b=(?P<b>\S+) c=(?P<c>\S+)"
LAYOUT = "<8sIddd"
COLUMNS = ["device_type", "device_id", "timestamp", "a", "b", "c"]

_LINE = re.compile(PATTERN, re.MULTILINE)
_PARSERS = {
    "csv": lambda data: csv.DictReader(data.decode().splitlines()),
    "json": json.loads,
    "jsonl": lambda data: map(json.loads, data.splitlines()),
    "log": lambda data: _LINE.finditer(data.decode()),
    "xml": lambda data: (each.attrib for each in ElementTree.fromstring(data)),
}


def parse(kind: str, data: bytes) -> list[tuple]:
    if kind == "bin":
        return [
            (device.decode(), datetime.fromtimestamp(seconds, UTC), *values)
            for device, seconds, *values in struct.iter_unpack(LAYOUT, data)
        ]
    return [
        (r["device_id"], datetime.fromisoformat(r["timestamp"]), *(float(r[m]) for m in "abc"))
        for r in _PARSERS[kind](data)
    ]


def main(folder: str, database: str) -> None:
    import pyarrow as pa

    rows = [
        (path.parent.name, *row)
        for path in Path(folder).glob("*/*")
        for row in parse(path.suffix[1:], path.read_bytes())
    ]
    readings = pa.table(list(zip(*rows, strict=True)), names=COLUMNS)
    pipeline(database).run(readings, table_name="readings", loader_file_format="parquet")


if __name__ == "__main__":
    main(*sys.argv[1:])
