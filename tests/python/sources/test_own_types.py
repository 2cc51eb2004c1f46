"""A file's own types, its encoding and its folders, from a sample to the rows."""

import io
import re
import zipfile
from datetime import date, timedelta

import openpyxl
import pyarrow as pa
import pytest
from harness import zipped
from saved_tables import parquet, workbook

from loaders.errors import BadFileError, UsageError


def test_parquet_strings_stay_text_and_small_integers_numbers(project):
    content = parquet(
        version=["1.10", "1.1"], day=["2024-06-01", None], date_id=pa.array([20240601, 2], "int32")
    )
    assert project.add(content) == {"version": "varchar", "day": "varchar", "date_id": "bigint"}
    assert project.read(content)["t"] == [(1, "1.10", "2024-06-01", 20240601), (2, "1.1", None, 2)]


def test_text_cells_stay_text_unless_they_are_plainly_amounts(project):
    content = workbook(s=[["version", "paid", "n"], ["1.10", "1.10", 1.1], ["1.1", "12.00", 2]])
    types = {"version": "varchar", "paid": "decimal(18,2)", "n": "decimal(18,2)"}
    assert project.add(content) == types
    assert [row[1] for row in project.read(content)["t"]] == ["1.10", "1.1"]


def test_a_duration_keeps_its_sign(project):
    book = openpyxl.Workbook()
    for row in ["who", "overtime"], ["a", -timedelta(minutes=90)], ["b", timedelta(hours=26)]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    project.add(content.getvalue())
    assert [row[2] for row in project.read(content.getvalue())["t"]] == [-1.5, 26]


def test_a_formula_with_no_saved_value_rejects_its_row(project):
    project.add("item,qty,note\na,1,x\n")
    rows = [["item", "qty", "note"], ["a", 1], ["b", 2, '=""'], ["c", "=B2*2"], ["=A2", "=B2"]]
    with zipfile.ZipFile(io.BytesIO(workbook(other=[["=1"]], s=rows))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet3.xml"  # Excel saves empty text so
    parts[sheet] = parts[sheet].replace(b'<c r="C3"', b'<c r="C3" t="str"')
    found = project.read(zipped(parts))
    assert found["t"] == [(2, "a", 1, None), (3, "b", 2, None)]
    assert [(line, reason[:28]) for line, reason in found["rejects"]] == [
        (line, "a formula has no saved value") for line in (4, 5)
    ]
    project.edit("name: t\n", "name: u\n")
    with pytest.raises(UsageError, match="no saved value"):
        project.add(workbook(s=[["item", "qty"], ["a", "=1+1"]]))


def test_a_western_code_page_is_shown_and_written_down(project):
    project.add("name,n\nMüller,1\n".encode("cp1252"))
    assert project.added.survey.words == {"cp1252": ["Müller"]}
    assert "encoding: cp1252" in project.text()
    assert project.read("name,n\nMüller,1\n")["t"] == [(2, "Müller", 1)]


def test_another_code_page_is_offered_with_its_words(project):
    content = "交易日期,金额\n北京市超市,1\n上海市餐厅,2\n".encode("gb18030")
    with pytest.raises(UsageError, match=r"'交易日期' if in gb18030.*`--encoding gb18030`"):
        project.add(content)
    project.add(content, encoding="gb18030")
    assert project.read(content)["t"][0] == (2, "北京市超市", 1)


def test_a_code_page_that_many_words_show_is_written_down_with_no_question(project):
    towns = "北京 上海 天津 重庆 广州 深圳 成都 武汉 西安 南京 杭州 苏州"
    towns += " 青岛 大连 厦门 长沙 郑州 济南 昆明"
    content = "城市,金额\n" + "".join(f"{each}市超市,1\n" for each in towns.split())
    project.add(content.encode("gb18030"))
    assert "encoding: gb18030" in project.text()
    assert project.read(content.encode("gb18030"))["t"][0] == (2, "北京市超市", 1)


def test_the_environment_settles_nothing_for_a_users_source(project, monkeypatch):
    monkeypatch.setenv("FILEMART_DATE_ORDER", "mdy")
    project.add("day,n\n2024-06-01,1\n")
    with pytest.raises(BadFileError, match="`date_order: dmy`"):
        project.read("day,n\n1/2/2024,1\n")
    project.edit("mode: append", "mode: append\n            date_order: dmy")
    assert project.read("day,n\n1/2/2024,1\n")["t"] == [(2, date(2024, 2, 1), 1)]


def test_folders_named_with_a_value_are_columns_and_tell_equal_files_apart(project):
    content = parquet(sku=["a"], n=[1])
    places = ["year=2023/region=north", "year=2023/region=a%2Fb", "year=2024/region=north"]
    types = project.add({f"{place}/part.parquet": content for place in places})
    assert types == {"sku": "varchar", "n": "bigint", "year": "bigint", "region": "varchar"}
    for value, region in ("a%2Fb", "a/b"), ("__HIVE_DEFAULT_PARTITION__", None):
        found = project.read(content, folders=("year=2023", f"region={value}"))
        assert (found["t"], found["findings"]) == ([(1, "a", 1, 2023, region)], [])
    with pytest.raises(BadFileError, match="no folder such as year=VALUE"):
        project.read(content)
    project.edit("mode: append", "mode: append\n            overlap: keep")
    places += [f"shop={number}/{places[0]}" for number in (1, 2)]
    loaded = project.load(**{f"t/{place}/part.parquet": content for place in places})
    assert [entry.status for entry in loaded.entries] == ["loaded"] * 5
    found = project.read(content, folders=tuple(places[-1].split("/")))
    assert re.match("The column shop is new", found["findings"][0])
