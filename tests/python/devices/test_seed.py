"""seeds/device_types.csv, as people save and mistype it."""

import re

import pytest
import yaml

from loaders.areas.devices.missing import USUAL_MARKERS
from loaders.areas.devices.names import Role
from loaders.areas.devices.seed import declared, row_for, usual_names
from loaders.areas.devices.spec import DeviceSpec
from loaders.errors import BadFileError
from loaders.project import bundled_project
from loaders.records import InputFile
from loaders.settings.schema import settings_of


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("device_type,time_field,time_zone,note\npump,Zeit°,CET\n", "utf-8"),
        ('Our types\r\n\r\nTime Zone; Device Type ;time_field\r\nCET;"Pump";Zeit°\r\n;;', "cp1252"),
        ("sep=\t\ndevice_type\ttime_field\ttime_zone\nPUMP\tZeit°\tCET\n", "utf-16"),
        ("device_type,time_field,time_zone\npump,Zeit°,CET\npump,Zeit°,CET\n", "utf-8-sig"),
    ],
)
def test_seed_as_people_save_it(seed, text, encoding):
    seed.write_bytes(text.encode(encoding))
    assert declared("pump") == {"time_field": "Zeit°", "time_zone": "CET"}
    assert declared("other") == {}


@pytest.mark.parametrize(
    ("columns", "cells", "message"),
    [
        ("format", "yaml", "format of the type is yaml. The choices are csv, xml"),
        ("format", "log", "the format log needs a pattern"),
        ("time_zone", "Mars", "Use a name such as Europe/Berlin"),
        ("time_format", "%H:%M", "a pattern with the whole date"),
        ("time_format", "%Y-%m-%d %I:%M", "a pattern with the whole date"),
        ("pattern", "(?P<a>", "not a regular expression"),
        ("pattern", "(a)", "no named group"),
        ("pattern", "(?P<a>x{1,2})", "put quotes around a cell that holds a comma"),
        ("pattern", "(?P<a>(x{99999}){99999})", "Its repeats ask for over"),
        ("layout", "Ih", "must start with the byte order"),
        ("layout", "<99999999999B", "A record must have from 1 to"),
        ("layout,field_names", "<Ih,at", "1 names for the layout's 2 fields"),
        ("timezon", "CET", "there is no column 'timezon'"),
        ("format", "xml\nbad,csv", "an earlier line declares the same type differently"),
        ("markers", "-999;none", "Use numbers with spaces between them"),
        ("encoding", "klingon", "such as utf-8"),
    ],
)
def test_mistyped_row_is_named_and_stops_only_its_type(seed, columns, cells, message):
    seed.write_text(f"device_type,{columns}\ngood\nbad,{cells}\n")
    with pytest.raises(BadFileError, match=rf"line [34] \(bad\): .*{re.escape(message)}"):
        declared("bad")
    assert declared("good") == {}


def test_edit_is_seen_by_a_running_process(seed):
    for field in ("at", "when"):
        seed.write_text(f"device_type,time_field\npump,{field}\n")
        assert declared("pump") == {"time_field": field}


def test_a_file_keeps_the_row_that_it_was_first_read_with(seed):
    file = InputFile("a.csv", b"", ("pump",))
    seed.write_text("device_type,time_zone\npump,CET\n")
    row_for(file)
    seed.write_text("device_type,time_zone\npump,UTC\n")
    assert row_for(file) == {"time_zone": "CET"}


def test_a_usual_name_can_be_added_and_a_mistyped_one_is_named(seed):
    names = seed.with_name("device_fields.csv")
    names.write_text("field,role\nZeit,time\n")
    assert usual_names().role("Body.ZEIT (UTC)") == Role.TIME
    names.write_text("field,role\nZeit,clock\n")
    with pytest.raises(BadFileError, match="line 2: role is 'clock': use device id"):
        usual_names()


def test_every_column_and_role_is_described():
    header = (bundled_project() / "seeds/device_types.csv").read_text().partition("\n")[0]
    _, fields, _ = yaml.safe_load((bundled_project() / "seeds/devices.yml").read_text())["seeds"]
    assert set(header.split(",")) == {"device_type", "note", *settings_of(DeviceSpec)}
    manual = (bundled_project() / "docs/devices.md").read_text().splitlines()
    rows = [f"| `{key}` | {each.help} |" for key, each in settings_of(DeviceSpec).items()]
    assert [row for row in rows if row not in manual] == []
    assert [role for role in Role if f"`{role}`" not in str(fields)] == []


def test_the_loader_knows_the_markers_that_the_models_do():
    sql = (bundled_project() / "models/staging/devices/stg_devices__fields.sql").read_text()
    assert (
        set(map(float, re.search(r"field_number in \((.*?)\)", sql)[1].split(","))) == USUAL_MARKERS
    )
