"""Each area's boards, for the values that their filters offer, on each real file alone.

Three values of each filter are queried, and one is drawn and opened in Chromium if its results have
a new shape. FILEMART_TEST_BOARD_VALUES sets how many to try instead, and has them all drawn.
"""

import json
import os
import re
import shutil
from contextlib import chdir

import duckdb
import pytest
from harness import ROOT, Home

pytestmark = pytest.mark.slow

DRAWS_ALL = "FILEMART_TEST_BOARD_VALUES" in os.environ
MOST_VALUES = int(os.environ.get("FILEMART_TEST_BOARD_VALUES", "3"))
SHAPES = set()

FOLDERS = {"flights": "flights", "drilling": "witsml", "devices": "devices"}
LAP_COLUMNS = "--lat 1 --lon 2 --revs 3 --brake-temp 4 --speed 5 --oil-temp 6 --interval 1"


def requests(site, board, asked, start=0):
    """Each value of each filter. A lap, say, is also tried under each outing."""
    drawing = site.drawing(board, asked)
    yield asked, drawing
    for place, one in list(enumerate(drawing.filters))[start:]:
        if asked and not (one.follows and start == 1):
            continue
        others = [option.text for option in one.options if option.text not in one.texts]
        for text in others[:: len(others) // MOST_VALUES + 1]:
            yield from requests(site, board, asked | {one.name: [text]}, place + 1)


def shape(board, drawing):
    """Of each query that is drawn: none, one or many rows, with their flags, nulls and zeros."""
    names = set(re.findall(r"\bquery: (\w+)\b(?!\}\})", board.file.content))
    return board.name, *(
        (min(len(rows), 2), frozenset(cell for row in rows for cell in map(kind, row.items())))
        for rows in (drawing.query(name, drawing.values) for name in sorted(names))
    )


def kind(cell):
    name, value = cell
    return name, value if value is None or isinstance(value, bool) else bool(value)


@pytest.fixture
def draw(reading, tmp_path, monkeypatch):
    """draw(home, areas) tries those areas' boards, and returns how many values it tried."""
    sessions = pytest.importorskip("dbt_charts.agent_api").ProjectSession
    from filemart.dashboard.boards import open_project
    from filemart.dashboard.site import Site, one_build
    from filemart.workspace import Workspace

    monkeypatch.setenv("TZ", "UTC")
    reader, projects = reading(tmp_path.as_uri()), {}

    def open_page(drawing):
        page = tmp_path / f"{len(list(tmp_path.glob('*.html')))}.html"
        page.write_text(drawing.wide(format="html", standalone=True), encoding="utf-8")
        reader.open(f"/{page.name}")
        return reader.text()

    def try_boards(home, areas, source):
        workspace, tried = Workspace(home.path, ROOT), 0
        project = projects.get(home.path) or projects.setdefault(home.path, open_project(workspace))
        with sessions.from_project(project) as session:
            site = Site(workspace, session, project.boards(), str)
            with one_build(workspace):
                for board in site.boards.values():
                    if board.area not in areas:
                        continue
                    for asked, drawing in requests(site, board, {}):
                        tried += 1
                        if DRAWS_ALL or (found := shape(board, drawing)) not in SHAPES:
                            SHAPES.add(None if DRAWS_ALL else found)
                            text, where = open_page(drawing), (source, board.name, asked)
                            assert text, where
                            assert not re.findall(r"\b(?:NaN|undefined)\b", text), where
        return tried

    return try_boards


@pytest.fixture(scope="module")
def real(made_once, real_data):
    def make(home):
        for area, folder in FOLDERS.items():
            for file in sorted((real_data / folder).iterdir()):
                place = f"{file.stem}/one/" if area == "devices" else ""
                home.drop(f"{area}/{place}{file.name}", file)
        logs = real_data / "racecar"
        home.filemart("pack", logs / "trackaddict_goodwood.csv", "--outing", "goodwood")
        home.filemart("pack", logs / "Lap.csv", "--outing", "simulated", *LAP_COLUMNS.split())
        home.filemart("run", status=3)

    return made_once("all real files", make)


def publish_alone(home, areas, loads):
    """Publish the areas' marts as these loads alone would make them. The first build's own SQL is
    run again over a shorter ledger, in a tenth of the time that dbt would take.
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
            if node and node["resource_type"] == "model" and {*areas, "lake"} & {*node["fqn"]}:
                name = node["relation_name"]
                if node["config"]["materialized"] != "view":
                    db.execute(f"create or replace table {name} as {result['compiled_code']}")
                if node["config"]["meta"].get("published"):
                    db.execute(f"create or replace table published.{node['name']} as from {name}")


@pytest.mark.parametrize("areas", [["flights"], ["racecar"], ["drilling"], ["devices", "alerts"]])
def test_on_each_real_file_alone(real, draw, tmp_path, areas):
    home = Home(shutil.copytree(real.path, tmp_path / "home"))
    files = home.rows(f"""
        select if(area = 'racecar', folder, file_name), list(load_id) from fct_file_loads
        where area = '{areas[0]}' and status = 'loaded' group by all order by all""")
    assert len(files) > 1
    for name, loads in files:
        publish_alone(home, areas, loads)
        assert draw(home, areas, name) > 0
