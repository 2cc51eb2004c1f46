"""Device files that make the classic rule fire across midnight, and edits of that rule."""

import random
from datetime import datetime, timedelta
from pathlib import Path

# What the history's edits work on: a staging model, a key of it, and a way to clean that.
STAGING, KEY, CLEANED = "stg_devices__fields", "reading_at", "reading_at + interval 1 day"
RAW = "source('devices', 'fields')"


def random_file(rng: random.Random) -> tuple[str, bytes]:
    start = datetime(2026, 1, 1, 23) + timedelta(minutes=rng.randrange(0, 90, 10))
    rows = ["device_id,timestamp,value1,value2"]
    for step in range(rng.randrange(3, 9)):
        values = (rng.choice(["2"] * 12 + ["0", ""]) for _ in range(2))
        rows.append(f"pump,{start + timedelta(minutes=10 * step)},{','.join(values)}")
    return f"devices/{rng.choice(['meter', 'gauge'])}/alerts.csv", "\n".join(rows).encode()


def edit_seed(rng: random.Random, project: Path) -> None:
    with (project / "seeds" / "alert_rules.csv").open("a") as rules:
        rule, metric = rng.choice(["classic", "other"]), rng.choice(["value1", "temperature"])
        rules.write(f"{rule},,{metric},>,{rng.choice([0, 1])},{rng.choice([0, 10])},20,\n")
        if rng.random() < 0.3:
            rules.write("dead,,,silent,,,,\n")
