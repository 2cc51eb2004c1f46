"""Many small files of many types, beside dlt."""

import json
import os
import random
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.measure import Figure, filemart, peer
from benchmarks.peers import dlt_devices
from filemart.lake.ledger import Ledger
from filemart.lake.storage import LocalStorage
from filemart.lake.totals import totals
from filemart.workspace import Workspace

FILES, TYPES, RECORDS = 10_000, 400, 20
KINDS = ("xml", "csv", "json", "jsonl", "log", "bin")


def run(folder: Path) -> Iterator[Figure]:
    home = prepare(folder / "home")
    files = home / "landing" / "devices"
    dlt = peer("dlt_devices", files, "devices.duckdb", cwd=folder)
    load = filemart(home, "load")
    assert (
        totals(Ledger(Workspace.here(), LocalStorage(home)))["devices"].rows_loaded
        == FILES * RECORDS
    )
    yield Figure(f"`load` {FILES:,} small files of {TYPES} device types", load, "dlt", dlt)


def prepare(home: Path) -> Path:
    filemart(home, "init", ".", "--areas", "devices")
    cells = {
        "log": f",,{dlt_devices.PATTERN}",
        "bin": f"{dlt_devices.LAYOUT},device_id timestamp a b c,",
    }
    rows = (f"type{n},{cells.get(KINDS[n % len(KINDS)], ',,')}\n" for n in range(TYPES))
    seed = "device_type,layout,field_names,pattern\n" + "".join(rows)
    (home / "seeds/device_types.csv").write_text(seed)
    write_files(home / "landing/devices")
    return home


def write_files(folder: Path) -> None:
    rng, start = random.Random(0), datetime(2024, 6, 1, tzinfo=UTC)
    for number in range(FILES):
        kind = KINDS[number % TYPES % len(KINDS)]
        records = [
            {
                "device_id": f"d{number:07}",
                "timestamp": (start + timedelta(seconds=number + 60 * minute)).isoformat(),
                **{metric: round(rng.uniform(0, 100), 2) for metric in "abc"},
            }
            for minute in range(RECORDS)
        ]
        path = folder / f"type{number % TYPES}" / f"{number}.{kind}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_content(kind, records))
        os.utime(path, (start.timestamp() + number,) * 2)  # so that load need not wait for it


def _content(kind: str, records: list[dict]) -> bytes:
    def lines(template: str) -> str:
        return "".join(f"{template.format(**record)}\n" for record in records)

    if kind == "bin":
        return b"".join(
            struct.pack(
                dlt_devices.LAYOUT,
                each["device_id"].encode(),
                int(datetime.fromisoformat(each["timestamp"]).timestamp()),
                *(each[metric] for metric in "abc"),
            )
            for each in records
        )
    if kind == "xml":
        attributes = " ".join(f'{name}="{{{name}}}"' for name in records[0])
        text = f"<log>\n{lines(f'<reading {attributes}/>')}</log>"
    elif kind == "csv":
        text = "device_id,timestamp,a,b,c\n" + lines("{device_id},{timestamp},{a},{b},{c}")
    elif kind == "log":
        text = lines("{timestamp} {device_id} a={a} b={b} c={c}")
    else:
        text = json.dumps(records) if kind == "json" else "\n".join(map(json.dumps, records))
    return text.encode()
