"""Propose how a source's files relate to each other, and say what that means for the next one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.samples import Samples
from filemart.project.drafting.trial import Trial, likely_key
from loaders import sql
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError, UsageError
from loaders.formats import file_dates
from loaders.modes import UNEVEN_TEXT
from loaders.records import RawTable
from loaders.settings import SourceSpec

# These wait until the columns are known.
SETTINGS = ("mode", "key", "per", "latest_by", "deleted_when", "same_name")

_CHANGED_AT = re.compile(r"(last_|date_)?(updated?|modified)(_(at|on|date|time|timestamp))?")
# A number that is padded with zeros, or too long to gain a digit soon, keeps its length.
_FIXED_WIDTH = r"(^|\D)0\d|\d{6}|^[[:xdigit:]]{8}"


def chosen(
    table: RawTable, samples: Samples, choices: Choices, column: Callable[[str], str]
) -> SourceSpec:
    """The table's settings, with its mode. `column` gives the name of a column or header."""
    spec, given = table.spec, choices.given
    if not table.is_read_again:
        if choices.settings.keys() & SETTINGS:
            raise UsageError("This source has a loader and models of its own, which set its key.")
        return spec
    mode = given.mode or spec.mode
    if not given.mode and mode in ("", "append"):
        mode = "replace" if given.per else "merge" if given.key else "append"
    # What an earlier mode needed is dropped. What is given for the wrong mode is an error.
    kept = spec if mode == spec.mode else SourceSpec(key=() if mode == "append" else spec.key)
    key = tuple(dict.fromkeys(map(column, given.key))) or kept.key
    per = tuple(dict.fromkeys(map(column, given.per))) or kept.per
    if key and spec.unpivot and spec.unpivot_name not in (*key, *per):
        key = (*key, spec.unpivot_name)
    if mode == "merge" and not key:
        raise UsageError("The mode merge needs --key: the columns that make two rows the same.")
    if mode == "replace" and not per:
        raise UsageError("The mode replace needs --per: the columns that name a period.")
    if mode == "append" and key:
        raise UsageError("In the mode append every row counts, so it takes no --key.")
    if mode == "snapshot" and not given.per and (choices.from_path or spec.mode != mode):
        per = parts_in_path(replace(table, spec=replace(spec, key=key)), choices.from_path)
    latest_by = kept.latest_by
    if given.latest_by:
        latest_by = "load_id" if given.latest_by == "load_id" else column(given.latest_by)
    elif mode == "merge" and spec.mode != "merge":
        latest_by = _likely_order(table, key, samples)
    if mode in ("replace", "snapshot") and "dates_in_name" not in choices.settings:
        counts = {len(file_dates.all_in_name(file)) for file in samples}
        if len(counts) == 1 and mode != spec.mode:
            spec = replace(spec, dates_in_name=min(9, max(1, *counts)))
    return replace(
        spec,
        mode=mode,
        key=key,
        per=per,
        latest_by=latest_by,
        deleted_when=given.deleted_when or kept.deleted_when,
        same_name=given.same_name or kept.same_name,
    )


def parts_in_path(table: RawTable, added: Mapping[str, str]) -> tuple[str, ...]:
    """The columns from the path by which a snapshot is one part of the table."""
    key = table.spec.key
    in_path = (each for each in table.columns if each.origin == "path")
    if not key:
        return tuple(each.name for each in in_path if each.history)
    return tuple(each.name for each in in_path if each.name in (*key, *added))


def _likely_order(table: RawTable, key: tuple[str, ...], samples: Samples) -> str:
    """What keeps a late file from undoing a newer one: a row's time of change, or its file's."""
    times = [c for c in table.columns if c.data_type in ("date", "timestamp") and c.name not in key]
    found = [each.name for each in times if _CHANGED_AT.fullmatch(each.name)]
    if all(map(file_dates.readings, samples)):
        found += [each.name for each in times if each.origin == "file_date"]
    return next(iter(found), "")


def check(table: RawTable, trial: Trial) -> None:
    """Refuse settings that the samples show to be wrong."""
    spec, rows = table.spec, trial.largest
    if rows is None:
        return
    if spec.deleted_when:
        try:
            sql.evaluate(spec.deleted_when, "boolean", rows, table)
        except BadFileError as error:
            raise UsageError(f"With --deleted-when, a sample is refused: {error}") from None
    if any(each.name == spec.latest_by and each.data_type == "varchar" for each in table.columns):
        values = pa.chunked_array([c for _, e in trial.samples for c in e[spec.latest_by].chunks])
        is_even = len(pc.utf8_length(values).unique()) == 1
        if not (is_even and pc.any(pc.match_substring_regex(values, _FIXED_WIDTH)).as_py()):
            raise UsageError(
                f"{spec.latest_by} is text that may vary in length, such as {values[0]}. "
                f"{UNEVEN_TEXT} Nothing was written."
            )


