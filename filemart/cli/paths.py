"""Paths as they arrive from a shell that expands nothing, as on Windows."""

import glob
from pathlib import Path


def at_home(path: Path) -> Path:
    """Only a lone ~ is the user's folder, since Office's ~$ starts a file's name."""
    return path.expanduser() if path.parts[:1] == ("~",) else path


def matching(paths: list[Path]) -> list[Path]:
    """What each pattern matches. One that matches nothing stays, for the command to name."""
    found = []
    for path in map(at_home, paths):
        matches = [] if path.exists() else sorted(glob.glob(str(path), recursive=True))
        # The files of a folder that ** matches are matches themselves.
        found += [Path(e) for e in matches if "**" not in path.name or Path(e).is_file()] or [path]
    return found
