"""Zipped months through dlt's Arrow path, with every column as text. Arguments: FOLDER DATABASE"""

import csv as stdlib_csv
import sys
from pathlib import Path
from zipfile import ZipFile

import pyarrow as pa
from pyarrow import csv

from benchmarks.peers.to_duckdb import pipeline


def batches(folder: str):
    for month in sorted(Path(folder).glob("*.zip")):
        with ZipFile(month) as archive, archive.open(archive.infolist()[0]) as text:
            # Each of BTS's lines ends in a comma, so its last column has no name.
            header = next(stdlib_csv.reader([text.readline().decode()]))
            types = {name or "blank": pa.string() for name in header}
            reading = csv.ReadOptions(column_names=list(types), block_size=32 << 20)
            yield from csv.open_csv(text, reading, None, csv.ConvertOptions(column_types=types))


if __name__ == "__main__":
    folder, database = sys.argv[1:]
    pipeline(database).run(batches(folder), table_name="flights", loader_file_format="parquet")
