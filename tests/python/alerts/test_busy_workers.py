"""Most deliveries of a busy worker are left out before rhythms are learnt, and change none."""

import random
from datetime import datetime, timedelta

import duckdb
import pytest

pytestmark = pytest.mark.slow

DELIVERIES = "main_intermediate.int_alerts__deliveries"
NOTABLE = "main_intermediate.int_alerts__notable_deliveries"


def deliveries(draw):
    moment, pace = datetime(2026, 1, 1, 20), 10
    newest = moment
    for load_id in range(1500):
        if draw.random() < 0.02:
            pace = draw.choice([0, 10, 10, 10, 45, 110, 310, 4000])
        moment += timedelta(seconds=pace * draw.choice([1, 1, 1, 1, 0.5, 2.5]))
        if load_id % 300 < 250:  # the other files only repeat old rows
            newest = moment
        for device in ("learnt", "declared"):
            if draw.random() < 0.9:
                times = f"timestamp '{moment}', timestamp '{newest}'"
                yield f"('pump', '{device}', {load_id}, {times})"


def test_rhythms_are_those_of_all_deliveries(home_with):
    warehouse = home_with("telemetry").path / "warehouse"
    notable, rhythms = (
        next(warehouse.glob(f"target/*/compiled/**/int_alerts__{name}.sql")).read_text()
        for name in ("notable_deliveries", "rhythms")
    )
    with duckdb.connect(warehouse / "filemart.duckdb") as db:
        db.execute("""create or replace view main_staging.stg_alerts__rhythms as
            select 'pump' as type_key, 'declared' as device_id, 0.75 as every_minutes""")
        for seed in range(5):
            db.execute(f"""create or replace view {DELIVERIES} as
                select *
                from (values {", ".join(deliveries(random.Random(seed)))})
                    as files (device_type, device_id, load_id, loaded_at, newest_reading_at)""")
            found = []
            every = "select *, loaded_at as last_repeated_at, null::timestamp as next_that_date_at"
            for rows in (f"{every} from {DELIVERIES}", notable):
                db.execute(f"create or replace table {NOTABLE} as {rows}")
                found.append((len(db.table(NOTABLE)), db.sql(rhythms).order("all").fetchall()))
            (all_rows, expected), (kept_rows, learnt) = found
            assert learnt == expected
            assert len(expected) > 20
            assert kept_rows < 0.7 * all_rows
