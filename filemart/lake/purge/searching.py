"""Look for an erased person where no condition can be evaluated: in rejects and unread files.

The clues are the values in the condition, and those values of the erased rows that no other row
has. They are looked for as whole words, in any case.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.compute as pc

from filemart.database import identifier
from filemart.lake.purge.matching import OUTDATED, Matches, erased, stored
from loaders.formats import detect, text
from loaders.formats.structured import parquet
from loaders.formats.tabular import workbook
from loaders.records import InputFile, RawTable

_VALUE = r"(?:'(?:[^']|'')*'|\d+(?:\.\d+)?)"
# What a column is said to equal, as against a bound or a function's number.
_SOUGHT = re.compile(
    rf"(?i)(?:(?<![<>!])=|\bin\s*\(|\bhashed\s*\()\s*((?:\w+\s*\(\s*)*{_VALUE}(?:\s*,\s*{_VALUE})*)"
    r"|(?:\bi?like|,)\s*('(?:[^']|''){3,}')"
    rf"|{_VALUE}"
)
_RARE = re.compile(r"\d{6,}|(?!\d+$).{4,}", re.S)  # unlike 42, which any file may have by chance
_CLUES_AT_ONCE = 1000
_LINES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Clues:
    sought: frozenset[str]  # in the condition. A % stands for any text
    named: frozenset[str]  # those, and what the erased rows have in the condition's columns
    telling: frozenset[str]  # the values that no row that stays has

    @classmethod
    def of(cls, matches: Matches) -> "Clues":
        sought = frozenset(_sought(matches.where))
        named, telling, common = set(sought), set(sought), set[str]()
        for table in matches.tables:
            own = matches.named(table) if table in matches.asked else []
            for name, values, shared in _values(matches, table, own, sought):
                telling |= values - shared
                if name in own:
                    named |= values
                    common |= shared & sought
        return cls(sought, frozenset(named), frozenset(telling - common))

    def suggest(self, found: Collection[str]) -> bool:
        """Whether a text with these clues may hold the person."""
        has_all = bool(self.sought) and self.sought.issubset(found)
        return has_all or not self.telling.isdisjoint(found)

    def show(self, found: Collection[str]) -> bool:
        """Whether it very likely does."""
        named = self.named.intersection(found)
        is_rare = any(map(_RARE.fullmatch, named & self.telling))
        return self.suggest(found) and bool(named) and (is_rare or len(found) > 1)

    def found_in(self, texts: pa.Array) -> Iterator[tuple[int, str]]:
        """Pairs of a text's place and a clue in it. Arrow finds the few texts worth a look."""
        texts = pc.utf8_lower(texts)
        for roughly, exactly in self._patterns:
            places = pc.indices_nonzero(pc.match_substring_regex(texts, roughly))
            for place, line in zip(places.to_pylist(), texts.take(places).to_pylist(), strict=True):
                for clue, start, pattern in exactly:
                    if start in line and pattern.search(line):
                        yield place, clue

    def in_file(self, file: InputFile) -> set[str]:
        """Raises BadFileError if it cannot be read even as text."""
        lines, found = _lines(file), set[str]()
        while some := list(islice(lines, _LINES_AT_ONCE)):
            found.update(clue for _, clue in self.found_in(pa.array(some, pa.large_string())))
        return found

    @cached_property
    def _patterns(self) -> list[tuple[str, list[tuple[str, str, re.Pattern[str]]]]]:
        spelt = [(clue, each) for clue in self.sought | self.telling for each in _spellings(clue)]
        exact = [(clue, max(e.split("%"), key=len), _whole_word(e)) for clue, e in spelt]
        some = [exact[at : at + _CLUES_AT_ONCE] for at in range(0, len(exact), _CLUES_AT_ONCE)]
        return [("|".join(re.escape(start) for _, start, _ in each), each) for each in some]


def _sought(where: str) -> Iterator[str]:
    for listed in _SOUGHT.finditer(where):
        for value in re.findall(rf"(?<!\w){_VALUE}", listed[1] or listed[2] or ""):
            value = value[1:-1].replace("''", "'") if value[0] == "'" else value
            if re.search(r"[^\W_]", value):
                yield value.strip().lower()


def _values(
    matches: Matches, table: RawTable, named: list[str], sought: Collection[str]
) -> Iterator[tuple[str, set[str], set[str]]]:
    """Each column that may name a person, its erased values, and those that other rows have."""
    db, known_by = matches.db, {*named, *table.spec.key}
    for column in table.columns:
        if column.name not in known_by and (column.data_type != "varchar" or column.origin):
            continue
        cell = f"lower(cast({identifier(column.name)} as varchar))"
        found = f"select distinct {cell} from {erased(table)} where filemart_why <> '{OUTDATED}'"
        values = {each for (each,) in db.sql(found).fetchall() if each and each.strip("% ")}
        if asked := values.union(sought) if column.name in named else values:
            db.register("asked", pa.table({"clue": list(asked)}))
            shared = db.sql(f"""
                select distinct {cell} from {stored(table)}
                anti join {erased(table)} using (filemart_part, filemart_row)
                where {cell} in (from asked)""")
            yield column.name, values, {each for (each,) in shared.fetchall()}


def _spellings(clue: str) -> Iterable[str]:
    """As it is, and as CSV, JSON and XML escape it."""
    return {clue, clue.replace('"', '""'), json.dumps(clue)[1:-1], escape(clue)}


def _whole_word(clue: str) -> re.Pattern[str]:
    before = r"(?<![^\W_])" if clue[0].isalnum() else ""
    after = r"(?![^\W_])" if clue[-1].isalnum() else ""
    return re.compile(before + ".*?".join(map(re.escape, clue.strip("%").split("%"))) + after)


def _lines(file: InputFile) -> Iterator[str]:
    """All that a file holds, whatever its columns are."""
    if (kind := detect.format_of(file)) == "parquet":
        yield from (str(record) for _, record in parquet.records(file))
    elif kind == "avro":
        from loaders.formats.structured import avro  # which is slow to import

        yield from (str(record[1:]) for record in avro.records(file))
    elif not kind and workbook.is_workbook(file):
        yield from (line for sheet in workbook.sheets(file) for line in sheet.text.splitlines())
    else:
        with text.open_text(file) as stream:
            yield from stream
