"""dlt from a CSV file into PostgreSQL, by way of Arrow. Usage: dlt_postgres.py FILE URL FORMAT

With `parquet` it sends binary rows through ADBC, and with `csv` it sends text. Both use COPY.
"""

import os
import sys


def main(file: str, url: str, file_format: str) -> None:
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    os.environ["DATA_WRITER__DISABLE_COMPRESSION"] = "true"
    import dlt
    from pyarrow import csv

    @dlt.resource
    def orders():
        yield from csv.open_csv(file, csv.ReadOptions(block_size=32 << 20))

    destination = dlt.destinations.postgres(url)
    pipeline = dlt.pipeline("orders", "dlt", destination=destination, dataset_name="raw")
    pipeline.run(orders(), loader_file_format=file_format)


if __name__ == "__main__":
    main(*sys.argv[1:])
