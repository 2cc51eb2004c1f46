"""Spell small WITSML documents, for the demo, the tests and the benchmark. Nothing is escaped."""

from collections.abc import Iterable

_NAMESPACES = {
    "1.3.1.1": "http://www.witsml.org/schemas/131",
    "1.4.1.1": "http://www.witsml.org/schemas/1series",
}


def document(kind: str, *objects: str, version: str = "1.4.1.1") -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{kind}s xmlns="{_NAMESPACES[version]}" version="{version}">\n'
        f"{''.join(objects)}</{kind}s>\n"
    )


def element(kind: str, uids: str, *inner: str, **children: object) -> str:
    """`uids` is such as "W-1/B-1/L-1". A child is a value, or a value and its unit."""
    *parents, own = uids.split("/")
    names = dict(zip(("uidWell", "uidWellbore"), parents, strict=False), uid=own)
    attributes = "".join(f' {name}="{uid}"' for name, uid in names.items() if uid)
    leaves = "".join(
        f'<{name} uom="{value[1]}">{value[0]}</{name}>'
        if isinstance(value, tuple)
        else f"<{name}>{value}</{name}>"
        for name, value in children.items()
    )
    return f"<{kind}{attributes}>{leaves}{''.join(inner)}</{kind}>\n"


def curve(mnemonic: str, unit: str = "", **children: object) -> str:
    return element("logCurveInfo", mnemonic, mnemonic=mnemonic, unit=unit, **children)


def log_data(rows: Iterable[str], mnemonics: str = "", units: str = "") -> str:
    lists = {"mnemonicList": mnemonics, "unitList": units} if mnemonics else {}
    return element("logData", "", *(f"<data>{row}</data>\n" for row in rows), **lists)
