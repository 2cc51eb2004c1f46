"""What jobs and other tools keep beside the data is not read."""

import os

from harness import COMMAND, flights, zipped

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


def test_a_closed_folder_is_named_unless_it_is_a_jobs_own(bare_home):
    names = ["_temporary/a.csv", "closed/b.csv", "c.csv"]
    *closed, _ = [bare_home.drop(f"flights/{name}", flights(1)).parent for name in names]
    for folder in closed:
        folder.chmod(0)
    # Root may read anything, unless it gives that right up.
    obedient = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    output = bare_home.call([*obedient, *COMMAND, "load"], 1)
    for folder in closed:
        folder.chmod(0o755)
    assert "flights/closed: no permission" in output
    assert "_temporary" not in output
    assert [load.path for load in bare_home.ledger().loads()] == ["c.csv"]
