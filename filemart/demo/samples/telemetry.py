"""Two days of messages from eight room sensors, of which one runs hot and one cold."""

import csv
import json
import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

START = datetime(2024, 3, 14)
DEGREES_OFF = {
    f"{number:04}": degrees
    for number, degrees in enumerate([-0.3, 1.3, 4.0, 0.6, -0.9, -3.2, 0.2, -0.5], 1)
}


def write(folder: Path) -> None:
    messages = list(_messages(Random(3)))
    half = len(messages) // 2
    # The first worker stopped before it had settled its last messages, so the second got them too.
    _write(folder / "worker-1.csv", messages[: half + 20])
    _write(folder / "worker-2.csv", messages[half:])


def _messages(rng: Random) -> Iterator[list[object]]:
    for minute in range(0, 48 * 60, 10):
        daylight = -math.cos(2 * math.pi * minute / (24 * 60))
        for device_id, degrees_off in DEGREES_OFF.items():
            temperature = round(21 + 2.5 * daylight + degrees_off + rng.gauss(0, 0.4), 1)
            yield [
                f"{rng.getrandbits(128):032x}",
                device_id,
                None if rng.random() < 0.01 else temperature,
                round(max(0, 900 * daylight) + rng.uniform(5, 40)),
                round(30 + 12 * max(0, daylight) + rng.uniform(0, 6)),
                START + timedelta(minutes=minute, seconds=rng.randrange(60)),
                json.dumps({"floor": 1 + int(device_id) // 5}),
            ]


def _write(path: Path, messages: list[list[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(messages)
