"""Read the samples as a run will, so that a draft is known to work before it is written."""

import re
from dataclasses import dataclass, field, replace
from itertools import combinations

import pyarrow as pa

from filemart.project.drafting.samples import Samples, blamed_on
from loaders import checks, tables
from loaders.formats.table import AROUND
from loaders.records import RawTable, Reject

ROWS_FOR_A_KEY = 200_000
CANDIDATES = 10

_RAGGED = " If each value is under its own header all the same, run this again with `--ragged`."
_ID = re.compile(r"(^|_)([gu]?u?id|key|code|number|no|sku)$")
_PROSE = re.compile(r"(^|_)(description|title|memo|notes?|comments?|details|text)$")
_PERIOD = re.compile(r"(^|_)(year|quarter|month|week|day|hour|time)$")


@dataclass
class Trial:
    files: int = 0
    rows: int = 0
    rejects: int = 0
    skipped: int = 0
    remarks: list[str] = field(default_factory=list)
    unread: dict[str, None] = field(default_factory=dict)  # what stands around the records
    samples: list[tuple[str, pa.Table]] = field(default_factory=list)  # the first files' first rows

    @property
    def largest(self) -> pa.Table | None:
        return max((rows for _, rows in self.samples), key=len, default=None)


def tried(name: str, table: RawTable, samples: Samples) -> Trial:
    """Raises UsageError for a sample that would be quarantined."""
    trial, spec = Trial(), table.spec
    for file in samples:
        file, kept, rows, rejects = replace(file, area=name), [], 0, list[Reject]()
        with blamed_on(file):
            for batch in checks.checked(tables.read_table(file, table), file):
                if batch.table is table:
                    kept += [batch.rows] * (rows < ROWS_FOR_A_KEY)
                    rows += batch.rows.num_rows
                    rejects += batch.rejects
        trial.files, trial.rows = trial.files + 1, trial.rows + rows
        trial.rejects += len(rejects)
        trial.skipped += sum(file.result.skipped.values())
        trial.unread |= dict.fromkeys(
            e for e in checks.unread(file, [spec]) if e.startswith(AROUND)
        )
        trial.remarks += [each.detail for each in file.result.findings]
        for line, reason, _ in rejects[:1]:
            trial.remarks.append(
                f"{file.name}: {len(rejects):,} of its rows would be rejected, the first on line "
                f"{line:,}: {reason}.{_RAGGED * ('where a row has' in reason and not spec.ragged)}"
            )
        if rows and sum(len(each) for _, each in trial.samples) < 3 * ROWS_FOR_A_KEY:
            trial.samples.append((file.name, pa.concat_tables(kept, promote_options="default")))
    return trial


def likely_key(table: RawTable, rows: pa.Table) -> tuple[str, ...]:
    """The fewest columns that tell these rows apart. An amount or prose does so by chance."""
    whole = [
        each.name
        for each in table.columns
        if each.name in rows.column_names and not rows[each.name].null_count
        if not each.data_type.startswith(("double", "decimal")) and each.spelling != "flag"
        if not _PROSE.search(each.name)
    ]
    ids = [name for name in whole if _ID.search(name)]
    ids.sort(key=lambda name: not name.endswith("id"))
    measures = {c.name for c in table.columns[1:] if c.is_number and not _PERIOD.search(c.name)}
    for names in ids, [*ids, *(each for each in whole if each not in (*ids, *measures))]:
        for key in (each for size in (1, 2, 3) for each in combinations(names[:CANDIDATES], size)):
            if rows.num_rows > 1 and rows.group_by(key).aggregate([]).num_rows == rows.num_rows:
                return key
    return ()
