"""WITSML files: wells, wellbores, trajectories, logs, and the fields of every other object."""

import re
from collections.abc import Iterator

from loaders.areas.drilling import logs, others, wells
from loaders.areas.drilling.document import Document
from loaders.errors import BadFileError, NotReadError
from loaders.formats.ahead import WORTH_A_THREAD, ahead
from loaders.formats.structured import xml
from loaders.records import InputFile, RawBatch

_VERSIONS = {
    "http://www.witsml.org/schemas/131": "1.3.1.1",
    "http://www.witsml.org/schemas/1series": "1.4.1.1",
    "http://www.energistics.org/energyml/data/witsmlv2": "2.0",
}
_READERS = {
    "well": wells.headers,
    "wellbore": wells.headers,
    "trajectory": wells.trajectories,
    "log": logs.read,
    "wellLog": logs.read,
}
_OTHER_LOG_FORMATS = (".las", ".dlis", ".lis")
_LAS_HEADING = re.compile(rb"^\W*~V", re.MULTILINE)


def read(file: InputFile) -> Iterator[RawBatch]:
    """Stage the objects of one WITSML file."""
    root = _root(file)
    version = root.get("version") or root.get("schemaVersion") or ""
    if xml.namespace(root) in _VERSIONS:
        version = version or _VERSIONS[xml.namespace(root)]
    elif not version or (xml.namespace(root) and "witsml" not in xml.namespace(root)):
        raise NotReadError(f"<{xml.name(root)}> is not WITSML")

    # Version 1 wraps its <well>s in <wells>. In version 2 the root is one <Well>.
    name = xml.name(root)
    kind = (name[0].lower() + name[1:]).removesuffix("s")
    is_read = version.startswith(("1.3", "1.4")) or (
        version.startswith("2.0") and kind in ("well", "wellbore", "trajectory")
    )
    if not is_read:
        raise NotReadError(f"a {kind} object of version {version}")
    document = Document(file, kind, version, xml.namespace(root))
    batches = _READERS.get(kind, others.read)(document)
    yield from ahead(batches) if file.size > WORTH_A_THREAD else batches
    file.result.records = document.records


def _root(file: InputFile) -> xml.Element:
    try:
        return xml.root(file)
    except BadFileError:
        if file.suffix in (".xml", ".witsml"):
            raise
        with file.open() as stream:
            suffix = ".las" if _LAS_HEADING.search(stream.read(2048)) else file.suffix
        if suffix in _OTHER_LOG_FORMATS:
            raise NotReadError(f"a {suffix[1:].upper()} log, not WITSML") from None
        raise NotReadError("not an XML file") from None
