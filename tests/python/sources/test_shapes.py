"""Files that change shape, under the manual's weather loader and under a drafted source."""

import re
from datetime import date

import pyarrow as pa
import pytest
from harness import ROOT
from saved_tables import workbook
from sources.test_formats import lines, parquet

from loaders.errors import BadFileError, FilemartError
from loaders.sources import sources

OWN = "Station,Date,Rain (mm)\nOMA,2024-06-01,12.5\n"
DAY = date(2024, 6, 1)
OWN_ROWS = """import pyarrow as pa
from loaders.records import RawBatch
from loaders.sources import source
def read(file):
    yield RawBatch(source("weather", "days"), pa.table(eval(file.open().read())))
"""


@pytest.fixture
def weather(project):
    page = (ROOT / "docs" / "extending.md").read_text()
    for name, content in re.findall(r"`([\w/]*weather\w*\.\w+)`:\n\n```\w+\n(.*?)```", page, re.S):
        project.save(name, content)
    return project


@pytest.fixture(params=["the manual's loader", "drafted"])
def rain(request, project):
    """Reads a file, and gives its rows less their lines, and its findings."""
    name = "t"
    if request.param == "drafted":
        project.add(OWN)
    else:
        name = "weather"
        request.getfixturevalue("weather")

    def read(content):
        found = project.read(content, source=name)
        return [row[1:] for row in found.get("t") or found["weather_days"]], found["findings"]

    return read


def test_a_renamed_column_is_quarantined_with_the_line_that_accepts_it(rain, project):
    renamed = "Station,Date,Rainfall,Snow\nOMA,2024-06-01,7,3\n"
    with pytest.raises(
        BadFileError, match=r"Rain.* is missing, and Rainfall may be its new"
    ) as raised:
        rain(renamed)
    [line, name] = re.search(r"`(config: .*?)` in (\S+),", str(raised.value)).groups()
    project.edit(
        re.search(r"config: \{meta: \{aliases: \[\"?Rain.*?\}\}", project.text(name))[0], line, name
    )
    new_column = "The column Snow is new. It is kept in the archive, and is in no mart."
    assert rain(renamed) == ([("OMA", DAY, 7)], [new_column])
    assert rain(OWN) == ([("OMA", DAY, 12.5)], [])


def test_inches_never_load_as_millimetres(rain):
    with pytest.raises(BadFileError, match=r"Rain \(in\) has another unit than rain_mm"):
        rain("Station,Date,Rain (in)\nOMA,2024-06-01,2\n")
    for headers, cells in ("Rain (in),Rain (mm)", "2,50.5"), ("Rain (mm),Rain (in)", "50.5,2"):
        assert rain(f"Station,Date,{headers}\nOMA,2024-06-01,{cells}\n")[0] == [("OMA", DAY, 50.5)]


def test_the_format_may_change(rain):
    records = [{"Station": "OMA", "Date": "2024-06-01", "Rain": 1.5}] * 2
    sheet = [list(records[0]), list(records[0].values())]
    for content in (
        lines(records),
        parquet(pa.Table.from_pylist(records)),
        workbook(a=sheet, b=sheet),
    ):
        assert rain(content) == ([("OMA", DAY, 1.5)] * 2, [])


def test_a_column_may_be_optional_or_ignored(project):
    project.add("a,b,c\nx,1,2\n")
    with pytest.raises(BadFileError, match=r"c is missing.*optional: true"):
        project.read("a,b\nx,1\n")
    project.edit("c, data_type: bigint", "c, data_type: bigint, config: {meta: {optional: true}}")
    project.edit("mode: append", "ignore: [D]")
    found = project.read("a,b,d\nx,1,5\n")
    assert (found["t"], found["findings"]) == ([(2, "x", 1, None)], [])


def test_a_unit_that_is_declared_nowhere_must_be_that_of_earlier_files(project):
    project.add("site,rain\na,1\n")
    files = {f"{unit}.csv": f"site,rain ({unit})\n{unit},1\n" for unit in ("mm", "in", "MM")}
    entries = project.load(**files).entries
    assert [each.status for each in entries] == ["loaded", "quarantined", "loaded"]
    assert "unit of rain is in, where load 1 has mm" in entries[1].reason
    assert (project.path / "quarantine" / entries[1].original_path).exists()


def test_rows_from_a_loaders_own_code_are_checked_too(weather):
    weather.save("rows_loader.py", OWN_ROWS)
    weather.edit("weather_loader", "rows_loader", "_weather__sources.yml")

    def read(**columns):
        return weather.read(repr({"line_number": [1, 2], **columns}), source="weather")

    days = ["2024-06-01"] * 2
    with pytest.raises(BadFileError, match="station is missing"):
        read(place=["a", "b"], when=days)
    with pytest.raises(BadFileError, match="its rain_mm does not fit"):
        read(station=["a", "b"], observed_on=days, rain_mm=["wet", "dry"])
    found = read(station=["a", "b"], observed_on=[days[0], None], rain_mm=[1, 2], wind=[3, 4])
    assert (found["weather_days"], found["rejects"]) == ([(1, "a", DAY, 1)], [(2, "no date")])
    assert found["findings"][0].startswith("The column wind is new")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("spelling: flag", "spelling: clok", "is clok. The choices are accounting, clock"),
        ("spelling:", "speling:", "has the key speling. The choices are aliases, spelling"),
        ("config: {meta: {spelling: flag}}", "aliases: [x]", "has the key aliases"),
        ("    loader: loaders.tables\n", "", "t has no loader"),
        ("schema: raw", "schema: rwa", "needs `schema: raw`"),
        ("columns:", "colums:", "has the key colums. The choices are name,"),
        ("mode: merge", "mode: upsert", "The choices are append, merge, replace, snapshot"),
        ("key: [a]", "key: [c]", "needs c, which is not among its columns (a, b)"),
        ("varchar", "text", "is text. The choices are varchar, integer"),
        ("varchar", "decimal(9,2)", "has the key 2)"),
        ("- {name: a", "- {{name: a", "on line"),
    ],
)
def test_a_slip_in_a_sources_file_is_one_line(project, old, new, message):
    project.add("a,b\nx,true\n", key=("a",))
    project.edit(old, new)
    with pytest.raises(FilemartError) as raised:
        sources(project.path)
    [line] = str(raised.value).splitlines()
    assert "_t__sources.yml: " in line
    assert message in line
