"""A source of each mode, with lists, money and reserved names, and files that try their rules."""

import json
from itertools import count, zip_longest

_runs = count()


def order(number, version, amount, *items, op="U"):
    lines = [{"sku": sku, "taxes": [{"rate": 0.1}, {"rate": 0.05}]} for sku in items]
    record = {"order": number, "version": version, "op": op, "amount": amount, "paid": bool(items)}
    return json.dumps(record | {"buyer": {"name": "Zoë"}, "items": lines}) + "\n"


def visits(*rows):
    return "\n".join(["user,page", *rows]) + "\n"


def stock(**levels):
    """The column `run` differs in every file."""
    run = next(_runs)
    return "key,level,run\n" + "".join(f"{key},{level},{run}\n" for key, level in levels.items())


def sales(*items, **more):
    return json.dumps([{"till": "A", **more, "items": [{"sku": sku}]} for sku in items])


_UNCORRECTED = stock(b=3, c=9)

SOURCES = {
    "orders": (
        ["--key", "order", "--latest-by", "version", "--deleted-when", "op = 'D'"],
        [
            ("a.jsonl", order(1, 1, 0.1, "x", "y") + order(2, 5, 0.2, "z") + order(5, 1, 1, "v")),
            ("b.jsonl", order(1, 2, 19.99, "w") + order(2, 4, 7) + order(5, 3, 0, op="D")),
            ("c.jsonl", order(4, 1, 5)),
            ("c corrected.jsonl", order(4, 1, 6)),
            ("c again.jsonl", order(4, 1, 5)),
            ("late.jsonl", order(5, 2, 8, "v") + order(4, None, 9)),
        ],
    ),
    "tickets": (
        ["--key", "id", "--latest-by", "updated_at", "--clean", "id=upper(id)"],
        [
            ("2024-06-02.csv", "id,area,updated_at\nab1,shipped,2024-06-01\n"),
            ("2024-06-01.csv", "id,area,updated_at\nAB1,open,2024-06-01\n"),
            ("2024-06-03.csv", "id,area,updated_at\nab2,first,2024-06-03\nAb2,second,2024-06-03\n"),
        ],
    ),
    "visits": (
        ["--overlap", "keep", "--same-name", "adds"],
        [
            ("log.csv", visits("a,1", "a,1", "b,2")),
            ("log.csv", visits("a,1", "a,1", "b,2", "a,1")),
            ("log.csv", visits("a,1", "c,3")),
            ("east/sales.csv", visits("d,3", "e,2", "f,900")),
            ("west/sales.csv", visits("d,3", "e,2", "g,4", "h,1")),
            ("cut.csv", "user,page\nv,1\nw,2"),
            ("cut.csv", visits("v,1", "w,25")),
        ],
    ),
    "fees": (
        ["--overlap", "skip", "--same-name", "replaces"],
        [
            ("a.json", sales("tea", "tea", "tv")),
            ("b.json", sales("bun", "tea", "wrong")),
            ("b.json", sales("bun", "tea", "jam")),
            ("c.json", sales("tv", "pen", note="new")),
            ("d.json", sales("pen", note="other")),
        ],
    ),
    "postings": (
        ["--mode", "replace", "--per", "day"],
        [
            ("2024-06-03.csv", "day,amount\n2024-06-01,1\n2024-06-02,2\n2024-06-02,2\n"),
            ("2024-06-05.csv", "day,amount\n2024-06-03,30\n2024-06-04,40\n"),
            ("2024-06-04.csv", "day,amount\n2024-06-02,20\n2024-06-03,3\n"),
        ],
    ),
    "invoices": (
        ["--mode", "replace", "--from-path", r"month=(\d{4}-\d\d)", "--per", "month"],
        [
            ("2026-01.csv", "invoice,amount\nA1,10\nA2,20\nA3,30\n"),
            ("2026-02.csv", "invoice,amount\nB1,4\n"),
            ("2026-01_final.csv", "invoice,amount\nA1,9\nA2,18\n"),
        ],
    ),
    "stock": (
        ["--mode", "snapshot", "--key", "key"],
        [
            ("stock_2024-06-01.csv", stock(a=1, b=2)),
            ("stock_2024-06-04.csv", stock(a=1, b=2)),
            ("stock_2024-06-03.csv", _UNCORRECTED),
            ("stock_2024-06-03 corrected.csv", stock(b=3)),
            ("stock_2024-06-02.csv", stock(a=1, b=3)),
            ("stock_2024-06-03 again.csv", _UNCORRECTED),
        ],
    ),
    "shelves": (
        ["--mode", "snapshot", "--from-path", "shop=([a-z]+)_2024", "--key", "shop,sku"],
        [
            ("east_2024-06-01.csv", "sku,n\na,1\nb,2\n"),
            ("west_2024-06-01.csv", "sku,n\na,5\n"),
            ("east_2024-06-02.csv", "sku,n\na,1\n"),
        ],
    ),
    "seats": (
        ["--mode", "snapshot"],
        [
            ("seats.csv", f"hall,seat\nA,1\n{rows}")
            for rows in ("A,1\nB,2\n", "B,3\n", "A,1\nB,2\n")
        ],
    ),
}


def draft_all(home):
    """In a project of the home's own. The next run exits with 3, for its findings."""
    for name, (options, files) in SOURCES.items():
        samples = [files[0], files[-1]] if name == "fees" else files[:1]
        home.write({f"samples/{name}/{file}": text for file, text in samples})
        home.filemart("add", name, f"samples/{name}", *options)
    history = "name: run, data_type: bigint, config: {meta: {history: false}}"
    home.edit("models/staging/stock/_stock__sources.yml", "name: run, data_type: bigint", history)
    # Files of one path cannot wait side by side, so they are dropped in rounds.
    rounds = list(zip_longest(*(files for _, files in SOURCES.values())))
    for files in rounds:
        for name, file in zip(SOURCES, files, strict=True):
            if file:
                home.drop(f"{name}/{file[0]}", file[1])
        if files is not rounds[-1]:
            home.filemart("load", status=(0, 3))
    return home
