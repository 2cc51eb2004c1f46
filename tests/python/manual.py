"""Run the manual's examples as its pages have them.

| A fenced block           | Is                                                        |
|--------------------------|-----------------------------------------------------------|
| after the line `path`:   | written to that file                                      |
| sh                       | run a line at a time, in the home                         |
| console                  | the same for each `$ ` line; what follows must be printed |
| python                   | run as a script                                           |
| text or json, after code | what that code must have printed                          |

In what must be printed, `...` stands for anything, and runs of white space are alike.
"""

import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from harness import COMMAND, ROOT

_BLOCK = re.compile(r"(?:`([\w/.-]+)`:\n\n)?^(````?)(\w*)\n(.*?)^\2$", re.S | re.M)
_NEEDS_A_SHELL = re.compile(r"[|&;<>$*`~]|^\w+=")
_PROGRAMS = Path(sys.executable).parent


class Example(NamedTuple):
    file: str
    language: str
    code: str


def examples(page, heading=None):
    """Those of docs/<page>, or of its section with this heading, subsections included."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    if heading:
        # The same text with its blocks blanked, since a comment looks like a heading.
        prose = _BLOCK.sub(lambda block: " " * len(block[0]), text)
        start = re.search(rf"^(#+) {re.escape(heading)}$", prose, re.M)
        assert start, f"{page} has no heading {heading!r}"
        end = re.compile(rf"^#{{1,{len(start[1])}}} ", re.M).search(prose, start.end())
        text = text[start.end() : end.start() if end else None]
    return [Example(file, language, code) for file, _, language, code in _BLOCK.findall(text)]


def follow(home, page, heading=None, statuses=(0,)):
    """Do what the page or section shows, in order, and return all that was printed."""
    found, printed = examples(page, heading), []
    assert found, f"{page} has no example under {heading!r}"
    for file, language, code in found:
        if file:
            home.write({file: code})
        elif language == "sh":
            printed.append("".join(type_in(home, line, statuses) for line in _lines(code)))
        elif language == "console":
            for step in re.split(r"^\$ ", code.replace("\\\n", ""), flags=re.M)[1:]:
                line, _, shown = step.partition("\n")
                printed.append(type_in(home, line, statuses))
                assert_shows(printed[-1], shown)
        elif language == "python":
            (home.path / "example.py").write_text(code)
            printed.append(home.call([sys.executable, "example.py"]))
        else:
            assert language in ("text", "json"), f"{page}: nothing runs this {language}:\n{code}"
            assert_shows(printed[-1], code)
    return "".join(printed)


def type_in(home, line, statuses=(0,)):
    """One line of shell. Each has a shell of its own, so `cd` and `export` do not last."""
    program, *arguments = shlex.split(line, comments=True)
    known = {"filemart": COMMAND, "dbt": [_PROGRAMS / "dbt"]}
    if program in known and not _NEEDS_A_SHELL.search(re.sub(r"\"[^\"$]*\"|'[^']*'", "", line)):
        return home.call([*known[program], *arguments], statuses)  # which finds dbt imported
    if program == "cp" and not re.search(r" -|[|&;<>$*`~]", line):  # as PowerShell has it too
        for name in arguments[:-1]:
            shutil.copy(home.path / name, home.path / arguments[-1])
        return ""
    return in_shell(home, line, statuses)


def in_shell(home, script, statuses=(0,)):
    """Any lines in one shell, so that `cd` lasts. The first that fails ends it."""
    script = f'PATH={shlex.quote(str(_PROGRAMS))}:"$PATH"\n{script}'
    return home.call(["bash", "-e", "-o", "pipefail", "-c", script], statuses)


def assert_shows(printed, shown):
    pieces = (r"\s*".join(map(re.escape, piece.split())) for piece in shown.split("..."))
    assert re.search(".*?".join(pieces), printed, re.S), f"The page:\n{shown}\nIn fact:\n{printed}"


def _lines(code):
    """Commands, of which one may go on after a backslash or inside quotes."""
    command = ""
    for line in code.replace("\\\n", "").splitlines(keepends=True):
        command += line
        try:
            is_blank = not shlex.split(command, comments=True)
        except ValueError:
            continue
        if not is_blank:
            yield command.strip()
        command = ""
    assert not command, f"A quote is not closed: {command}"
