"""What readers of PostgreSQL keep, and how filemart reaches the server. Nothing is built here."""

import os
import threading
import time
from contextlib import closing

import duckdb
import pyarrow as pa
import pytest
import yaml
from engines import postgres as servers
from engines.marts import publish
from harness import ROOT, wait_for

from filemart.build.engines.server import connection, server_class
from filemart.build.engines.server.tables import ServerTable
from loaders.errors import FilemartError, UsageError

pytestmark = pytest.mark.slow
on_postgres = pytest.mark.parametrize("database", ["postgres"], indirect=True)


@on_postgres
def test_a_readers_view_index_and_policy_outlive_new_rows_and_columns(database):
    publish(database, mart="select 1 as id, 'a' as code, 0 as gone, 0 as retyped")
    with database.new_user() as (reader, _):
        database.rows(f"""
            create view theirs as select id, code from mart; create index by_code on mart (code);
            alter table mart enable row level security; create policy few on mart using (id < 3);
            grant select on mart to {reader}; comment on table mart is 'Theirs'""")
        rows = "select cast(range as integer) as id, 'b' as code, 'x' as retyped, 1 as added"
        publish(database, key=("id", "code"), mart=f"{rows} from range(2, 4)")
        assert database.rows("table theirs") == [(2, "b"), (3, "b")]
        assert database.table("table mart", user=reader) == (
            ["id", "code", "retyped", "added"],
            [(2, "b", "x", 1)],
        )
    assert database.id_of("by_code")
    assert sorted(database.primary_keys()) == [("mart", "code"), ("mart", "id")]


@on_postgres
@pytest.mark.parametrize("changed", ["select 2 as id", "select 2 as id, 3 as code"])
def test_a_view_that_would_break_is_named_and_nothing_changes(database, changed):
    publish(database, other="select 1 as id", mart="select 1 as id, 'a' as code")
    database.rows("create view theirs as select code from mart")
    with pytest.raises(FilemartError, match=r"^[^\n]*view theirs.*Change or drop that view"):
        publish(database, other="select 2 as id", mart=changed)
    assert database.rows("select * from other, theirs") == [(1, "a")]


@on_postgres
def test_a_former_mart_under_a_view_is_emptied_with_its_statistics(database):
    rows = "select range as id, 'secret' as note, date '2024-01-01' as day from range(9)"
    publish(database, mart=rows)
    database.rows("create view theirs as table mart")
    known = "select 1 from pg_stats where cast(most_common_vals as text) like '%secret%'"
    assert database.rows(known)
    [said] = publish(database, other="select 1 as id")
    assert said.startswith("Emptied public.mart")
    assert database.rows("table theirs") == database.rows(known) == []
    assert publish(database, other="select 1 as id") == []
    publish(database, mart=rows)
    assert len(database.rows("table theirs")) == 9


@on_postgres
def test_only_rows_that_differ_are_written_and_a_twin_is_refused(database):
    rows = "from (values (1, null), (2, '{}'), ({}, 'c')) as rows (id, code)"
    publish(database, mart=rows.format("b", 3))
    before = set(database.rows("select id, xmin::text from mart"))
    publish(database, mart=rows.format("B", 4))
    assert [id for id, _ in before & set(database.rows("select id, xmin::text from mart"))] == [1]
    with pytest.raises(FilemartError, match="mart has a duplicate key"):
        publish(database, mart=f"{rows.format('B', 4)} union all select 1, null")
    assert sorted(database.rows("table mart")) == [(1, None), (2, "B"), (4, "c")]


@on_postgres
def test_an_open_transaction_neither_waits_nor_makes_other_readers_wait(database, monkeypatch):
    monkeypatch.setattr(connection, "RETRY_DELAYS", ())
    publish(database, mart="select 1 as id")
    with closing(database.connect()) as report, report.cursor() as cursor:
        cursor.execute("begin isolation level repeatable read; table mart")
        publish(database, mart="select 2 as id")
        cursor.execute("table mart")
        assert cursor.fetchall() == [(1,)]
        with pytest.raises(FilemartError, match="open transaction holds a table"):
            publish(database, mart="select 3 as id, 0 as added")
        assert database.rows("table mart") == [(2,)]


