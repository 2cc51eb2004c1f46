"""Whether a last line with no line end was cut off. Editors often leave that out, too."""

import re
from collections.abc import Container, Sequence

WITNESSES = 1000

_FIXED_FORM = re.compile(r"\d[.,]\d*0$|\d:\d\d")
_ONE_DIGIT = re.compile(r":\d(?!\d)")  # 13:43:3 is a time only where clocks are not padded
_AS_ZEROS = str.maketrans("123456789", "000000000")
_TIME_PARTS = str.maketrans("TP", " A")


def is_cut(cells: list[str], above: Sequence[list[str]], timestamps: Container[int]) -> bool:
    """Whether it stops short of the form of the rows above it."""
    at, value = len(cells) - 1, cells[-1].strip()
    if len(above) >= 5 and all(len(row) > len(cells) for row in above):
        return True
    witnesses = [text for row in above if at < len(row) and (text := row[at].strip())]
    if at in timestamps and not witnesses:
        witnesses = ["2000-01-01 00:00:00"]
    if not value or not any(map(_FIXED_FORM.search, witnesses)):
        return False
    are_times = all(":" in each for each in witnesses)
    if are_times and _falls_short(_parts(value), set(map(_parts, witnesses))):
        return True
    if are_times and _ONE_DIGIT.search(value) and not any(map(_ONE_DIGIT.search, witnesses)):
        return True
    forms = set(map(_digits, witnesses))
    is_fixed = len(forms) == 1 and (are_times or len(witnesses) >= 5)
    return is_fixed and _falls_short(_digits(value), forms)


def _falls_short(form: str, forms: set[str]) -> bool:
    return form not in forms and all(each.startswith(form) for each in forms)


def _parts(time: str) -> str:
    """The same for 3/4/2014 1:43:32 PM and 12/14/2014 11:43:32 AM."""
    return re.sub(r"\d+", "0", time).translate(_TIME_PARTS)


def _digits(value: str) -> str:
    """The same for 1.50 and -12.25."""
    return value.translate(_AS_ZEROS).lstrip("-+0")
