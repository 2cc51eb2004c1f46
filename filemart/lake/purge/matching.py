"""Which stored rows an erasure takes: those that meet its condition, and what belongs to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import duckdb
import pyarrow as pa

from filemart.database import identifier, literal
from filemart.lake.entries import ERASED, Status
from filemart.lake.erasures import parts_of
from filemart.lake.ingest.guards.replacing import in_order
from filemart.lake.ledger import Ledger
from filemart.lake.rows import reach, select_rows
from loaders import privacy
from loaders.errors import UsageError
from loaders.formats.text import trimmed
from loaders.records import RECORD_HASH, RawTable
from loaders.sources import Source
from loaders.sql import column_list

# Why a row is erased.
MATCHES, VERSION, ITEM, OUTDATED = "matches", "version", "item", "outdated"

_TEXT = r"'(?:[^']|'')*'"
_HASHED = re.compile(rf"(?i)\bhashed\s*\(\s*({_TEXT}|\d+)\s*\)|{_TEXT}")


@dataclass
class Matches:
    """Fills `db` with a table `erased_<name>` for each of the source's, with `filemart_why`."""

    db: duckdb.DuckDBPyConnection
    ledger: Ledger
    area: str
    where: str

    @cached_property
    def source(self) -> Source:
        return self.ledger.workspace.sources[self.area]

    @cached_property
    def tables(self) -> list[RawTable]:
        return list(self.source.tables.values())

    @cached_property
    def asked(self) -> list[RawTable]:
        """Those that have the condition's columns; of records and their lists, only the first."""
        errors, found = [], []
        for table in self.tables:
            columns = column_list(column.name for column in table.columns)
            try:
                rows = self.db.sql(f"select {columns} from {stored(table)} limit 0")
                rows.filter(self._condition).fetchall()
                found.append(table)
            except duckdb.ProgrammingError as error:
                errors.append(str(error).partition("\n")[0].rstrip(".!"))
        if not found:
            columns = ", ".join(column.name for column in self.tables[0].columns)
            raise UsageError(f"--where: {errors[0]}. The columns of {self.area} are {columns}.")
        return found[:1] if self.source.records.lists else found

    @cached_property
    def _condition(self) -> str:
        """With its hash in the place of each hashed('VALUE')."""

        def resolved(found: re.Match[str]) -> str:
            if not (value := found[1]):
                return found[0]
            text = value[1:-1].replace("''", "'") if value[0] == "'" else value
            return literal(privacy.hashed(trimmed(pa.array([text])))[0].as_py() or "")

        return f"({_HASHED.sub(resolved, self.where)}\n)"

    def named(self, table: RawTable) -> list[str]:
        """Its columns that the condition names."""
        words = set(re.findall(r"\w+", re.sub(_TEXT, "", self.where).lower()))
        return [column.name for column in table.columns if column.name.lower() in words]

    def find(self) -> None:
        self._show_lake()
        for table in self.tables:
            empty = f"select *, '' as filemart_why from {stored(table)} limit 0"
            self.db.execute(f"create table {erased(table)} as {empty}")
        for table in self.asked:
            self._check_private(table)
            self._add(table, ITEM if table.spec.list_path else MATCHES, f"where {self._condition}")
        if not (records := self.source.records).mode:
            return
        # A record is erased whole, in each reading of its file.
        self._add_lines(records, MATCHES, self.asked[0])
        if same_row := " and ".join(self._same_row(records)):
            self._add(records, VERSION, f"semi join {erased(records)} as found on {same_row}")
        if records.mode == "replace" and not records.is_whole:
            self._add_outdated(records)
        for items in records.lists:
            self._add_lines(items, ITEM, records)

    def _show_lake(self) -> None:
        ledger, db = self.ledger, self.db
        reach(db, ledger.storage)
        loads = ledger.load_ids(area=[self.area])
        db.register("entries", ledger.select("read_id", "load_id", "column_names", load_id=loads))
        # An unfinished erasure still stores the rows that it took, under its own read_id.
        db.register("erasures", ledger.select("read_id", status=[ERASED]))
        db.execute("""
            create table reads as
            select read_id, max(load_id) as filemart_load, max(column_names) as filemart_columns
            from entries group by read_id""")
        for table in self.tables:
            parts = [part._replace(table=table.name) for part in parts_of(ledger, table)]
            rows = select_rows(table, ledger.storage, parts, with_places=True)
            db.execute(f"""
                create view {stored(table)} as
                from ({rows}) left join reads using (read_id) anti join erasures using (read_id)""")

    def _check_private(self, table: RawTable) -> None:
        """A plain value would match nothing there, and so pass for erased."""
        has_hash = re.search(rf"(?i)\bhashed\s*\(|{privacy.HASH_PATTERN}", self.where)
        for name in self.named(table):
            if name in table.spec.drop:
                raise UsageError(f"{name} is under `drop`, so no row has it. Use another column.")
            if name in table.spec.hash and not has_hash:
                raise UsageError(f"{name} is stored as a hash. Write {name} = hashed('VALUE').")

    def _add(self, table: RawTable, why: str, clause: str) -> None:
        self.db.execute(f"""
            insert into {erased(table)}
            select *, '{why}' from (select own.* from {stored(table)} as own {clause})
            anti join {erased(table)} using (filemart_part, filemart_row)""")

    def _add_lines(self, table: RawTable, why: str, found_in: RawTable) -> None:
        if table is found_in and not any(
            p.table != table.name for p in parts_of(self.ledger, table)
        ):
            return  # no file has an earlier reading
        place = ["line_number", *filter(None, [table.spec.unpivot_name])]
        same = [f'own."{name}" is not distinct from found."{name}"' for name in place]
        same.append(f"{_file('own')} = {_file('found')}")
        self._add(table, why, f"semi join {erased(found_in)} as found on {' and '.join(same)}")

    def _same_row(self, table: RawTable) -> Iterator[str]:
        """How the mode knows a row in other files, where it would count once this one is gone."""
        spec = table.spec
        if spec.key:
            yield from (f'own."{name}" = found."{name}"' for name in (*spec.per, *spec.key))
        elif spec.overlap == "skip" or table.mode == "snapshot":
            yield from [f"own.{RECORD_HASH} = found.{RECORD_HASH}"] * table.has_hash
            for column in table.compared_columns:
                name, listed = identifier(column.name), literal(f",{column.name},")
                has = (f"contains({side}.filemart_columns, {listed})" for side in ("own", "found"))
                is_same = f"own.{name} is not distinct from found.{name}"
                yield f"({is_same} or not ({' and '.join(has)}))" if column.optional else is_same

    def _add_outdated(self, table: RawTable) -> None:
        """Where a period's latest file loses all its rows, an earlier file's would count again."""
        files = [
            e.read_id for e in in_order(self.ledger.loads(area=[self.area], status=[Status.LOADED]))
        ]
        ranks = {"read_id": pa.array(files, pa.string()), "filemart_rank": pa.arange(0, len(files))}
        self.db.register("files", pa.table(ranks))
        per = column_list(table.spec.per)
        self.db.execute(f"""
            create table emptied as
            select {per} from {stored(table)} as own
            inner join files using (read_id)
            semi join {erased(table)} using ({per})
            left join (select columns('^filemart_(part|row|why)$') from {erased(table)}) as found
                using (filemart_part, filemart_row)
            group by {per}
            having max(filemart_rank) > max(filemart_rank) filter (found.filemart_why is null)""")
        self._add(
            table, OUTDATED, f"semi join emptied using ({per}) semi join files using (read_id)"
        )


def stored(table: RawTable) -> str:
    return identifier(f"stored_{table.name}")


def erased(table: RawTable) -> str:
    return identifier(f"erased_{table.name}")


def _file(side: str) -> str:
    """Rows of a reading that lost a race are in no load."""
    return f"coalesce(cast({side}.filemart_load as varchar), {side}.read_id)"
