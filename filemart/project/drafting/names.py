"""Names that every engine takes."""

import re
from collections.abc import Collection
from itertools import count

from slugify import slugify

MAX_LENGTH = 63  # PostgreSQL's limit, which is the lowest
MAX_SOURCE_LENGTH = MAX_LENGTH - len("base___version_ends")  # the longest of its models' names

# The lake and the modes give rows columns of these names.
_OWN = {
    *("read_id", "line_number", "load_id", "loaded_at", "changed_at_position"),
    *("valid_from", "valid_to", "list_position", "parent_position"),
}
# Reserved by DuckDB, SQL Server or Spark.
_RESERVED = """
    add all alter analyse analyze and anti any array as asc asof asymmetric at authorization backup
    begin between binary both break browse bulk by cascade case cast check checkpoint close
    clustered coalesce collate collation column columns commit compute concurrently constraint
    contains containstable continue convert create cross current current_catalog current_date
    current_role current_schema current_time current_timestamp current_user cursor database dbcc
    deallocate declare default deferrable delete deny desc describe disk distinct distributed do
    double drop dump else end errlvl escape except exec execute exists exit external false fetch
    file fillfactor for foreign freetext freetexttable freeze from full function generated glob
    goto grant group having holdlock identity identity_insert identitycol if ilike in index
    initially inner insert intersect interval into is isnull join key kill lambda lateral leading
    left like limit lineno load map merge minus national natural nocheck nonclustered not notnull
    null nullif of off offset offsets on only open opendatasource openquery openrowset openxml
    option or order outer over overlaps percent pivot pivot_longer pivot_wider placing plan
    positional precision primary print proc procedure public qualify raiserror read readtext
    reconfigure references replication restore restrict return returning revert revoke right
    rollback rowcount rowguidcol rule save schema securityaudit select semi session_user set
    setuser show shutdown similar some statistics struct summarize symmetric system_user table
    tablesample textsize then to top trailing tran transaction trigger true truncate try_cast
    try_convert tsequal union unique unpack unpivot update updatetext use user using values
    variadic varying verbose view waitfor when where while window with writetext
"""
# A capital starts a word, but not in a unit such as (kWh).
_NEW_WORD = re.compile(r"((?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2}))(?![^(]*\))")


def snake_case(header: str) -> str:
    signs = [["%", " pct "], ["#", " number "], ["°", " "], [",", " "], ["&", " "]]
    return slugify(_NEW_WORD.sub(" ", header), separator="_", replacements=signs)


def column_name(header: str, taken: Collection[str]) -> str:
    name = snake_case(header) or "unnamed"
    if name in _OWN or name.startswith("filemart_"):
        name = f"source_{name}"
    return unused(f"_{name}" if name[0].isdigit() else name, taken)


def unused(name: str, taken: Collection[str]) -> str:
    """The name, with a number if it is taken, and cut to fit."""
    endings = (f"_{number}" if number > 1 else "" for number in count(1))
    numbered = (name[: MAX_LENGTH - len(each)].rstrip("_") + each for each in endings)
    return next(each for each in numbered if each not in taken)


def is_reserved(name: str) -> bool:
    return name in _RESERVED.split()


def in_sql(name: str) -> str:
    return f"{{{{ adapter.quote('{name}') }}}}" if is_reserved(name) else name
