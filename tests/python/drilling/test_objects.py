"""Headers, trajectories, versions and the files that are not read."""

from datetime import datetime

import pytest
from drilling.fixtures import NIL, Staged, header, log, station, trajectory, version_2

from filemart.demo.samples.witsml import document, element
from loaders.errors import BadFileError, NotReadError


@pytest.mark.parametrize(
    "text",
    [
        header("wellbore", "W/B", name="Main", md=(5, "ft")),
        document(
            "wellbore",
            element("wellbore", "W/B", name="Main", mdCurrent=(5, "ft")),
            version="1.3.1.1",
        ),
        version_2("Wellbore", "B", "Main", '<Md uom="ft">5</Md>', Well=("W", "The well")),
    ],
    ids=["1.4.1.1", "1.3.1.1", "2.0"],
)
def test_each_version_gives_the_same_wellbore(text):
    names = "well_uid", "wellbore_uid", "wellbore_name", "md", "md_unit"
    assert Staged(text).columns("wellbores", *names) == [("W", "B", "Main", 5, "ft")]


def test_nested_names_are_not_the_wells_own():
    datum = element("wellDatum", "KB", name="Kelly bushing")
    well = element("well", "W", datum, "<name>Own</name>", dTimSpud="2024-03-01T00:30:00+01:00")
    assert Staged(document("well", well)).columns("wells", "well_name", "spudded_at") == [
        ("Own", datetime(2024, 2, 29, 23, 30))
    ]


def test_names_stand_in_for_missing_uids_and_nil_uuids():
    assert Staged(header("well", "", name="A-1")).columns("wells", "well_uid") == [("A-1",)]
    staged = Staged(version_2("Wellbore", NIL, "Main", Well=(NIL, "A-1")))
    assert staged.columns("wellbores", "well_uid", "wellbore_uid") == [
        (f"{NIL}:A-1", f"{NIL}:Main")
    ]


def test_prefixed_namespace():
    text = log(["1,10"]).split("\n", 1)[1].replace("xmlns", "xmlns:w")
    text = text.replace("<", "<w:").replace("<w:/", "</w:")
    assert Staged(text).values() == {"GR": {1: 10}}


def test_bad_station_is_rejected_and_the_others_load():
    stations = station("a", 10, "NaN"), station("b", "deep"), station("c", ""), station("d", 40)
    staged = Staged(trajectory("W/B/T", *stations))
    assert staged.columns("stations", "md", "inclination") == [(10, None), (40, 0)]
    assert staged.reasons == [
        "trajectoryStation 2: md is 'deep', not a usable number",
        "trajectoryStation 3: no measured depth",
    ]
    assert staged.loaded == 2


def test_stations_stay_with_their_trajectory_through_a_long_file():
    stations = [station(f"s{n}", n) for n in range(2500)]
    both = element("trajectory", "W/B/1", *stations), element("trajectory", "W/B/2", stations[7])
    staged = Staged(document("trajectory", *both))
    assert staged.columns("trajectories", "trajectory_number", "trajectory_uid") == [
        (1, "1"),
        (2, "2"),
    ]
    expected = [(1, n) for n in range(2500)] + [(2, 7)]
    assert staged.columns("stations", "trajectory_number", "md") == expected


def test_any_other_object_is_its_fields_by_path():
    parts = [element("part", uid, od=(5, "in"), note=" ") for uid in "ab"]
    inner = '<rig uidRef="R">Big</rig><tag>x</tag><tag>y</tag>', *parts
    own = element("gadget", "W/B/G", *inner, dTimMade="2024-03-01T24:00:00+01:00")
    staged = Staged(document("gadget", "<documentInfo><owner>Us</owner></documentInfo>", own))
    assert staged.columns("objects", "object_type", "wellbore_uid", "object_uid") == [
        ("gadget", "B", "G")
    ]
    assert staged.columns("fields", "field_path", "field_place", "field_value", "unit")[4:] == [
        ("rig", "rig", "Big", None),
        ("rig/@uidRef", "rig/@uidRef", "R", None),
        ("tag", "tag", "x", None),
        ("tag", "tag[2]", "y", None),
        ("part/@uid", "part[1]/@uid", "a", None),
        ("part/od", "part[1]/od", "5", "in"),
        ("part/@uid", "part[2]/@uid", "b", None),
        ("part/od", "part[2]/od", "5", "in"),
    ]
    assert staged.tables["fields"][3]["field_time"] == datetime(2024, 3, 1, 23)


def test_fields_stay_with_their_object_through_a_long_file():
    staged = Staged(document("rig", *(element("rig", f"r{n}", n=n) for n in range(6000))))
    uids = dict(staged.columns("objects", "object_number", "object_uid"))
    fields = staged.columns("fields", "object_number", "field_value")[1::2]
    assert [(uids[number], value) for number, value in fields] == [
        (f"r{n}", str(n)) for n in range(6000)
    ]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.LAS", "VERS. 2.0", "a LAS log"),
        ("a.txt", "# Exported\n~Version\nVERS. 2.0 :", "a LAS log"),
        ("a.dlis", b"   1V1.00RECORD\x00", "a DLIS log"),
        ("a.xml", version_2("Log", "L", "Log"), "a log object of version 2.0"),
        ("a.xml", '<logs version="1.4" xmlns="urn:syslog"/>', "<logs> is not WITSML"),
        ("a.xml", "<wells/>", "<wells> is not WITSML"),
        ("MetaFileInfo.txt", "1  Surface", "not an XML file"),
        ("report.pdf", b"%PDF-1.7\x00\xff", "not an XML file"),
        ("empty", b"", "not an XML file"),
    ],
    ids=range(9),
)
def test_other_files_are_not_read(name, content, reason):
    with pytest.raises(NotReadError, match=reason):
        Staged(content, name)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.XML", "Access denied", "malformed"),
        ("a.txt", log(["1,10"])[:-20], "cut short"),
        ("a.xml", trajectory("T", station("a", 1)), "the trajectory has no wellbore"),
        ("a.xml", header("rig", "R", **{"x" * 1001: 1}), "path has over 1,000 characters"),
    ],
    ids=range(4),
)
def test_broken_witsml_is_refused(name, content, reason):
    with pytest.raises(BadFileError, match=reason):
        Staged(content, name)
