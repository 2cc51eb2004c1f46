"""Generate zipped months in the shape of BTS's download of all fields: 110 columns, 200 MB."""

import atexit
import os
import shutil
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import repeat
from pathlib import Path

import duckdb

ROWS = 450_000


def _draw(salt: str, count: int) -> str:
    return f"(hash(n, month, '{salt}') % {count})::int"


def _text(value: str) -> str:
    return f"""concat('"', {value}, '"')"""


def _amount(value: str, when: str = "true") -> str:
    return f"case when {when} then ({value})::decimal(9, 2) end"


def _clock(minutes: str, when: str = "true") -> str:
    clock = f"printf('%02d%02d', ({minutes} + 1440) // 60 % 24, ({minutes} + 1440) % 60)"
    return _text(f"case when {when} then {clock} end")


def _airport(side: str, at: str) -> dict[str, str]:
    state = f"chr(65 + {at} % 50 // 10) || chr(65 + {at} % 10)"
    return {
        f"{side}_AIRPORT_ID": f"10000 + {at}",
        f"{side}_AIRPORT_SEQ_ID": f"1000002 + 100 * {at}",
        f"{side}_CITY_MARKET_ID": f"30000 + {at}",
        side: _text(f"'A' || chr(65 + {at} // 26) || chr(65 + {at} % 26)"),
        f"{side}_CITY_NAME": _text(f"'Riverside ' || {at} || ', ' || {state}"),
        f"{side}_STATE_ABR": _text(state),
        f"{side}_STATE_FIPS": _text(f"{at} % 50 + 10"),
        f"{side}_STATE_NM": _text(f"'State ' || {state}"),
        f"{side}_WAC": f"{at} % 50 + 10",
    }


def _event(side: str, planned: str, delay: str) -> dict[str, str]:
    return {
        f"CRS_{side}_TIME": _clock(planned),
        f"{side}_TIME": _clock(f"{planned} + {delay}", "flown"),
        f"{side}_DELAY": _amount(delay, "flown"),
        f"{side}_DELAY_NEW": _amount(f"greatest({delay}, 0)", "flown"),
        f"{side}_DEL15": _amount(f"({delay} >= 15)::int", "flown"),
        f"{side}_DELAY_GROUP": f"case when flown then {delay} // 15 end",
        f"{side}_TIME_BLK": _text(f"printf('%1$02d00-%1$02d59', ({planned}) // 60 % 24)"),
    }


