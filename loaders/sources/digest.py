"""A digest of the settings that decide a source's rows. The ledger keeps it with each load.

A run reads again the loads whose digest is not today's, so an upgrade must not change it. The
labels below are therefore part of the lake's format, and a setting that they do not list adds
nothing to the digest while it has its default.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from loaders.hashing import short_hash
from loaders.records import RawTable
from loaders.settings import Column, SourceSpec
from loaders.settings.schema import changed, settings_of
from loaders.sources.parsing import NEEDED_TO_ORDER


def digest(encoding: str, tables: Iterable[RawTable]) -> str:
    texts = [encoding]
    for table in tables:
        texts.append(table.name)
        for column in table.stored_columns:
            texts += _of_column(column)
        # The setting `latest_by` stands for its own need.
        for need in (each for each in table.needs if each.advice != NEEDED_TO_ORDER):
            texts += _labelled({"what": need.what, "columns": need.columns, "advice": need.advice})
        texts += _of_table(table.spec)
    return short_hash(repr(texts))


def _of_column(column: Column) -> list[str]:
    given = _deciding(column)
    first = {
        "name": column.name,
        "data_type": column.data_type,
        "aliases": given.pop("aliases", ""),
        "spelling": given.pop("spelling", None),
        "parts": given.pop("parts", ""),
        "is_optional": given.pop("optional", ""),
        "skips_history": not given.pop("history", True),
        "origin": given.pop("from", ""),
        "pattern": given.pop("pattern", ""),
        "symbol": given.pop("symbol", ""),
    }
    return [*_labelled(first), *_others(given)]


def _of_table(spec: SourceSpec) -> list[str]:
    given = _deciding(spec)
    if spec.latest_by == "load_id":  # which names no column, and changes no row
        del given["latest_by"]

    def taken(keys: str) -> dict[str, Any]:
        return {key: given.pop(key, "") for key in keys.split()}

    first = {
        "is_read_again": True,
        **taken("mode key latest_by sheet records"),
        "list_path": given.pop("list", ""),
        "has_header": given.pop("header", True),
        "header_rows": given.pop("header_rows", 1),
        **taken("date_order name_date_order last_year decimal_mark totals merged"),
        "footer": None if (footer := given.pop("footer", "")) is False else footer,
        **taken("overlap"),
        **taken("ignore"),
    }
    return [*_labelled(first), *_others(given)]


def _deciding(spec: SourceSpec | Column) -> dict[str, Any]:
    known = settings_of(type(spec))
    return {key: value for key, value in changed(spec, "table").items() if known[key].rereads}


def _labelled(values: Mapping[str, Any]) -> Iterator[str]:
    return (f"{label} {value}" for label, value in values.items() if value or value is None)


def _others(given: Mapping[str, Any]) -> Iterator[str]:
    return (f"{key} {given[key]}" for key in sorted(given))
