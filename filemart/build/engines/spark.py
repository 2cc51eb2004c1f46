"""Spark reads the lake's Parquet as external tables, and builds every model anew each time."""

import logging
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from filemart.build.engines.base import LEDGER_TABLE, Engine, Mart, T
from filemart.build.engines.parts import as_declared
from filemart.database import connect, identifier, literal
from filemart.lake.entries import ENTRY_SCHEMA, Part
from filemart.lake.ledger import Ledger
from filemart.lake.storage import Storage
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError
from loaders.hashing import short_hash
from loaders.records import RawTable

WORKER_WAIT_SECONDS = 120
SNAPSHOT_SCHEMA = "filemart_snapshots"

# What the models' meaning depends on. Anything else is for spark-defaults.conf to set.
SETTINGS = {
    "spark.sql.timestampType": "TIMESTAMP_NTZ",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.sources.default": "parquet",
    "spark.sql.legacy.createHiveTableByDefault": "false",
    "spark.sql.catalogImplementation": "in-memory",
    # This rule crashes on a correlated subquery above a union.
    "spark.sql.optimizer.excludedRules": (
        "org.apache.spark.sql.catalyst.optimizer.PushProjectionThroughUnion"
    ),
    "spark.ui.showConsoleProgress": "false",
}
LOCAL_SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": str(os.cpu_count() or 2),
}
DELTA_SETTINGS = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}


class Spark(Engine):
    @contextmanager
    def attached(self) -> Iterator[None]:
        if set(str(self.ledger.workspace.work_dir())) & set("*?[]{}\\"):
            raise UsageError(
                f"Spark takes {self.ledger.workspace.work_dir()} for a pattern. Move FILEMART_HOME."
            )
        # The catalog lasts one session, so the last build's tables would only be in the way.
        shutil.rmtree(self.ledger.workspace.work_dir("spark/tables"))
        # dbt-spark's session method finds the session that is running.
        with _session(self.ledger.workspace) as spark:
            spark.sql("create schema raw")
            for name, (columns, folder) in _raw_folders(self.ledger).items():
                schema = from_arrow_schema(columns, prefer_timestamp_ntz=True)
                spark.catalog.createTable(f"raw.`{name}`", str(folder), "parquet", schema)
            if _has_delta():
                _attach_snapshots(self.ledger.workspace, spark)
            yield

    def retrying(self, build: Callable[[], T]) -> T:
        """Spark retries its own tasks. What still fails has Java's stack, as the log does."""
        try:
            return build()
        except FilemartError as error:
            error.args = (re.sub(r"\n\W*at [\w.$/]+\(.*", "", str(error)),)
            raise

    def files(self) -> list[Path]:
        """Only a run writes there, so one that finds nothing new need not start Spark."""
        return [self.ledger.workspace.work_dir("spark/tables")]

    def fault_of(self, view: Mart) -> str | None:
        """Reading it makes the copy that is published."""
        try:
            SparkSession.active().table(view.relation).write.parquet(
                str(_copy_folder(self.ledger.workspace, view))
            )
        except (Py4JError, PySparkException) as error:
            return _cause(error)
        return None

    def copy_marts(self, marts: Sequence[Mart], database: Path) -> None:
        """Through Parquet files, so that no mart has to fit in the driver's memory."""
        spark = SparkSession.active()
        with connect(database) as db:
            for mart in marts:
                folder = (
                    self.ledger.workspace.work_dir("spark/tables")
                    / mart.relation.replace(".", ".db/").lower()
                )
                if not any(folder.glob("*.parquet")):  # a view, or stored in another way
                    folder = _copy_folder(self.ledger.workspace, mart)
                    spark.table(mart.relation).write.mode("ignore").parquet(str(folder))
                rows = db.read_parquet(str(folder / "*.parquet"), hive_partitioning=False)
                rows.create(identifier(mart.name))


def _copy_folder(workspace: Workspace, mart: Mart) -> Path:
    return workspace.work_dir("spark/tables") / "copies" / mart.name


