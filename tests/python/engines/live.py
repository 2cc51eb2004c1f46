"""A database of a test's own on the server that FILEMART_SQLSERVER_HOST names."""

import os
import secrets
import select
import socket
import socketserver
import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import pytest


class Database:
    def __init__(self, name):
        self.name = name

    def connect(self):
        import mssql_python

        from filemart.build.engines.sqlserver.settings import login_of, target_of_variables

        login = login_of(replace(target_of_variables(), database=self.name))
        return mssql_python.connect(login.connection_string, autocommit=True)

    def table(self, sql):
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            if not cursor.description:
                return [], []
            return [each[0] for each in cursor.description], list(map(tuple, cursor.fetchall()))

    def rows(self, sql):
        return self.table(sql)[1]

    def served(self, names):
        """Those marts, as a BI tool would read them. The schema must hold nothing else."""
        tables = self.rows("select name from sys.tables where schema_id = schema_id('dbo')")
        assert {name.lower() for (name,) in tables} == {name.lower() for name in names}
        return {name: self.table(f'select * from dbo."{name}"') for name in names}

    def table_ids(self):
        """A table that is swapped gets a new one."""
        tables = "select lower(name), object_id from sys.tables where schema_id = schema_id('dbo')"
        return dict(self.rows(tables))


@contextmanager
def new_user(database):
    """The name and settings of a login that may do nothing but connect to the database."""
    name, password = f"{database.name}_user", f"Fm-{secrets.token_hex(16)};}}{{"
    Database("master").rows(f"create login {name} with password = '{password}'")
    try:
        database.rows(f"create user {name} for login {name}")
        yield name, {"FILEMART_SQLSERVER_USER": name, "FILEMART_SQLSERVER_PASSWORD": password}
    finally:
        Database("master").rows(f"drop login {name}")


@contextmanager
def new_database():
    if not os.environ.get("FILEMART_SQLSERVER_HOST"):
        pytest.skip("FILEMART_SQLSERVER_HOST is not set")
    import mssql_python

    mssql_python.pooling(enabled=False)  # a pooled connection would keep the database in use
    name = f"filemart_test_{secrets.token_hex(4)}"
    Database("master").rows(f"create database {name}")
    try:
        yield Database(name)
    finally:
        Database("master").rows(f"drop database {name}")


@contextmanager
def flaky_link(cut_once_when):
    """A relay to the server. Like a failover, it drops every open connection, once."""
    address = os.environ["FILEMART_SQLSERVER_HOST"], os.environ.get("FILEMART_SQLSERVER_PORT", 1433)
    was_cut = threading.Event()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            is_safe = was_cut.is_set()
            with socket.create_connection(address) as server, suppress(OSError):
                other = {server: self.request, self.request: server}
                while is_safe or not was_cut.is_set():
                    for ready in select.select(list(other), [], [], 0.1)[0]:
                        if not (received := ready.recv(65536)):
                            return
                        # A login is shorter, and dbt would retry that by itself.
                        is_statement = ready is self.request and len(received) > 2000
                        if is_statement and not is_safe and cut_once_when():
                            was_cut.set()
                        else:
                            other[ready].sendall(received)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        port = str(relay.server_address[1])
        settings = {"HOST": "127.0.0.1", "PORT": port, "TRUST_CERTIFICATE": "true"}
        yield {f"FILEMART_SQLSERVER_{name}": value for name, value in settings.items()}
        relay.shutdown()
