"""`filemart run --target sqlserver`, on a live server."""

import itertools
import os
import re
from contextlib import closing
from random import Random

import pytest
import yaml
from engines import parity
from engines.live import flaky_link, new_user
from engines.parity import differences, published
from harness import ROOT, Home

from loaders.errors import FilemartError

pytestmark = [pytest.mark.slow, pytest.mark.sqlserver]

GRANTS = re.findall(r"(?m)^grant .*;", (ROOT / "docs/engines.md").read_text())


def message(number, temperature=20):
    return f"m{number},pump,{temperature},5,5,2024-03-14 10:00:00\n"


def test_a_first_build_equals_duckdbs(sqlserver, on_duckdb):
    expected = published(on_duckdb)
    assert differences(sqlserver.served, expected) == []
    assert differences(sqlserver.published, expected) == []


def test_so_does_a_second_after_a_correction_and_a_withdrawal(sqlserver, on_duckdb, tmp_path):
    home, database = sqlserver.home, sqlserver.database
    by_group = "select object_id('filemart.fct_telemetry_readings')"
    first = database.rows(by_group)
    home.drop("telemetry/correction.csv", "m2,pump,4,5,5,2024-03-14 10:59:59.999999\n")
    parity.drop_random_files(home, Random(2))
    home.filemart("withdraw", _last_sample(home))
    rules = home.path / "seeds/alert_rules.csv"
    rules.write_text(rules.read_text().replace(",1.5,", ",1.6,"))
    home.filemart("run", "--target", "sqlserver", status=3)

    rebuilt = parity.unbuilt_copy(home, tmp_path)
    rebuilt.filemart("run", status=3)
    expected = published(rebuilt)
    assert differences(database.served(expected), expected) == []
    assert differences(published(home), expected) == []

    assert database.rows(by_group) == first, "only the groups that changed were built again"
    assert ("flights",) in rebuilt.rows(
        "select area from fct_file_loads where status = 'withdrawn'"
    )
    assert database.rows(
        "select avg_temperature from dbo.agg_device_temperature "
        "where device_id = 'pump' and min_temperature = 1"
    ) == [(2.5,)]
    assert database.rows(
        "select threshold, case when dbt_valid_to is null then 1 else 0 end "
        "from filemart_snapshots.alert_rules_history where metric = 'value2' order by threshold"
    ) == [(1.5, 0), (1.6, 1)]


def _last_sample(home):
    flights = home.ledger().loads(area=["flights"], status=["loaded"])
    return max(load.load_id for load in flights if load.file_name.startswith("sample"))


def test_the_password_is_in_no_log_or_artifact(sqlserver):
    password = os.environ["FILEMART_SQLSERVER_PASSWORD"].encode()
    files = [path for path in (sqlserver.home.path / "warehouse").rglob("*") if path.is_file()]
    assert any(path.name == "dbt.log" for path in files)
    assert [path for path in files if password in path.read_bytes()] == []


@pytest.fixture
def small(database, tmp_path):
    """A project of telemetry alone, which builds in seconds."""
    home = Home(tmp_path / "small").own_project("telemetry")
    home.drop("telemetry/a.csv", message(1))
    return home


def test_a_run_builds_and_moves_only_what_changed(small, database):
    def swapped_by_a_run():
        before = database.table_ids()
        small.filemart("run", "--target", "sqlserver")
        return {name for name, _ in database.table_ids().items() - before.items()}

    assert swapped_by_a_run() == published(small).keys()
    assert swapped_by_a_run() == set()

    mart = small.path / "models/marts/telemetry/agg_device_temperature.sql"
    mart.write_text(f"-- edited\n{mart.read_text()}")
    assert swapped_by_a_run() == {"agg_device_temperature", "agg_areas"}  # which reads it

    database.rows("drop table dbo.fct_telemetry_readings")
    assert swapped_by_a_run() == {"fct_telemetry_readings"}

    database.rows("drop table filemart.fct_telemetry_readings")
    small.drop("telemetry/b.csv", message(2))
    assert "fct_telemetry_readings" in swapped_by_a_run()
    assert database.rows("select count(*) from dbo.fct_telemetry_readings") == [(2,)]
    assert differences(database.served(published(small)), published(small)) == []


