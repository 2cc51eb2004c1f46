"""Zipped months through Spark on two cores: 20 columns to Parquet, and then one query.

Arguments: FOLDER SCRATCH. It types nothing, and neither checks nor de-duplicates a row.
"""

import shutil
import sys
from pathlib import Path

from pyspark.sql import SparkSession, functions

COLUMNS = [
    *("year", "fl_date", "op_unique_carrier", "op_carrier", "op_carrier_fl_num"),
    *(f"{end}{part}" for end in ("origin", "dest") for part in ("", "_airport_id", "_city_name")),
    *("origin_state_abr", "dest_state_abr", "dep_delay_new", "arr_delay_new"),
    *(f"{cause}_delay" for cause in ("carrier", "weather", "nas", "security", "late_aircraft")),
]
SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "4",
}


def main(folder: str, scratch: str) -> None:
    texts, table = f"{scratch}/texts", f"{scratch}/table"
    for month in Path(folder).glob("*.zip"):
        shutil.unpack_archive(month, texts)
    spark = SparkSession.builder.config(map=SETTINGS).getOrCreate()
    spark.read.csv(texts, header=True).select(COLUMNS).write.parquet(table)
    delayed = spark.read.parquet(table).dropna(subset="weather_delay")
    minutes = functions.avg(delayed.weather_delay.cast("double"))
    assert delayed.groupBy("origin_city_name").agg(minutes).collect()


if __name__ == "__main__":
    main(*sys.argv[1:])
