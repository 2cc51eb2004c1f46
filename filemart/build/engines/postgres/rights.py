"""Name every right that the role lacks, before anything is written."""

from filemart.build.engines.server.connection import Connection
from filemart.database import identifier
from loaders.errors import FilemartError


def check(server: Connection, schemas: list[str], builds: bool) -> None:
    [(user, database, encoding)] = server.execute(
        "select current_user, current_database(), current_setting('server_encoding')"
    )
    if encoding != "UTF8":
        raise FilemartError(
            f"{server} stores text as {encoding}, so nothing was written. Choose a database whose "
            "encoding is UTF8."
        )
    present = [name for (name,) in server.execute("select nspname from pg_namespace")]
    makes_schemas = builds or not set(schemas) <= set(present)
    needed = {("database", database): ["create", "temporary"] if makes_schemas else ["temporary"]}
    needed |= {("schema", name): ["usage", "create"] for name in schemas if name in present}
    grants = []
    for (kind, name), rights in needed.items():
        has = f"select has_{kind}_privilege(?, ?)"
        if lacking := [each for each in rights if server.execute(has, name, each) == [(False,)]]:
            on = f"{kind} {identifier(name)}"
            grants.append(f"grant {', '.join(lacking)} on {on} to {identifier(user)};")
    if grants:
        raise FilemartError(
            f"{server}: {user} lacks rights, so nothing was written. Have its owner run: "
            + " ".join(grants)
        )
