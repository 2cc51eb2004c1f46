"""Checksums of the models and macros of this release, by which an edit is told in any project.

A checkout has no stamp to compare with, so the list is committed. `make checksums` renews it.
"""

import re
from functools import cache
from pathlib import Path

from filemart.project import unions
from loaders.hashing import short_hash
from loaders.project import bundled_project

LIST = Path(__file__).with_suffix(".txt")

_MACRO = re.compile(r"\{%-?\s*(macro|materialization|test)\s+(\w+).*?\{%-?\s*end\1\s*-?%\}", re.S)
# A comment counts where it holds Jinja, or where Jinja may join it to the next line.
_TOKEN = re.compile(
    r"""(?P<comment> \{\#.*?\#\} | --[^\n{]*+(?=\n|\Z)(?!\s*\{[{%#]-) | /\*[^{]*?\*/ )
    | \{\{.*?\}\} | \{%.*?%\} | --[^\n]*\n? | '[^'{]*' | "[^"{]*" | \w+ | \S""",
    re.S | re.X,
)


def tokens(code: str) -> list[str]:
    """Without comments, line ends and the spaces between words. A Jinja tag is one token."""
    found = _TOKEN.finditer(code.lstrip("\ufeff").replace("\r\n", "\n"))
    return [each[0] for each in found if not each["comment"]]


def has_model(name: str) -> bool:
    return f"model {name}" in _listed()


def is_shipped_model(name: str, code: str) -> bool:
    return _listed().get(f"model {name}") == _checksum(code)


def is_shipped_macro(code: str) -> bool:
    found = _MACRO.search(code)
    return bool(found and _listed().get(f"{found[1]} {found[2]}") == _checksum(found[0]))


def current_list() -> str:
    root = bundled_project()
    lines = [
        f"model {path.stem} {_checksum(path.read_text('utf-8'))}"
        for path in root.glob("models/**/*.sql")
    ]
    for path in root.glob("macros/**/*.sql"):
        for macro in _MACRO.finditer(path.read_text("utf-8")):
            lines.append(f"{macro[1]} {macro[2]} {_checksum(macro[0])}")
    return "".join(f"{line}\n" for line in sorted(lines))


def renew() -> None:
    for path, content in unions.renewing(bundled_project(), {}).items():
        path.write_bytes(content or b"")
    LIST.write_text(current_list(), newline="\n")


def _checksum(code: str) -> str:
    return short_hash(" ".join(tokens(code)))


@cache
def _listed() -> dict[str, str]:
    return dict(line.rsplit(" ", 1) for line in LIST.read_text().splitlines())
