"""`filemart run` on each kind of server."""

import itertools
import re
import shutil
from contextlib import closing

import pytest
import yaml
from engines.parity import differences, published, readings
from engines.relay import flaky_link
from harness import ROOT, Home

from filemart.api.purge import choosing
from loaders.errors import FilemartError

pytestmark = pytest.mark.slow


def run(home, database, *options, status=0):
    return home.filemart("run", "--target", database.kind, *options, status=status)


def served(database, mart, columns="count(*)"):
    return sorted(database.rows(f"select {columns} from {database.schema}.{mart}"))


def add_marts(home, *names):
    home.write({f"models/{n}.sql": "select device from {{ ref('fct_readings') }}" for n in names})


def test_a_run_builds_and_moves_only_what_changed(small, database):
    def moved_by_a_run():
        before = database.writes()
        run(small, database)
        return {name for name, _ in database.writes().items() - before.items()}

    assert moved_by_a_run() == published(small).keys()
    assert moved_by_a_run() == set()

    small.edit("models/agg_devices.sql", "select", "-- edited\nselect")
    database.rows(f"drop table {database.schema}.fct_file_loads")
    assert moved_by_a_run() == {"agg_devices", "fct_file_loads"}

    database.rows("drop table filemart.agg_devices")
    small.drop("readings/b.csv", readings(2, device="fan"))
    assert moved_by_a_run() >= {"agg_devices", "fct_readings"}
    assert served(database, "agg_devices") == [(2,)]
    assert differences(database.served(published(small)), published(small)) == []


def test_a_former_mart_is_dropped_but_none_that_is_held_back_or_not_named(small, database):
    def dropped_by(*command, status=0):
        before, output = database.writes(), small.filemart(*command, status=status)
        said = set(re.findall(rf"Dropped {database.schema}\.(\w+)", output))
        assert said == before.keys() - database.writes().keys()
        return said

    on_server, models = ("run", "--target", database.kind), small.path / "models"
    add_marts(small, "deleted", "renamed", "private", "failing", "left_out", "later")
    assert dropped_by(*on_server) == set()

    (models / "deleted.sql").unlink()
    (models / "renamed.sql").rename(models / "new_name.sql")
    small.edit("models/private.sql", "select", "{{ config(meta={'published': false}) }} select")
    small.edit("models/failing.sql", "device", "no_such_column")
    small.edit("models/left_out.sql", "device", "device as name")
    dropped = dropped_by(*on_server, "--select", "new_name failing", status=1)
    assert dropped == {"deleted", "renamed", "private"}
    assert {("failing",), ("left_out",)} <= set(served(database, "fct_stale_marts", "mart"))

    # A build on DuckDB, which has never had the mart that fails.
    (models / "later.sql").unlink()
    (small.path / "published/marts.duckdb").unlink()
    small.filemart("run", status=1)
    assert "failing" not in published(small)
    assert dropped_by("publish", "--to", database.kind, "new_name") == {"later"}

    # After a purge it may hold purged rows.
    small.filemart("purge", "a.csv", "--yes", status=1)
    assert dropped_by("publish", "--to", database.kind) == {"failing"}


def test_a_purged_file_leaves_every_table(small, database):
    small.drop("readings/secret.csv", readings(2, device="secret"))
    add_marts(small, "removed", "failing")
    snapshot = "{unique_key: id, strategy: check, check_cols: [device]}"
    seen = f"snapshots: [{{name: seen, relation: ref('fct_readings'), config: {snapshot}}}]"
    small.write({"snapshots/seen.yml": seen})
    small.filemart("add", "retired", small.drop("retired/old.csv", readings(3, device="secret")))
    run(small, database)
    # As a build that died leaves it.
    database.rows("select device into filemart.removed__dbt_tmp from filemart.removed")
    (small.path / "models/removed.sql").unlink()
    for layer in ("staging", "marts"):
        shutil.rmtree(small.path / "models" / layer / "retired")
    small.filemart("retire", "retired")
    small.edit("models/failing.sql", "device", "no_such_column")
    choosing.record(small.ledger(), "old.csv")  # so that one build finishes both purges
    small.filemart("purge", "secret.csv", "--yes", "--target", database.kind, status=1)
    holding = database.rows(
        "select table_schema, table_name from information_schema.columns "
        "where column_name = 'device' and table_name not in "
        "('fct_retired', 'stg_retired__rows')"  # views, whose table is gone
    )
    assert {"raw", "filemart", database.schema} <= {schema for schema, _ in holding}
    assert "seen" in {name for _, name in holding}
    found = (database.rows(f'select device from "{s}"."{name}"') for s, name in holding)
    assert set().union(*found) == {("pump",)}

    small.edit("models/failing.sql", "no_such_column", "device")
    run(small, database)
    assert served(database, "failing", "device") == [("pump",)]


def test_rights_that_are_lacking_are_named_and_the_manuals_are_enough(small, database):
    sections = (ROOT / "docs/engines.md").read_text().split("\n## ")
    heading = {"postgres": "PostgreSQL", "sqlserver": "SQL Server"}[database.kind]
    [section] = [each for each in sections if each.startswith(f"{heading}\n")]
    grants = re.findall(r"(?m)^grant .*;", section)
    with database.new_user() as (_, settings):
        small.env |= settings
        output = run(small, database, status=1).replace('"', "")
        asked = re.findall(r"grant .*?;", output)
        assert [re.sub(r"filemart_test_\w+", "filemart", each) for each in asked] == grants
        assert database.id_of("raw.filemart_copied") is None

        if database.kind == "sqlserver" and "Babelfish" in database.rows("select @@version")[0][0]:
            pytest.skip("Babelfish has no grants on a database")
        for grant in asked:
            database.rows(grant)
        run(small, database)
        small.drop("readings/b.csv", readings(2))
        run(small, database)
        small.filemart("publish", "--to", database.kind)
        assert served(database, "fct_readings") == [(2,)]


