"""A project and home that release 0.2.0 made, with an edited source of each mode.

To make it again, with that release (commit e7b1d88) installed in an environment of its own:

python tests/python/second_release.py CHECKOUT PYTHON
"""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from first_release import pack
from harness import Home

PACKED = Path(__file__).with_name("second_release.tar.xz")


def _order(id, status, *skus):
    return json.dumps({"id": id, "status": status, "items": [{"sku": sku} for sku in skus]}) + "\n"


# For each source: the options of `add`, and its files in order.
SOURCES = {
    "orders": (
        ["--key", "id"],
        [
            ("a.jsonl", _order("ab1", "open", "x") + _order("ab2", "open", "y", "z")),
            ("b_2024-06-02.jsonl", _order("AB1", "shipped", "w") + _order("ab3", "test", "t")),
            ("c_2024-06-01.jsonl", _order("ab1", "paid", "v")),
        ],
    ),
    "parcels": (
        ["--key", "id"],
        [("a.jsonl", _order("p1", "open", "x")), ("b.jsonl", _order("p1", "sent", "y"))],
    ),
    "visits": (
        [],
        [
            ("log.csv", "user,page\na,1\na,1\n"),
            ("log.csv", "user,page\na,1\na,1\nb,2\n"),
            ("other.csv", "user,page\nc,3\n"),
        ],
    ),
    "bank": (
        [],
        [
            ("export.csv", "ref,amount\nA,1\nB,2\nC,3\n"),
            ("export.csv", "ref,amount\nB,2\nC,3\nD,4\n"),
        ],
    ),
    "tills": (
        ["--overlap", "keep"],
        [
            ("east/sales.csv", "item,amount\ncoffee,3\ntea,2\nlaptop,900\n"),
            ("west/sales.csv", "item,amount\ncoffee,3\ntea,2\ncake,4\nbun,1\n"),
        ],
    ),
    "stock": (
        ["--mode", "snapshot", "--from-path", "shop=([a-z]+)_2024", "--key", "shop,sku"],
        [
            ("east_2024-05-01_2024-06-01.csv", "sku,n\na,1\nb,2\n"),
            ("west_2024-05-01_2024-06-01.csv", "sku,n\na,5\n"),
            ("east_2024-05-01_2024-06-02.csv", "sku,n\na,3\n"),
        ],
    ),
}
EDITS = [
    ("staging/orders/stg_orders__rows.sql", "    id,", "    upper(id) as id,"),
    ("staging/orders/stg_orders__changes.sql", "    id,", "    upper(id) as id,"),
    ("marts/orders/fct_orders.sql", "['id']) }}", "['id']) }}\nwhere status <> 'test'"),
    ("staging/visits/stg_visits__rows.sql", "    page,", "    page * 10 as page, -- in tenths"),
    ("staging/stock/stg_stock__rows.sql", "    sku,", "    upper(sku) as sku,"),
    (
        "staging/stock/_stock__sources.yml",
        "mode: snapshot",
        "mode: snapshot\n            accept: [old.csv]\n            whole: true",
    ),
]


def unpack(home):
    with tarfile.open(PACKED) as archive:
        archive.extractall(home.path, filter="data")


def make(home, checkout, python):
    def filemart(*arguments):
        return home.call([python, "-m", "filemart", *arguments], status=(0, 3))

    home.env["PYTHONPATH"] = str(checkout)
    filemart("init", ".", "--areas", "none")
    for name, (options, [(file_name, text), *_]) in SOURCES.items():
        home.write({f"samples/{file_name}": text})
        filemart("add", name, f"samples/{file_name}", *options)
    for name, old, new in EDITS:
        home.edit(f"models/{name}", old, new)
    for turn in range(3):
        for name, (_, files) in SOURCES.items():
            for file_name, text in files[turn : turn + 1]:
                home.drop(f"{name}/{file_name}", text)
        filemart("load")
    filemart("run")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        old = Home(scratch)
        make(old, Path(sys.argv[1]).resolve(), sys.argv[2])
        # The warehouse can be rebuilt, and holds this machine's paths.
        for folder in ("samples", "warehouse"):
            shutil.rmtree(old.path / folder)
        pack(old, PACKED)