@on_postgres
@pytest.mark.parametrize(
    ("marts", "message"),
    [
        ({"m" * 64: "select 1 as id"}, "at most 63 bytes, and m+ has more"),
        ({"mart": f"select 1 as {'é' * 32}a, 2 as {'é' * 32}b"}, "mart has two columns that start"),
    ],
    ids=["table", "columns"],
)
def test_names_that_the_server_would_confuse_are_refused(database, marts, message):
    publish(database, **{"m" * 63: "select 7 as id"})
    with pytest.raises(FilemartError, match=message):
        publish(database, **marts)
    assert database.served(["m" * 63]) == {"m" * 63: (["id"], [(7,)])}


EDGE_VALUES = {
    "boolean": ["true", "false"],
    "smallint": ["-32768", "32767"],
    "integer": ["-2147483648", "-1", "2147483647"],
    "bigint": ["-9223372036854775808", "0", "9223372036854775807"],
    "real": ["1.5", "-3.4e38", "infinity"],
    "double": ["0.30000000000000004", "5e-324", "-0.0", "-infinity", "nan"],
    "decimal(4, 0)": ["0", "-9999"],
    "decimal(4, 4)": ["0.0001", "-0.9999"],
    "decimal(10, 6)": ["44.123456", "1.000001", "-0.000001", "0"],
    "decimal(18, 6)": ["5000000000.000001", "10000", "-100000000"],
    "decimal(38, 0)": ["9" * 38, "-1" + "0" * 37],
    "decimal(38, 37)": ["-9." + "9" * 37, "0." + "0" * 36 + "1"],
    "decimal(9, 2)": [],
    "date": ["0001-01-01", "1999-12-31", "2000-01-01", "9999-12-31", "infinity", "-infinity"],
    "time": ["00:00:00", "23:59:59.999999"],
    "timestamp": ["1969-12-31 23:59:59.999999", "2024-02-29 12:00:00", "infinity", "-infinity"],
    "varchar": ["", "\\.", '"東京",\r\n🚀', "\\N", "x" * 70_000],
    "blob": ["", "a", "\\x00", "\\xff"],
}
SERVERS_NAMES = {"double": "float8", "blob": "bytea"}


@on_postgres
def test_each_types_edge_values_arrive_as_the_server_would_read_their_text(database):
    with closing(server_class("postgres")()) as server:
        for number, (kind, texts) in enumerate(EDGE_VALUES.items()):
            cells = pa.table({"id": range(len(texts) + 2), "text": [None, *texts, None]})
            rows = duckdb.from_arrow(cells).select(f"id, text::{kind} as value").to_arrow_table()
            table = ServerTable("public", f"of_{number}", rows.schema)
            server.create(table)
            server.fill(table, table, rows.slice(1).to_batches())
            found = server.execute(f"select value::text from {table} order by id")
            read = f"select ?::{SERVERS_NAMES.get(kind, kind)}::text"
            assert found == [server.execute(read, text)[0] for text in [*texts, None]], kind


@on_postgres
def test_a_value_that_the_published_file_cannot_take_is_named(database, tmp_path):
    database.rows("create view mart as select date 'infinity' as day; grant all on mart to public")
    with (
        closing(server_class("postgres")()) as server,
        pytest.raises(FilemartError, match=r"rows of mart cannot be published: .*'infinity'"),
        server.reader("select * from mart", tmp_path) as rows,
    ):
        rows.read_all()


def test_a_database_that_cannot_hold_all_text_is_refused(postgres_server, monkeypatch):
    with postgres_server.new_database("encoding LATIN1") as database:
        given(monkeypatch, database.env)
        with pytest.raises(FilemartError, match="stores text as LATIN1"):
            publish(database, mart="select 1 as id")


