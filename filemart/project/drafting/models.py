"""A source's models, as text: filemart's step that applies the mode, then the analyst's selects."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from filemart.project.drafting.names import in_sql, is_reserved
from loaders.records import RawTable
from loaders.settings import Column
from loaders.settings.schema import in_yaml, yaml_list

Described = list[tuple[Column, str]]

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
    "beside": "The flag, currency or remark that stands beside the value in the file.",
    "sql": "Worked out from the other columns, by its clean in the sources file.",
    "position": "Its place among the items of its record, from 1.",
    "parent_position": "The list_position of the item that holds it.",
}
_STEP = "-- filemart applies the mode here, as the sources file declares it. Edit {} instead.\n"


@dataclass(frozen=True)
class Models:
    """The staging models and marts of a source."""

    name: str
    table: RawTable

    def files(self) -> dict[str, str]:
        """By their paths below models/."""
        found = self._records()
        for items in self.table.lists:
            found |= self._items(items)
        return found | (self._history() if self.table.mode == "snapshot" else {})

    @property
    def key(self) -> tuple[str, ...]:
        """A key is unique within its period."""
        spec = self.table.spec
        return tuple(dict.fromkeys((*spec.per, *spec.key))) if spec.key else ()

    @property
    def _place(self) -> tuple[str, ...]:
        """Where a row stands in the files. Unpivoting makes several rows of one line."""
        return ("load_id", "line_number", *filter(None, [self.table.spec.unpivot_name]))

    def _records(self) -> dict[str, str]:
        name, described = self.name, [*_described(self.table), *_LINEAGE]
        step = f"current_rows('{name}', '{self.table.name}')"
        line = _words(("line of the files", *self._place[2:]))
        grain = f"One row per {_words(self.key) or line} that is current."
        unique = self.key or self._place
        files = self._selects(f"{name}__rows", name, step, described)
        return files | self._contract(f"fct_{name}", grain, unique, described)

    def _items(self, table: RawTable) -> dict[str, str]:
        own, spec = {each.name for each in table.columns}, self.table.spec
        renamed = {n: f"parent_{n}" if n in own else n for n in (*spec.per, *spec.key)}
        carried = [
            (Column(renamed[each.name], each.data_type), f"The {each.name} of its record.")
            for each in self.table.columns
            if each.name in renamed
        ]
        described = [*carried, *_described(table), *_LINEAGE]
        step = f"current_items('{self.name}', '{table.name}', ref('base_{self.name}__rows'))"
        grain = f"One row per item of a list in a current record of {self.name}."
        unique = ("load_id", "line_number", "list_position")
        identity = [*renamed.values(), "list_position"] if spec.key else []
        files = self._selects(table.name, table.name, step, described)
        return files | self._contract(f"fct_{table.name}", grain, unique, described, identity)

    def _history(self) -> dict[str, str]:
        name, names = self.name, f"'{self.name}', '{self.table.name}'"
        own = _described(self.table)
        own = [(c, text) for c, text in own if c.origin != "file_date" or c.name in self.key]
        described = [*own, *_LINEAGE, *_VALIDITY]
        mart, ends = f"fct_{name}_history", f"base_{name}__version_ends"
        what = _words(self.key) or "row"
        grain = f"One row per version of each {what}, as its first snapshot has it."
        unique = (*self.key, "load_id") if self.key else self._place
        return {
            f"staging/{name}/{ends}.sql": f"{_STEP.format(mart)}{{{{ version_ends({names}) }}}}\n",
            f"marts/{name}/{mart}.sql": (
                f"-- Edits of stg_{name}__rows do not reach the history, so repeat them here.\n"
                f"{_select(described)}from {{{{ versions({names}, ref('{ends}')) }}}}\n"
            ),
        } | self._contract(mart, grain, unique, described, is_view=False)

    def _selects(self, staged: str, mart: str, step: str, described: Described) -> dict[str, str]:
        select, folder = _select(described), f"staging/{self.name}"
        return {
            f"{folder}/base_{staged}.sql": f"{_STEP.format(f'stg_{staged}')}{{{{ {step} }}}}\n",
            f"{folder}/stg_{staged}.sql": f"{select}from {{{{ ref('base_{staged}') }}}}\n",
            f"marts/{self.name}/fct_{mart}.sql": f"{select}from {{{{ ref('stg_{staged}') }}}}\n",
        }

    def _contract(
        self,
        model: str,
        grain: str,
        key: Sequence[str],
        described: Described,
        identity: Sequence[str] = (),  # by which `diff` knows a row that comes from another file
        is_view: bool = True,  # so that the rows are stored once, by filemart's step
    ) -> dict[str, str]:
        lines = [
            "models:",
            f"  - name: {model}",
            f"    description: {grain}",
            "    config:",
            *["      materialized: view"] * is_view,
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
        return {f"marts/{self.name}/{model}.yml": "\n".join(lines) + "\n"}


def _described(table: RawTable) -> Described:
    columns = (each for each in table.columns if each.name not in table.spec.drop)
    return [(each, _BY_ORIGIN.get(each.origin, "")) for each in columns]


def _select(described: Described) -> str:
    return "select\n" + ",\n".join(f"    {in_sql(each.name)}" for each, _ in described) + "\n"


def _words(names: Sequence[str]) -> str:
    return " and ".join(names)
