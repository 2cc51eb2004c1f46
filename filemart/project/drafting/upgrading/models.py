"""In a draft of release 0.2.0, the mart applied the mode to the analyst's staging model.

The two change places here, by edits of their text, so that the analyst's lines stay as they are.
"""

import re
from contextlib import suppress
from pathlib import Path

import duckdb

from filemart.lake.rows import no_rows
from filemart.project.drafting.models import Models
from loaders.records import RawTable
from loaders.sql import sealed_database

_ARGUMENTS = r"\((?:[^{}]|\{[^{}]*\})*?\)\s*-?\}\}"
_APPLIES_MODE = re.compile(rf"\{{\{{-?\s*(merged|appended|newest_snapshot){_ARGUMENTS}")
_VERSIONS = re.compile(rf"\{{\{{-?\s*versions{_ARGUMENTS}")
_BY_GROUP = re.compile(r"""materialized\s*=\s*['"]by_group['"]""")
_GROUPING = re.compile(r"""['"](group|changes)['"]\s*:\s*(adapter\.quote\(.*?\)|'.*?'|".*?"),? *""")
_BARE_CONFIG = re.compile(r"\{\{ config\(\s*materialized='view',\s*meta=\{\}\s*\) \}\}\n*")
_CONTRACT = "    config:\n      contract: {enforced: true}\n"
_ITEMS_JOIN = re.compile(
    r" as items\ninner join \{\{ ref\('\w+'\) \}\} as records\n"
    r"    on items.load_id = records.load_id and items.line_number = records.line_number\n$"
)
_IN_GROUPS = re.compile(r"\nwhere \{\{ in_changed_groups\(.*\) \}\}(?=\s*$)")


