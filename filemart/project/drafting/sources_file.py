"""A source's sources file, as text."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from math import ceil

from loaders.records import RawTable
from loaders.settings import Column, SourceSpec, schedule
from loaders.settings.schema import changed, in_yaml, yaml_pairs
from loaders.sources import ANY_TABLE, Source

_USUAL_SILENCE = timedelta(days=7)


def sources_file(name: str, source: Source, has_freshness: bool = True) -> str:
    lines = [
        "# Yours to edit: the next run reads past files again. The marts' tests are written for",
        f"# the mode and key, so change those with `filemart add {name} FILE` and its options.",
        "sources:",
        f"  - name: {in_yaml(name)}",
        '    description: ""',
        f"    loader: {source.loader}",
        "    schema: raw",
        *_config(yaml_pairs(SourceSpec, changed(source.spec, "source")), "    "),
        "    tables:",
    ]
    for table_name, table in source.tables.items():
        # A list may well have no items for long, so only the records must be fresh.
        is_watched = has_freshness and source.loader == ANY_TABLE and table is source.records
        config = _config(settings(table), "        ", _freshness(source) if is_watched else ())
        lines += [f"      - name: {in_yaml(table_name)}", *config]
        lines += ["        columns:", *(f"          - {_declared(each)}" for each in table.columns)]
    return "\n".join(lines) + "\n"


def settings(table: RawTable) -> list[str]:
    """The lines of a table's meta."""
    return yaml_pairs(SourceSpec, changed(table.spec, "table"))


def _freshness(source: Source) -> list[str]:
    """For `dbt source freshness`, which knows no calendar."""
    cron = source.spec.expect
    hours = ceil((schedule.longest_silence(cron) if cron else _USUAL_SILENCE) / timedelta(hours=1))
    count, period = (hours, "hour") if hours % 24 else (hours // 24, "day")
    return [
        'loaded_at_query: "{{ last_loaded_at(this) }}"',
        f"freshness: {{warn_after: {{count: {count}, period: {period}}}}}",
    ]


def _config(meta: Sequence[str], indent: str, others: Iterable[str] = ()) -> list[str]:
    lines = [*others, *["meta:"] * bool(meta), *(f"  {each}" for each in meta)]
    return lines and [f"{indent}config:", *(f"{indent}  {each}" for each in lines)]


def _declared(column: Column) -> str:
    meta = ", ".join(yaml_pairs(Column, changed(column)))
    config = meta and f", config: {{meta: {{{meta}}}}}"
    return f"{{name: {in_yaml(column.name)}, data_type: {in_yaml(column.data_type)}{config}}}"
