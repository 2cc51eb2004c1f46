"""A database of a test's own on the server that FILEMART_SQLSERVER_HOST names."""

import os
import secrets
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest


class Database:
    """It has the methods of postgres.Database, so that one suite runs on both."""

    kind, schema = "sqlserver", "dbo"

    def __init__(self, name):
        self.name = name
        host, port = (os.environ.get(f"FILEMART_SQLSERVER_{each}") for each in ("HOST", "PORT"))
        self.address = host, port or 1433
        self.env = {"FILEMART_SQLSERVER_DATABASE": name}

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

    def writes(self):
        """A table that is swapped gets a new one."""
        tables = "select lower(name), object_id from sys.tables where schema_id = schema_id('dbo')"
        return dict(self.rows(tables))

    def id_of(self, relation):
        return self.rows(f"select object_id('{relation}')")[0][0]

    def rename(self, table, name):
        self.rows(f"exec sp_rename '{table}', '{name}', 'OBJECT'")

    def primary_keys(self):
        return self.rows(
            "select lower(object_name(i.object_id)), lower(col_name(i.object_id, c.column_id)) "
            "from sys.indexes as i inner join sys.index_columns as c "
            "on i.object_id = c.object_id and i.index_id = c.index_id "
            "where i.is_primary_key = 1"
        )

    @contextmanager
    def new_user(self):
        """The name and settings of a login that may do nothing but connect to the database."""
        name, password = f"{self.name}_user", f"Fm-{secrets.token_hex(16)};}}{{"
        Database("master").rows(f"create login {name} with password = '{password}'")
        try:
            self.rows(f"create user {name} for login {name}")
            yield name, {"FILEMART_SQLSERVER_USER": name, "FILEMART_SQLSERVER_PASSWORD": password}
        finally:
            Database("master").rows(f"drop login {name}")

    def at(self, port):
        """The settings that reach it through a relay."""
        settings = {"HOST": "127.0.0.1", "PORT": str(port), "TRUST_CERTIFICATE": "true"}
        return {f"FILEMART_SQLSERVER_{name}": value for name, value in settings.items()}


def skip_if_absent():
    if not os.environ.get("FILEMART_SQLSERVER_HOST"):
        pytest.skip("FILEMART_SQLSERVER_HOST is not set")


@contextmanager
def new_database():
    skip_if_absent()
    import mssql_python

    mssql_python.pooling(enabled=False)  # a pooled connection would keep the database in use
    name = f"filemart_test_{secrets.token_hex(4)}"
    Database("master").rows(f"create database {name}")
    try:
        yield Database(name)
    finally:
        Database("master").rows(f"drop database {name}")
