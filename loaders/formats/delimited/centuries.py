"""Years of two digits in a user's source, where 1/2/55 may be a birthday or a bond's end."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.formats import numbers
from loaders.settings import SourceSpec

_DATE = r"^(\s*(?:[A-Za-z]+,? )?\d\d?(?:[/.]\d\d?[/.]|[- ][A-Za-z]+[- ]))(YY)(\D|$)"
IN_DOUBT = _DATE.replace("YY", r"[45]\d|6[0-8]")  # which the usual rule puts in 2040 to 2068
_SHORT = re.compile(_DATE.replace("YY", r"\d\d"))


def settled(texts: pa.Array, spec: SourceSpec) -> pa.Array:
    """With the century that `last_year` gives. Raises BadFileError if that is needed."""
    if last := spec.last_year:

        def in_full(date: re.Match[str]) -> str:
            return f"{date[1]}{last - (last - int(date[2])) % 100}{date[3]}"

        return numbers.each(texts, lambda text: _SHORT.sub(in_full, text), pa.string())
    for text in texts.filter(pc.match_substring_regex(texts, IN_DOUBT))[:1].to_pylist():
        fix = Fix("With the latest year that it may have", {"last_year": 2039})
        raise Doubt(f"a date such as {text[:30]} could be in either century.", [fix])
    return texts