def _columns() -> dict[str, str]:
    carrier = _text("['AA','AS','B6','DL','F9','G4','MQ','NK','OH','OO','UA','WN'][leg % 12 + 1]")
    late = "flown and arr_delay >= 15"
    diversions = {
        f"DIV{number}_{name}": "null" if name.endswith(("ID", "GTIME")) else _text("''")
        for number in range(1, 6)
        for name in (
            *("AIRPORT", "AIRPORT_ID", "AIRPORT_SEQ_ID", "WHEELS_ON"),
            *("TOTAL_GTIME", "LONGEST_GTIME", "WHEELS_OFF", "TAIL_NUM"),
        )
    }
    return {
        "YEAR": "year(day)",
        "QUARTER": "quarter(day)",
        "MONTH": "month(day)",
        "DAY_OF_MONTH": "day(day)",
        "DAY_OF_WEEK": "isodow(day)",
        "FL_DATE": "day",
        "OP_UNIQUE_CARRIER": carrier,
        "OP_CARRIER_AIRLINE_ID": "19000 + leg % 12",
        "OP_CARRIER": carrier,
        "TAIL_NUM": _text(f"'N' || (100 + {_draw('tail', 450)}) || 'A' || chr(65 + leg % 12)"),
        "OP_CARRIER_FL_NUM": _text("leg // 12 + 1"),
        **_airport("ORIGIN", "origin"),
        **_airport("DEST", "dest"),
        **_event("DEP", "departs", "dep_delay"),
        "TAXI_OUT": _amount("taxi", "flown"),
        "WHEELS_OFF": _clock("departs + dep_delay + taxi", "flown"),
        "WHEELS_ON": _clock("departs + elapsed + arr_delay - 7", "flown"),
        "TAXI_IN": _amount("7", "flown"),
        **_event("ARR", "departs + elapsed", "arr_delay"),
        "CANCELLED": _amount("(not flown)::int"),
        "CANCELLATION_CODE": _text("case when not flown then 'B' end"),
        "DIVERTED": _amount("0"),
        "CRS_ELAPSED_TIME": _amount("elapsed"),
        "ACTUAL_ELAPSED_TIME": _amount("elapsed + arr_delay - dep_delay", "flown"),
        "AIR_TIME": _amount("elapsed + arr_delay - dep_delay - taxi - 7", "flown"),
        "FLIGHTS": _amount("1"),
        "DISTANCE": _amount("elapsed * 6"),
        "DISTANCE_GROUP": "elapsed * 6 // 250 + 1",
        "CARRIER_DELAY": _amount("arr_delay - weather - arr_delay // 4", late),
        "WEATHER_DELAY": _amount("weather", late),
        "NAS_DELAY": _amount("arr_delay // 4", late),
        "SECURITY_DELAY": _amount("0", late),
        "LATE_AIRCRAFT_DELAY": _amount("0", late),
        "FIRST_DEP_TIME": _text("''"),
        **dict.fromkeys(["TOTAL_ADD_GTIME", "LONGEST_ADD_GTIME"], "null"),
        "DIV_AIRPORT_LANDINGS": "0",
        **dict.fromkeys(["DIV_REACHED_DEST", "DIV_ACTUAL_ELAPSED_TIME"], "null"),
        **dict.fromkeys(["DIV_ARR_DELAY", "DIV_DISTANCE"], "null"),
        **diversions,
        "": "null",  # BTS ends every line with a comma
    }


def land_year(folder: Path) -> list[Path]:
    """Put twelve months there."""
    folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy2(path, folder)) for path in _year()]


@cache
def _year() -> list[Path]:
    """They take most of a minute, so the benchmarks share them."""
    folder = Path(tempfile.mkdtemp(prefix="filemart-bench-"))
    atexit.register(shutil.rmtree, folder)
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(write_month, range(1, 13), repeat(folder)))


def write_month(month: int, folder: Path) -> Path:
    columns = _columns()
    folder.mkdir(parents=True, exist_ok=True)
    body, path = folder / f"{month}.part", folder / f"On_Time_{month:02}.zip"
    duckdb.connect().execute("set enable_progress_bar = false").sql(f"""
        copy (select {", ".join(columns.values())} from (
            select n, {month} as month, (n // 28)::int as leg,
                (date '2018-12-01' + to_months(month))::date + (n % 28)::int as day,
                (pow(hash(leg) % 1000 / 1000, 3) * 350)::int as origin,
                (pow(hash(leg, 1) % 1000 / 1000, 3) * 350)::int as dest,
                330 + (hash(leg, 2) % 200)::int * 5 as departs,
                70 + (origin * 7 + dest * 13) % 250 as elapsed,
                {_draw("flown", 60)} > 0 as flown,
                8 + {_draw("taxi", 22)} as taxi,
                (pow({_draw("dep", 1000)} / 1000, 12) * 200)::int - {_draw("soon", 9)} as dep_delay,
                dep_delay + {_draw("arr", 30)} - 18 as arr_delay,
                case when {_draw("weather", 15)} = 0 then arr_delay // 2 else 0 end as weather
            from range({ROWS}) as flights(n)
        )) to '{body}' (header false, quote '', escape '')""")
    header = ",".join(f'"{name}"' if name else "" for name in columns) + "\n"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr(f"On_Time_(1987_present)_{month}.csv", header.encode() + body.read_bytes())
    body.unlink()
    os.utime(path, (month, month))  # long ago, so that no load waits for it to settle
    return path
