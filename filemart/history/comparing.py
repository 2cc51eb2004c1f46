"""How one table differs from another, worked out in DuckDB, which spills what does not fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import duckdb

from filemart.database import identifier

# A sum depends on its order. A difference below this share of the value, or of 1, is no change.
_NOISE = {"DOUBLE": 1e-11, "FLOAT": 1e-6}
_WHOLE = r"\w*INT(EGER)?"

Row = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """An added row has only `new`, a removed one only `old`, and a changed one what changed."""

    key: Row
    old: Row | None
    new: Row | None


@dataclass
class MartDiff:
    added: int = 0
    removed: int = 0
    changed: int = 0
    key: list[str] = field(default_factory=list)  # with none, a change is a removal and an addition
    columns: dict[str, int] = field(default_factory=dict)  # in how many rows each changed
    columns_added: list[str] = field(default_factory=list)
    columns_removed: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    load_ids: list[int] = field(default_factory=list)  # of the files that can have changed it

    def __bool__(self) -> bool:
        counts = self.added, self.removed, self.changed
        return any([*counts, *self.columns_added, *self.columns_removed])


class _Column(NamedTuple):
    name: str
    kind: str
    alias: str  # by number, since a mart's column may have any name

    @property
    def differs(self) -> str:
        old, new = f"old.{self.alias}", f"new.{self.alias}"
        if self.kind not in _NOISE:
            return f"({old} is distinct from {new})"
        # Whole numbers add up exactly, and may be ids or times.
        is_noise = f"""isfinite({old}) and isfinite({new})
            and ({old} <> trunc({old}) or {new} <> trunc({new}))
            and abs({old} - {new}) <= {_NOISE[self.kind]} * greatest(abs({old}), abs({new}), 1)"""
        return f"({old} is distinct from {new} and not coalesce({is_noise}, false))"


def compare(
    db: duckdb.DuckDBPyConnection, old: str, new: str, key: Sequence[str], examples: int
) -> MartDiff:
    """Compare two relations, and give up to so many examples of each kind of difference."""
    before, after = _types(db, old), _types(db, new)
    diff = MartDiff(
        columns_added=[name for name in after if name not in before],
        columns_removed=[name for name in before if name not in after],
    )
    columns = [
        _Column(name, _common_type(before[name], kind), f"c{at}")
        for at, (name, kind) in enumerate(after.items())
        if name in before
    ]
    if not columns:
        diff.removed, diff.added = _count(db, old), _count(db, new)
        return diff
    _keep_unequal_rows(db, old, new, columns)
    keys = [each for name in key for each in columns if each.name.lower() == name.lower()]
    if len(keys) != len(key) or not (keys and _is_unique(db, keys)):
        keys = []
    diff.key = [each.name for each in keys]
    _pair(db, columns, keys)
    _count_and_show(db, diff, columns, keys, examples)
    return diff


def _keep_unequal_rows(
    db: duckdb.DuckDBPyConnection, old: str, new: str, columns: Sequence[_Column]
) -> None:
    """Leave in `old` and `new` the rows that the other lacks. Only hashes of the rest are held."""
    cells = ", ".join(f"cast({identifier(e.name)} as {e.kind}) as {e.alias}" for e in columns)
    hashes = f"hash({_listed(columns)}) as h1, hash({_listed(columns[::-1])}, 0) as h2"
    old, new = (f"(select *, {hashes} from (select {cells} from {each}))" for each in (old, new))
    db.execute(f"""
        create or replace temp table surplus as
        select h1, h2, cast(sum(side) as bigint) as copies, count(*) as seen
        from (select h1, h2, -1 as side from {old} union all select h1, h2, 1 from {new})
        group by h1, h2 having copies <> 0""")
    has_copies = _count(db, "surplus where seen > abs(copies)")
    some = "qualify row_number() over (partition by h1, h2) <= abs(copies)" if has_copies else ""
    for side, rows, sign in (("old", old, "<"), ("new", new, ">")):
        db.execute(f"""
            create or replace temp table {side} as select {_listed(columns)}
            from {rows} join (from surplus where copies {sign} 0) using (h1, h2) {some}""")


def _pair(
    db: duckdb.DuckDBPyConnection, columns: Sequence[_Column], keys: Sequence[_Column]
) -> None:
    """Make `pairs`. With no key, rows pair up only if their floats alone differ, and by noise."""
    floats = [each for each in columns if each.kind in _NOISE]
    exact = keys or [each for each in columns if each not in floats]
    same, twin = [f"old.{e.alias} is not distinct from new.{e.alias}" for e in exact], "1"
    if floats and not keys:
        alike = f"partition by {_listed(exact)}" if exact else ""
        twin = f"row_number() over ({alike} order by {_listed(floats)})"
        same += ["old.twin = new.twin", *(f"not {each.differs}" for each in floats)]
    cells = ", ".join(
        f"old.{e.alias} as old_{e.alias}, new.{e.alias} as new_{e.alias}, "
        f"{e.differs} as differs_{e.alias}"
        for e in columns
    )
    db.execute(f"""
        create or replace temp view pairs as
        select old.twin is null as is_added, new.twin is null as is_removed, {cells}
        from (select *, {twin} as twin from old) as old
        full join (select *, {twin} as twin from new) as new on {" and ".join(same)}""")


def _count_and_show(
    db: duckdb.DuckDBPyConnection,
    diff: MartDiff,
    columns: Sequence[_Column],
    keys: Sequence[_Column],
    examples: int,
) -> None:
    changes = [f"(not is_added and not is_removed and differs_{each.alias})" for each in columns]
    kinds = ["is_added", "is_removed", " or ".join(changes)]
    counted = ", ".join(f"count(*) filter ({each})" for each in kinds + changes)
    [counts] = db.sql(f"select {counted} from pairs").fetchall()
    diff.added, diff.removed, diff.changed = counts[:3]
    diff.columns = {each.name: n for each, n in zip(columns, counts[3:], strict=True) if n}

    order = ", ".join(f"coalesce(new_{each.alias}, old_{each.alias})" for each in keys or columns)
    for kind, count in zip(kinds, counts, strict=False):
        if count and examples:
            found = db.sql(f"from pairs where {kind} order by {order} limit {min(examples, count)}")
            diff.examples += [_example(row, columns, diff.key) for row in found.fetchall()]


def _example(pair: Sequence[Any], columns: Sequence[_Column], key: Sequence[str]) -> Example:
    names, (is_added, is_removed, *cells) = [each.name for each in columns], pair
    old, new, differs = (dict(zip(names, cells[at::3], strict=True)) for at in range(3))
    its_key = {name: (new if is_added else old)[name] for name in key}
    if is_added or is_removed:
        return Example(its_key, None if is_added else old, None if is_removed else new)
    old, new = ({name: row[name] for name in names if differs[name]} for row in (old, new))
    return Example(its_key, old, new)


def _is_unique(db: duckdb.DuckDBPyConnection, keys: Sequence[_Column]) -> bool:
    """A test may only warn, and an earlier model may have had another grain."""
    twins = "(select 1 from {} group by {} having count(*) > 1)"
    return not any(_count(db, twins.format(side, _listed(keys))) for side in ("old", "new"))


def _common_type(one: str, other: str) -> str:
    """They differ after an edit, or where a macro chose by the data."""
    if one == other:
        return one
    if all(re.fullmatch(_WHOLE, each) for each in (one, other)):
        return "HUGEINT"
    is_number = (re.fullmatch(rf"{_WHOLE}|DOUBLE|FLOAT|DECIMAL.*\)", each) for each in (one, other))
    return "DOUBLE" if all(is_number) else "VARCHAR"


def _types(db: duckdb.DuckDBPyConnection, relation: str) -> dict[str, str]:
    rows = db.sql(f"from {relation}")
    return dict(zip(rows.columns, map(str, rows.types), strict=True))


def _count(db: duckdb.DuckDBPyConnection, rows: str) -> int:
    return int(db.sql(f"select count(*) from {rows}").fetchall()[0][0])


def _listed(columns: Sequence[_Column]) -> str:
    return ", ".join(each.alias for each in columns)
