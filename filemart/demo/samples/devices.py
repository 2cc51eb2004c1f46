"""One morning at a small plant: each format once, and eight presses for the classic alert rule."""

import base64
import json
import math
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2024, 6, 3, 6, tzinfo=UTC)
MINUTES = 480

# For each press, in minutes: when value1 is high, when value2 is, and when it stops sending.
PRESSES = {
    "press-01": (range(360, 999), range(380, 999), MINUTES),  # still firing
    "press-02": (range(60, 180), range(90, 240), MINUTES),  # recovers
    "press-03": (range(200, 999), range(210, 999), 300),  # falls silent
    "press-04": (range(40, 100), range(120, 200), MINUTES),  # the two periods miss each other
    "press-05": (range(5, 150), range(10, 135), MINUTES),
    "press-06": (range(100, 260), range(105, 200), 440),
    "press-07": (range(215, 330), range(190, 300), 450),
    "press-08": (range(300, 999), range(250, 999), MINUTES),
}


def write(folder: Path) -> None:
    files: dict[str, str | bytes] = {
        **{f"demo_press/{press}.xml": _press(press) for press in PRESSES},
        "demo_hydraulics/2024-06-03.csv": _hydraulics(),
        "demo_chiller/export.csv": _chiller(),
        "demo_gateway/upload.json": _gateway(),
        "demo_hub/plant/0/2024/06/03/06/00.json": _hub(),
        "demo_meter/meter-01/power.jsonl": _meter(),
        "demo_oven/oven-01/oven.log": _oven(),
        "demo_vibration/fan-01/records.bin": _vibration(),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def _every(step: int, until: int = MINUTES) -> Iterator[tuple[int, datetime]]:
    return ((minute, START + timedelta(minutes=minute)) for minute in range(0, until + 1, step))


def _wave(minute: int, middle: float, swing: float) -> float:
    return round(middle + swing * (0.7 * math.sin(minute / 37) + 0.3 * math.sin(minute / 5)), 2)


def _press(press: str) -> str:
    high, _, until = PRESSES[press]
    phase = 50 * int(press[-2:])  # or the presses' traces would hide each other
    readings = "".join(
        f'  <reading timestamp="{at.isoformat()}">'
        f"<value1>{_wave(minute + phase, 0.75 if minute in high else 0.3, 0.1)}</value1>"
        "</reading>\n"
        for minute, at in _every(5, until)
    )
    return f'<?xml version="1.0"?>\n<press device_id="{press}">\n{readings}</press>\n'


def _hydraulics() -> str:
    return "device_id,timestamp,value2\n" + "".join(
        f"{press},{at:%Y-%m-%d %H:%M:%S},{_wave(minute, 1.9 if minute in high else 1.1, 0.2)}\n"
        for press, (_, high, until) in PRESSES.items()
        for minute, at in _every(5, until)
    )


def _chiller() -> str:
    return "".join(
        f"chiller-01;{at + timedelta(hours=2):%d.%m.%Y %H:%M};"
        + f"{_wave(minute, 7, 1.5)};{_wave(minute, 4.2, 0.3)}\n".replace(".", ",")
        for minute, at in _every(10)
    )


def _gateway() -> str:
    sensors = [
        {
            "serial": serial,
            "samples": [
                {"at": int(at.timestamp() * 1000), "humidity": _wave(minute, level, 6), "rssi": -61}
                for minute, at in _every(15)
            ],
        }
        for serial, level in (("room-01", 44), ("room-02", 58))
    ]
    return json.dumps({"gateway": "hall-a", "sensors": sensors}, indent=1)


def _hub() -> str:
    """As IoT Hub routes messages to storage: a dryer's two probes, in rows of name and value."""
    messages = []
    for minute, at in _every(30):
        for probe, level in ("inlet", 95), ("outlet", 60):
            row = {"probe": probe, "name": "air", "value": _wave(minute, level, 4), "unit": "°C"}
            body = json.dumps(row).encode()
            envelope = {"EnqueuedTimeUtc": at.isoformat(), "Body": base64.b64encode(body).decode()}
            messages.append(envelope | {"SystemProperties": {"connectionDeviceId": "dryer-01"}})
    return "".join(f"{json.dumps(each)}\n" for each in messages)


def _meter() -> str:
    return "".join(
        json.dumps({"timestamp": at.isoformat(), "power_kw": _wave(minute, 120, 35)}) + "\n"
        for minute, at in _every(10)
    )


def _oven() -> str:
    return f"{START.isoformat()} INFO controller started\n" + "".join(
        f"{at.isoformat()} DATA temp_f={_wave(minute, 356, 9)}\n"
        f"{at.isoformat()} DATA fan={_wave(minute, 1400, 60) if minute else 'UNAVAILABLE'}\n"
        for minute, at in _every(10)
    )


def _vibration() -> bytes:
    return b"".join(
        struct.pack("<Ihf", int(at.timestamp()), int(_wave(minute, 410, 30)), _wave(minute, 2.8, 1))
        for minute, at in _every(5)
    )
