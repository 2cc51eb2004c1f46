"""Files of several formats whose readings collide across midnight, and edits of both seeds."""

import json
import random
from pathlib import Path

TYPES = ["pump", "valve"]
TIMES = ["2024-06-01 23:00:00", "2024-06-01 23:30:00", "2024-06-02 00:30:00"]

# What the history's edits work on: a staging model, a key of it, and a way to clean that.
STAGING, KEY, CLEANED = "stg_devices__fields", "device_id", "upper(device_id)"
RAW = "source('devices', 'fields')"


def random_file(rng: random.Random) -> tuple[str, bytes]:
    records = [
        {
            "device_id": rng.choice(["d1", "d2", ""]),
            "timestamp": rng.choice([*TIMES * 5, "soon", "2099-01-01 00:00:00"]),
            "name": rng.choice(["flow", "Heat", ""]),
            "value": rng.choice([1, 2.5, 30, "UNAVAILABLE"]),
            "probe": rng.choice(["", "", "in", "out"]),
            "spare": rng.randrange(3),
        }
        for _ in range(rng.randint(1, 6))
    ]
    kind = rng.choice(["csv", "jsonl", "xml"])
    if kind == "csv":
        lines = [",".join(map(str, row)) for row in [records[0], *map(dict.values, records)]]
    elif kind == "jsonl":
        lines = list(map(json.dumps, records))
    else:
        attributes = (" ".join(f'{k}="{v}"' for k, v in each.items()) for each in records)
        lines = ["<log>", *(f"<r {each}/>" for each in attributes), "</log>"]
    text = "\n".join(lines) + "\n"
    folder = rng.choice(TYPES) + rng.choice(["", "/d1", "/d2"])
    return f"devices/{folder}/data.{kind}", (text[:-9] if rng.random() < 0.1 else text).encode()


def edit_seed(rng: random.Random, project: Path) -> None:
    """Replace one type's mappings, or its zone, which moves readings to another day on reload."""
    device_type = rng.choice(TYPES)
    if rng.random() < 0.3:
        seed, rows = "device_types", [f",,,,,{rng.choice(['UTC', 'CET', 'America/Chicago'])}"]
    else:
        choices = [
            f"value,name,,,,{rng.choice(['', '0.1', 'O.1'])},",
            "value,name,heat,temperature,K,,273.15",
            "spare,,,flow,l/s,2,",
            "sprae,,,,,,",
            "*,,,,,,",
        ]
        seed, rows = "device_metrics", rng.sample(choices, rng.randrange(4))
    path = project / "seeds" / f"{seed}.csv"
    lines = path.read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if not line.startswith(f"{device_type},")]
    lines += [f"{device_type},{row}" for row in rows]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
