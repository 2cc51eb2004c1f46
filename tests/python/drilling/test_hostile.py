"""Each hostile member is refused for its own reason, and the rest of its zip loads."""

import io
import zipfile

from drilling.fixtures import header, log
from harness import zipped


def with_doctype(declarations):
    return header("well", "W", name="&e9;").replace(
        "<wells", f"<!DOCTYPE wells {declarations}><wells"
    )


def zipped_again_and_again(text):
    content = zipped({"well.xml": text})
    for _ in range(10):
        content = zipped({"a.zip": content})
    return content


def test_hostile_members_harm_nothing(bare_home, tmp_path):
    secret, dtd, outside = tmp_path / "secret", tmp_path / "secret.dtd", tmp_path / "outside.xml"
    secret.write_text("hush-hush")
    dtd.write_text('<!ENTITY e9 "hush-hush">')
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    well = header("well", "Outside")
    hostile = {
        "entity.xml": (with_doctype(f'[<!ENTITY e9 SYSTEM "{secret.as_uri()}">]'), "entities"),
        "dtd.xml": (with_doctype(f'SYSTEM "{dtd.as_uri()}"'), "e9"),
        "laughs.xml": (with_doctype(f'[<!ENTITY e0 "ha">{laughs}]'), "entities"),
        "deep.xml": (header("well", "W", name="<a>" * 9999 + "</a>" * 9999), "nest over 256"),
        "row.xml": (log(["1," + "1 " * (5 << 20)]), "over 8 MB"),
        "../outside.xml": (well, "climbs out"),
        "a/../../outside.xml": (well, "climbs out"),
        str(outside): (well, "climbs out"),
        "nest.zip": (zipped_again_and_again(well), "deep"),
    }
    members = {name: content for name, (content, _) in hostile.items()}
    delivery = io.BytesIO(zipped(members | {"sound.xml": log(["1,10", "2,20"])}))
    with (
        zipfile.ZipFile(delivery, "a", zipfile.ZIP_DEFLATED) as archive,
        archive.open("bomb.xml", "w") as bomb,
    ):
        for _ in range(260):
            bomb.write(b" " * (1 << 20))
    bare_home.drop("drilling/bad.zip", delivery.getvalue())

    output = bare_home.filemart("load", status=3)

    loads = {load.file_name.removeprefix("bad.zip/"): load for load in bare_home.ledger().loads()}
    assert (loads["sound.xml"].status, loads["sound.xml"].rows_loaded) == ("loaded", 2)
    [loads["nest.zip"]] = [load for name, load in loads.items() if name.startswith("nest.zip/")]
    for name, (_, reason) in (hostile | {"bomb.xml": (None, "times its packed size")}).items():
        assert loads[name].status == "quarantined", name
        assert reason in loads[name].reason, name
    assert "hush" not in output + repr(loads)
    assert not list(tmp_path.rglob("outside.xml"))
    assert not list(bare_home.path.glob("lake/parts/drilling_wells/*"))
