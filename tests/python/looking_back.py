"""Check `--as-of` and `diff` against what a home published, in this process."""

import os
import shutil
from collections import Counter
from contextlib import contextmanager
from typing import NamedTuple

import pytest
import warm_dbt
from harness import Rows

from filemart import past as history
from filemart.database import open_published
from filemart.project.files import files_under
from filemart.workspace import Workspace
from loaders.areas import area
from loaders.sources import sources

_PROJECT = ("models", "macros", "seeds", "vars.yml", "rates.csv")
EVERY_ROW = 10**6


class Published(NamedTuple):
    position: int
    marts: dict  # each a list of {column: value}
    project: dict  # the bytes of its files

    @classmethod
    def now(cls, home):
        with inside(home), open_published(Workspace.here()) as db:
            marts = read(db, {name for (name,) in db.sql("show tables").fetchall()})
        del marts["fct_stale_marts"]
        project = {path: path.read_bytes() for path in files_under(home.path, _PROJECT)}
        return cls(home.ledger().position, marts, project)

    def restore_project(self):
        for path, content in self.project.items():
            path.write_bytes(content)


@contextmanager
def inside(home):
    """As if this process were a command of that home."""
    with pytest.MonkeyPatch.context() as patch:
        warm_dbt.skip_repeated_work()
        patch.chdir(home.path)
        patch.setattr(os, "environ", dict(home.env))
        warm_dbt.heed_excluded_unit_tests()
        sources.cache_clear(), area.cache_clear()
        try:
            yield
        finally:
            sources.cache_clear(), area.cache_clear()


def forget_published_files(home):
    """So that no answer can come from a file that a run left."""
    shutil.rmtree(home.path / "warehouse/history/published")


def read(db, names):
    return {name: db.sql(f'from "{name}"').to_arrow_table().to_pylist() for name in names}


def as_of(home, point, marts=()):
    with inside(home), history.open_marts_as_of(Workspace.here(), point, marts) as past:
        assert past.failures == []
        return read(past.db, past.marts)


def diff(home, *points, marts=()):
    with inside(home):
        return history.diff(Workspace.here(), *points, marts=marts, examples=EVERY_ROW)


def applied(mart_diff, rows):
    """The rows after each of the diff's examples, of which there must be as many as it counts."""
    rows, examples, after = list(rows), mart_diff.examples, []
    counts = {kind: getattr(mart_diff, kind) for kind in ("added", "removed", "changed", "moved")}
    assert Counter(each.kind for each in examples) == Counter(counts)
    for each in examples:
        row = {}
        if each.old:
            named = each.key or each.old
            row = next(row for row in rows if all(row[name] == named[name] for name in named))
            assert bag([{name: row[name] for name in each.old}]) == bag([each.old])
            rows.remove(row)
        if each.new:
            after.append(row | each.new)
    return rows + after


def assert_leads_to(found, before, after):
    assert (found.failures, found.not_compared) == ([], {})
    assert_same({name: applied(found.marts[name], before[name]) for name in before}, after)


def assert_same(marts, others):
    # By name, since pytest would take minutes to print how two large marts differ.
    assert marts.keys() == others.keys()
    assert [name for name in marts if bag(marts[name]) != bag(others[name])] == []


def bag(rows):
    return Rows(tuple(row.values()) for row in rows)
