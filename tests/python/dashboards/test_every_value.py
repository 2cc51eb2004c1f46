"""The boards, for the values that their filters offer, on the demo and on each real file alone.

By default one other value of each filter is queried, and its page is opened in Chromium if the
results have a new shape. FILEMART_TEST_BOARD_VALUES is `all`, or the most values to take of one
filter. With it every page is opened, the overview and Loads too, and `-s` prints the counts.
"""

import json
import os
import re
import shutil
from collections import Counter
from contextlib import chdir
from pathlib import Path

import duckdb
import pytest
from devices.test_real_files import FOLDERS as DEVICE_FOLDERS
from harness import ROOT, Home

pytestmark = pytest.mark.slow

ASKED = os.environ.get("FILEMART_TEST_BOARD_VALUES")
MOST_VALUES = None if ASKED == "all" else int(ASKED or 1)
SHAPES = set()

FOLDERS = {"flights": "flights", "witsml": "drilling", "devices": "devices", "avro": "devices"}
LAP_COLUMNS = "--lat 1 --lon 2 --revs 3 --brake-temp 4 --speed 5 --oil-temp 6 --interval 1"


def pages(site, board, counts):
    """With each value of each filter. The first filter's values, such as outings, may each offer
    laps or curves of their own, so those are taken too.
    """
    default = site.drawing(board, {})
    offered = {(one.name, option.text) for one in default.filters for option in one.options}

    def others(one, known=()):
        texts = [each.text for each in one.options if each.text not in one.texts]
        texts = [text for text in texts if (one.name, text) not in known]
        taken = min(len(texts), MOST_VALUES or len(texts))
        counts["not taken"] += len(texts) - taken
        return [{one.name: [texts[-1 - n * len(texts) // taken]]} for n in range(taken)]

    yield default
    for one in default.filters:
        for asked in others(one) if one.variable.visible else ():
            yield (drawing := site.drawing(board, asked))
            for inner in drawing.filters[1:] if one is default.filters[0] else ():
                for more in others(inner, () if inner.follows else offered):
                    yield site.drawing(board, asked | more)


def shape(board, drawing):
    """Of each query that is drawn: none, one or many rows, with their flags, nulls and zeros."""
    names = set(re.findall(r"\bquery: (\w+)\b(?!\}\})", board.file.content))
    return board.name, *(
        (min(len(rows), 2), frozenset(cell for row in rows for cell in map(kind, row.items())))
        for rows in (drawing.query(name, drawing.values) for name in sorted(names))
    )


def is_new(found):
    return found not in SHAPES and not SHAPES.add(found)


def kind(cell):
    name, value = cell
    return name, value if value is None or isinstance(value, bool) else bool(value)


@pytest.fixture
def draw(reading, tmp_path, monkeypatch):
    """draw(home, name, areas) tries the areas' boards, or all. It returns what is wrong."""
    sessions = pytest.importorskip("dbt_charts.agent_api").ProjectSession
    from dbt_charts.core.fonts import get_fonts_dir

    from filemart.dashboard.boards import open_project
    from filemart.dashboard.site import Site, one_build
    from filemart.workspace import Workspace
    from loaders.errors import FilemartError

    monkeypatch.setenv("TZ", "UTC")
    reader, fonts = reading(tmp_path.as_uri()), reading(get_fonts_dir().as_uri())
    projects, counts = {}, Counter()
    # Filling one document costs a third of opening a new one. As a file, it may read the fonts.
    (tmp_path / "page.html").touch()
    reader.open("/page.html")

    def faults(site, board, drawing):
        header = site.header(board.name, filters=drawing.filters, to_copy=drawing.to_copy())
        try:
            page = drawing.wide(format="html", chrome=header)
        except FilemartError as error:
            return [str(error)]
        counts["drawn"] += 1
        reader.page.set_content(page.replace("/static/fonts", fonts.address))
        text = reader.text() or "nothing"
        return re.findall(r"^nothing$|\b(?:NaN|undefined)\b", text) + reader.unreadable()

    def try_boards(home, name, areas=None):
        workspace, wrong = Workspace(home.path, ROOT), []
        project = projects.get(home.path) or projects.setdefault(home.path, open_project(workspace))
        with sessions.from_project(project) as session:
            site = Site(workspace, session, project.boards(), str)
            boards = [each for each in site.boards.values() if not areas or each.area in areas]
            assert boards
            with one_build(workspace):
                for board in boards:
                    for drawing in pages(site, board, counts):
                        counts["queried"] += 1
                        if ASKED or is_new(shape(board, drawing)):
                            where = name, board.name, drawing.values
                            wrong += [(*where, fault) for fault in faults(site, board, drawing)]
        return wrong

    yield try_boards
    print(dict(counts))


@pytest.fixture(scope="module")
def real(made_once, real_data):
    def make(home):
        for folder, area in FOLDERS.items():
            for file in sorted((real_data / folder).iterdir()):
                place = DEVICE_FOLDERS.get(file.name, f"{file.stem}/one") * (area == "devices")
                home.drop(Path(area, place, file.name), file)
        logs = real_data / "racecar"
        home.filemart("pack", logs / "trackaddict_goodwood.csv", "--outing", "goodwood")
        home.filemart("pack", logs / "Lap.csv", "--outing", "simulated", *LAP_COLUMNS.split())
        home.filemart("run", status=3)

    return made_once("all real files", make)


def publish_alone(home, folders, loads):
    """Publish the marts of these model folders as the loads alone would make them. The first
    build's own SQL is run again over a shorter ledger, in a tenth of the time that dbt would take.
    """
    built = home.path / "warehouse" / "target" / "default"
    nodes = json.loads((built / "manifest.json").read_bytes())["nodes"]
    with chdir(home.path), duckdb.connect("warehouse/filemart.duckdb") as db:
        db.execute(f"""
            attach 'published/marts.duckdb' as published;
            create table if not exists whole_ledger as from raw.lake_ledger;
            create or replace table raw.lake_ledger as from whole_ledger where load_id in {loads}
        """)
        for result in json.loads((built / "run_results.json").read_bytes())["results"]:
            node = nodes.get(result["unique_id"])
            if node and node["resource_type"] == "model" and {*folders, "lake"} & {*node["fqn"]}:
                name = node["relation_name"]
                if node["config"]["materialized"] != "view":
                    db.execute(f"create or replace table {name} as {result['compiled_code']}")
                if node["config"]["meta"].get("published"):
                    db.execute(f"create or replace table published.{node['name']} as from {name}")


def test_on_the_demo(demo, draw):
    """The sample takes the one area that has no real file."""
    assert draw(demo, "demo", None if ASKED else ["telemetry"]) == []


@pytest.mark.parametrize("areas", [["flights"], ["racecar"], ["drilling"], ["devices", "alerts"]])
def test_on_each_real_file_alone(real, draw, tmp_path, areas):
    home = Home(shutil.copytree(real.path, tmp_path / "home"))
    files = home.rows(f"""
        select if(area = 'racecar', folder, file_name), list(load_id) from fct_file_loads
        where area = '{areas[0]}' and (status = 'loaded' or {bool(ASKED)})
        group by all order by all""")
    assert len(files) > 1
    folders, wrong = areas, []
    if ASKED:  # the overview and Loads read every area, so the others are emptied first
        publish_alone(home, ["filemart"], files[0][1])
        folders, areas = [*areas, "audit"], [*areas, "index", "loads"]
    for name, loads in files:
        publish_alone(home, folders, loads)
        wrong += draw(home, name, areas)
    assert wrong == []