class OldDraft:
    def __init__(self, project: Path, name: str, table: RawTable) -> None:
        self._models, self._name, self._table = project / "models", name, table
        self._paths = {path.stem: path for path in sorted(self._models.glob("**/*.sql"))}
        drafted = Models(name, table).files().items()
        self._drafted = {self._models / place: text for place, text in drafted}
        self.texts: dict[Path, str | None] = {}  # None removes a file
        self.cleaned: dict[str, str] = {}  # SQL that moves to the sources file, by column
        self.notes: list[str] = []
        self.conflicts: list[str] = []

    def is_due(self) -> bool:
        return bool(_APPLIES_MODE.search(self._text(f"fct_{self._name}")))

    def rewrite(self) -> None:
        name, staging = self._name, f"stg_{self._name}__rows"
        self.texts |= {p: text for p, text in self._drafted.items() if p.name.startswith("base_")}
        old_staging = self._text(staging)
        self._read_from_step(staging, self._table, f"base_{name}__rows")
        call = _APPLIES_MODE.search(mart := self._text(f"fct_{name}"))
        assert call
        if call[1] == "merged":
            self._move_key_cleaning(staging, call[0])
        # The analyst may have put a model of their own between the staging model and the mode.
        rows = re.search(r"ref\(.*?\)", self._text(f"int_{name}__version_ends") or call[0])
        alias = f" as {call[1]}" * (f"{call[1]}." in mart)
        self._as_view(f"fct_{name}", mart.replace(call[0], f"{{{{ {rows and rows[0]} }}}}{alias}"))
        is_plain = self._is_as_drafted(staging)
        if self._table.mode == "snapshot":
            self._history(None if is_plain else old_staging)
        for items in self._table.lists:
            self._items(items, is_plain and self._is_as_drafted(f"fct_{name}"))
        for step in "stg_{}__changes int_{}__repeats int_{}__version_ends int_{}__findings".split():  # noqa: SIM905
            self._retire(step.format(name))

    def _text(self, model: str) -> str:
        path = self._paths.get(model)
        return (self.texts.get(path) or path.read_text("utf-8")) if path else ""

    def _draft_of(self, model: str) -> str:
        return next(text for path, text in self._drafted.items() if path.name == f"{model}.sql")

    def _is_as_drafted(self, model: str) -> bool:
        return self._text(model) == self._draft_of(model)

    def _read_from_step(self, model: str, table: RawTable, step: str) -> None:
        text = self._text(model)
        if (moved := self._reading(text, table, step)) == text:
            self.conflicts.append(
                f"{model} does not read live_rows(source(...)) itself. Have the model that does "
                f"read ref('{step}') instead, or the mode is not applied."
            )
        else:
            self.texts[self._paths[model]] = moved

    def _reading(self, text: str, table: RawTable, step: str) -> str:
        source = rf"""source\(\s*['"]{self._name}['"],\s*['"]{table.name}['"]\s*\)"""
        new = f"{{{{ ref('{step}') }}}}" + " as live_rows" * ("live_rows." in text)
        return re.sub(rf"\{{\{{-?\s*live_rows\(\s*{source}\s*\)\s*-?\}}\}}", new, text)

    def _as_view(self, mart: str, text: str) -> None:
        text = _GROUPING.sub("", _BY_GROUP.sub("materialized='view'", _IN_GROUPS.sub("", text)))
        path = self._paths[mart].with_suffix(".yml")
        described = path.read_text("utf-8") if path.exists() else ""
        if _BARE_CONFIG.search(text) and described.count(_CONTRACT) == 1:
            as_view = _CONTRACT.replace("config:\n", "config:\n      materialized: view\n")
            self.texts[path] = described.replace(_CONTRACT, as_view)
            text = _BARE_CONFIG.sub("", text)
        self.texts[self._paths[mart]] = text

    def _move_key_cleaning(self, staging: str, call: str) -> None:
        """Rows were merged as staging left them, and are now merged as they are stored."""
        text, spec = self._text(staging), self._table.spec
        declared = [*spec.key, *filter(None, [spec.latest_by])]
        merged_by = re.findall(r"""['"](\w+)['"]""", call.partition("key")[2])
        for at, name in enumerate(merged_by):
            column = declared[at] if len(merged_by) == len(declared) else ""
            line = re.search(rf'(?m)^ *(\S.*?) as "?{name}"?(?= *(,|--|$))', text)
            sql = line[1].removeprefix("select ") if line else name
            if sql.strip('"') == column:
                continue
            if line and column in spec.key and self._keeps_type(sql, column):
                self.cleaned[column] = sql
                plain = line[0].replace(sql, column, 1).replace(f"{name} as {name}", name)
                self.texts[self._paths[staging]] = text = text.replace(line[0], plain)
            else:
                self.conflicts.append(
                    f"rows were merged by {name} as {staging} gives it, and are now merged as the "
                    "sources file declares. Check its `key` and `latest_by`, and give a column "
                    "`clean` if its values must change first."
                )
        if re.search(r"(?i)\b(where|join|qualify)\b", text):
            self.notes.append(
                f"{staging} now sees only each key's latest row. If it filters that row out, the "
                "key's older row no longer takes its place."
            )

    def _keeps_type(self, sql: str, column: str) -> bool:
        with sealed_database() as db, suppress(duckdb.Error):
            new, old = db.sql(f'select {sql}, "{column}" from ({no_rows(self._table)})').types
            return bool(new == old)
        return False

    def _history(self, edited_staging: str | None) -> None:
        """The history had the staging model's edits, so it gets a copy of them."""
        name, mart = self._name, f"fct_{self._name}_history"
        if mart not in self._paths:
            return
        ends, staging = f"base_{name}__version_ends", f"stg_{name}__versions"
        rows = f"{{{{ versions('{name}', '{self._table.name}', ref('{ends}')) }}}}"
        if edited_staging:
            path = self._paths[f"stg_{name}__rows"].with_name(f"{staging}.sql")
            self.texts[path] = self._reading(edited_staging, self._table, ends)
            self.notes.append(f"the history keeps the edits of stg_{name}__rows in {staging}.")
            rows = (
                "(\n    select staged.*, versions.valid_from, versions.valid_to\n"
                f"    from {rows}\n    inner join {{{{ ref('{staging}') }}}} as staged\n"
                "        on versions.load_id = staged.load_id\n"
                "        and versions.line_number = staged.line_number\n"
                ") as versions"
            )
        text, drafted = _VERSIONS.sub(lambda _: rows, self._text(mart)), self._draft_of(mart)
        self.texts[self._paths[mart]] = drafted if drafted.endswith(f"\n{text}") else text

    def _items(self, table: RawTable, are_records_plain: bool) -> None:
        """An edited mart of items keeps its join, by which it follows the edits of the records."""
        staging, mart = f"stg_{table.name}", f"fct_{table.name}"
        if mart not in self._paths:
            return
        self._read_from_step(staging, table, f"base_{table.name}")
        self._as_view(mart, self._text(mart))
        unjoined = _ITEMS_JOIN.sub("\n", self._text(mart))
        unjoined = re.sub(r"(?m)^    (records\.\S+ as |records\.|items\.)", "    ", unjoined)
        own_columns = self._text(staging).removeprefix("select\n")
        is_staging_plain = self._draft_of(staging).endswith(own_columns)
        if are_records_plain and is_staging_plain and unjoined == self._draft_of(mart):
            self.texts |= {self._paths[model]: self._draft_of(model) for model in (staging, mart)}

    def _retire(self, model: str) -> None:
        text = self._text(model)
        if not text or (model.endswith("__findings") and "overlapping_files(" not in text):
            return
        others = (self._text(other) for other in self._paths if other != model)
        if model.endswith("__changes") and any(re.search(rf"ref\(.{model}.\)", e) for e in others):
            return  # a model of the analyst's own reads it
        self.texts[self._paths.pop(model)] = None
