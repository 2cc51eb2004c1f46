"""An erasure on PostgreSQL, whose files keep deleted rows until their table is written anew."""

import pytest
from erasure_story import VALUES, WHERE, assert_the_others_count, spread
from lakes import holding

pytestmark = pytest.mark.slow

TARGET = "--target", "postgres"


def holding_on(server):
    """The tables whose files have a value. Dead rows of statistics are out of reach."""
    server.rows("checkpoint")
    files = server.rows("""
        select relname, pg_relation_filepath(oid) from pg_class
        where pg_relation_filepath(oid) is not null and relname not like 'pg_statistic%'""")
    data = server.cluster.folder / "data"
    found = {
        name
        for name, path in files
        if any(e.encode() in (data / path).read_bytes() for e in VALUES)
    }
    samples = str(
        server.rows("select most_common_vals::text, histogram_bounds::text from pg_stats")
    )
    return found | {"pg_stats" for value in VALUES if value in samples}


def test_an_erasure_leaves_no_value_on_the_server(home_with, postgres):
    home = home_with("none")
    home.env |= postgres.env
    spread(home, *TARGET)
    postgres.rows("analyze")
    assert {"people", "fct_people_history", "snap_0", "pg_stats"} <= holding_on(postgres)

    for source in ("people", "orders"):
        home.filemart("erase", source, "--where", WHERE, "--yes", *TARGET)
    assert holding_on(postgres) == set()
    assert holding(home.path, *VALUES) == []
    assert_the_others_count(home)
    assert postgres.rows("select name from public.fct_people") == [("Bo Birch",)]
    erased = home.marts()
    home.filemart("run", "--full-refresh", *TARGET)
    assert home.marts() == erased
