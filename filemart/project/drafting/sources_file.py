"""A source's sources file, as text."""

from collections.abc import Iterable

from loaders.records import RawTable
from loaders.settings import Column, SourceSpec
from loaders.settings.schema import changed, in_yaml, yaml_pairs
from loaders.sources import Source


def sources_file(name: str, source: Source) -> str:
    lines = [
        "# Yours to edit: the next run reads past files again. The marts' tests are written for",
        f"# the mode and key, so change those with `filemart add {name} FILE` and its options.",
        "sources:",
        f"  - name: {in_yaml(name)}",
        '    description: ""',
        f"    loader: {source.loader}",
        "    schema: raw",
        *_meta(yaml_pairs(SourceSpec, changed(source.spec, "source")), "    "),
        "    tables:",
    ]
    for table_name, table in source.tables.items():
        lines += [f"      - name: {in_yaml(table_name)}", *_meta(settings(table), "        ")]
        lines += ["        columns:", *(f"          - {_declared(each)}" for each in table.columns)]
    return "\n".join(lines) + "\n"


def settings(table: RawTable) -> list[str]:
    """The lines of a table's meta."""
    return yaml_pairs(SourceSpec, changed(table.spec, "table"))


def _meta(pairs: Iterable[str], indent: str) -> list[str]:
    lines = [f"{indent}    {each}" for each in pairs]
    return lines and [f"{indent}config:", f"{indent}  meta:", *lines]


def _declared(column: Column) -> str:
    meta = ", ".join(yaml_pairs(Column, changed(column)))
    config = meta and f", config: {{meta: {{{meta}}}}}"
    return f"{{name: {in_yaml(column.name)}, data_type: {in_yaml(column.data_type)}{config}}}"
