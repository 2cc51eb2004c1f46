"""Whatever order files come and go in, each mode's marts are what Python says, and a rebuild's.

Those of each earlier run can be built again, and a diff leads from each to the next.
"""

import os
import random
from collections import Counter
from itertools import pairwise

import looking_back
import pytest
from sources.drafted import whole
from sources.feeds import FEEDS

SEEDS = range(int(os.environ.get("FILEMART_TEST_HISTORIES", "1")))
STEPS = ["start", "add a column", "adopt it", "rename one", "accept that", "go on", "go on"]


def drop(home, name, feed):
    """In folders of their own, so that files of one name can wait side by side."""
    file_name, text = feed.send()
    return home.drop(f"{name}/{len(feed.sent)}/{file_name}", text)


def take_step(home, step, name, feed):
    feed.has_note |= step == "add a column"
    feed.is_renamed |= step == "rename one"
    dropped = [
        drop(home, name, feed) for _ in range(3 if step == "start" else feed.rng.randint(1, 2))
    ]
    if step in ("start", "adopt it"):
        home.filemart("add", name, dropped[0], *feed.options)
        feed.is_adopted = feed.has_note
    path = home.path / f"models/staging/{name}/_{name}__sources.yml"
    if step == "start":
        path.write_text(whole(path.read_text()))
    if step == "accept that":
        line = "qty, data_type: bigint"
        path.write_text(
            path.read_text().replace(line, line + ", config: {meta: {aliases: [quantity]}}")
        )
        feed.is_accepted = True


def withdraw_one(home, name, feed):
    loads = {int(load.folder) - 1: load for load in home.ledger().loads(area=[name])}
    at = feed.rng.choice([at for at in loads if not feed.sent[at].is_withdrawn])
    home.filemart("withdraw", loads[at].load_id)
    feed.sent[at].is_withdrawn = True


def assert_as_expected(home, name, feed):
    columns = "id, qty" + ", note" * (feed.is_adopted and name != "rolling")
    for ending, rows in feed.expected().items():
        sql = (
            f"select {columns}{', valid_from, valid_to' if ending else ''} from fct_{name}{ending}"
        )
        assert Counter(home.rows(sql)) == rows, name + ending


def assert_the_past_is_as_published(home, runs):
    looking_back.forget_published_files(home)
    for run in runs[:-1]:
        run.restore_project()
        looking_back.assert_same(looking_back.as_of(home, run.position), run.marts)
    for before, after in pairwise(runs[STEPS.index("accept that") :]):  # the last edit
        found = looking_back.diff(home, before.position, after.position, marts=list(after.marts))
        looking_back.assert_leads_to(found, before.marts, after.marts)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history_of_each_mode(bare_home, seed):
    home, rng = bare_home.own_project("none"), random.Random(seed)
    feeds = {name: kind(rng) for name, kind in FEEDS.items()}
    runs = []
    for step in STEPS:
        for name, feed in feeds.items():
            if step != "start" and rng.random() < 0.5:
                withdraw_one(home, name, feed)
            take_step(home, step, name, feed)
        home.filemart("run", status=3 if step in ("add a column", "rename one") else 0)
        for name, feed in feeds.items():
            assert_as_expected(home, name, feed)
        runs.append(looking_back.Published.now(home))
    home.assert_equals_full_refresh()
    assert_the_past_is_as_published(home, runs)
