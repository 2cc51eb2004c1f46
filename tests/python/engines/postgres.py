"""A PostgreSQL server of the tests' own, on loopback, and databases on it."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from harness import free_port, wait_for

# With all that could trip a connection string, a profile or a shell.
PASSWORD = "hunter2 ';}\\"
# None of these may change a result.
ODD_DEFAULTS = {"timezone": "Asia/Tokyo", "datestyle": "German, DMY", "extra_float_digits": "0"}


def programs():
    found = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: float(p.parts[4])
    )
    if not (initdb := found[-1] if found else shutil.which("initdb")):
        pytest.skip("PostgreSQL's initdb is not installed")
    return Path(initdb).resolve().parent


class Cluster:
    def __init__(self, folder, **settings):
        self.folder, self._settings = folder, {"fsync": "off", **ODD_DEFAULTS, **settings}
        # The server refuses to run as root.
        self._owner = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}
        self.port = free_port()
        self.give(folder)
        self.give(folder / "password", PASSWORD.encode())
        options = ["-U", "admin", "--pwfile", folder / "password", "-A", "scram-sha-256"]
        options += ["--no-sync", "-E", "UTF8", "--locale", "C", folder / "data"]
        subprocess.run(
            [programs() / "initdb", *options], check=True, capture_output=True, **self._as_owner
        )

    @property
    def _as_owner(self):
        return {"cwd": self.folder, **self._owner}

    def give(self, path, content=None):
        """A file or folder that only the server may read."""
        if content:
            path.write_bytes(content)
            path.chmod(0o600)
        if self._owner:
            shutil.chown(path, **self._owner)

    def start(self, **settings):
        import psycopg2

        def answers():
            assert self._process.poll() is None, (self.folder / "log").read_text()
            with suppress(psycopg2.OperationalError):
                return Database(self, "postgres").rows("select 1")

        places = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        options = [f"--{k}={v}" for k, v in (self._settings | places | settings).items()]
        with (self.folder / "log").open("ab") as log:
            command = [programs() / "postgres", "-D", self.folder / "data", *options]
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as_owner)
        wait_for(answers)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def kill(self):
        """As a crash would: none of its processes gets to write anything more."""
        first = psutil.Process(self._process.pid)
        first.suspend()
        others = first.children(recursive=True)
        for each in [*others, first]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        self._process.wait()
        wait_for(lambda: all(map(_has_ended, others)))

    @contextmanager
    def new_database(self, options="locale_provider icu icu_locale 'en-US'"):
        """Its owner is an ordinary role, and it sorts text as a dictionary does."""
        name, first = f"filemart_test_{secrets.token_hex(4)}", Database(self, "postgres")
        with first.new_user(name):
            first.rows(f"create database {name} owner {name} template template0 {options}")
            try:
                yield Database(self, name)
            finally:
                first.rows(f"drop database {name} with (force)")


def _has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def running(**settings):
    pytest.importorskip("psycopg2")
    programs()
    with tempfile.TemporaryDirectory(prefix="filemart-postgres-") as folder:
        cluster = Cluster(Path(folder), **settings)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop()


class Database:
    """Give a home its `env`, and build on the target `kind`. `rows` asks as the superuser."""

    kind, schema = "postgres", "public"

    def __init__(self, cluster, name):
        self.cluster, self.name = cluster, name
        self.address = "127.0.0.1", cluster.port
        self.env = variables(
            HOST="127.0.0.1", PORT=cluster.port, DATABASE=name, USER=name, PASSWORD=PASSWORD
        )

    def connect(self, user="admin"):
        import psycopg2

        host, port = self.address
        login = {"host": host, "port": port, "user": user, "password": PASSWORD}
        options = "-c datestyle=iso -c extra_float_digits=3"
        connection = psycopg2.connect(dbname=self.name, sslmode="prefer", options=options, **login)
        connection.autocommit = True
        return connection

    def table(self, sql, user="admin"):
        with closing(self.connect(user)) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            if not cursor.description:
                return [], []
            return [each.name for each in cursor.description], cursor.fetchall()

    def rows(self, sql, user="admin"):
        return self.table(sql, user)[1]

    def served(self, names):
        """Those marts, as a BI tool would read them. The schema must hold no other table."""
        tables = self.rows("select tablename from pg_tables where schemaname = 'public'")
        assert {name for (name,) in tables} == set(names)
        return {name: self.table(f'select * from public."{name}"') for name in names}

    def writes(self):
        """For each served table, something that changes whenever it is given new rows."""
        return dict(
            self.rows("""
                select lower(relname), (pg_class.oid, pg_description.xmin)::text from pg_class
                left join pg_constraint on conrelid = pg_class.oid and conname = 'made_by_filemart'
                left join pg_description on objoid = pg_constraint.oid
                where relnamespace = 'public'::regnamespace and relkind = 'r'""")
        )

    def id_of(self, relation):
        return self.rows(f"select cast(to_regclass('{relation}') as bigint)")[0][0]

    def rename(self, table, name):
        self.rows(f"alter table {table} rename to {name}")

    def primary_keys(self):
        return self.rows("""
            select lower(relname), lower(attname) from pg_index
            inner join pg_class on pg_class.oid = indrelid
            inner join pg_attribute on attrelid = indrelid and attnum = any(indkey)
            where indisprimary and relnamespace = 'public'::regnamespace""")

    @contextmanager
    def new_user(self, name=None):
        """The name and settings of a role that may do nothing but connect."""
        name, quoted = name or f"{self.name}_user", PASSWORD.replace("'", "''")
        self.rows(f"create role {name} login password '{quoted}'")
        try:
            yield name, variables(USER=name)
        finally:
            self.rows(f"drop owned by {name} cascade; drop role {name}")

    def at(self, port):
        """The settings that reach it through a relay."""
        return variables(PORT=port)


def variables(**values):
    return {f"FILEMART_POSTGRES_{name}": str(value) for name, value in values.items()}
