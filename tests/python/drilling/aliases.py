"""Wellbores that files know in two ways: by name and by uid, or in version 1 and in version 2."""

from drilling.fixtures import NIL, header, log, station, version_2

from filemart.demo.samples.witsml import document, element

UUID = "5ed5bb6b-f6e5-465b-9779-d87220f9{:04}".format


def alias(uid, authority="1.4.1.1"):
    return f'<e:Aliases authority="{authority}"><e:Identifier>{uid}</e:Identifier></e:Aliases>'


def survey(uids, well, wellbore):
    stations = station("a", 10), station("b", 20)
    own = element("trajectory", uids, *stations, nameWell=well, nameWellbore=wellbore)
    return document("trajectory", own)


def survey_2(uuid, wellbore, body=""):
    body += '<TrajectoryStation uid="b"><Md uom="m">21</Md></TrajectoryStation>'
    return version_2("Trajectory", uuid, "Survey", body, Wellbore=wellbore)


FILES = {
    "named 1.xml": log(["1,1"], uids="L", nameWell="9-X", nameWellbore="9-X A"),
    "named 2.xml": header("message", "M", nameWell="9-X", nameWellbore="9-x a", messageText="Go"),
    "named 3.xml": log(["1,2"], uids="L", nameWell="9-Y", nameWellbore="Main"),
    "named 4.xml": log(["1,3"], uids="Y1/B1/L", nameWell="9-Y", nameWellbore="Main"),
    "named 5.xml": log(["1,4"], uids="Y1/B2/L", nameWell="9-Y", nameWellbore="Main"),
    # Version 2 renames both, and gives their old uids as aliases.
    "alias 1.xml": survey("A1/B/T", "Old name", "Old bore"),
    "alias 2.xml": header("well", "A1", name="Old name"),
    "alias 3.xml": version_2("Well", UUID(1), "9-A", alias("77-1", "API") + alias("a1")),
    "alias 4.xml": version_2("Wellbore", UUID(2), "Bore", alias("B"), Well=(UUID(1), "9-A")),
    "alias 5.xml": survey_2(UUID(3), (UUID(2), "Bore"), alias("T")),
    "alias 6.xml": version_2(
        "Wellbore", UUID(4), "Side", Well=(UUID(1), "9-A"), ParentWellbore=(UUID(2), "Bore")
    ),
    "uuid 1.xml": survey(f"U1/{UUID(5)}/T", "9-U", "One name"),
    "uuid 2.xml": survey_2(UUID(6), (UUID(5).upper(), "Another")),
    "title 1.xml": survey("T1/B/T", "9-T", "Bore"),
    "title 2.xml": version_2("Wellbore", NIL, "BORE", Well=(NIL, "9-t")),
    # Only the wellbore's name agrees, and a trajectory does not say which well it is in.
    "doubt 1.xml": survey("D1/B/T", "9-D", "Lateral"),
    "doubt 2.xml": survey_2(UUID(7), (UUID(8), "Lateral")),
    # A converter gave both the nil UUID.
    "nil 1.xml": version_2("Wellbore", NIL, "Twin", Well=(NIL, "9-N")),
    "nil 2.xml": version_2("Wellbore", NIL, "Twin", Well=(NIL, "9-M")),
    # The names agree, but the alias is another uid.
    "other 1.xml": survey("O1/B/T", "9-O", "Bore"),
    "other 2.xml": version_2("Wellbore", UUID(9), "Bore", alias("C"), Well=(UUID(10), "9-O")),
}
