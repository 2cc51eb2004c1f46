"""Check the entries of a sources file, so that a mistake is one line with the choices."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, TypeVar

from loaders.errors import SourceConfigError
from loaders.records import RawTable
from loaders.settings import ARROW_TYPES, UNPIVOTED, Column, Need, SourceSpec, arrow_type
from loaders.settings.schema import settings_of, updated

YamlEntry = dict[str, Any]
Spec = TypeVar("Spec", SourceSpec, Column)

# What dbt allows at each level of a sources file.
_ANYWHERE = "name description config meta tags quoting"
_FRESHNESS = "freshness loaded_at_field loaded_at_query"
_DBT_KEYS = {
    "source": f"{_ANYWHERE} loader schema database tables overrides {_FRESHNESS}",
    "table": f"{_ANYWHERE} identifier columns data_tests tests external {_FRESHNESS}",
    "column": f"{_ANYWHERE} data_type data_tests tests constraints quote granularity",
}
NEEDED_TO_ORDER = "It says which of a key's rows is the latest."
_MODES_BY_SETTING = {
    "key": ["merge", "replace", "snapshot"],
    "per": ["replace", "snapshot"],
    "latest_by": ["merge"],
    "deleted_when": ["merge"],
    "same_name": ["append"],
}
_NUMBERS = ["decimal", "bigint", "integer", "double"]
_TYPES_BY_SPELLING = {
    "accounting": _NUMBERS,
    "clock": ["integer"],
    "either_mark": _NUMBERS,
    "flag": ["integer"],
    "hours": ["double"],
    "id": ["varchar"],
    "json": ["varchar"],
    "padded": ["bigint", "integer"],
}


def entries(listed: Any, level: str, inside: str) -> list[YamlEntry]:
    """The sources of a file, the tables of a source or the columns of a table."""
    if not listed or not isinstance(listed, list):
        raise SourceConfigError(f"{inside} needs a list of `{level}s:`.")
    for entry in listed:
        if not isinstance(entry, dict):
            raise SourceConfigError(f"each {level} of {inside} must start with `- name:`.")
        _only(entry, _DBT_KEYS[level].split(), f"the {level} {entry.get('name', f'in {inside}')}")
        if not isinstance(entry.get("name"), str):
            raise SourceConfigError(
                f"a {level} of {inside} needs a `name:`, in quotes if not a word."
            )
    return listed


def with_meta(defaults: Spec, entry: YamlEntry, level: str = "table") -> Spec:
    """`meta` is the user's too, so only a key that resembles a setting is a mistake."""
    keys = [key for key, each in settings_of(type(defaults)).items() if each.level == level]
    name, config = entry["name"], entry.get("config") or {}
    for key in config:
        if key != "meta" and (key in keys or get_close_matches(str(key), ["meta"], cutoff=0.7)):
            raise SourceConfigError(f"{name} has {key} in its config. Use config: {{meta: ...}}.")
    meta = {**(entry.get("meta") or {}), **(config.get("meta") or {})}
    extra = {key: meta.pop(key) for key in list(meta) if key not in keys}
    alike = [key for key in extra if get_close_matches(str(key).lower(), keys, cutoff=0.75)]
    _only(alike, keys, f"the meta of {name}")
    return replace(updated(defaults, meta, name), extra=extra)


def raw_table(entry: YamlEntry, defaults: SourceSpec, is_read_again: bool) -> RawTable:
    name, spec = entry["name"], with_meta(defaults, entry)
    listed = entries(entry.get("columns"), "column", name)
    columns = [_column(each) for each in listed if each["name"] not in ("read_id", "line_number")]
    known = [column.name for column in columns]
    if twice := [each for each in known if known.count(each) > 1]:
        raise SourceConfigError(f"{name} has two columns called {twice[0]}. Rename or delete one.")
    # Only filemart's own models use a key. A custom loader's models decide for themselves.
    spec = spec if is_read_again else replace(spec, key=(), per=(), latest_by="")
    if is_read_again:
        _check_mode(name, spec, columns)
    _check_made_columns(name, spec, columns)
    _check_private(name, spec, columns, is_read_again)
    needs = (*spec.needs, *_needs_of_the_mode(spec, columns))
    if unknown := [each for need in needs for each in need.columns if each not in known]:
        raise SourceConfigError(
            f"{name} needs {unknown[0]}, which is not among its columns ({', '.join(known)})."
        )
    # Of several columns that meet one need, a file may have any.
    either = {each for need in needs if len(need.columns) > 1 for each in need.columns}
    optional = either.union(spec.drop)
    columns = [replace(c, optional=True) if c.name in optional else c for c in columns]
    identifier = entry.get("identifier") or name
    return RawTable(identifier, tuple(columns), needs, spec, is_read_again=is_read_again)


