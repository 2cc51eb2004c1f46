"""200 MB of CSV and of JSON Lines through an added source, beside dlt on its fastest paths."""

import json
import os
import random
import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from benchmarks.measure import Figure, filemart, peer

MEGABYTES = 200


def run(folder: Path) -> Iterator[Figure]:
    for kind in ("csv", "jsonl"):
        file, home = folder / f"orders.{kind}", folder / kind
        _write(file)
        filemart(home, "init", ".", "--areas", "none")
        with file.open() as lines:
            (home / file.name).write_text("".join(islice(lines, 5000)))
        filemart(home, "add", "orders", file.name, "--key", "order_id")
        os.utime(shutil.copy(file, home / "landing" / "orders"), (0, 0))
        ours = filemart(home, "load")
        theirs = peer("dlt_orders", file, "orders.duckdb", cwd=folder / f"dlt-{kind}")
        what = f"`load` {MEGABYTES} MB of {kind.upper()}"
        yield Figure(what, ours, "dlt, reading with Arrow", theirs)
        if kind == "jsonl":
            theirs = peer("dlt_orders", file, "o.duckdb", "unread", cwd=folder / "unread")
            yield Figure(what, ours, "dlt, handing it unread to DuckDB", theirs)


def _write(file: Path) -> None:
    rng, start = random.Random(1), datetime(2024, 1, 1)
    cities = ["Omaha", "Köln", "São Paulo", "Leeds", "Lyon", "Osaka", "Perth", "Austin"]
    with file.open("w", encoding="utf-8") as out:
        number = written = 0
        while written < MEGABYTES * 1_000_000:
            number += 1
            order = {
                "order_id": number,
                "placed_at": (start + timedelta(seconds=number * 7)).isoformat(),
                "customer": f"C{rng.randrange(200_000):07}",
                "city": rng.choice(cities),
                "sku": f"SKU-{rng.randrange(5000)}",
                "quantity": rng.randint(1, 20),
                "amount": rng.randrange(100_000) / 100,
                "weight": round(rng.random() * 30, 6),
                "is_gift": rng.random() < 0.1,
                "note": f"leave at door {rng.randrange(1000)}",
            }
            if file.suffix == ".jsonl":
                written += out.write(json.dumps(order, ensure_ascii=False) + "\n")
            else:
                out.write(",".join(order) + "\n" if number == 1 else "")
                written += out.write(",".join(map(str, order.values())) + "\n")
