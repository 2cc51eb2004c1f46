"""Random tables in random dialects: each line is a header, a record, a reject, or skipped."""

import csv
import io
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.formats import reader
from loaders.records import InputFile, RawTable
from loaders.settings import Column, SourceSpec
from loaders.settings.schema import updated

COLUMNS = (Column("kind", "varchar"), Column("memo", "varchar"), Column("amount", "decimal(18,2)"))
MEMOS = [
    "tea",
    "a, b",
    "x;y|z",
    'the 12" one',
    "it's",
    "C:\\new",
    "#1",
    "Total",
    "two\nlines",
    "Né",
]
KINDS = ["record"] * 4 + ["subtotal", "comment", "empty", "bad value", "too wide", "header"]

dialects = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|~"),
        "quotechar": st.sampled_from("\"'"),
        "doublequote": st.booleans(),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "lineterminator": st.sampled_from(["\n", "\r\n"]),
    }
)
bodies = st.lists(
    st.tuples(st.sampled_from(KINDS), st.sampled_from(MEMOS), st.integers(-99_999, 99_999)),
    max_size=12,
)


def spelt(cells, dialect):
    escape = None if dialect["doublequote"] else "\\"
    csv.writer(text := io.StringIO(), escapechar=escape, **dialect).writerow(cells)
    return text.getvalue()


@settings(max_examples=100, deadline=None)
@given(dialects, bodies, st.integers(0, 30), st.booleans(), st.booleans(), st.integers(0, 3))
def test_the_lines_add_up(dialect, body, titles, has_rival, has_trailer, notes):
    header = spelt([each.name for each in COLUMNS], dialect)
    lines = [f"Title {n}\n" for n in range(titles)]
    if has_rival:
        lines += [spelt(["Currency", "Balance"], dialect), spelt(["EUR", "7"], dialect)]
    skipped, records, rejected = len(lines), [], 0
    lines += ["\n", header]
    for kind, memo, cents in [("record", "tea", 1), *body, ("record", "tea", 2)]:
        amount = Decimal(cents).scaleb(-2)
        cells = {
            "subtotal": ["S", "", amount],
            "bad value": ["D", memo, "lots"],
            "too wide": ["D", "tea", 0, "more"],
        }.get(kind, ["D", memo, amount])
        others = {"comment": f"# {memo[:3]}\n", "empty": "\n", "header": header}
        lines.append(others.get(kind) or spelt(cells, dialect))
        records += [(memo, amount)] * (kind == "record")
        rejected += kind in ("bad value", "too wide")
        skipped += kind in ("subtotal", "comment")
    total = sum(amount for _, amount in records)
    lines += [spelt(["T", len(records) + rejected, total], dialect)] * has_trailer
    lines += ["Source: us\n", "and more\n", "and more\n"][:notes]
    spec = {
        "delimiter": "~" * (dialect["delimiter"] == "~"),
        "quote": dialect["quotechar"],
        "escape": "" if dialect["doublequote"] else "\\",
        "comment": "#",
        "table": ["kind, memo"] * has_rival,
        "skip": "^S,,",
        "control": [r"^T,(?P<rows>\d+),(?P<amount>[-\d.]+)"] * has_trailer,
        "footer": "Source:*",
        "totals": "keep",
    }
    declared = RawTable("t", COLUMNS, spec=updated(SourceSpec(), spec, "t"), is_read_again=True)
    file = InputFile("a.csv", "".join(lines).encode())

    batches = list(reader.read(file, declared))

    rows = [(r["memo"], r["amount"]) for each in batches for r in each.rows.to_pylist()]
    assert rows == records
    assert sum(len(each.rejects) for each in batches) == rejected
    assert file.result.records == len(records) + rejected
    assert sum(file.result.skipped.values()) == skipped + has_trailer + notes