def _check_mode(name: str, spec: SourceSpec, columns: list[Column]) -> None:
    for key, modes in _MODES_BY_SETTING.items():
        if getattr(spec, key) and spec.mode not in ("", *modes):
            raise SourceConfigError(
                f"{name} has the mode {spec.mode}, and {key} is for {' or '.join(modes)}."
            )
    for mode, key in (("merge", "key"), ("replace", "per")):
        if spec.mode == mode and not getattr(spec, key):
            raise SourceConfigError(f"{name} has the mode {mode}, which needs `{key}`.")
    in_rows = [c.name for c in columns if not c.is_from_path]
    if spec.mode == "snapshot" and (wrong := set(spec.per).intersection(in_rows)):
        raise SourceConfigError(
            f"a part of a snapshot is named by the path, and {min(wrong)} is in the rows of "
            f"{name}. Use the mode replace."
        )


def _check_made_columns(name: str, spec: SourceSpec, columns: list[Column]) -> None:
    """Those that `unpivot` and `beside` fill."""
    if spec.unpivot and not {spec.unpivot_name, UNPIVOTED} <= {each.name for each in columns}:
        raise SourceConfigError(
            f"{name} is unpivoted, so it needs the columns {spec.unpivot_name} and {UNPIVOTED}."
        )
    if spec.unpivot and spec.key and spec.unpivot_name not in (*spec.key, *spec.per):
        raise SourceConfigError(
            f"a line of {name} gives a row for each {spec.unpivot_name}, so its key needs that too."
        )
    free = [c.name for c in columns if (c.origin, c.data_type) == ("beside", "varchar")]
    for column in (each for each in columns if each.beside):
        if not (column.is_number or column.data_type == "date") or column.beside not in free:
            raise SourceConfigError(
                f"{column.name} has `beside`, so it must be a number or a date, and "
                f"{column.beside} a varchar of its own with `from: beside`."
            )
        free.remove(column.beside)


def _check_private(name: str, spec: SourceSpec, columns: list[Column], is_drafted: bool) -> None:
    if spec.private and not is_drafted:
        raise SourceConfigError(
            f"{name} has a loader of its own, which `drop` and `hash` do not reach. Leave the "
            "column out, or hash it, in that loader."
        )
    types = {each.name: each.data_type for each in columns}
    needed = (*spec.key, *spec.per, *(each for need in spec.needs for each in need.columns))
    for column in spec.private:
        setting = "drop" if column in spec.drop else "hash"
        if column not in types:
            cause = f"it is not among its columns ({', '.join(types)})"
        elif column in spec.drop and column in spec.hash:
            cause = "it is under `hash` too. Choose one"
        elif types[column] != "varchar":
            cause = f"it is no varchar. Use `filemart add NAME FILE --{setting} {column}` instead"
        elif column in spec.drop and column in needed:
            cause = "rows are known by it. Put it under `hash`"
        elif column == spec.latest_by or re.search(rf"(?i)\b{column}\b", spec.deleted_when):
            cause = "`latest_by` or `deleted_when` needs its values"
        else:
            continue
        raise SourceConfigError(f"{name} has {column} under `{setting}`, but {cause}.")


def _needs_of_the_mode(spec: SourceSpec, columns: list[Column]) -> Iterator[Need]:
    """A row that lacks one of these has no place among the others, so it is rejected."""
    in_path = {each.name for each in columns if each.is_from_path}
    yield from (Need(each, (each,)) for each in spec.key)
    yield from (Need(each, (each,)) for each in spec.per if each not in (*spec.key, *in_path))
    if spec.latest_by not in ("", "load_id", *spec.key, *in_path):
        yield Need(spec.latest_by, (spec.latest_by,), NEEDED_TO_ORDER)


def _column(entry: YamlEntry) -> Column:
    name, data_type = entry["name"], str(entry.get("data_type", "missing"))
    if arrow_type(data_type) is None:
        raise SourceConfigError(
            f"the data_type of {name} is {data_type}. The choices are {', '.join(ARROW_TYPES)} "
            'and "decimal(18,2)" or the like, in quotes. A flag is an integer, `spelling: flag`.'
        )
    column, kind = with_meta(Column(name, data_type), entry), data_type.partition("(")[0]
    if column.origin == "sql" and not column.clean:
        raise SourceConfigError(f"{name} is from sql, so it needs a `clean` that gives its value.")
    if column.symbol and kind not in _NUMBERS:
        raise SourceConfigError(
            f"{name} has a symbol, so it must be a number. Delete that setting."
        )
    if kind not in (kinds := _TYPES_BY_SPELLING.get(column.spelling, [kind])):
        raise SourceConfigError(f"{name} is spelt as {column.spelling}, so it must be {kinds[0]}.")
    return column


def _only(given: Collection[str], keys: Collection[str], owner: str) -> None:
    for key in given:
        if key not in keys:
            raise SourceConfigError(
                f"{owner} has the key {key}. The choices are {', '.join(keys)}."
            )
