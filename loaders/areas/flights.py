"""On-time performance files of the US Bureau of Transportation Statistics."""

from collections.abc import Iterator

from loaders.errors import NotReadError
from loaders.formats import reader
from loaders.many_senders import from_many_senders
from loaders.records import InputFile, RawBatch, mostly_good
from loaders.sources import source


def read(file: InputFile) -> Iterator[RawBatch]:
    """Stage one BTS on-time file, in any of its header generations."""
    # BTS packs its notes beside the data.
    if file.name.lower() in ("readme.html", "documentation.csv", "term.csv"):
        raise NotReadError("BTS's notes on the fields")
    table = from_many_senders(source("flights", "on_time"), ignore="*", dotnet_dates=True)
    yield from mostly_good(reader.read(file, table))