@on_postgres
def test_a_second_writer_waits_for_the_first(database):
    with closing(server_class("postgres")()) as first:
        first.execute("select 1")
        second = threading.Thread(target=publish, args=[database], kwargs={"mart": "select 1 id"})
        second.start()
        wait_for(lambda: database.rows("select 1 from pg_locks where not granted"))
        assert database.served([]) == {}
    second.join()
    assert database.served(["mart"])


def given(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def failure():
    with closing(server_class("postgres")()) as server, pytest.raises(FilemartError) as raised:
        server.retrying(lambda: None)
    assert "hunter" not in str(raised.value)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@on_postgres
@pytest.mark.parametrize(
    ("wrong", "message"),
    [({"PASSWORD": "hunter3"}, "password authentication failed"), ({"DATABASE": "x"}, "not exist")],
)
def test_a_wrong_login_gets_one_line_at_once(database, monkeypatch, wrong, message):
    monkeypatch.setattr(time, "sleep", pytest.fail)
    given(monkeypatch, servers.variables(**wrong))
    assert message in failure()
    assert failure().endswith("Check the FILEMART_POSTGRES_ variables.")


@pytest.mark.parametrize("wrong", [{"HOST": ""}, {"USER": ""}, {"PORT": "x"}, {"SSLMODE": "on"}])
def test_a_wrong_setting_is_named(monkeypatch, wrong):
    given(monkeypatch, servers.variables(**{"HOST": "db", "USER": "analyst"} | wrong))
    with pytest.raises(UsageError, match=f"FILEMART_POSTGRES_{next(iter(wrong))}"):
        server_class("postgres")()


@pytest.mark.parametrize(
    ("host", "mode"),
    [
        *((host, "prefer") for host in ("localhost", "127.0.0.2", "::1", "/run/postgresql")),
        *((host, "verify-full") for host in ("db", "127.0.0.1.example.com", "localhost,db")),
    ],
)
def test_dbt_and_publish_verify_all_but_this_machine(monkeypatch, host, mode):
    """Nothing connects."""
    from dbt.config.renderer import ProfileRenderer
    from dbt_common.context import set_invocation_context

    from filemart.build.engines.postgres.settings import target_of_variables

    given(monkeypatch, servers.variables(HOST=host))
    set_invocation_context(os.environ)
    outputs = yaml.safe_load((ROOT / "profiles.yml").read_text())["filemart"]["outputs"]
    assert ProfileRenderer({}).render_data(outputs["postgres"])["sslmode"] == mode
    assert target_of_variables().sslmode == mode


def test_the_password_goes_to_no_unverified_server(monkeypatch, tmp_path):
    """PGHOSTADDR has libpq reach the tests' server under any name, with no look-up."""
    import psycopg2

    from filemart.build.engines.postgres.settings import target_of_variables

    authority = pytest.importorskip("trustme").CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with servers.running() as cluster, cluster.new_database() as database:
        elsewhere = {"PGHOSTADDR": "127.0.0.1", "FILEMART_POSTGRES_HOST": "db.example"}
        given(monkeypatch, database.env | elsewhere)
        assert "server does not support SSL" in failure()

        pem = cluster.folder / "server.pem"
        cluster.give(pem, authority.issue_cert("db.example").private_key_and_cert_chain_pem.bytes())
        cluster.stop()
        cluster.start(ssl="on", ssl_cert_file=pem, ssl_key_file=pem)
        assert "certificate verify failed. Name the file" in failure()

        # A host's target that says nothing of it, and a connection as dbt opens one.
        target = target_of_variables()
        target.sslmode = None
        login = {"user": target.user, "password": target.password, "port": target.port}
        with (
            server_class("postgres")(target, is_hosted=True).shared_with_dbt(),
            pytest.raises(psycopg2.OperationalError, match="certificate verify failed"),
        ):
            psycopg2.connect(host=target.host, **login)

        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        publish(database, mart="select 1 as id")
        monkeypatch.setenv("FILEMART_POSTGRES_HOST", "other.example")
        assert "does not match host name" in failure()
        monkeypatch.setenv("FILEMART_POSTGRES_SSLMODE", "require")
        publish(database, mart="select 2 as id")
