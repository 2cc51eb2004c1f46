"""What jobs and other tools keep beside the data is not read."""

from harness import flights, zipped

TOOLS_OWN = [
    "out/_temporary/0/task_1/part-0.csv",
    "out/_SUCCESS",
    "out/_committed_123",
    "out/_started_123",
    "out/.part-0.csv.crc",
    "out/part-1.csv._COPYING_",
    "out_$folder$",
    "Thumbs.db",
]
DATA = ["out/part-0.csv", "_orders.csv", "_day=1/a.csv"]


def test_in_landing_and_in_zips(bare_home):
    names = TOOLS_OWN + DATA
    for at, name in enumerate(names, 1):
        bare_home.drop(f"flights/{name}", flights(at))
    bare_home.drop("flights/z.zip", zipped({n: flights(at) for at, n in enumerate(names, 100)}))
    bare_home.filemart("load")
    assert {load.path: load.status for load in bare_home.ledger().loads()} == {
        **{f"{place}{name}": "loaded" for place in ("", "z.zip/") for name in DATA},
        **{f"z.zip/{name}": "not_read" for name in TOOLS_OWN},
    }
    assert all((bare_home.path / "landing/flights" / name).exists() for name in TOOLS_OWN)
