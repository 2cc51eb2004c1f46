"""A project with no areas, driven in this process, for tests that need no build."""

import shutil
import sys

import pytest
from harness import Home
from lakes import open_ledger

from filemart.lake.ingest.load import load_landing
from filemart.project.drafting import add_source
from filemart.project.drafting.choices import Choices
from filemart.workspace import Workspace
from loaders.areas import area
from loaders.records import InputFile
from loaders.sources import sources


def forget():
    sources.cache_clear()
    area.cache_clear()


class Project(Home):
    def save(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        forget()
        return path

    def add(self, content, name="sample.csv", **choices):
        """Draft the source `t` from one sample, or from {name: content}. Returns its types."""
        files = content if isinstance(content, dict) else {name: content}
        paths = [self.save(f"samples/{each}", files[each]) for each in files]
        own = [key for key in choices if key not in Choices.__dataclass_fields__]
        choices["settings"] = {key: choices.pop(key) for key in own}
        self.added = add_source(Workspace.here(), "t", paths, Choices(**choices))
        forget()
        return {
            each.name: each.data_type for each in Workspace.here().sources["t"].tables["t"].columns
        }

    def text(self, name="_t__sources.yml"):
        return next(self.path.glob(f"models/**/{name}")).read_text()

    def edit(self, old, new, name="_t__sources.yml"):
        path = next(self.path.glob(f"models/**/{name}"))
        assert old in path.read_text()
        self.save(path, path.read_text().replace(old, new))

    def read(self, content, name="a.csv", source="t", **placed):
        """Each table's rows as tuples that start with the line, and the rejects under `rejects`."""
        file = InputFile(name, content.encode() if isinstance(content, str) else content, **placed)
        found, counted = {"rejects": [], "loaders_findings": []}, 0
        for batch in Workspace.here().area(source).read(file):
            names = ["line_number", *(each.name for each in batch.table.columns)]
            rows = [tuple(map(row.get, names)) for row in batch.rows.to_pylist()]
            found.setdefault(batch.table.name, []).extend(rows)
            found["rejects"] += [each[:2] for each in batch.rejects]
            counted += batch.rows_loaded + len(batch.rejects)
        assert file.result.records in (None, counted)
        found["findings"] = [row[2] for row in found.pop("loaders_findings")]
        return found

    def load(self, **files):
        """Drop files, named by keyword or by `**{path: content}`, and load."""
        for name, content in files.items():
            self.drop(name if "/" in name else f"t/{name}", content)
        return load_landing(open_ledger(), lambda done, total: None)


@pytest.fixture
def project(tmp_path, made_once, monkeypatch):
    blank = made_once("no areas, unbuilt", lambda home: home.own_project("none"))
    home = Project(shutil.copytree(blank.path, tmp_path / "home"))
    monkeypatch.chdir(home.path)
    monkeypatch.setenv("FILEMART_HOME", str(home.path))
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setattr("filemart.lake.ingest.arrivals.SETTLE_SECONDS", 0)
    forget()
    yield home
    forget()
