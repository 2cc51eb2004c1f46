"""In the past too, a file's later version takes the place of its earlier one."""

import pytest
from lakes import open_ledger

from filemart.lake.ingest import amend
from filemart.past.rewinding import rewind


@pytest.mark.parametrize("withdrawn", [["1"], ["1", "3"]])
def test_versions_stay_one_file_after_a_withdrawal_and_a_new_reading(project, tmp_path, withdrawn):
    project.add("id,qty\n1,1\n", same_name="replaces")
    for qty in (1, 2, 3):
        project.load(**{"a.csv": f"id,qty\n1,{qty}\n"})
    position = open_ledger().position
    for load_id in withdrawn:
        amend.withdraw(open_ledger(), load_id)
    project.edit("qty, data_type: bigint", "qty, data_type: double")
    project.load()

    loads = rewind(open_ledger(), position, ["t"], tmp_path).ledger.loads(status=["loaded"])
    assert (len(loads), len({each.series for each in loads})) == (3, 1)