def add_marts(home, *names):
    for name in names:
        select = "select device_id from {{ ref('fct_telemetry_readings') }}"
        (home.path / f"models/{name}.sql").write_text(select)


def test_a_former_mart_is_dropped_but_none_that_is_held_back_or_not_named(small, database):
    def dropped_by(*command, status=0):
        before, output = database.table_ids(), small.filemart(*command, status=status)
        said = set(re.findall(r"Dropped dbo\.(\w+)", output))
        assert said == before.keys() - database.table_ids().keys()
        return said

    run, models = ("run", "--target", "sqlserver"), small.path / "models"
    add_marts(small, "deleted", "renamed", "private", "failing", "left_out", "later")
    assert dropped_by(*run) == set()

    (models / "deleted.sql").unlink()
    (models / "renamed.sql").rename(models / "new_name.sql")
    small.edit("models/private.sql", "select", "{{ config(meta={'published': false}) }} select")
    small.edit("models/failing.sql", "device_id", "no_such_column")
    small.edit("models/left_out.sql", "device_id", "device_id as device")
    dropped = dropped_by(*run, "--select", "new_name failing", status=1)
    assert dropped == {"deleted", "renamed", "private"}
    assert {("failing",), ("left_out",)} <= set(database.rows("select mart from fct_stale_marts"))

    # A build on DuckDB, which has never had the mart that fails.
    (models / "later.sql").unlink()
    (small.path / "published/marts.duckdb").unlink()
    small.filemart("run", status=1)
    assert "failing" not in published(small)
    assert dropped_by("publish", "--to", "sqlserver", "new_name") == {"later"}


def test_a_purged_file_leaves_every_table(small, database):
    small.drop("telemetry/secret.csv", message(2).replace("pump", "secret"))
    add_marts(small, "removed", "failing")
    small.filemart("run", "--target", "sqlserver")
    (small.path / "models/removed.sql").unlink()
    small.edit("models/failing.sql", "device_id", "no_such_column")
    small.filemart("purge", "secret.csv", "--yes", "--target", "sqlserver", status=1)
    holding_ids = database.rows(
        "select table_schema, table_name from information_schema.columns "
        "where column_name = 'device_id'"
    )
    devices = " union ".join(f'select device_id from "{s}"."{name}"' for s, name in holding_ids)
    assert {"raw", "filemart", "dbo"} <= {schema for schema, _ in holding_ids}
    assert {"pump", "secret"} & {name for (name,) in database.rows(devices)} == {"pump"}

    small.edit("models/failing.sql", "no_such_column", "device_id")
    small.filemart("run", "--target", "sqlserver")
    assert database.rows("select device_id from dbo.failing") == [("pump",)]


def test_publishing_after_a_purge_drops_a_mart_that_could_not_be_built(small, database):
    add_marts(small, "failing")
    small.filemart("run")
    small.filemart("publish", "--to", "sqlserver")
    small.edit("models/failing.sql", "device_id", "no_such_column")
    small.filemart("purge", "a.csv", "--yes", status=1)
    assert "Dropped dbo.failing" in small.filemart("publish", "--to", "sqlserver")


def test_text_that_dbt_adds_or_widens_keeps_its_collation(small, database):
    def build(columns):
        select = f"select 1 as id, {columns}"
        (small.path / "models/marts/notes.sql").write_text(
            "{{ config(materialized='incremental', incremental_strategy='append', "
            f"on_schema_change='append_new_columns') }}}} {select}"
        )
        (small.path / "snapshots/history.sql").write_text(
            "{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols=['id'])"
            f" }}}} {select} {{% endsnapshot %}}"
        )
        small.filemart("run", "--target", "sqlserver")

    (small.path / "snapshots").mkdir(exist_ok=True)
    build("{{ dbt.cast(1, 'varchar(5)') }} as widened")
    build("{{ dbt.cast(1, 'varchar(9)') }} as widened, {{ as_text(2) }} as added")
    assert database.rows(
        "select lower(right(collation_name, 4)), count(*) from sys.columns "
        "where name in ('widened', 'added') "
        "and object_id in (object_id('filemart.notes'), object_id('filemart_snapshots.history')) "
        "group by collation_name"
    ) == [("bin2", 4)]


