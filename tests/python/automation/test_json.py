"""--json, and how quickly commands start."""

import json
import shlex
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

import pytest
from automation.documents import document
from harness import flights

from filemart.cli.document import as_json, is_wanted, row_as_json
from loaders.errors import UsageError


def test_a_load_and_the_status_after_it_in_a_windows_code_page(bare_home):
    bare_home.env["PYTHONIOENCODING"] = "cp1252"
    bare_home.drop("flights/a.csv", flights(1, 2))
    bare_home.drop("flights/Рейсы.csv", "")
    bare_home.drop("stray.csv", flights(3))

    loaded, told = document(bare_home, "load", status=3)
    assert [(e["path"], e["status"], e["rows_loaded"]) for e in loaded["loads"]] == [
        ("a.csv", "loaded", 2),
        ("Рейсы.csv", "quarantined", 0),
    ]
    assert loaded["loads"][0]["loaded_at"].endswith("+00:00")
    assert loaded["left"][0]["url"].endswith("stray.csv")
    assert loaded["error"] is None
    assert "Quarantined flights/\\u0420" in told

    status, _ = document(bare_home, "status")
    assert status["ledger_position"] == loaded["ledger_position"] == 1
    assert status["areas"]["flights"]["rows_loaded"] == 2
    assert status["areas"]["flights"]["files"]["quarantined"] == 1
    assert (status["loads"], status["waiting"]) == (loaded["loads"][1:], 1)


def test_a_failure_that_has_a_result_and_one_that_has_none(bare_home):
    bare_home.drop("flights/a.csv", flights(1))
    bare_home.filemart("load")
    next(bare_home.path.glob("lake/parts/flights*/*.parquet")).write_bytes(b"damaged")
    verdict, _ = document(bare_home, "verify", status=1)
    assert (bool(verdict["faults"]), verdict["can_mend"]) == (True, True)

    bare_home.env["FILEMART_HOME"] = str(bare_home.drop("a file", ""))
    failure, told = document(bare_home, "load", status=1)
    assert failure == {"exit_status": 1, "error": told.strip()}


@pytest.mark.parametrize(
    ("call", "cause"),
    [("status --nope", "--nope"), ("run --target nope", "nope"), ("run --watch", "--watch")],
)
def test_a_wrong_call_gets_a_document(bare_home, call, cause):
    assert cause in document(bare_home, *call.split(), status=2)[0]["error"]


def test_help_rows_and_a_file_of_that_name_are_no_document():
    calls = ["run --json -h", "query --json x", "load flights -- --json", "", "diff --json"]
    assert [is_wanted(call.split()) for call in calls] == [False, False, False, False, True]


def test_values_that_json_has_no_type_for_are_text():
    @dataclass
    class Result:
        cells: tuple

    cells = (float("nan"), Decimal("0.10"), date(2024, 6, 1), {1: None})
    assert json.loads(as_json(Result(cells)))["cells"] == ["nan", "0.10", "2024-06-01", {"1": None}]


def test_a_row_of_a_query_is_valid_json_and_loses_no_column():
    cells = float("inf"), {date(2024, 6, 1): 1}, datetime(2024, 6, 1, 10)
    assert row_as_json("abc", cells) == (
        '{"a": "inf", "b": {"2024-06-01": 1}, "c": "2024-06-01 10:00:00"}'
    )
    with pytest.raises(UsageError, match="Two columns are named id"):
        row_as_json(["id", "n", "id"], (1, 2, 3))


@pytest.mark.parametrize(
    ("arguments", "needless"),
    [
        ("-c 'import filemart'", "pyarrow yaml duckdb typer dbt"),
        ("-m filemart load", "duckdb filemart.build dbt"),
        ("-m filemart status", "filemart.build.building filemart.lake.ingest.load dbt"),
    ],
)
def test_a_start_imports_only_what_it_needs(bare_home, arguments, needless):
    imported = bare_home.imported_by(*shlex.split(arguments))
    assert "filemart" in imported
    assert imported.isdisjoint(needless.split()), imported.intersection(needless.split())
