"""Hold a table to the count and the sums that it states, which show whether it is complete."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats import amounts, numbers
from loaders.formats.text import trimmed
from loaders.records import FileFinding

ROWS, LINES = "rows", "lines"  # the groups for the count of records, and of all lines
_PART = "__"  # the groups amount__debit and amount__credit together state the sum of amount
_ROUNDING = 1e-12  # of doubles: a cent in ten thousand million still shows
_ADVICE = "Get the file again. If its form has changed, change `control` in the sources file."


@dataclass
class Sums:
    """Of cells as they are written, so that a row counts even if it is rejected later.

    The decimal mark is not settled yet, so there is a sum for each.
    """

    places: Collection[int]
    _sums: Counter[tuple[int, bool]] = field(default_factory=Counter)
    _sizes: Counter[tuple[int, bool]] = field(default_factory=Counter)
    _unfit: set[tuple[int, bool]] = field(default_factory=set)

    def add(self, texts: Mapping[int, pa.Array]) -> None:
        for at in self.places:
            read = dict(readings(texts[at]))
            self._unfit |= {(at, comma) for comma in (False, True) if comma not in read}
            for comma, values in read.items():
                self._sums[at, comma] += pc.sum(values, min_count=0).as_py()
                self._sizes[at, comma] += pc.sum(pc.abs(values), min_count=0).as_py()

    def difference(self, at: int, stated: Sequence[str]) -> tuple[str, str] | None:
        """The sum of what is stated and that of the rows, unless they are one."""
        found = []
        for comma, values in readings(pa.array(stated, pa.string())):
            if not values.null_count and (at, comma) not in self._unfit:
                total, own = pc.sum(values).as_py(), self._sums[at, comma]
                if abs(total - own) <= _ROUNDING * self._sizes[at, comma]:
                    return None
                found.append((f"{total:.14g}", f"{own:.14g}"))
        return found[0] if found else (repr(stated[0][:30]), "another")


def columns_of(patterns: Sequence[str]) -> set[str]:
    groups = (name for each in patterns for name in re.compile(each).groupindex)
    return {name.partition(_PART)[0] for name in groups} - {ROWS, LINES}


def check(
    patterns: Sequence[str],
    matches: Sequence[re.Match[str]],
    counts: Mapping[str, int],
    sums: Sums,
    places: Mapping[str, int],
) -> None:
    """Where several lines match one pattern, as each batch's trailer does, they are added up."""
    for pattern in patterns:
        if not (own := [each for each in matches if each.re.pattern == pattern]):
            raise BadFileError(
                f"it has no line that matches its control {pattern}, so it may be cut short. "
                f"{_ADVICE}"
            )
        stated: dict[str, list[str]] = {}
        for match in own:
            for group, text in match.groupdict("").items():
                stated.setdefault(group.partition(_PART)[0], []).append(text.strip('" ') or "0")
        for name, texts in stated.items():
            if name in counts:
                count = sum(int(re.sub(r"\D", "", each)[:18] or 0) for each in texts)
                if count != counts[name]:
                    raise BadFileError(
                        f"it states {count:,} {name}, but has {counts[name]:,}. {_ADVICE}"
                    )
            elif differs := sums.difference(places[name], texts):
                raise BadFileError(
                    f"it states a total {name} of {differs[0]}, but its rows give {differs[1]}. "
                    f"{_ADVICE}"
                )


def unmet_totals(
    total: Sequence[str], sums: Sums, places: Mapping[str, int], sheet: str
) -> list[FileFinding]:
    """For `totals: check`. One column that adds up is enough, since others may hold a mean."""
    stated = {name: total[at] for name, at in places.items() if total[at:] and total[at].strip()}
    telling = [name for name, text in stated.items() if re.search("[1-9]", text)] or list(stated)
    differences = {name: sums.difference(places[name], [stated[name]]) for name in telling}
    cause = "no row of totals, so it may be cut short"
    for name, differs in reversed(differences.items()):
        if not differs:
            return []
        cause = f"a total {name} of {differs[0]}, but its rows give {differs[1]}"
    advice = (
        "Get the file again, and withdraw this one. If totals need not add up, give the "
        "table's meta `totals: skip`."
    )
    subject = f"The sheet {sheet}" if sheet else "It"
    return [FileFinding("totals_differ", f"{subject} has {cause}.", advice)]


def readings(texts: pa.Array) -> Iterator[tuple[bool, pa.Array]]:
    """As numbers, by each decimal mark that the first cells fit as well as the other."""
    if pc.match_substring_regex(texts, r"[^-\d.,]|-$").true_count:
        texts = trimmed(pc.replace_substring_regex(texts, rf" *({amounts.SYMBOL}) *", ""))
        texts = amounts.plain(texts, "", has_losses=True)
    unread = {comma: numbers.numbers(texts[:200], comma).null_count for comma in (False, True)}
    fitting = (comma for comma, count in unread.items() if count == min(unread.values()))
    return ((comma, numbers.numbers(texts, comma)) for comma in fitting)
