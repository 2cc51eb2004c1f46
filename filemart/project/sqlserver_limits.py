"""Which source tables SQL Server cannot hold. `add` and a run there both ask before they write."""

from collections.abc import Iterable

import pyarrow as pa

from filemart.project.files import default_target, rendered, targets
from filemart.workspace import Workspace
from loaders.records import RawTable
from loaders.settings import Column

# Each is the server's limit, less what filemart and dbt add on the way to a mart.
MAX_COLUMNS = 1024 - 14  # a row's load, line and ranks
MAX_ROW_BYTES = 8060 - 260  # those columns, the row's header and its bits for nulls
MAX_NAME_LENGTH = 127 - 27  # as in base_<name>__dbt_temp__dbt_tmp_vw

_TEXT_BYTES = 26  # long text lies outside the row, which keeps a pointer and an offset
_KEEP_FEWER = (
    'Declare fewer columns, or add it from a sample that has fewer. `ignore: "*"` in its sources '
    "file then leaves out the rest."
)


def apply_to(workspace: Workspace) -> bool:
    """Whether the project is built on SQL Server. filemart's own profile names every engine."""
    root = workspace.dbt_root
    return any(
        rendered(target.get("type")) == "sqlserver"
        for name, target in targets(root).items()
        if workspace.is_hosted or name == default_target(root)
    )


def too_large(tables: Iterable[RawTable]) -> str | None:
    """For the first of these tables that does not fit, the cause and what to do."""
    for table in tables:
        if len(table.name) > MAX_NAME_LENGTH:
            return (
                f"{table.name} has too long a name for SQL Server. Shorten it to "
                f"{MAX_NAME_LENGTH} characters, in its sources file and its models."
            )
        if len(table.columns) > MAX_COLUMNS:
            return (
                f"{table.name} has {len(table.columns):,} columns, and SQL Server has room for "
                f"{MAX_COLUMNS:,}. {_KEEP_FEWER}"
            )
        if (size := sum(map(_bytes_in_row, table.columns))) > MAX_ROW_BYTES:
            return (
                f"A row of {table.name} may take {size:,} bytes, and SQL Server has room to store "
                f"and sort {MAX_ROW_BYTES:,}, of which each column of text takes {_TEXT_BYTES}. "
                f"{_KEEP_FEWER}"
            )
    return None


def _bytes_in_row(column: Column) -> int:
    kind = column.arrow_type
    if kind == pa.string():
        return _TEXT_BYTES
    if pa.types.is_decimal(kind):
        return 5 + 4 * sum(kind.precision > digits for digits in (9, 19, 28))
    return int(kind.byte_width)
