"""What only SQL Server needs, on a live one."""

from contextlib import closing

import pyarrow as pa
import pytest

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


def test_drafts_are_committed_before_they_are_filled_and_none_outlives_a_run(database):
    """An uncommitted table would block the other connection's list of tables."""
    from filemart.build.engines.server import serving
    from filemart.build.engines.server.tables import Change
    from filemart.build.engines.sqlserver import SqlServer

    def rows():
        listed.append(set(database.writes()))
        return [pa.record_batch([[1]], columns)]

    def change(name):
        return Change(serving.served_table(server, Mart(name, name, {}, ()), columns), "1", rows)

    listed, columns = [], pa.schema({"id": pa.int32()})
    with closing(SqlServer()) as server:
        server._filled_draft(change("killed"))
        server.swap_in([change("a"), change("b")])
    assert listed[1:] == [{"a__filemart_new"}, {"a__filemart_new", "b__filemart_new"}]
    assert database.served(["a", "b"]) == {"a": (["id"], [(1,)]), "b": (["id"], [(1,)])}
