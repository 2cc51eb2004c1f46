"""Random tables in random dialects: each line is a header, a record, a reject, or skipped."""

import csv
import io
from collections import Counter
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
KINDS = ["record"] * 4 + ["subtotal", "total", "comment", "empty", "bad", "too wide", "header"]
TOTALS = {"skip": "skipped", "keep": "record", "": "rejected"}
WIDTHS = (6, 14, 9, 3, 3, 3)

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
    if not dialect:
        fields = zip(cells, WIDTHS, strict=False)
        return "".join(f"{cell!s:{width}}".replace("\n", " ") for cell, width in fields) + "\n"
    escape = None if dialect["doublequote"] else "\\"
    csv.writer(text := io.StringIO(), escapechar=escape, **dialect).writerow(cells)
    return text.getvalue()


@settings(max_examples=100, deadline=None)
@given(
    dialect=dialects | st.none(),  # which stands for fixed widths
    body=bodies,
    extras=st.lists(st.sampled_from(["p", "q"]), unique=True),
    titles=st.integers(0, 30),
    totals=st.sampled_from(["skip", "keep", ""]),
    pattern=st.sampled_from([{"skip": "^S,,"}, {"only": "^(D|Total|Source|and|Title|kind)"}]),
    has_rival=st.booleans(),
    has_trailer=st.booleans(),
    notes=st.integers(0, 3),
)
def test_the_lines_add_up(
    dialect, body, extras, titles, totals, pattern, has_rival, has_trailer, notes
):
    columns = (*COLUMNS, *(Column(each, "varchar") for each in extras))
    header, has_rival = spelt([each.name for each in columns], dialect), has_rival and bool(dialect)
    lines = [f"Title {n}\n" for n in range(titles)]
    if has_rival:
        lines += [spelt(["Currency", "Balance"], dialect), spelt(["EUR", "7"], dialect)]
    fates, records = Counter(skipped=len(lines) + has_trailer + notes, header=1), []
    lines += ["\n", header]
    for kind, memo, cents in [("record", "tea", 1), *body, ("record", "tea", 2)]:
        amount = Decimal(cents).scaleb(-2)
        memo = "tea" if memo == "Total" and totals != "keep" else memo
        memo = memo if dialect else memo.replace("\n", " ")
        cells, fate = {
            "subtotal": (["S", "", amount], "skipped"),
            "total": (["Total", None, amount], TOTALS[totals]),
            "bad": (["D", memo, "lots"], "rejected"),
            "too wide": (["D", "tea", 0, "x"], "rejected"),
        }.get(kind, (["D", memo, amount], {"comment": "skipped"}.get(kind, kind)))
        others = {"comment": f"# {memo[:3]}\n", "empty": "\n", "header": header}
        written = ["" if each is None else each for each in (*cells, *extras)]
        lines.append(others.get(kind) or spelt(written, dialect))
        records += [(cells[1], amount)] * (fate == "record")
        fates[fate] += 1
    count, total = fates["record"] + fates["rejected"], sum(amount for _, amount in records)
    lines += [spelt(["T", count, total], dialect)] * has_trailer
    lines += ["Source: us\n", "and more\n", "and more\n"][:notes]
    spec = {
        "comment": "#",
        "table": ["kind, memo"] * has_rival,
        "control": [r"^T,(?P<rows>\d+),(?P<amount>[-\d.]+)"] * has_trailer,
        "footer": "Source:*",
        "totals": totals,
        **pattern,
    }
    if dialect:
        spec["delimiter"] = "~" * (dialect["delimiter"] == "~")
        spec |= {"quote": dialect["quotechar"], "escape": "" if dialect["doublequote"] else "\\"}
    else:
        spec["widths"] = WIDTHS[: len(columns)]
    declared = RawTable("t", columns, spec=updated(SourceSpec(), spec, "t"), is_read_again=True)
    file = InputFile("a.csv", "".join(lines).encode())

    batches = list(reader.read(file, declared))

    rows = [(r["memo"], r["amount"]) for each in batches for r in each.rows.to_pylist()]
    assert rows == records
    rejected = sum(len(each.rejects) for each in batches)
    skipped = sum(file.result.skipped.values())
    assert (rejected, skipped, file.result.records) == (fates["rejected"], fates["skipped"], count)
    assert fates["header"] + len(rows) + rejected + skipped == sum(e != "\n" for e in lines)
