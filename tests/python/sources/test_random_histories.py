"""Whatever order files come and go in, and whatever an analyst edits, each mode's marts are what
Python says, and a rebuild's.

Those of each earlier run can be built again, and a diff leads from each to the next.
"""

import os
import random
from collections import Counter
from itertools import pairwise

import looking_back
import pytest
from sources.feeds import EDITS, FEEDS

SEEDS = range(int(os.environ.get("FILEMART_TEST_HISTORIES", "1")))
STEPS = ["start", "add a column", "adopt it", "rename one", "accept that", "go on", "go on"]
EDITING = ("add a column", "accept that")


def send(home, step, feeds):
    """A file for each feed, loaded at once, since the next may have the same name."""
    for name, feed in feeds.items():
        file_name, text = feed.send()
        dropped = home.drop(f"{name}/{file_name}", text)
        if step in ("start", "adopt it"):
            home.filemart("add", name, dropped, *feed.options)
            feed.is_adopted = feed.has_note
    home.filemart("load", status=(0, 3))
    for name, feed in feeds.items():
        feed.sent[-1].load_id = home.ledger().loads(area=[name])[-1].load_id
    # The models in Python have no guards, so whatever is quarantined on suspicion is let in.
    for load in home.ledger().loads(status=["quarantined"]):
        if "filemart accept" in load.reason:
            home.filemart("accept", load.load_id)


def take_step(home, step, feeds, rng):
    for name, feed in feeds.items():
        feed.has_note |= step == "add a column"
        feed.is_renamed |= step == "rename one"
        if step != "start" and rng.random() < 0.4:
            file = rng.choice([each for each in feed.sent if not each.is_withdrawn])
            home.filemart("withdraw", file.load_id)
            file.is_withdrawn = True
        if step == "accept that":
            old = "qty, data_type: bigint"
            new = old + ", config: {meta: {aliases: [quantity]}}"
            home.edit(f"models/staging/{name}/_{name}__sources.yml", old, new)
            feed.is_accepted = True
        if step in EDITING and not feed.edit and rng.random() < 0.4:
            feed.edit, rows = rng.choice(list(EDITS)), f"{{{{ ref('base_{name}__rows') }}}}"
            home.edit(
                f"models/staging/{name}/stg_{name}__rows.sql", rows, feed.edit.replace("ROWS", rows)
            )
    send(home, step, feeds)
    send(home, "", feeds)


def assert_as_expected(home, name, feed, others):
    columns = "id, qty" + ", note" * (feed.is_adopted and name != "rolling")
    for ending, rows in feed.expected().items():
        if feed.edit and not ending:
            rows = Counter(EDITS[feed.edit](list(rows.elements()), others))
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
        take_step(home, step, feeds, rng)
        home.filemart("run", status=(0, 3))
        others = {row[0] for row in feeds["latest"].expected()[""]}
        for name, feed in feeds.items():
            assert_as_expected(home, name, feed, others)
        runs.append(looking_back.Published.now(home))
    home.assert_equals_full_refresh()
    assert_the_past_is_as_published(home, runs)
