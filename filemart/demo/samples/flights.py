"""Three months and two days of invented flights between real airports, as BTS delivers them."""

import csv
import io
import random
import zipfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

# Code, city, hours behind New York, and how often weather holds up a late departure.
AIRPORTS = [
    ("ATL", "Atlanta, GA", 0, 0.06),
    ("BOS", "Boston, MA", 0, 0.16),
    ("BUF", "Buffalo, NY", 0, 0.34),
    ("DEN", "Denver, CO", 2, 0.22),
    ("DFW", "Dallas/Fort Worth, TX", 1, 0.12),
    ("LAX", "Los Angeles, CA", 3, 0.02),
    ("MSP", "Minneapolis, MN", 1, 0.28),
    ("MVY", "Martha's Vineyard, MA", 0, 0.14),
    ("ORD", "Chicago, IL", 1, 0.24),
    ("PDX", "Portland, OR", 3, 0.08),
    ("PHX", "Phoenix, AZ", 2, 0.01),
    ("PWM", "Portland, ME", 0, 0.26),
]
LATE_SHARE = {"AA": 0.22, "AS": 0.17, "B6": 0.29, "DL": 0.13, "UA": 0.18, "WN": 0.21}
CAUSES = ("CARRIER", "WEATHER", "NAS", "SECURITY", "LATE_AIRCRAFT")
LAST_DAY = date(2024, 4, 2)


def write(folder: Path) -> None:
    rng = random.Random(1)
    for month in (1, 2, 3, 4):
        text = io.StringIO()
        rows = list(_month(rng, month))
        if month == 3:
            rows[100]["DEP_DELAY"] = "late"
        writer = csv.DictWriter(text, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        with zipfile.ZipFile(folder / f"sample_on_time_2024_{month}.zip", "w") as archive:
            member = zipfile.ZipInfo("T_ONTIME_REPORTING.csv")
            archive.writestr(member, text.getvalue(), zipfile.ZIP_DEFLATED)
    (folder / "sample_no_date.csv").write_text("ORIGIN,DEST,WEATHER_DELAY\nORD,DEN,12\n")


def _month(rng: random.Random, month: int) -> Iterator[dict[str, object]]:
    day = date(2024, month, 1)
    while day.month == month and day <= LAST_DAY:
        for number in range(100, 196):
            yield _flight(rng, day, number)
        day += timedelta(days=1)


def _flight(rng: random.Random, day: date, number: int) -> dict[str, object]:
    timetable = random.Random(number)  # a flight number keeps its route and times
    carrier = list(LATE_SHARE)[number // 12 % len(LATE_SHARE)]
    origin = AIRPORTS[number % len(AIRPORTS)]
    dest = timetable.choice([airport for airport in AIRPORTS if airport != origin])
    elapsed = 80 + 75 * abs(origin[2] - dest[2]) + timetable.randrange(40)
    departs = timetable.randrange(6 * 60, 22 * 60, 5)
    arrives = departs + elapsed + 60 * (origin[2] - dest[2])

    cancelled = rng.random() < 0.008 + origin[3] / 20
    late = rng.random() < LATE_SHARE[carrier] + (3 - day.month) / 50
    delay = 15 + int(rng.expovariate(1 / 45)) if late else rng.randint(-20, 14)
    minutes = dict.fromkeys(CAUSES, 0)
    for share in (delay // 3, delay - delay // 3):
        minutes[rng.choices(CAUSES, (0.3, origin[3], 0.22, 0.004, 0.36))[0]] += share
    taxi_out, taxi_in = timetable.randint(9, 25), timetable.randint(4, 12)
    flown = {
        "DEP_TIME": _clock(departs + max(delay, -5)),
        "DEP_DELAY": max(delay, -5),
        "TAXI_OUT": taxi_out,
        "WHEELS_OFF": _clock(departs + max(delay, -5) + taxi_out),
        "WHEELS_ON": _clock(arrives + delay - taxi_in),
        "TAXI_IN": taxi_in,
        "ARR_TIME": _clock(arrives + delay),
        "ARR_DELAY": delay,
        **{f"{cause}_DELAY": minutes[cause] if late else None for cause in CAUSES},
    }
    return {
        "FL_DATE": f"{day.month}/{day.day}/{day.year} 12:00:00 AM",
        "OP_UNIQUE_CARRIER": carrier,
        "OP_CARRIER_FL_NUM": number,
        "ORIGIN": origin[0],
        "ORIGIN_CITY_NAME": origin[1],
        "ORIGIN_STATE_ABR": origin[1][-2:],
        "DEST": dest[0],
        "DEST_CITY_NAME": dest[1],
        "DEST_STATE_ABR": dest[1][-2:],
        "CRS_DEP_TIME": _clock(departs),
        "CRS_ARR_TIME": _clock(arrives),
        "CRS_ELAPSED_TIME": elapsed,
        "CANCELLED": int(cancelled),
        "DIVERTED": 0,
        **(dict.fromkeys(flown) if cancelled else flown),
    }


def _clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}{minutes % 60:02}"
