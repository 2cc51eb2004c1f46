"""Name every right that the login lacks, before anything is written."""

from filemart.build.engines.server.connection import Connection
from filemart.build.engines.sqlserver.settings import served_schema
from filemart.build.engines.sqlserver.tables import INCOMING_SCHEMA, text_literal
from filemart.database import identifier
from loaders.errors import FilemartError

# Without `view definition` the grants of a mart's readers are hidden, and a swap would lose them.
_TO_SERVE = ("create table", "view definition")
_TO_BUILD = ("create schema", "create view", *_TO_SERVE)
# dbt's adapter reads this whenever it drops a view. By default only db_owner may.
_DEPENDENCIES = "sys.sql_expression_dependencies"


def check(server: Connection, builds: bool) -> None:
    tests = {right: _has(right) for right in (_TO_BUILD if builds else _TO_SERVE)}
    if builds:
        tests[f"select on {_DEPENDENCIES}"] = _has("select", "OBJECT", _DEPENDENCIES)
    for name in [*(("raw", INCOMING_SCHEMA) if builds else ()), served_schema()]:
        if server.execute("select schema_id(?)", name) == [(None,)]:  # its maker will own it
            tests["create schema"] = _has("create schema")
        else:
            schema = identifier(name)
            tests[f"control on schema::{schema}"] = _has("control", "SCHEMA", schema)
    [(user, *answers)] = server.execute(f"select user_name(), {', '.join(tests.values())}")
    if lacking := [right for right, has in zip(tests, answers, strict=True) if has == 0]:
        raise FilemartError(
            f"{server}: {user} lacks rights, so nothing was written. Have its owner run:\n"
            + "\n".join(f"  grant {right} to {identifier(user)};" for right in lacking)
        )


def _has(right: str, kind: str = "DATABASE", name: str | None = None) -> str:
    securable = text_literal(name) if name else "quotename(db_name())"
    return f"has_perms_by_name({securable}, '{kind}', '{right.upper()}')"
