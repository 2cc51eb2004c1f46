"""How one table differs from another, worked out in DuckDB, which spills what does not fit."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import duckdb

from filemart.database import identifier
from filemart.past.results import Example, MartDiff

# A sum depends on its order. A difference below this share of the value, or of 1, is no change.
_NOISE = {"DOUBLE": 1e-11, "FLOAT": 1e-6}
_WHOLE = r"\w*INT(EGER)?"
_PROVENANCE = ("load_id", "line_number", "loaded_at")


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
    db: duckdb.DuckDBPyConnection,
    old: str,
    new: str,
    key: Sequence[str],
    examples: int,
    identity: Sequence[str] = (),
) -> MartDiff:
    """Compare two relations, and give up to so many examples of each kind of difference.

    Rows are matched by `identity` where that names one row of each, and otherwise by `key`.
    """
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
    cells = ", ".join(f"cast({identifier(e.name)} as {e.kind}) as {e.alias}" for e in columns)
    old, new = (f"(select {cells} from {each})" for each in (old, new))
    _keep_unequal_rows(db, old, new, columns)
    keys = _named(columns, key)
    if keys and any(_count(db, _twins(side, keys)) for side in ("old", "new")):
        keys = []  # a test may only warn, and an earlier model may have had another grain
    diff.moved, moved = _take_out_moved(db, columns, keys, examples)

    if identities := _named(columns, identity) if keys else []:
        twins = f"{_twins(old, identities)} union all {_twins(new, identities)}"
        db.execute(f"create or replace temp table twins as {twins}")
    diff.key = [each.name for each in identities or keys]
    _pair(db, columns, keys, identities)
    _count_and_show(db, diff, columns, keys, examples)
    diff.examples += moved
    return diff


def _keep_unequal_rows(
    db: duckdb.DuckDBPyConnection, old: str, new: str, columns: Sequence[_Column]
) -> None:
    """Leave in `old` and `new` the rows that the other lacks. Only hashes of the rest are held."""
    old, new = (f"(select *, {_hashes(columns)} from {each})" for each in (old, new))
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


def _take_out_moved(
    db: duckdb.DuckDBPyConnection,
    columns: Sequence[_Column],
    keys: Sequence[_Column],
    examples: int,
) -> tuple[int, list[Example]]:
    """Remove and count the rows that differ only in the file or line that they come from."""
    places = [each for each in columns if each.name in _PROVENANCE]
    values = [each for each in columns if each not in places]
    is_of_rows = _named(places, ["load_id"]) not in ([], keys)  # not one row for each load
    if not (is_of_rows and values and _count(db, "old") and _count(db, "new")):
        return 0, []
    numbered = f"""select rowid as id, {_hashes(values)},
        row_number() over (partition by h1, h2 order by {_listed(places)}) as nth from"""
    db.execute(f"""
        create or replace temp table moved as select old.id as old_id, new.id as new_id
        from ({numbered} old) as old join ({numbered} new) as new using (h1, h2, nth)""")
    found = db.sql(f"""
        select old.*, new.* from (from moved order by old_id limit {examples})
        join old on old.rowid = old_id join new on new.rowid = new_id order by all""").fetchall()
    db.execute("""delete from old where rowid in (select old_id from moved);
        delete from new where rowid in (select new_id from moved)""")

    def cells(row: Sequence[Any], chosen: Sequence[_Column]) -> dict[str, Any]:
        return {each.name: row[columns.index(each)] for each in chosen}

    return _count(db, "moved"), [
        Example(
            "moved",
            cells(row, keys or columns),
            cells(row, places),
            cells(row[len(columns) :], places),
        )
        for row in found
    ]


def _pair(
    db: duckdb.DuckDBPyConnection,
    columns: Sequence[_Column],
    keys: Sequence[_Column],
    identities: Sequence[_Column],
) -> None:
    """Make `pairs`. With no key, rows pair up only if their floats alone differ, and by noise."""
    floats = [each for each in columns if each.kind in _NOISE]
    exact = identities or keys or [each for each in columns if each not in floats]
    same, twin = [f"old.{e.alias} is not distinct from new.{e.alias}" for e in exact], "1"
    if identities:
        is_vague = " or ".join(f"{each.alias} is null" for each in identities)
        is_vague += f" or hash({_listed(identities)}) in (from twins)"
        twin = f"case when {is_vague} then hash({_listed(keys)})::hugeint + 1 else 0 end"
        same.append("old.twin = new.twin")
    elif floats and not keys:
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
        select old.twin is null as is_added, new.twin is null as is_removed,
            coalesce(old.twin, new.twin) <> 0 as needs_key, {cells}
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
            diff.examples += [_example(row, columns, diff.key, keys) for row in found.fetchall()]


def _example(
    pair: Sequence[Any], columns: Sequence[_Column], matched_by: list[str], keys: Sequence[_Column]
) -> Example:
    names, (is_added, is_removed, needs_key, *cells) = [each.name for each in columns], pair
    old, new, differs = (dict(zip(names, cells[at::3], strict=True)) for at in range(3))
    named_by = matched_by + [each.name for each in keys if needs_key]
    key = {name: (new if is_added else old)[name] for name in named_by}
    if is_added or is_removed:
        return Example("added", key, None, new) if is_added else Example("removed", key, old, None)
    old, new = ({name: row[name] for name in names if differs[name]} for row in (old, new))
    return Example("changed", key, old, new)


def _named(columns: Sequence[_Column], names: Sequence[str]) -> list[_Column]:
    """The columns of these names, or no column if any is missing."""
    found = [each for name in names for each in columns if each.name.lower() == name.lower()]
    return found if len(found) == len(names) else []


def _twins(rows: str, keys: Sequence[_Column]) -> str:
    return f"(select hash({_listed(keys)}) from {rows} group by all having count(*) > 1)"


def _hashes(columns: Sequence[_Column]) -> str:
    """One hash of the odd columns and one of the even, so that rows hardly ever collide."""
    return f"hash({_listed(columns[::2])}) as h1, hash({_listed(columns[1::2]) or 0}) as h2"


def _common_type(one: str, other: str) -> str:
    """A type that holds both. They differ after an edit, or where a macro chose by the data."""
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
