"""One small table, saved in many ways."""

import csv
import io
from dataclasses import replace
from datetime import date, datetime, time

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from loaders.formats import matching, reader
from loaders.formats.tabular import header
from loaders.formats.tabular.locate import locate
from loaders.many_senders import from_many_senders
from loaders.records import InputFile, RawTable
from loaders.settings import Column, Need, SourceSpec

TRIPS = RawTable(
    "trips",
    (
        Column("trip_date", "date", ("FL_DATE",), parts=(("Year",), ("Month",), ("Day",))),
        Column("code", "varchar", ("UniqueCode", "OldCode")),
        Column("city", "varchar"),
        Column("leaves", "integer", spelling="clock"),
        Column("delay", "double"),
    ),
    (Need("trip date", ("trip_date",), "Select it."),),
)
TRIPS = from_many_senders(TRIPS, ignore="*", dotnet_dates=True)
HEADER = "FL_DATE,CODE,CITY,LEAVES,DELAY\n"
LINE = '2021-02-13,0005,"Portland, OR",0705,1.50\n'
CLEAN = HEADER + LINE + "2021-02-01,NA,Mayagüez,2400,\n"
ROWS = [
    (date(2021, 2, 13), "0005", "Portland, OR", 705, 1.5),
    (date(2021, 2, 1), "NA", "Mayagüez", 2400, None),
]


def file_of(content):
    return InputFile("table.csv", content.encode() if isinstance(content, str) else content)


def undeclared(file):
    """Any table as it is found, and its rows of text."""
    table = locate(file, header.find, SourceSpec())
    return matching.distinct(table.layout.headers), list(table.rows())


def read(content, table=TRIPS, **settings):
    """The rows by line number, and the rejects."""
    table = replace(table, spec=replace(table.spec, **settings))
    batches = list(reader.read(file_of(content), table))
    loaded = [row for batch in batches for row in batch.rows.to_pylist()]
    by_line = {row.pop("line_number"): row for row in loaded}
    assert len(by_line) == len(loaded)
    rejects = [reject for batch in batches for reject in batch.rejects]
    return {line: tuple(row.values()) for line, row in by_line.items()}, rejects


def resaved(change=lambda cells: cells, **dialect):
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows(map(change, csv.reader(io.StringIO(CLEAN))))
    return saved.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, sheet_rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in sheet_rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


SHEET = [
    ["Trips"],
    [],
    [None, *HEADER.strip().split(",")],
    [None, datetime(2021, 2, 13), "0005", "Portland, OR", time(7, 5), 1.5],
    [None, date(2021, 2, 1), "NA", "Mayagüez", 2400, None],
]
SAVED = {
    "clean": CLEAN,
    "semicolons": resaved(delimiter=";").replace("1.50", "1,5"),
    "tabs": resaved(delimiter="\t"),
    "tabs and decimal commas": resaved(delimiter="\t").replace("1.50", "1,5"),
    "quoted decimal commas": CLEAN.replace("1.50", '"1,5"'),
    "sep line": "sep=^\r\n" + resaved(delimiter="^"),
    "all quoted": resaved(quoting=csv.QUOTE_ALL),
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "cp1252"]},
    "mixed line ends": CLEAN.replace("\n", "\r", 1).replace("\n", "\r\n", 1),
    "no last line end": CLEAN.rstrip(),
    "titles": "Trips, by city\nSaved,2021-03-01,,,\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", '\n,,,,\n\n  \n"", ,,,\n'),
    "only a row of commas": CLEAN + ",,,,\n",
    "recased headers": CLEAN.replace(HEADER, " Fl Date ,code,City.,leaves,Delay\n"),
    "padded cells": resaved(quoting=csv.QUOTE_ALL).replace('","', ' ", "'),
    "reordered and added": resaved(lambda cells: ["note", *reversed(cells)]),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing comma on the header": CLEAN.replace("\n", ",\n", 1),
    "trailing commas on the rows": HEADER + CLEAN.removeprefix(HEADER).replace("\n", ",\n"),
    "US Excel": CLEAN.replace("2021-02-13", "2/13/21").replace("2021-02-01", "2/1/21"),
    "German Excel": CLEAN.replace("2021-02-13", "13.02.2021").replace("2021-02-01", "01.02.2021"),
    "day counts": CLEAN.replace("2021-02-13", "44240").replace("0705", "705"),
    "R's missing value": CLEAN.replace("2400,", "2400,NA"),
    "NumPy's missing value": CLEAN.replace("2400,", "2400,nan"),
    "units in the header": CLEAN.replace("DELAY", "Delay (min)"),
    "hard spaces and loose accents": CLEAN.replace(" OR", "\xa0OR\0").replace("ü", "u\u0308"),
    "one padded quote": CLEAN.replace(",0005,", ', "0005",'),
    "a column twice": resaved(lambda cells: [*cells, cells[0]]),
    "joined end to end": CLEAN.replace(LINE, f"{LINE}\ufeff{HEADER.lower()}"),
    "decimal commas beside versions": resaved(
        lambda cells: [*cells, f"1.{len(cells[1])}"], delimiter=";"
    ).replace("1.50", "1,5"),
    "xlsx": workbook(notes=[["Saved by hand"]], trips=SHEET),
}


def parquet(**columns):
    pq.write_table(pa.table(columns), content := io.BytesIO())
    return content.getvalue()
