"""Keep a home's data, and the passwords in .env, out of version control."""

from collections.abc import Iterable
from pathlib import Path

from filemart.project.changes import Changes

SECRETS = ".env"


def adding(folder: Path, patterns: Iterable[str]) -> Changes:
    """The change that gives the folder's .gitignore those of the patterns that it lacks."""
    path = folder / ".gitignore"
    content = path.read_bytes() if path.exists() else b""
    present = {line.rstrip() for line in content.splitlines()}
    if not (missing := [each for each in map(str.encode, patterns) if each not in present]):
        return {}
    line_end = b"\r\n" if b"\r\n" in content else b"\n"
    return {path: line_end.join([content, b"# filemart", *missing, b""])}
