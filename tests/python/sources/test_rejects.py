"""What is published of a rejected row, and of a key that is no setting."""

import json

import pyarrow as pa
import pytest

from filemart.workspace import Workspace
from loaders.records import InputFile

GOOD = "".join(f"{number},111-11-1111,1.50\n" for number in range(9))


def rejects(content, name="a.csv"):
    batches = Workspace.here().area("t").read(InputFile(name, content.encode()))
    return [reject for batch in batches for reject in batch.rejects]


@pytest.mark.parametrize("ignore", ["ssn", "other"], ids=["ignored", "new"])
def test_a_reject_shows_no_column_that_the_mart_lacks(project, ignore):
    project.add("id,qty\n1,1.50\n")
    assert rejects("id,qty\n1,1\n2,2\n3,many\n4\n5,5\n")[0].raw_text == "3,many"
    project.edit("mode: append", f"mode: append\n            ignore: [{ignore}]")
    bad = ["20,555-55-5555,many", "21,555-55-5555", '22,"555-55-5555,1', "23,555-55-5555,1,2"]
    found = rejects("id,ssn,qty\n" + "\n".join(bad) + f"\n{GOOD}\nSee 555-55-5555,,\n")
    assert [each.raw_text for each in found] == ['{"id": "20", "qty": "many"}', "", "", "", ""]
    found += rejects("id,qty,ssn\n" + "1,1,555:55:55\n" * 9 + "2,2,555:55:5")
    lines = [json.dumps({"id": 1, "qty": qty, "ssn": "555"}) for qty in (1, 2, 3, "many")]
    found += rejects("\n".join([*lines, '{"id": 5, "ssn": "555"']) + "\n", "a.jsonl")
    assert len(found) == 8
    assert "555" not in repr(found)


def as_release_0_2_0_stored(found):
    """Whole lines, and no mark that they were screened."""
    rows = [each._replace(raw_text="3,555,many")._asdict() for each in found]
    return pa.Table.from_pylist(rows)


def test_earlier_rejects_stay_private_and_an_unknown_setting_is_reported_once(project, monkeypatch):
    project.add("id,qty\n1,1\n", key="id")
    for name in "plain", "wider":
        project.filemart("add", name, "samples/sample.csv")
    project.edit("mode: merge", "mode: merge\n            ignore: [ssn]")
    project.edit("qty, data_type: bigint", "qty, data_type: bigint, meta: {min: 0}")
    wide = "id,ssn,qty\n1,x,1\n2,y,2\n3,555,many\n"
    monkeypatch.setattr("filemart.lake.ingest.reading._reject_rows", as_release_0_2_0_stored)
    project.load(**{"t/a.csv": wide, "wider/a.csv": wide, "plain/a.csv": "id,qty\n1,1\n2,2\n3,x\n"})
    project.drop("t/b.csv", wide + "4,z,4\n")
    said = project.filemart("run", status=3)
    assert "`min`, in the meta of the column t.qty, is no setting" in said
    assert project.rows("select area, file_name, raw_text from fct_rejected_rows order by all") == [
        ("plain", "a.csv", "3,555,many"),
        ("t", "a.csv", ""),
        ("t", "b.csv", '{"id": "3", "qty": "many"}'),
        ("wider", "a.csv", ""),
    ]
    assert "`min`" not in project.filemart("run")
