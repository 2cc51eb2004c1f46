"""Files of messages whose ids collide: redeliveries, corrections, reuse and wrong clocks."""

import random

# What the history's edits work on: a staging model, a key of it, and a way to clean that.
STAGING, KEY, CLEANED = "stg_telemetry__messages", "device_id", "upper(ltrim(device_id, '0'))"
RAW = "source('telemetry', 'messages')"


def random_file(rng: random.Random) -> tuple[str, bytes]:
    name = f"telemetry/worker-{rng.randrange(3)}.csv"
    if rng.random() < 0.08:
        return name, b"not a file\nof messages\n"
    lines = [
        f"m{rng.randrange(8)},{rng.choice(['007', '7', 'test'])},"
        f"{rng.choice([18, 20, 21.5, 30, '', 'warm'])},{rng.choice([5, 5, 900])},21,"
        f"{rng.choice([2024] * 15 + [2099])}-03-{rng.choice([1, 2]):02} "
        f"{rng.choice([0, 23]):02}:{rng.choice([0, 10, 20]):02}:00\n"
        for _ in range(rng.randint(1, 8))
    ]
    if rng.random() < 0.15:
        lines.append("m9,test,2")
    return name, "".join(lines).encode()
