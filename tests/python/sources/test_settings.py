"""The one schema of settings, and what the ledger keeps of it."""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest
import typer
from harness import ROOT
from typer.testing import CliRunner

from filemart.cli import options
from filemart.lake.entries import ENTRY_SCHEMA, Entry
from loaders.settings import SourceSpec, manual
from loaders.settings.schema import changed, setting, updated, yaml_pairs
from loaders.sources import digest, read_into

PLAIN = """
sources:
  - name: t
    loader: loaders.tables
    schema: raw
    tables:
      - name: t
        config: {meta: {mode: append}}
        columns: [{name: id, data_type: bigint}]
"""
WITH_EVERY_SETTING = """
sources:
  - name: t
    loader: loaders.tables
    schema: raw
    config: {meta: {encoding: cp1250, inbox: "/x/*"}}
    tables:
      - name: t
        config:
          meta: {mode: merge, key: id, latest_by: day, sheet: A, records: a.b, header: false,
            header_rows: 2, date_order: dmy, name_date_order: mdy, last_year: 2039,
            decimal_mark: ",", totals: check, merged: once, footer: false, overlap: skip,
            ignore: [x, 2024], accept: [a.csv], owner: Ann,
            needs: [{what: when, columns: [day, pay], advice: Add it.}]}
        columns:
          - {name: id, data_type: bigint, config: {meta: {spelling: padded, aliases: [No.]}}}
          - {name: day, data_type: date, config: {meta: {parts: [Y, [M, Month], D]}}}
          - {name: pay, data_type: double, config: {meta: {symbol: $, history: false}}}
          - {name: area, data_type: varchar, config: {meta: {from: path, pattern: "(.*)/"}}}
      - name: t__items
        config: {meta: {list: items, footer: ["Note*"]}}
        columns: [{name: sku, data_type: varchar, config: {meta: {optional: true}}}]
"""


def source_of(text):
    found = {}
    read_into(found, Path("_t__sources.yml"), text.encode())
    return found["t"]


@pytest.mark.parametrize(
    ("text", "stored"), [(PLAIN, "ed83c5802fcaed11"), (WITH_EVERY_SETTING, "a6f0ffef7bd67bc6")]
)
def test_the_digest_is_the_one_that_release_0_2_0_stored(text, stored):
    assert source_of(text).versions["declared"] == stored


def test_the_ledgers_columns_are_those_of_its_format():
    assert " ".join(ENTRY_SCHEMA.names) == (
        "area folder file_name file_key original_path drop_id read_id loaded_at status reason "
        "rows_loaded rows_rejected rows_stored column_names load_id ledger_position commit_id "
        "recorded_at settings rows_read declared_columns facts dropped_up_to series_id "
        "rows_skipped rows_erased"
    )
    assert len(Entry._fields) == len(ENTRY_SCHEMA)


def test_the_manual_lists_todays_settings():
    assert (ROOT / "docs/settings.md").read_text() == manual.page()


def test_a_new_field_reaches_yaml_the_options_the_manual_and_the_digest(monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Longer(SourceSpec):
        skip_lines: tuple[str, ...] = setting((), "Lines to skip.", "REGEX", verbatim=True)

    for module in options, manual:
        monkeypatch.setattr(module, "SourceSpec", Longer)
    app, specs = typer.Typer(), []

    @app.command()
    @options.with_settings_as_options
    def add(name: str = "", files: str | None = None, **given):
        specs.append(updated(Longer(), options.source_settings(given), "t"))

    assert "Lines to skip." in CliRunner().invoke(app, ["--help"]).output
    CliRunner().invoke(app, ["--skip-lines", "^T,{2}", "--key", "a, b"])
    assert yaml_pairs(Longer, changed(specs[0])) == ["key: [a, b]", 'skip_lines: "^T,{2}"']
    assert "| `--skip-lines REGEX` | Lines to skip. |" in manual.page()
    table = source_of(PLAIN).tables["t"]
    usual, unset, set_ = (
        digest.digest("", [replace(table, spec=spec)])
        for spec in (SourceSpec(), Longer(), Longer(skip_lines=("x",)))
    )
    assert usual == unset != set_