def doubt(table: RawTable, trial: Trial) -> Doubt | None:
    """For samples that cannot simply be appended: what they show, and the ways to read them."""
    key = likely_key(table, trial.largest) if trial.largest else ()
    dates = [c.name for c in table.compared_columns if c.data_type in ("date", "timestamp")]
    apart = [*dates, *(each.name for each in table.columns if each.folder)]
    for (name, rows), (later, later_rows) in pairwise(trial.samples):
        names = [c.name for c in table.compared_columns if c.name in rows.column_names]
        names = [each for each in names if each in later_rows.column_names]
        equal = _shared(rows, later_rows, names)
        same_key = _shared(rows, later_rows, key) if key and set(key) <= set(names) else 0
        # Rows of one key on different dates or in different folders may be separate records.
        restated = same_key and _shared(rows, later_rows, [*key, *(d for d in apart if d in names)])
        if not (equal or restated):
            continue
        cases: dict[str, dict[str, Any]] = {}
        if same_key > equal:
            cases["If a file has new and changed rows"] = {"key": key}
        elif equal:
            cases["If files repeat earlier rows"] = {"overlap": "skip"}
        keyed = {"key": key} if same_key else {}
        cases["If each file is the whole table"] = {"mode": "snapshot", **keyed}
        for per in _periods(rows, later_rows, dates, names):
            cases[f"If a file has all the rows of its {per}"] = {"mode": "replace", "per": (per,)}
        cases["If every row is a separate record"] = {"overlap": "keep"}
        shown = f"{equal:,} of their rows" if equal else f"{restated:,} values of {', '.join(key)}"
        cause = f"{name} and {later} have {shown} in common."
        return Doubt(cause, [Fix(*each) for each in cases.items()])
    return None


def _periods(rows: pa.Table, later: pa.Table, dates: list[str], names: list[str]) -> list[str]:
    """The first column that looks like a period, and that both samples have a value of."""
    named = [each for each in names if re.search("(^|_)(period|month|week|quarter|year)$", each)]
    found = (each for each in (*named, *dates) if each in names and _shared(rows, later, [each]))
    return list(found)[:1]


def parts_notice(name: str, table: RawTable, trial: Trial) -> str | None:
    """For snapshots that a run would quarantine, since they look like parts of the table."""
    spec = table.spec
    if spec.mode != "snapshot" or spec.per:
        return None
    for (first, rows), (second, later) in pairwise(trial.samples):
        names = spec.key or [each.name for each in table.compared_columns if not each.optional]
        if not _shared(rows, later, names):
            ours, theirs = (set(re.findall(r"[^\W\d_]+", each)) for each in (first, second))
            pattern = "|".join(sorted(ours ^ theirs))
            return (
                f"{first} and {second} share no {'key' if spec.key else 'row'}, so a run would "
                f"quarantine the second. If each is a part of the table, run `filemart add {name} "
                f"FILE --from-path 'part=({pattern or 'REGEX'})'`."
            )
    return None


def _shared(rows: pa.Table, other: pa.Table, names: Sequence[str]) -> int:
    """How many distinct values of these columns both have. Unlike a join, this matches nulls."""
    names = list(dict.fromkeys(names))
    own, others = (each.group_by(names).aggregate([]) for each in (rows, other))
    both = pa.concat_tables([own, others]).group_by(names).aggregate([])
    return int(own.num_rows + others.num_rows - both.num_rows) if names else 0


def meaning(table: RawTable) -> str:
    """What the mode does with the next file, in a line."""
    spec = table.spec
    key, per = " and ".join(spec.key), " and ".join(spec.per)
    if spec.mode == "merge":
        by = {"": "its file is older", "load_id": ""}.get(
            spec.latest_by, f"its {spec.latest_by} is earlier"
        )
        said = f"A row of the next file replaces the row with its {key}{by and f', unless {by}'}."
        return said + f" A row where {spec.deleted_when} removes it." * bool(spec.deleted_when)
    if spec.mode == "replace":
        return f"The next file replaces all the rows of each {per} that it has."
    if spec.mode == "snapshot":
        whole = f"all the rows of its {per}" if per else "the whole table"
        return f"The next file replaces {whole}, and the history keeps what changed."
    added = {
        "skip": ", less those that an earlier file has",
        "keep": ", repeated or not",
    }
    held = ["repeats earlier rows"] * (not spec.overlap)
    held += ["has a loaded file's name but not its rows"] * (not spec.same_name)
    said = f"The next file's rows are added{added.get(spec.overlap, '')}."
    said += " A file with a loaded name replaces that file." * (spec.same_name == "replaces")
    return said + f" It is quarantined if it {', or '.join(held)}." * bool(held)
