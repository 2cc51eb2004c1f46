"""What only SQL Server needs, on a live one."""

from contextlib import closing

import pyarrow as pa
import pytest
import yaml
from engines.parity import readings
from harness import ROOT, Home

from filemart.build.engines import Mart

pytestmark = [
    pytest.mark.slow,
    pytest.mark.sqlserver,
    pytest.mark.parametrize("database", ["sqlserver"], indirect=True),
]


def test_text_that_dbt_adds_or_widens_keeps_its_collation(small, database):
    def build(columns):
        select = f"select 1 as id, {columns}"
        (small.path / "models/notes.sql").write_text(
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


def test_a_source_that_is_too_wide_is_refused_before_anything_is_copied(small, database):
    lines = (",".join(f"{word}{number}" for number in range(301)) for word in ("c", "v"))
    small.write({"wide.csv": "\n".join(lines) + "\n"})
    small.filemart("add", "wide", "wide.csv", "--header", "yes")
    output = small.filemart("run", "--target", "sqlserver", status=1)
    assert "A row of wide may take 7,826 bytes" in output
    assert database.id_of("raw.filemart_copied") is None


def test_a_view_that_cannot_be_read_holds_back_only_its_area(small, database):
    select = "select id, cast(device as integer) as number from {{ ref('fct_readings') }}"
    small.write({"models/numbers.sql": f"{{{{ config(materialized='view') }}}} {select}"})
    output = small.filemart("run", "--target", "sqlserver", status=1)
    assert "The view numbers (models/numbers.sql) cannot be read" in output
    assert "numbers" not in database.writes()
    assert database.rows("select count(*) from dbo.fct_file_loads") == [(1,)]


def test_a_host_runs_its_own_dbt_and_has_its_marts_published_and_purged(database, tmp_path):
    shop = Home(tmp_path / "shop")
    shop.env |= database.env
    outputs = yaml.safe_load((ROOT / "profiles.yml").read_text())["filemart"]["outputs"]
    target = outputs["sqlserver"] | {"schema": "sales"}
    table = "{{ config(materialized='table', meta={'published': true}) }}"
    devices = f"{table} select distinct device from {{{{ ref('fct_readings') }}}}"
    shop.write(
        {
            "dbt_project.yml": "name: shop\nprofile: shop\n",
            "profiles.yml": yaml.dump({"shop": {"target": "prod", "outputs": {"prod": target}}}),
            "models/prices.sql": f"{table} select 5 as price",
            "a.csv": readings(1),
        }
    )
    shop.own_project("none").filemart("add", "readings", "a.csv", "--key", "id")
    shop.dbt("run", "--select", "prices")
    assert database.rows("select schema_id('raw')") == [(None,)]

    shop.write({f"models/{name}.sql": devices for name in ("devices", "removed", "taken_over")})
    shop.drop("readings/a.csv", readings(1))
    shop.drop("readings/secret.csv", readings(2, device="secret"))
    shop.filemart("run")
    assert sorted(database.rows("select device from dbo.devices")) == [("pump",), ("secret",)]

    # A run builds again what plain dbt has built, here from other SQL.
    shop.write({"models/prices.sql": f"{table} select 6 as price"})
    shop.dbt("run", "--select", "prices")
    shop.write({"models/prices.sql": f"{table} select 5 as price"})
    shop.filemart("run")
    assert database.rows("select price from sales.prices") == [(5,)]

    for name in ("removed", "taken_over"):
        (shop.path / f"models/{name}.sql").unlink()
    database.rows("drop table sales.taken_over")
    database.rows("select 7 as theirs into sales.taken_over")
    # As a copy that died leaves it.
    database.rows("create schema filemart_incoming")
    database.rows("select * into filemart_incoming.readings from raw.readings")
    shop.filemart("purge", "secret.csv", "--yes")
    assert database.id_of("filemart_incoming.readings") is None
    for schema in ("sales", "dbo"):
        assert database.rows(f"select device from {schema}.devices") == [("pump",)]
        assert database.rows(f"select price from {schema}.prices") == [(5,)]
        assert database.id_of(f"{schema}.removed") is None
    assert database.rows("select theirs from sales.taken_over") == [(7,)]


def test_drafts_are_committed_before_they_are_filled_and_none_outlives_a_run(database):
    """An uncommitted table would block the other connection's list of tables."""
    from filemart.build.engines.server import serving
    from filemart.build.engines.server.tables import MartChange
    from filemart.build.engines.sqlserver import SqlServer

    def rows():
        listed.append(set(database.writes()))
        return [pa.record_batch([[1]], columns)]

    def change(name):
        return MartChange(
            serving.served_table(server, Mart(name, name, {}, ()), columns), "1", rows
        )

    listed, columns = [], pa.schema({"id": pa.int32()})
    with closing(SqlServer()) as server:
        server._filled_draft(change("killed"))
        server.swap_in([change("a"), change("b")])
    assert listed[1:] == [{"a__filemart_new"}, {"a__filemart_new", "b__filemart_new"}]
    assert database.served(["a", "b"]) == {"a": (["id"], [(1,)]), "b": (["id"], [(1,)])}
