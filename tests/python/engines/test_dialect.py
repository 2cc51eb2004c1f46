"""The same SQL gives the same values on every engine at hand."""

import re

import pytest
from engines import parity
from engines.dialect_cases import CASES
from harness import ROOT


def records(marts, name):
    columns, rows = marts[name]
    return [dict(zip(columns, row, strict=True)) for row in rows]


def test_every_dialect_macro_has_cases():
    macros = re.findall(r"macro (\w+)", (ROOT / "macros/filemart/dialect.sql").read_text())
    assert {name for name in macros if "__" not in name} == set(CASES) - {"plain_sql"}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_edge_cases(marts, name):
    [row] = records(marts, "dialect_cases")
    found = [(sql, repr(row[f"{name}_{index}"])) for index, (sql, _) in enumerate(CASES[name])]
    assert found == [(sql, repr(expected)) for sql, expected in CASES[name]]


@pytest.mark.slow
def test_ids_keep_their_letters_and_case_and_means_their_fraction(marts):
    devices = records(marts, "agg_device_temperature")
    means = {each["device_id"]: each["avg_temperature"] for each in devices}
    assert {name: means.get(name) for name in parity.AWKWARD_MEANS} == parity.AWKWARD_MEANS


@pytest.mark.slow
def test_a_seed_keeps_its_text(marts):
    assert parity.AWKWARD_CARRIER in marts["dim_carriers"][1]


@pytest.mark.parametrize(
    ("rows", "are_equal"),
    [
        ([("b", None), ("a", 1 + 1e-12), ("a", 1.0)], True),
        ([("a", 1.0), ("a", 1 + 1e-8), ("b", None)], False),
        ([("a", 1.0), ("b", None)], False),
        ([("a", 1.0), ("b", None), ("b", None)], False),
        ([("a", 1.0), ("A", 1.0), ("b", None)], False),
        ([("a", 1.0), ("a", 1.0), ("b", 0.0)], False),
    ],
)
def test_the_comparison_counts_duplicates_and_allows_only_rounding(rows, are_equal):
    expected = {"mart": (["id", "mean"], [("a", 1.0), ("a", 1.0), ("b", None)])}
    assert (parity.differences({"mart": (["id", "mean"], rows)}, expected) == []) == are_equal
