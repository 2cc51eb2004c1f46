"""Put a packed outing's files in the landing zone."""

import re
from contextlib import suppress
from itertools import count

from filemart.lake.storage import Storage
from filemart.lake.storage.disk import portable
from loaders.areas.racecar import MAX_OUTING_LENGTH
from loaders.errors import UsageError

_NOT_IN_A_FOLDER = re.compile(r"[\ud800-\udfff/]|^(\.|~\$|__MACOSX$)")


def folder_of(outing: str) -> str:
    outing = outing.strip()
    if not outing or len(outing.encode(errors="replace")) > MAX_OUTING_LENGTH:
        raise UsageError(f"--outing needs a name of 1 to {MAX_OUTING_LENGTH} bytes.")
    if _NOT_IN_A_FOLDER.search(outing) or portable(outing) != outing:
        raise UsageError(
            '--outing names a folder, so it cannot hold / \\ : * ? " < > | or be a hidden name, '
            "or a device's such as aux, or end with a dot."
        )
    return f"landing/racecar/{outing}"


def land(storage: Storage, folder: str, files: dict[str, bytes]) -> list[str]:
    """The key of each sensor's file. One that still waits to be loaded is never written over."""
    return [_land(storage, f"{folder}/{sensor}", content) for sensor, content in files.items()]


def _land(storage: Storage, stem: str, content: bytes) -> str:
    names = (f"{stem}-{number}.avro" if number > 1 else f"{stem}.avro" for number in count(1))
    return next(k for k in names if storage.create(k, content) or _holds(storage, k, content))


def _holds(storage: Storage, key: str, content: bytes) -> bool:
    with suppress(FileNotFoundError, IsADirectoryError), storage.open(key) as waiting:
        return waiting.read(len(content) + 1) == content
    return False
