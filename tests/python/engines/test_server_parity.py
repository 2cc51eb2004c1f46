"""Every mart on each kind of server equals DuckDB's, whatever becomes of the files."""

from itertools import pairwise

import pytest
from engines.parity import differences
from engines.server_history import STEPS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("step", STEPS)
def test_every_mart_equals_duckdbs(history, step):
    outcome = getattr(history, step)
    assert differences(outcome.served, outcome.expected) == []
    assert differences(outcome.published, outcome.expected) == []


def test_the_steps_change_a_source_of_each_mode(history):
    corrected, withdrawn, purged = (
        {each.partition(":")[0] for each in differences(before, after)}
        for before, after in pairwise(getattr(history, step).served for step in STEPS)
    )
    assert corrected & withdrawn >= {"fct_orders", "fct_visits", "fct_postings", "fct_stock"}
    assert "fct_orders" in purged


def test_only_the_groups_that_changed_are_built_again(history):
    assert history.first.table_id == history.correction.table_id


def test_a_snapshot_keeps_its_history(history):
    assert history.purge.rules == [(1.5, 0), (1.6, 1)]


def test_the_password_is_in_no_log_or_artifact(history):
    files = [path for path in (history.home.path / "warehouse").rglob("*") if path.is_file()]
    assert any(path.name == "dbt.log" for path in files)
    assert [path for path in files if history.password.encode() in path.read_bytes()] == []
