"""filemart convert."""

import gzip
import json

from devices.reading import T
from harness import zipped


def parsed(output):
    return list(map(json.loads, output.splitlines()))


def test_table_to_json_lines_and_back(bare_home):
    table = f'timestamp,v,note\n{T},-1.5,"größer, ""quoted"""\n{T},007,\n'
    (bare_home.path / "a.csv.gz").write_bytes(gzip.compress(table.encode()))
    lines = bare_home.filemart("convert", "a.csv.gz")
    assert parsed(lines)[1] == {"timestamp": T, "v": "007", "note": ""}
    assert bare_home.filemart("convert", "-", "--to", "csv", stdin=lines) == table


def test_table_has_every_field_and_no_formula(bare_home):
    document = '[{"a": {"b": true}}, {"=c": "@SUM(1)", "d": -1}]'
    output = bare_home.filemart("convert", "-", "--to", "csv", stdin=document)
    assert output == "a.b,'=c,d\ntrue,,\n,'@SUM(1),-1\n"


def test_type_comes_from_the_landing_folder_or_the_option(bare_home):
    path = bare_home.drop("devices/mtconnect_log/mill/a.txt", f"{T}|load|4\n")
    expected = [{"timestamp": T, "name": "load", "value": "4"}]
    assert parsed(bare_home.filemart("convert", path)) == expected
    piped = bare_home.filemart("convert", "-", "--type", "mtconnect_log", stdin=path.read_text())
    assert parsed(piped) == expected


def test_what_is_left_out_is_named(bare_home):
    path = bare_home.drop("a.zip", zipped({"a.jsonl": '{"v": 1}\n{"v"\n', "b.xml": "<a><b>"}))
    output = bare_home.filemart("convert", path, status=3)
    assert output.startswith('{"v": 1}\n')
    assert "a.zip/a.jsonl, line 2: not JSON" in output
    assert "a.zip/b.xml: line 1: the XML is cut short" in output


def test_wrong_calls(bare_home):
    assert "no such file" in bare_home.filemart("convert", "gone.xml", status=2)
    assert "no named group" in bare_home.filemart("convert", "-", "--pattern", "x", status=2)
    assert "nothing for pmup" in bare_home.filemart("convert", "-", "--type", "pmup", status=2)
