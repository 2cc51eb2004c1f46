"""A home that release 0.1.0 made. To make it again, from a checkout of commit debb27f:

python tests/python/first_release.py CHECKOUT
"""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import duckdb
import webhooks
from harness import Home, flights

PACKED = Path(__file__).with_name("first_release.tar.xz")

# What its marts said is kept beside it, as the answers to these.
QUESTIONS = [
    "select load_id, area, folder, file_name, status, rows_loaded, loaded_at from fct_file_loads",
    "select load_id, line_number, raw_text from fct_rejected_rows",
    "select load_id, count(*), sum(flight_number), min(flight_date) from fct_flights group by 1",
    "select device_id, count(*), min(enqueued_at) from fct_telemetry_readings group by 1",
    "select device_id, metric, count(*), max(reading_at) from fct_device_readings group by all",
    "select well_uid, operator_name from dim_wells",
    "select rule_id, device_id, fired_at from fct_alerts",
]


def unpack(home):
    """Returns the answers that its marts gave, and the address that its alert was sent to."""
    with tarfile.open(PACKED) as archive:
        archive.extractall(home.path, filter="data")
    return json.loads((home.path / "then.json").read_text())


def answers(home):
    return [sorted(map(repr, home.rows(question))) for question in QUESTIONS]


def well(uid, operator):
    return (
        '<wells xmlns="http://www.witsml.org/schemas/1series" version="1.4.1.1">'
        f'<well uid="{uid}"><name>{uid}</name><operator>{operator}</operator></well></wells>'
    )


def firing(device):
    """Readings that the shipped rule fires on."""
    rows = "".join(f"{device},2024-07-01 10:{minute:02}:00,0.6,1.6\n" for minute in range(45))
    return f"device_id,timestamp,value1,value2\n{rows}"


def make(home, checkout):
    def filemart(*arguments):
        return home.call([sys.executable, "-m", "loaders", *arguments])

    home.env["PYTHONPATH"] = str(checkout)
    filemart("demo", "--no-dashboards")
    with webhooks.serving() as channel:
        url = f"json://{channel.address}"
        home.env |= {"FILEMART_NOTIFY": url, "FILEMART_DATE_ORDER": "dmy"}
        home.drop("telemetry/eu.csv", "m1,eu,1,1,1,01/06/2024 10:00:00\n")
        home.drop("flights/wrong.csv", flights(1))
        home.drop("devices/meter/pump.csv", firing("pump"))
        home.drop("drilling/sold.xml", well("Demo-A1", "Confidential Buyer"))
        filemart("run")
        home.env["FILEMART_DATE_ORDER"] = "mdy"
        home.drop("telemetry/us.csv", "m1,us,1,1,1,02/07/2024 10:00:00\n")
        home.drop("drilling/sold_again.xml", well("Demo-A1", "Next Operator"))
        filemart("withdraw", "wrong.csv")
        filemart("run")
        assert len(channel.posts) == 1
    (home.path / "then.json").write_text(json.dumps({"answers": answers(home), "channel": url}))


def trim(home):
    """Of what can be rebuilt, keep only the tables' shapes. Its views hold this machine's paths."""
    path, trimmed = home.path / "warehouse/filemart.duckdb", home.path / "trimmed.duckdb"
    with duckdb.connect(path) as db:
        db.execute(f"attach '{trimmed}' as trimmed")
        for schema, name in db.sql(
            "select schema_name, table_name from duckdb_tables()"
        ).fetchall():
            rows = "" if schema.endswith("snapshots") else "limit 0"
            db.execute(f"create schema if not exists trimmed.{schema}")
            db.execute(f"create table trimmed.{schema}.{name} as from {schema}.{name} {rows}")
    trimmed.replace(path)
    for folder in ("published", "warehouse/logs", "warehouse/target"):
        shutil.rmtree(home.path / folder)


def pack(home, path):
    with tarfile.open(path, "w:xz", preset=9) as packed:
        for each in sorted(home.path.iterdir()):
            packed.add(each, each.name, filter=_anonymous)


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        old = Home(scratch)
        make(old, Path(sys.argv[1]).resolve())
        trim(old)
        pack(old, PACKED)
