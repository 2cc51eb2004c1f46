"""Record paths: which parts of a tree are its records."""

from fnmatch import fnmatchcase
from functools import lru_cache

from loaders.errors import BadFileError


@lru_cache(maxsize=10_000)
def matches(record_path: str, place: tuple[str, ...]) -> bool:
    """Whether the path picks this place: the root's name, then each name below it.

    `*` stands for any part of one name and `**` (or `//`) for any number of levels. A path starts
    at the root if it starts with `/`, below the root if with `*`, and otherwise anywhere.
    """
    return any(_fits(_steps(each.strip()), place) for each in record_path.split("|"))


def nothing_at(record_path: str, places: list[tuple[str, ...]]) -> BadFileError:
    examples = ", ".join("/".join(filter(None, place)) or "/" for place in places[:5])
    return BadFileError(
        f"nothing is at the record path {record_path!r}. It has paths such as {examples}."
    )


def _steps(path: str) -> tuple[str, ...]:
    path = path.casefold().removeprefix(".").replace("//", "/**/")
    steps = tuple(step.rpartition(":")[2] for step in path.split("/") if step)  # no namespaces
    if path.startswith("/"):
        return steps or ("*",)
    return ("*" if steps[:1] == ("*",) else "**", *steps)


def _fits(steps: tuple[str, ...], place: tuple[str, ...]) -> bool:
    reached = {0}  # how many of the place's names the steps so far can account for
    for step in steps:
        if step == "**":
            reached = set(range(min(reached, default=len(place) + 1), len(place) + 1))
        else:
            # The root of JSON has no name, so a path from the root need not give one.
            reached |= {1} if 0 in reached and not place[0] and step != "*" else set()
            ahead = (at for at in reached if at < len(place))
            reached = {at + 1 for at in ahead if fnmatchcase(place[at].casefold(), step)}
    return len(place) in reached
