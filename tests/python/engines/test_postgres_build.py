"""What is particular to a build on PostgreSQL."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from engines import postgres as servers
from engines.parity import differences, published, readings
from harness import wait_for

pytestmark = pytest.mark.slow

RUN = ("run", "--target", "postgres")
WITHOUT_WAITING = """
from filemart.build.engines.server import connection
from filemart.cli import main
connection.RETRY_DELAYS = (0,)
main()"""


@pytest.fixture
def home(small_project, postgres):
    small_project.env |= postgres.env
    return small_project


def test_a_small_file_writes_only_its_rows(home, postgres):
    def writers():
        tables = ("raw.readings", "filemart_staging.base_readings__rows", "public.fct_readings")
        return [dict(postgres.rows(f"select id, xmin::text from {each}")) for each in tables]

    home.drop("readings/b.csv", readings(2, 3))
    home.filemart(*RUN)
    before = writers()
    # Only a run that reads no other row of the served table can leave this one as it is.
    postgres.rows("update fct_readings set device = 'unread' where id = 'm1'")
    before[2] = writers()[2]
    home.drop("readings/c.csv", readings(3, 4, degrees=30))
    home.filemart(*RUN)
    written = [
        {id for id, _ in new.items() - old.items()}
        for old, new in zip(before, writers(), strict=True)
    ]
    assert written == [{"m3", "m4"}] * 3
    expected = [("m1", 20), ("m2", 20), ("m3", 30), ("m4", 30)]
    assert postgres.rows("select id, degrees from fct_readings order by id") == expected
    assert home.rows("select id, degrees from fct_readings order by id") == expected
    assert postgres.rows("select 1 from pg_tables where tablename like '%groups'") == []


def test_views_outlive_what_is_made_anew_under_them(home, postgres):
    """Another role's cannot be pointed at a new table, and an own one may no longer fit."""
    home.write(
        {
            "seeds/limits.csv": "device,highest\npump,50\n",
            "models/staging/stg_limits.sql": "select * from {{ ref('limits') }}",
        }
    )
    home.filemart(*RUN)
    postgres.rows("create materialized view kept as select * from filemart.agg_devices")
    for name, relation in [("of_raw", "raw.readings"), ("of_view", "filemart.fct_readings")]:
        postgres.rows(f"create view {name} as select device from {relation}")
    own = "create view of_seed as select device from filemart_staging.stg_limits"
    postgres.rows(own, user=postgres.name)
    own = "create view of_column as select highest from filemart_seeds.limits"
    postgres.rows(own, user=postgres.name)

    home.write({"seeds/limits.csv": "device,lowest\nfan,5\n"})
    home.drop("readings/b.csv", readings(2, device="fan"))
    home.filemart("load")
    home.filemart("purge", "a.csv", "--yes", *RUN[1:])
    postgres.rows("refresh materialized view kept")
    for view in ("kept", "of_raw", "of_view", "of_seed"):
        assert postgres.rows(f"select device from {view}") == [("fan",)], view
    with pytest.raises(Exception, match=r"(?s)of_column must be made again.*SELECT limits.highest"):
        postgres.rows("table of_column")

    places = "select pg_relation_filepath(oid) from pg_class where relkind = 'r' and oid > 16383"
    postgres.rows("checkpoint")
    files = [postgres.cluster.folder / "data" / path for (path,) in postgres.rows(places)]
    assert any(b"fan" in path.read_bytes() for path in files)
    holding = [path for path in files if b"pump" in path.read_bytes()]
    assert holding == []


def test_long_names_odd_text_and_other_types_arrive(home, postgres):
    long, model = "degrees_" + "x" * 70, "m" * 63
    note = 'a,b\n"\\.\n\\N'
    records = [json.dumps({"id": id, "note": note, long: [{"n": id}]}) + "\n" for id in (1, 2)]
    home.write({"n.jsonl": records[0]})
    home.filemart("add", "notes", "n.jsonl", "--key", "id")
    home.drop("notes/1.jsonl", records[0])
    home.drop("readings/b.csv", readings(2, 3) + "m4,pu\0mp,hot\n")
    columns = [{"name": long, "data_type": "double"}, {"name": "Lat", "data_type": "varchar(9)"}]
    contract = {"name": "Wide", "config": {"contract": {"enforced": True}}, "columns": columns}
    home.write(
        {
            "models/Wide.sql": f"select 1e0 as {long}, 'pump' as Lat",
            "models/Wide.yml": json.dumps({"models": [contract]}),
            f"models/{model}.sql": """
                select sum(1.25) as total, avg(1.0) / 3 as third, '\\x00ff'::bytea as bytes,
                    timestamptz '2024-01-01 12:00+02' as moment, array[1, 2] as list, '' as empty,
                    'NaN'::float8 > 0 as flag, cast(null as text) as nothing,
                    extract('year' from date '2024-01-01')::int as in_year
                from {{ ref('agg_devices') }}""",
        }
    )
    assert "lake_rejects.raw_text has the character NUL" in home.filemart(*RUN, status=3)
    assert home.value("select raw_text from fct_rejected_rows") == "m4,pu␀mp,hot"
    home.drop("notes/2.jsonl", records[1])
    home.filemart(*RUN)
    assert postgres.rows("select note from fct_notes") == [(note,), (note,)]
    [items] = [name for name in published(home) if name.startswith("fct_notes__")]
    assert (len(items) > 55, home.rows(f"select n from {items} order by n")) == (True, [(1,), (2,)])
    assert published(home)["Wide"] == ([long, "Lat"], [(1.0, "pump")])
    assert postgres.table('table "Wide"') == ([long[:63], "Lat"], [(1.0, "pump")])
    [row] = home.rows(f"select * replace (cast(total as text) as total) from {model}")
    assert (row[0], round(float(row[1]), 9), *row[2:3]) == ("1.25", 0.333333333, b"\0\xff")
    assert (str(row[3]), *row[4:]) == ("2024-01-01 10:00:00", "{1,2}", "", True, None, 2024)
    assert str(postgres.rows(f"select moment from {model}")[0][0]) == "2024-01-01 10:00:00"


def test_killing_the_server_in_mid_run_loses_nothing(small_project):
    """A lock that the test holds stops the run at each stage in turn. The server dies there."""
    home = small_project
    waiting = "select 1 from pg_locks where not granted"
    stages = ["raw.filemart_copied", "filemart_staging.base_readings__rows", "public.agg_devices"]
    with servers.running(fsync="on") as cluster, cluster.new_database() as database:
        home.env |= database.env
        home.filemart(*RUN)
        first = database.served(published(home))
        for number, table in enumerate(stages, 2):
            home.drop(f"readings/{number}.csv", readings(number, degrees=20 + number))
            holder = database.connect()
            holder.cursor().execute(f"begin; lock {table} in share mode")
            with ThreadPoolExecutor(1) as thread:
                run = thread.submit(home.script, WITHOUT_WAITING, *RUN, status=1)
                wait_for(lambda: database.rows(waiting) or run.done())  # noqa: B023
                cluster.kill()
                [line] = [each for each in run.result().splitlines() if "PostgreSQL" in each]
            assert line.endswith("Nothing is lost: run the command again once the server is back.")
            holder.close()
            cluster.start()
            assert differences(database.served(first), first) == []

        home.filemart(*RUN)
        assert database.rows("select count(*) from raw.readings") == [(4,)]
        served = database.served(published(home))
    home.filemart("run", "--full-refresh")
    assert differences(served, published(home)) == []
    assert len(served["fct_readings"][1]) == 4
