"""`add` drafts names that every server takes, and knows what is too wide for SQL Server."""

import json
from dataclasses import replace

import pytest

from filemart.project.sqlserver_limits import too_large
from loaders.errors import UsageError
from loaders.records import RawTable
from loaders.settings import Column


def text_columns(number):
    return "\n".join(",".join(f"{word}{n}" for n in range(number)) for word in ("c", "v")) + "\n"


def table(number, data_type):
    return RawTable("t", tuple(Column(f"c{n}", data_type) for n in range(number)))


@pytest.mark.parametrize(
    ("data_type", "most"),
    [
        ("varchar", 300),
        ("bigint", 975),
        ("timestamp", 975),
        ("decimal(18,2)", 866),
        ("decimal(38,2)", 458),
        ("integer", 1010),
    ],
)
def test_how_many_columns_fit_depends_on_their_type(data_type, most):
    assert too_large([table(most, data_type)]) is None
    assert "Declare fewer columns" in too_large([table(1, "date"), table(most + 1, data_type)])


def test_a_name_that_someone_wrote_may_be_too_long():
    assert too_large([replace(table(1, "date"), name="t" * 100)]) is None
    assert "Shorten it to 100" in too_large([replace(table(1, "date"), name="t" * 101)])


def test_a_wide_source_is_drafted_for_duckdb_with_a_remark(project):
    assert len(project.add(text_columns(301), header="yes")) == 301
    [remark] = project.added.trial.remarks
    assert "only if you build on SQL Server. A row of t may take 7,826 bytes" in remark


def test_for_sql_server_it_is_refused_and_the_advice_lets_its_files_in(project, monkeypatch):
    monkeypatch.setenv("DBT_TARGET", "sqlserver")
    with pytest.raises(UsageError, match=r'7,826 bytes.*`ignore: "\*"`.*Nothing was written'):
        project.add(text_columns(301), header="yes")
    assert not (project.path / "models/staging/t").exists()

    project.add(text_columns(2), header="yes")
    project.edit("            mode:", '            ignore: "*"\n            mode:')
    read = project.read(text_columns(301))
    assert (read["t"], read["findings"]) == ([(2, "v0", "v1")], [])


def test_lists_with_long_or_deep_paths_get_short_names_of_their_own(project):
    long = "allowances_and_charges_" * 5
    record = {"id": 1, f"{long}a": [{"n": 2, "taxes": [{"n": 3}]}], f"{long}b": [{"n": 4}]}
    project.add(json.dumps([record]), name="a.json")
    read, cut = project.read(json.dumps([record]), name="a.json"), f"t__{long}"[:55]
    assert [read[name][0][-1] for name in (cut, "t__taxes", f"{cut}_2")] == [2, 3, 4]
    assert max(len(path.stem) for path in project.path.glob("models/*/t/*.sql")) <= 63


def test_long_headers_that_differ_late_stay_apart(project):
    asked = "How satisfied were you on the whole with the way in which we handled your"
    text = f"{asked} order,{asked} return,2024 {asked}\n1,2,3\n"
    assert max(map(len, project.add(text))) == 63
    assert project.read(f"2024 {asked},{asked} return,{asked} order\n3,2,1\n")["t"] == [
        (2, 1, 2, 3)
    ]


def test_a_source_has_a_name_that_leaves_room_for_those_of_its_models(project):
    project.save("a.csv", "id,n\n1,2\n")
    options = ["a.csv", "--mode", "snapshot"]
    assert "up to 44 characters" in project.filemart("add", "s" * 45, *options, status=2)
    project.filemart("add", "s" * 44, *options)
    assert max(len(path.stem) for path in project.path.glob("models/*/sss*/*.sql")) == 63
