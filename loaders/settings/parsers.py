"""The values that settings take. Each parser raises ValueError, with advice, for a bad one."""

import codecs
import re
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from loaders.settings.addresses import secret_in
from loaders.settings.schema import names

NONE = "none"  # as a delimiter, a quote or an escape
UNPIVOTED = "value"  # the column for the cells of unpivoted columns


class Need(NamedTuple):
    """Something that every file and row must have, in at least one of these columns."""

    what: str
    columns: tuple[str, ...]
    advice: str = ""


def needs(listed: Any) -> tuple[Need, ...]:
    if any(not {"what", "columns"} <= set(each) <= set(Need._fields) for each in listed):
        raise ValueError("Each need has `what:` and `columns:`, and may have `advice:`.")
    return tuple(Need(**each | {"columns": names(each["columns"])}) for each in listed)


def encoding(name: Any) -> str:
    try:
        "".encode(codecs.lookup(str(name)).name)
    except (LookupError, UnicodeError):
        raise ValueError(
            "The choices are Python's, such as utf-8, utf-16-le, windows-1252 and gb18030."
        ) from None
    return str(name)


def inboxes(given: Any) -> tuple[str, ...]:
    for where in filter(None, map(secret_in, names(given))):
        raise ValueError(
            "dbt would copy it into its artifacts, and it looks as if it holds a password or a "
            f"token {where}."
        )
    return names(given)


def sign(given: Any) -> str:
    found = "\t" if given in ("tab", "\\t") else str(given)
    if found != NONE and (len(found) != 1 or found in "\n\r"):
        raise ValueError(f'Give one character, such as ";" or "\\t", or {NONE}.')
    return found


def delimiter(given: Any) -> str:
    if given == '"':
        raise ValueError("That is the quote.")
    return sign(given)


def widths(given: Any) -> tuple[int, ...]:
    found = [each.strip() for each in ",".join(names(given)).split(",")]
    if not all(re.fullmatch("[1-9][0-9]{0,5}", each) for each in found):
        raise ValueError("Give each field's number of characters, as in 1,8,12.")
    return tuple(map(int, found))


def columns(given: Any) -> str:
    if not re.fullmatch("[A-Z]{1,3}:[A-Z]{0,3}", found := str(given).upper()):
        raise ValueError("Give the first and the last as a spreadsheet names them: A:D, or E:.")
    return found


def pattern(given: Any) -> str:
    try:
        return re.compile(str(given)).pattern
    except re.error as error:
        raise ValueError(f"That is no regular expression: {error}.") from None


def patterns(given: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(pattern, filter(None, names(given)))))


def controls(given: Any) -> tuple[str, ...]:
    if not all(re.compile(each).groupindex for each in patterns(given)):
        raise ValueError("Name a group `rows` or after a column, as in ^T,(?P<rows>[0-9]+).")
    return patterns(given)


def unpivot(given: Any) -> str:
    name, _, regex = str(given).partition("=")
    if not (re.fullmatch(r"[a-z][a-z0-9_]*", name) and pattern(regex)) or name == UNPIVOTED:
        raise ValueError("Give a new column's name, then = and a pattern, as month=^20.")
    return str(given)


def marks(given: Any) -> tuple[str, ...]:
    if any("{" in each for each in names(given)):
        raise ValueError("A mark can have no {, since dbt would run it as Jinja.")
    return names(given)


def zone(given: Any) -> str:
    try:
        return ZoneInfo(str(given)).key
    except (KeyError, ValueError, OSError):
        raise ValueError("Give a zone's IANA name, such as Europe/Berlin or UTC.") from None


def age(given: Any) -> str:
    if not re.fullmatch(r"[0-9]{1,5}[dh]", str(given)):
        raise ValueError("Give days or hours, as in 90d or 12h.")
    return str(given)


def fingerprints(given: Any) -> tuple[str, ...]:
    found = tuple(each.replace(" ", "").upper() for each in names(given))
    if not all(re.fullmatch("[0-9A-F]{40}|[0-9A-F]{64}", each) for each in found):
        raise ValueError("Give a key's whole fingerprint, as `gpg --show-keys KEY` prints it.")
    return found
