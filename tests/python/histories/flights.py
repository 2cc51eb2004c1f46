import gzip

from harness import zipped

AIRPORTS = {"OMA": 13871, "ORD": 13930}

# What the history's edits work on: a staging model, a key of it, and a way to clean that.
STAGING, KEY, CLEANED = "stg_flights__on_time", "flight_date", "flight_date + 1"
RAW = "source('flights', 'on_time')"


def random_file(rng):
    names = ["FL_DATE", *rng.choice([["ORIGIN"], ["ORIGIN_AIRPORT_ID"], ["ORIGIN", "DEST"]])]
    names += rng.choice([["CARRIER", "FL_NUM"]] * 4 + [["MKT_CARRIER", "MKT_CARRIER_FL_NUM"], []])
    names += rng.sample(
        ["ORIGIN_CITY_NAME", "WEATHER_DELAY", "ARR_DELAY", "CANCELLED", "TAIL_NUM"], 3
    )
    names += rng.choice([[], ["CRS_DEP_TIME"], ["CRS_DEP_TIME", "TAXI_OUT", "WHEELS_ON"]])
    lines = [",".join(names)]
    for _ in range(rng.randint(0, 8)):
        origin, carrier, number = (
            rng.choice(list(AIRPORTS)),
            rng.choice(["AA", "ZZ"]),
            rng.randint(1, 2),
        )
        row = {
            "FL_DATE": rng.choice(
                ["2024-01-30", "2024-01-31", "2024-02-01"] * 3 + ["soon", "1970-01-01"]
            ),
            "ORIGIN": origin,
            "ORIGIN_AIRPORT_ID": AIRPORTS[origin],
            "ORIGIN_CITY_NAME": origin.title(),
            "DEST": "DEN",
            "CARRIER": carrier,
            "FL_NUM": number,
            "MKT_CARRIER": carrier,
            "MKT_CARRIER_FL_NUM": number,
            "WEATHER_DELAY": rng.choice(["", 0, 15, 40]),
            "ARR_DELAY": rng.choice(["", -5, 15, 40]),
            "CANCELLED": rng.choice([0, 0, 1]),
            "TAIL_NUM": rng.choice(["N1", "N2", "UNKNOW"]),
            "CRS_DEP_TIME": rng.choice(["0800", "2350"]),
            "TAXI_OUT": rng.choice(["", 15]),
            "WHEELS_ON": rng.choice(["0130", "1000"]),
        }
        lines.append(",".join(str(row[name]) for name in names))
    text = ("\n".join(lines) + "\n").encode()
    return rng.choice(
        [
            *[("flights/T_ONTIME.csv", text)] * 4,
            ("flights/T_ONTIME.csv.gz", gzip.compress(text, mtime=0)),
            ("flights/T_ONTIME.zip", zipped({"T_ONTIME.csv": text, "readme.html": "<p>"})),
            ("flights/cut.zip", zipped({"T_ONTIME.csv": text})[:-30]),
        ]
    )


def edit_seed(rng, project):
    name = rng.choice(["Zed Air", "Zebra Lines"])
    (project / "seeds" / "carriers.csv").write_text(f"carrier_code,carrier_name\nZZ,{name}\n")
