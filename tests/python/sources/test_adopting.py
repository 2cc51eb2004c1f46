"""`filemart add` on a source that exists: its new columns, its types and the user's edits."""

from decimal import Decimal

import pytest
import yaml

from loaders.errors import UsageError

FIRST = "id,amount\n1,5\n"
WIDER = "id,amount,Note (en)\n2,1.5,hi\n"


def models(project):
    return {path: path.read_text() for path in project.path.glob("models/*/t/*")}


def contract(project):
    [model] = yaml.safe_load(project.text("fct_t.yml"))["models"]
    return {each["name"]: (each["data_type"], each["description"]) for each in model["columns"]}


def test_the_same_samples_change_nothing(project):
    project.add(WIDER, key=("id",))
    drafted = models(project)
    project.add(WIDER)
    assert models(project) == drafted


def test_a_new_column_and_a_wider_type_join_the_users_edits(project):
    project.add(FIRST, key=("id",))
    project.edit(
        "{name: amount, data_type: bigint}", "name: amount\n            data_type: bigint # net"
    )
    project.edit("    amount,", "    amount * 100 as amount, -- in cents", "stg_t__rows.sql")
    project.edit(
        '""\n      - name: load_id', ">\n          In cents.\n      - name: load_id", "fct_t.yml"
    )
    project.edit("\n", "\r\n", "fct_t.sql")
    assert project.add(WIDER) == {"id": "bigint", "amount": "decimal(18,2)", "note_en": "varchar"}
    assert "# net\n          - {name: note_en" in project.text()
    assert "-- in cents\n    note_en,\n    load_id," in project.text("stg_t__rows.sql")
    assert (
        b"amount,\r\n    note_en,\r\n" in (project.path / "models/marts/t/fct_t.sql").read_bytes()
    )
    assert list(contract(project).items())[1:3] == [
        ("amount", ("decimal(18,2)", "In cents.\n")),
        ("note_en", ("varchar", "")),
    ]
    assert project.read(FIRST)["t"] == [(2, 1, 5, None)]


def test_a_column_that_the_user_took_out_of_the_models_stays_out(project):
    project.add("id,secret,amount\n1,x,5\n")
    project.edit("    secret,\n", "", "stg_t__rows.sql")
    project.add("id,secret,amount,note\n1,x,5,y\n")
    assert "secret" not in project.text("stg_t__rows.sql")
    assert "note" in project.text("stg_t__rows.sql")


def test_models_that_were_rewritten_are_left_to_their_owner(project):
    project.add(FIRST)
    project.save("models/marts/t/fct_t.sql", "select id, amount, load_id, line_number from x")
    project.add(WIDER)
    assert "note_en" in project.text()
    assert "note_en" not in contract(project)
    assert "fct_t.sql" in [path.name for path in project.added.written.by_hand]


def test_a_draft_takes_another_key_or_mode_unless_that_would_undo_edits(project):
    project.add(FIRST)
    project.edit('description: ""', "description: Ours.")
    project.add(FIRST, mode="snapshot", key=("id",))
    assert "Ours." in project.text()
    assert "columns: [id]" in project.text("fct_t.yml")
    project.edit("select", "-- Ours.\nselect", "fct_t_history.sql")
    edited = models(project)
    with pytest.raises(UsageError, match=r"fct_t_history\.sql has edits"):
        project.add(FIRST, mode="merge")
    assert models(project) == edited


def test_a_renamed_column_is_not_adopted_as_a_new_one(project):
    project.add(FIRST)
    drafted = models(project)
    with pytest.raises(UsageError, match="amount is missing, and amount_due may be its new name"):
        project.add("id,amount_due\n1,5\n")
    assert models(project) == drafted


def test_a_rename_among_the_samples_is_pointed_out_and_can_be_accepted(project):
    samples = {"a.csv": "id,lat,lon\n1,2,3\n", "b.csv": "id,latitude,longitude\n4,5,6\n"}
    project.add(samples)
    pairs = set(project.added.survey.likely_renames())
    assert pairs == {("lat", "latitude"), ("lon", "longitude")}
    assert list(project.add(samples, renamed={new: old for old, new in pairs})) == [
        "id",
        "lat",
        "lon",
    ]
    assert project.read(samples["b.csv"])["t"] == [(2, 4, 5, 6)]
    assert "latitude" not in project.text("fct_t.sql")


def test_a_new_list_gets_a_mart(project):
    project.add('[{"id": 1}]', key=("id",))
    project.edit('description: ""', "description: Ours.")
    project.add('[{"id": 1, "parts": [{"id": 5}]}]')
    assert project.read('[{"id": 1, "parts": [{"id": 5}]}]')["t__parts"] == [(1, 1, 5)]
    assert "id,\n    list_position,\n    id_2," in project.text("fct_t__parts.sql")


def test_past_files_are_read_again_once_and_only_for_a_change_that_matters(project):
    project.add(FIRST)
    [first] = project.load(**{"a.csv": FIRST + "2,1.5\n"}).entries
    project.edit('description: ""', "description: Ours.")
    assert (first.rows_rejected, project.load().entries) == (1, [])
    project.add(WIDER)
    assert [(e.load_id, e.rows_loaded) for e in project.load().entries] == [(first.load_id, 2)]
    assert project.load().entries == []


@pytest.mark.slow
def test_types_may_change_under_rows_that_are_loaded_or_withdrawn(project):
    project.add("id,amount,code\n1,5,x\n", key=("id",))
    project.drop("t/a.csv", "id,amount,code\n1,5,x\n")
    project.drop("t/b.csv", "id,amount,code,note\n2,6,7,kept\n")
    assert "The column note is new" in project.filemart("run", status=3)
    project.filemart("withdraw", "a.csv")
    project.add("id,amount,code,note\n3,1.5,8,hi\n")
    project.edit("code, data_type: varchar", "code, data_type: bigint")
    project.edit("code\n        data_type: varchar", "code\n        data_type: bigint", "fct_t.yml")
    project.filemart("run")
    assert project.rows("select id, amount, code, note from fct_t") == [(2, Decimal(6), 7, "kept")]
    assert project.rows("from fct_findings") == []