def test_a_host_project_is_built_by_its_own_target_and_keeps_its_own_text(database, tmp_path):
    shop = Home(tmp_path / "shop")
    outputs = yaml.safe_load((ROOT / "profiles.yml").read_text())["filemart"]["outputs"]
    target = outputs[database.kind] | {"schema": "sales", "database": database.name, "threads": 2}
    shop.env |= database.env
    del shop.env[f"FILEMART_{database.kind.upper()}_DATABASE"]
    files = {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "profiles.yml": yaml.dump({"shop": {"target": "prod", "outputs": {"prod": target}}}),
        "models/theirs.sql": "select case when 'a' < 'Z' then 1 else 0 end as is_alphabetical",
        "a.csv": readings(1),
    }
    shop.write(files)
    shop.own_project("none").filemart("add", "readings", "a.csv", "--key", "id")
    shop.write({"models/reading.sql": "select device from {{ ref('fct_readings') }}"})
    shop.drop("readings/a.csv", readings(1, device="東京"))
    if database.kind == "postgres":  # as for a target that was added after `init`
        joined = (shop.path / "dbt_project.yml").read_text()
        shop.write({"dbt_project.yml": files["dbt_project.yml"]})
        line = re.search(r"dispatch: .*\]", shop.filemart("run", status=1))[0]
        assert yaml.safe_load(line)["dispatch"] == yaml.safe_load(joined)["dispatch"]
        shop.write({"dbt_project.yml": joined})
    shop.filemart("run")
    shop.dbt("run", "--select", "theirs reading")
    shop.drop("readings/b.csv", readings(2))
    shop.drop("readings/c.csv", readings(3, device="PUMP"))
    shop.filemart("run", "--full-refresh")
    devices = [("PUMP",), ("pump",), ("東京",)]
    assert served(database, "fct_readings", "device") == devices
    assert sorted(database.rows("select distinct device from sales.reading")) == devices
    assert database.rows("select is_alphabetical from sales.theirs") == [(1,)]


def test_only_a_build_that_passed_reaches_readers(small, database):
    boiling = "select * from {{ ref('agg_devices') }} where degrees > 100"
    small.write({"tests/data/nothing_boils.sql": boiling})
    run(small, database)
    small.drop("readings/b.csv", readings(2, degrees=200))
    assert "nothing_boils" in run(small, database, status=1)
    assert database.rows("select degrees from filemart.agg_devices") == [(200,)]
    assert served(database, "agg_devices", "degrees") == [(20,)]
    assert small.value("select degrees from agg_devices") == 20
    assert ("agg_devices",) in served(database, "fct_stale_marts", "mart")


def test_a_build_whose_connections_are_cut_goes_on(small, database):
    log = small.path / "warehouse/logs/dbt.log"

    def is_mid_build():
        return log.exists() and "START sql by_group" in log.read_text()

    with flaky_link(database, cut_once_when=is_mid_build) as settings:
        small.env |= settings
        run(small, database)
    assert log.read_text().count("Concurrency:") == 2
    assert served(database, "fct_readings", "id") == [("m1",)]


class PowerCut(BaseException):
    pass


def test_each_commit_is_copied_once_wherever_a_copy_dies(database, tmp_path, monkeypatch):
    from filemart.build.engines.server import raw, server_class
    from loaders.sources import source

    messages = source("telemetry", "messages")
    monkeypatch.setattr("filemart.workspace.Workspace.raw_tables", {messages.name: messages})

    class Dying(server_class(database.kind)):
        statements_left = -1

        def execute(self, sql, *parameters):
            rows = super().execute(sql, *parameters)
            self.statements_left -= 1
            if self.statements_left == 0:
                raise PowerCut
            return rows

    def copy(ledger, statements=-1):
        with closing(Dying()) as server:
            server.statements_left = statements
            try:
                raw.copy_lake(server, ledger)
            except PowerCut:
                return False
            server.statements_left = -1
        return True

    def message(number):
        return f"m{number},pump,20,5,5,2024-03-14 10:00:00\n"

    with closing(Dying()) as server:
        server.prepare(builds=True)
    home = Home(tmp_path / "home")
    for number in itertools.count(1):
        home.drop(f"telemetry/{number}.csv", message(number))
        load(home, monkeypatch)
        finished = copy(home.ledger(), statements=number)
        copy(home.ledger())
        for table, key in [(messages.name, "message_id"), ("lake_ledger", "load_id")]:
            counts = f"select count(*), count(distinct {key}) from raw.{table}"
            assert database.rows(counts) == [(number, number)]
        if finished:
            break
    assert number > 15

    other = Home(tmp_path / "other")
    other.drop("telemetry/1.csv", message(1))
    load(other, monkeypatch)
    with pytest.raises(FilemartError, match="holds another lake"):
        copy(other.ledger())


def load(home, monkeypatch):
    """In this process, for speed. It merges small parts too, as a run does."""
    from filemart.lake.ingest.load import load_landing
    from filemart.lake.upkeep import compact

    monkeypatch.setenv("FILEMART_HOME", str(home.path))
    load_landing(home.ledger(), lambda *_: None)
    compact(home.ledger(), home.path)