@contextmanager
def _session(workspace: Workspace) -> Iterator[SparkSession]:
    master = os.environ.get("FILEMART_SPARK_MASTER") or "local[*]"
    settings = {**SETTINGS, "spark.sql.warehouse.dir": str(workspace.work_dir("spark/tables"))}
    if master.startswith("local"):
        settings |= LOCAL_SETTINGS
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    if _has_delta():
        settings |= DELTA_SETTINGS
    os.environ.setdefault("SPARK_DRIVER_MEMORY", "2g")
    logging.getLogger("SQLQueryContextLogger").disabled = True  # it repeats dbt's errors, as JSON

    log, spark = workspace.work_dir("logs") / "spark.log", None
    try:
        with _errors_into(log):
            spark = (
                SparkSession.builder.master(master)
                .appName("filemart")
                .config(map=dict(settings))
                .getOrCreate()
            )
        _wait_for_a_worker(spark, master)
        yield spark
    except (Py4JError, PySparkException) as error:
        advice = "" if spark else " It needs Java 17 or later, and a master that answers."
        raise FilemartError(
            f"Spark on {master} failed: {_cause(error)}.{advice} The log is {log}."
        ) from error
    finally:
        if spark:
            with suppress(Py4JError, OSError):  # Ctrl-C reaches the JVM too
                spark.stop()


@contextmanager
def _errors_into(log: Path) -> Iterator[None]:
    """The JVM logs to the standard error that it is started with."""
    original = os.dup(2)
    try:
        with log.open("w") as file:
            os.dup2(file.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


def _wait_for_a_worker(spark: SparkSession, master: str) -> None:
    """Spark would wait for ever."""
    giving_up = threading.Timer(WORKER_WAIT_SECONDS, spark.sparkContext.cancelAllJobs)
    giving_up.start()
    try:
        spark.range(1).collect()
    except (Py4JError, PySparkException) as error:
        if giving_up.is_alive() and "cancel" not in str(error):
            raise
        raise FilemartError(
            f"{master} gave filemart no worker in {WORKER_WAIT_SECONDS} s. Check that one is "
            "running, has cores and memory free, and can connect back to this machine."
        ) from error
    finally:
        giving_up.cancel()


def _cause(error: Exception) -> str:
    lines = str(error).strip().splitlines()
    return next((line[2:] for line in lines if line.startswith(": ")), lines[0]).rstrip(".")


def _raw_folders(ledger: Ledger) -> dict[str, tuple[pa.Schema, Path]]:
    """A folder for each table with exactly the ledger's parts; the lake's has dead ones too."""
    folder = ledger.workspace.work_dir(f"spark/raw/{LEDGER_TABLE}")
    pq.write_table(ledger.entries, folder / "entries.parquet")
    folders = {LEDGER_TABLE: (ENTRY_SCHEMA, folder)}
    for name, table in ledger.workspace.raw_tables.items():
        if name == LEDGER_TABLE:
            continue
        folder = ledger.workspace.work_dir(f"spark/raw/{name}")
        shape = short_hash(str(table.schema.types + table.schema.names), 8)
        wanted = {
            folder / f"{shape}-{part.key.rpartition('/')[2]}": part
            for part in ledger.parts.values()
            if part.table == name
        }
        for path in set(folder.iterdir()) - set(wanted):
            path.unlink()
        for path, part in wanted.items():
            if not path.exists():
                _place(ledger.storage, part, table, path)
        folders[name] = (table.schema, folder)
    return folders


def _place(storage: Storage, part: Part, table: RawTable, path: Path) -> None:
    """Link a part. Copy it if it is remote, and rewrite it if a column's type has changed."""
    columns, draft = table.schema, path.with_suffix(".draft")
    with storage.open(part.key) as file:
        stored = pq.ParquetFile(file)
        declared = dict(zip(columns.names, columns.types, strict=True))
        if any(declared.get(each.name, each.type) != each.type for each in stored.schema_arrow):
            with pq.ParquetWriter(draft, columns) as writer:
                for batch in stored.iter_batches():
                    writer.write_table(as_declared(pa.table(batch), table))
        else:
            try:
                os.link(storage.url(part.key), draft)
            except OSError:
                file.seek(0)
                with draft.open("wb") as copy:
                    shutil.copyfileobj(file, copy)
    draft.replace(path)


def _has_delta() -> bool:
    return os.environ.get("FILEMART_SPARK_DELTA", "").lower() == "true"


def _attach_snapshots(workspace: Workspace, spark: SparkSession) -> None:
    """Snapshots are the only tables that outlive a build."""
    folder = workspace.work_dir("spark/snapshots")
    spark.sql(f"create schema {SNAPSHOT_SCHEMA} location {literal(str(folder))}")
    for log in folder.glob("*/_delta_log"):
        spark.catalog.createTable(f"{SNAPSHOT_SCHEMA}.{log.parent.name}", str(log.parent), "delta")
