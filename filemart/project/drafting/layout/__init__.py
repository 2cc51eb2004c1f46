"""Where the records are in the samples. Each step proposes settings, or asks."""

from dataclasses import replace

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.layout import (
    dialects,
    headings,
    lines,
    listing,
    sides,
    summaries,
    totals,
    trailers,
)
from filemart.project.drafting.layout.view import View, provisional
from filemart.project.drafting.samples import Samples, blamed_on
from loaders.formats import headers, reader
from loaders.formats.detect import format_of
from loaders.records import RawTable
from loaders.settings import SourceSpec

__all__ = ["lists_in", "located", "provisional"]


def located(
    samples: Samples, spec: SourceSpec, choices: Choices, known: RawTable | None
) -> SourceSpec:
    """The spec, with whatever is needed to find the records. `known` is as it is declared now."""
    if not known or "table" in choices.settings:
        spec = listing.with_table(samples, spec, choices)
    view = View(replace(samples, table=spec.table), choices, known)
    if not known:
        spec = dialects.with_dialect(view.samples, spec)
        spec = lines.without_other_types(view, spec)
        spec = headings.with_header(view, spec)
        spec = dialects.with_optional_fields(view, spec)
        spec = sides.with_columns(view, spec)
        spec = lines.without_labels(view, spec)
        spec = trailers.with_control(view, spec)
    spec = totals.without_totals(view, spec)
    if not known:
        spec = summaries.without_summaries(view, spec)
    spec = lines.without_undated(view, spec)
    if not known:
        spec = lines.without_few_labels(view, spec)
        spec = lines.without_headings(view, spec)
    spec = lines.with_footer(view, spec)
    spec = dialects.with_ragged(view, spec)
    return spec if known else totals.without_last_total(view, spec)


def lists_in(samples: Samples, spec: SourceSpec) -> set[str]:
    """In XML, only an element that is repeated somewhere shows itself to be a list."""
    found = set[str]()
    for file in samples:
        if format_of(file) == "xml":
            with blamed_on(file):
                for chunk in reader.tables(file, provisional(file, spec))[0].scan():
                    found |= set(map(headers.key, chunk.frames)) - {""}
    return found