def test_rights_that_are_lacking_are_named_as_the_manual_gives_them(small, database):
    with new_user(database) as (name, settings):
        small.env |= settings
        output = small.filemart("run", "--target", "sqlserver", status=1)
    asked = re.findall(r"grant .*;", output.replace('"', "").replace(name, "filemart"))
    assert asked == GRANTS
    assert database.rows("select schema_id('raw')") == [(None,)]


def test_the_manuals_grants_are_enough(small, database):
    if "Babelfish" in database.rows("select @@version")[0][0]:
        pytest.skip("Babelfish has no grants on a database")
    with new_user(database) as (name, settings):
        for grant in GRANTS:
            database.rows(grant.replace("filemart", name))
        small.env |= settings
        small.filemart("run", "--target", "sqlserver")
        small.drop("telemetry/b.csv", message(2))
        small.filemart("run", "--target", "sqlserver")
        small.filemart("publish", "--to", "sqlserver")
    assert database.rows("select count(*) from dbo.fct_telemetry_readings") == [(2,)]


def test_a_host_project_is_built_by_its_own_target_and_keeps_its_own_text(database, tmp_path):
    shop = Home(tmp_path / "shop")
    target = yaml.safe_load((ROOT / "profiles.yml").read_text())["filemart"]["outputs"]["sqlserver"]
    target |= {"schema": "sales", "database": database.name, "threads": 2}
    del shop.env["FILEMART_SQLSERVER_DATABASE"]
    files = {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "profiles.yml": yaml.dump({"shop": {"target": "prod", "outputs": {"prod": target}}}),
        "models/theirs.sql": "select case when 'a' = 'A' then 1 else 0 end as ignores_case",
    }
    shop.write(files)
    shop.own_project("telemetry")
    for number, device in enumerate(["東京", "pump", "PUMP"]):
        shop.drop(f"telemetry/{number}.csv", message(number).replace("pump", device))
        if number:
            shop.filemart("run")
    shop.dbt("run", "--select", "theirs")
    devices = database.rows("select device_id from dbo.agg_device_temperature")
    assert sorted(devices) == [("PUMP",), ("pump",), ("東京",)]
    assert database.rows("select ignores_case from sales.theirs") == [(1,)]


def test_only_a_build_that_passed_reaches_readers(small, database):
    (small.path / "tests/data/nothing_boils.sql").write_text(
        "select * from {{ ref('agg_device_temperature') }} where max_temperature > 100"
    )
    small.filemart("run", "--target", "sqlserver")
    small.drop("telemetry/b.csv", message(2, temperature=200))
    assert "nothing_boils" in small.filemart("run", "--target", "sqlserver", status=1)
    assert database.rows("select count(*) from filemart.fct_telemetry_readings") == [(2,)]
    assert database.rows("select count(*) from dbo.fct_telemetry_readings") == [(1,)]
    assert small.value("select count(*) from fct_telemetry_readings") == 1
    assert ("fct_telemetry_readings",) in database.rows("select mart from dbo.fct_stale_marts")


def test_a_build_whose_connections_are_cut_goes_on(small, database):
    log = small.path / "warehouse/logs/dbt.log"

    def is_mid_build():
        return log.exists() and "START sql by_group" in log.read_text()

    with flaky_link(cut_once_when=is_mid_build) as settings:
        small.env |= settings
        small.filemart("run", "--target", "sqlserver")
    assert log.read_text().count("Concurrency:") == 2
    assert database.rows("select message_id from dbo.fct_telemetry_readings") == [("m1",)]


class PowerCut(BaseException):
    pass


def test_each_commit_is_copied_once_wherever_a_copy_dies(database, tmp_path, monkeypatch):
    from filemart.build.engines.sqlserver import raw
    from filemart.build.engines.sqlserver.connection import Server
    from loaders.sources import source

    messages = source("telemetry", "messages")
    monkeypatch.setattr("filemart.workspace.Workspace.raw_tables", {messages.name: messages})

    class Dying(Server):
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
    assert number > 20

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
