"""The lake of parity.py on a server: a first build, corrections, withdrawals and a purge."""

import shutil
from random import Random
from types import SimpleNamespace

from engines import parity
from sources.drafted import SOURCES, order, sales, stock, visits

STEPS = ("first", "correction", "withdrawal", "purge")

# A source of each mode.
CORRECTIONS = {
    "telemetry/correction.csv": "m2,pump,4,5,5,2024-03-14 10:59:59.999999\n",
    "orders/corrected.jsonl": order(1, 9, 77.5, "q") + order(2, 9, 0, op="D"),
    "visits/corrected.csv": visits("x,7"),
    "fees/d.json": sales("ink", note="other"),
    "postings/2024-06-09.csv": "day,amount\n2024-06-02,77\n",
    "stock/stock_2024-06-09.csv": stock(a=7, b=2),
}
RULES = "select threshold, case when dbt_valid_to is null then 1 else 0 end "
RULES += "from filemart_snapshots.alert_rules_history where metric = 'value2' order by threshold"


def steps(home, database, on_duckdb):
    """Each step's name, with what readers then had and what DuckDB makes of the same lake."""
    twin = on_duckdb.copy(home.path / "twin")
    home.env |= database.env
    target = ("--target", database.kind)

    def outcome():
        expected = parity.published(twin)
        return SimpleNamespace(
            expected=expected,
            served=database.served(expected),
            published=parity.published(home),
            table_id=database.id_of("filemart.fct_telemetry_readings"),
            rules=database.rows(RULES),
        )

    def catch_up():
        for folder in ("lake", "seeds"):
            shutil.rmtree(twin.path / folder)
            shutil.copytree(home.path / folder, twin.path / folder)
        twin.filemart("run", status=(0, 3))

    unit_tests_left_out = home.env.pop("DBT_EXCLUDE_RESOURCE_TYPES")
    home.filemart("run", *target, status=3)
    home.env["DBT_EXCLUDE_RESOURCE_TYPES"] = unit_tests_left_out
    yield "first", outcome()

    for name, content in CORRECTIONS.items():
        home.drop(name, content)
    parity.drop_random_files(home, Random(2))
    home.filemart("run", *target, status=(0, 3))
    catch_up()
    yield "correction", outcome()

    for load_id in _last_loads(home, ["flights", *SOURCES]):
        home.filemart("withdraw", load_id)
    home.edit("seeds/alert_rules.csv", ",1.5,", ",1.6,")
    home.filemart("run", *target, status=(0, 3))
    catch_up()
    yield "withdrawal", outcome()

    purged = min(load.load_id for load in home.ledger().loads(area=["orders"], status=["loaded"]))
    home.filemart("purge", purged, "--yes", *target, status=(0, 3))
    catch_up()
    yield "purge", outcome()


def _last_loads(home, areas):
    loaded = {area: home.ledger().loads(area=[area], status=["loaded"]) for area in areas}
    return [max(load.load_id for load in loads) for loads in loaded.values()]
