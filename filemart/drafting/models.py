"""A source's models, as text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from filemart.drafting.names import in_sql, is_reserved
from loaders.records import RawTable
from loaders.settings import Column, SourceSpec
from loaders.settings.schema import in_yaml, yaml_list

_LINEAGE = [
    (Column("load_id", "bigint"), "The load that it came from."),
    (
        Column("line_number", "bigint"),
        "Its line in text or XML, its row counted across sheets, or its number among the records.",
    ),
]
_VALIDITY = [
    (Column("valid_from", "timestamp"), "The date of the first snapshot that has this version."),
    (Column("valid_to", "timestamp"), "That of the first after it that does not; null if current."),
]
_BY_ORIGIN = {
    "file_date": "The date in the name of the file, or else of its zip or folders.",
    "sheet": "The sheet that it is on.",
    "position": "Its place among the items of its record, from 1.",
    "parent_position": "The list_position of the item that holds it.",
}


@dataclass(frozen=True)
class Models:
    """The staging models and marts of a source."""

    name: str
    table: RawTable
    spec: SourceSpec

    def files(self) -> dict[str, str]:
        """By their paths below models/."""
        found = self._staging(self.table) | self._records()
        for items in self.table.lists:
            found |= self._staging(items) | self._items(items)
        return found

    def _staging(self, table: RawTable) -> dict[str, str]:
        select = _select([*map(in_sql, _names(table.columns)), "load_id", "line_number"])
        sql = f"{select}from {{{{ live_rows({self._source(table)}) }}}}\n"
        return {f"staging/{self.name}/{self._staged(table)}.sql": sql}

    def _records(self) -> dict[str, str]:
        name, key, raw = self.name, self.spec.key, self._source(self.table)
        rows, more = f"ref('{self._staged(self.table)}')", {}
        if self.spec.mode == "merge":
            by = self.spec.latest_by
            rule = f"the one with the greatest {by}" if by else "that of the latest load"
            grain = f"One row per {_words(key)}: {rule}."
            current = f"merged({rows}, key={list(key)}{by and f', latest_by={by!r}'})"
            more[f"staging/{name}/stg_{name}__changes.sql"] = (
                f"-- The keys that each load touches. If staging cleans a key, do the same here.\n"
                f"{_select([in_sql(self._group), 'changed_at_position'])}"
                f"from {{{{ rows_ever_loaded({raw}) }}}}\n"
            )
        elif self.spec.mode == "snapshot":
            grain = f"One row per {_words(key) or 'row'} of the newest snapshot."
            ends = f"int_{name}__version_ends"
            current = f"newest_snapshot(ref('{ends}'))"
            more[f"intermediate/{name}/{ends}.sql"] = (
                f"{self._config('load_id')}{{{{ version_ends({rows}, {raw}) }}}}\n"
            )
            more |= self._history(f"versions(ref('{ends}'), {raw})")
        else:
            grain = "One row per row of the files. What a file only repeats of another counts once."
            repeats = f"int_{name}__repeats"
            current = f"appended({rows}, ref('{repeats}'))"
            more[f"intermediate/{name}/{repeats}.sql"] = (
                f"{self._config('load_id')}{{{{ repeats({raw}) }}}}\n"
            )
            more[f"intermediate/{name}/int_{name}__findings.sql"] = (
                "{{ config(materialized='table') }}\n\n"
                f"{{{{ overlapping_files(ref('{repeats}'), {raw}) }}}}\n"
            )
        described = [*_described(self.table.columns), *_LINEAGE]
        sql = f"{self._config(self._group)}{_select_of(described)}from {{{{ {current} }}}}\n"
        return (
            self._mart(f"fct_{name}", sql, grain, key or ("load_id", "line_number"), described)
            | more
        )

    def _history(self, versions: str) -> dict[str, str]:
        key = self.spec.key
        own = [
            each for each in self.table.columns if each.origin != "file_date" or each.name in key
        ]
        described = [*_described(own), *_LINEAGE, *_VALIDITY]
        sql = f"{_select_of(described)}from {{{{ {versions} }}}}\n"
        grain = f"One row per version of each {_words(key) or 'row'}, as its first snapshot has it."
        unique = (*key, "load_id") if key else ("load_id", "line_number")
        return self._mart(f"fct_{self.name}_history", sql, grain, unique, described)

    def _items(self, table: RawTable) -> dict[str, str]:
        own = _names(table.columns)
        renamed = {each: f"parent_{each}" if each in own else each for each in self.spec.key}
        keys = [
            (Column(renamed[each.name], each.data_type), f"The {each.name} of its record.")
            for each in self.table.columns
            if each.name in renamed
        ]
        listed = [
            *(
                f"records.{in_sql(old)}" + f" as {new}" * (old != new)
                for old, new in renamed.items()
            ),
            *(f"items.{in_sql(each)}" for each in (*own, "load_id", "line_number")),
        ]
        sql = (
            f"{self._config(renamed.get(self._group, self._group))}{_select(listed)}"
            f"from {{{{ ref('{self._staged(table)}') }}}} as items\n"
            f"inner join {{{{ ref('fct_{self.name}') }}}} as records\n"
            "    on items.load_id = records.load_id and items.line_number = records.line_number\n"
            f"where {{{{ in_changed_groups({_in_jinja(self._group, 'records.')}) }}}}\n"
        )
        grain = f"One row per item of a list in a row of fct_{self.name}."
        described = [*keys, *_described(table.columns), *_LINEAGE]
        unique = ("load_id", "line_number", "list_position")
        identity = [*renamed.values(), "list_position"] if renamed else []
        return self._mart(f"fct_{table.name}", sql, grain, unique, described, identity)

    def _mart(
        self,
        model: str,
        sql: str,
        grain: str,
        key: Sequence[str],
        described: list[tuple[Column, str]],
        identity: Sequence[str] = (),  # by which `diff` knows a row that comes from another file
    ) -> dict[str, str]:
        lines = [
            "models:",
            f"  - name: {model}",
            f"    description: {json.dumps(grain) if ': ' in grain else grain}",
            "    config:",
            "      contract: {enforced: true}",
            *[f"      meta: {{row_identity: {yaml_list(identity)}}}"] * bool(identity),
            "    data_tests:",
            f"      - unique_and_not_null: {{arguments: {{columns: {yaml_list(key)}}}}}",
            "    columns:",
        ]
        for column, description in described:
            lines += [
                f"      - name: {in_yaml(column.name)}",
                f"        data_type: {column.data_type}",
            ]
            lines += ["        quote: true"] * is_reserved(column.name)
            lines += [f"        description: {description or json.dumps('')}"]
        place = f"marts/{self.name}/{model}"
        return {f"{place}.sql": sql, f"{place}.yml": "\n".join(lines) + "\n"}

    @property
    def _group(self) -> str:
        """What is rebuilt together. Of a key's columns, a date is likeliest to change alone."""
        if self.spec.mode != "merge":
            return "load_id"
        dates = [c.name for c in self.table.columns if c.data_type in ("date", "timestamp")]
        return next((each for each in self.spec.key if each in dates), self.spec.key[0])

    def _config(self, group: str) -> str:
        changes = f"stg_loaders__{self.spec.mode or 'append'}_changes"
        if self.spec.mode == "merge":
            changes = f"stg_{self.name}__changes"
        meta = f"meta={{'group': {_in_jinja(group)}, 'changes': '{changes}'}}"
        return f"{{{{ config(\n    materialized='by_group',\n    {meta}\n) }}}}\n\n"

    def _source(self, table: RawTable) -> str:
        return f"source('{self.name}', '{table.name}')"

    def _staged(self, table: RawTable) -> str:
        return f"stg_{table.name}" if table.spec.list_path else f"stg_{self.name}__rows"


def _names(columns: Sequence[Column]) -> list[str]:
    return [each.name for each in columns]


def _described(columns: Sequence[Column]) -> list[tuple[Column, str]]:
    return [(each, _BY_ORIGIN.get(each.origin, "")) for each in columns]


def _select(expressions: Sequence[str]) -> str:
    return "select\n" + ",\n".join(f"    {each}" for each in expressions) + "\n"


def _select_of(described: list[tuple[Column, str]]) -> str:
    return _select([in_sql(column.name) for column, _ in described])


def _in_jinja(name: str, prefix: str = "") -> str:
    if is_reserved(name):
        return f"{prefix and f'{prefix!r} ~ '}adapter.quote('{name}')"
    return repr(prefix + name)


def _words(names: Sequence[str]) -> str:
    return " and ".join(names)
