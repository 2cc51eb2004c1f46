"""The least that a loader of small files can do: hash each, parse it to typed values, move it.

python bare_device_loop.py LANDING ARCHIVE. It stores no rows and flushes nothing.
"""

import csv
import hashlib
import json
import os
import re
import struct
import sys
from datetime import UTC, datetime
from xml.etree import ElementTree

PATTERN = r"^(?P<timestamp>\S+) (?P<device_id>\S+) a=(?P<a>\S+) b=(?P<b>\S+) c=(?P<c>\S+)"
LAYOUT = "<8sIddd"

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


def main(landing: str, archive: str) -> None:
    os.makedirs(archive)
    for folder, _, names in os.walk(landing):
        for name in names:
            with open(path := os.path.join(folder, name), "rb") as file:
                data = file.read()
            parse(name.rpartition(".")[2], data)
            os.rename(path, os.path.join(archive, hashlib.sha256(data).hexdigest()))


if __name__ == "__main__":
    main(*sys.argv[1:])
