"""What CONTRIBUTING.md asks of the code and the manual."""

import ast
import json
import re
import shutil
from collections import defaultdict
from functools import cache

import pytest
from harness import ROOT

from filemart.cli import manual
from filemart.cli.app import app, register_commands

CODE = [*ROOT.glob("filemart/**/*.py"), *ROOT.glob("loaders/**/*.py")]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
MANUAL = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))

# A package or module may import only those of later rows.
LAYERS = [
    "filemart.__main__",
    "filemart.cli filemart.__init__",
    "filemart.api",
    "filemart.broker filemart.dashboard filemart.demo",
    "filemart.notify filemart.past",
    "filemart.build",
    "filemart.project",
    "filemart.lake",
    "filemart.database",
    "filemart.workspace filemart.errors filemart.process filemart.progress filemart.results",
    "loaders.areas",
    "loaders.checks loaders.tables loaders.many_senders",
    "loaders.rules",
    "loaders.modes loaders.privacy",
    "loaders.formats",
    "loaders.sources",
    "loaders.sql",
    "loaders.project loaders.records loaders.doubts",
    "loaders.settings",
    "loaders.errors loaders.hashing",
]


@cache
def imports():
    """Pairs of (importer, imported), each as the parts of its name."""
    return [
        (path.relative_to(ROOT).with_suffix("").parts, (*node.module.split("."), name.name))
        for path in CODE
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and re.match("filemart|loaders", node.module)
        for name in node.names
    ]


def test_imports_go_one_way():
    depth = {tuple(n.split(".")): at for at, layer in enumerate(LAYERS) for n in layer.split()}
    packages = {(a[:2], b[:2]) for a, b in imports() if a[:2] != b[:2]}
    assert [(a, b) for a, b in sorted(packages) if depth[a] >= depth[b]] == []


def test_storage_and_the_ledger_know_nothing_of_what_is_built_on_them():
    depth = {"verify": 0, "purge": 0, "ingest": 1, "storage": 3}
    inside = {(a[2], b[2]) for a, b in imports() if a[:2] == b[:2] == ("filemart", "lake")}
    assert [(a, b) for a, b in sorted(inside) if depth.get(a, 2) > depth.get(b, 2)] == []


def test_only_a_command_asks_where_it_is():
    asking = re.compile(r"Workspace\.here\(|project_dir\(")
    found = [path for path in ROOT.glob("filemart/**/*.py") if asking.search(path.read_text())]
    others = {path.name for path in found if path.parent.name != "cli"}
    assert others <= {"workspace.py", "child.py", "blob_plugin.py"}  # each starts a process's work


def test_only_the_build_imports_dbt():
    importing = re.compile(r"^ *(from|import) dbt(_common)?\b", re.M)
    found = [path for path in CODE if importing.search(path.read_text())]
    assert [path for path in found if not path.is_relative_to(ROOT / "filemart/build")] == []


def test_an_area_knows_no_other_area():
    between = [(a, b) for a, b in imports() if a[:2] == b[:2] == ("loaders", "areas")]
    assert [(a, b) for a, b in between if a[2] != b[2]] == []


def test_each_command_is_found_by_importing_only_its_own_module(bare_home):
    """Forks have most of filemart imported already, and would hide a circular import."""
    script = """import sys
for command in sys.argv[1].split():
    for name in [each for each in sys.modules if each.startswith(("filemart", "loaders"))]:
        del sys.modules[name]
    from filemart.cli.app import app, register_commands
    register_commands([command])
    print(*(each.callback.__name__ for each in app.registered_commands))"""
    register_commands([])
    of_module = defaultdict(list)
    for each in app.registered_commands:
        of_module[each.callback.__module__].append(each.callback.__name__)
    found = bare_home.script(script, " ".join(own[-1] for own in of_module.values()))
    for own, line in zip(of_module.values(), found.splitlines(), strict=True):
        assert set(line.split()) - {"dashboard"} == set(own) - {"dashboard"}  # `erase` draws too


def test_the_reference_of_commands_is_current():
    assert (ROOT / "docs" / "commands.md").read_text() == manual.page()


def test_every_setting_is_documented():
    variable = re.compile(r"\b(?:FILEMART|AZURE_STORAGE)_[A-Z_]*[A-Z]\b")
    code = [*CODE, *ROOT.glob("macros/**/*.sql"), *ROOT.glob("*.yml")]
    used = {name for path in code for name in variable.findall(path.read_text())}
    for path in ROOT.glob("filemart/build/engines/*/settings.py"):
        endings = re.findall(r'setting\("(\w+)"', path.read_text())
        used |= {f"FILEMART_{path.parent.name.upper()}_{ending}" for ending in endings}
    an_example = "FILEMART_SFTP_PASSWORD_ORDERS"
    assert used == set(variable.findall(MANUAL)) - {an_example}


def test_every_mart_is_in_the_manual():
    folders = ("marts/*", "filemart/audit")
    marts = [path.stem for each in folders for path in ROOT.glob(f"models/{each}/*.sql")]
    assert [mart for mart in marts if f"`{mart}`" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{target}#{anchor}"


@pytest.fixture(scope="module")
def documented(made_once, demo):
    """A copy of the demo, after `dbt docs generate`."""

    def make(home):
        for folder in ("warehouse", "lake"):
            shutil.copytree(demo.path / folder, home.path / folder)
        home.dbt("docs", "generate")

    return made_once("documented", make)


def artifact(home, name):
    return json.loads((home.path / "target" / f"{name}.json").read_text())


def test_dbt_docs_describe_every_source_model_and_mart_column(documented):
    manifest, catalog = artifact(documented, "manifest"), artifact(documented, "catalog")
    tables = catalog["nodes"] | catalog["sources"]
    missing = []
    for key, node in (manifest["nodes"] | manifest["sources"] | manifest["exposures"]).items():
        if node["resource_type"] not in ("test", "operation") and not node["description"]:
            missing.append(key)
        if node["resource_type"] in ("source", "seed") or "marts" in node["fqn"][1:2]:
            described = {n.lower() for n, c in node.get("columns", {}).items() if c["description"]}
            columns = tables.get(key, {}).get("columns", [])
            missing += [f"{key}.{name}" for name in columns if name.lower() not in described]
    assert missing == []
    assert len(tables) > 100


def test_every_mart_has_a_contract_and_a_tested_key(documented):
    nodes = artifact(documented, "manifest")["nodes"].values()
    keyed = {
        node["attached_node"]
        for node in nodes
        if node.get("test_metadata", {}).get("name") == "unique_and_not_null"
    }
    marts = [n for n in nodes if n["resource_type"] == "model" and n["fqn"][1] == "marts"]
    assert [m["name"] for m in marts if not m["config"]["contract"]["enforced"]] == []
    assert [m["name"] for m in marts if m["unique_id"] not in keyed] == []


@pytest.mark.slow
def test_every_areas_sources_are_fresh_after_the_demo(documented):
    documented.dbt("source", "freshness")
    sources = artifact(documented, "manifest")["sources"]
    results = artifact(documented, "sources")["results"]
    assert {each["unique_id"]: each["status"] for each in results} == {
        key: "pass" for key, source in sources.items() if source["loader"]
    }
