import random

import fastavro
import pytest
from racecar import loggers

from filemart.api.pack import folder_of, land
from filemart.lake.storage import LocalStorage
from loaders.areas.racecar.packing import pack
from loaders.errors import BadFileError, UsageError
from loaders.records import InputFile

LOG = """\
# RaceRender Data: "a logger", with commas
"Time","Lap","Latitude","Longitude","Speed (MPH)","Engine Speed (RPM) *OBD","Oil Temp","BrakeTemp"
0.000,0,50.85906,-0.75296,10.6,1155.5,90.5,210
# Lap 0: 00:02:03.202
0.050,1,50.85901,-0.75295,11.0,,90.5,215
# Session End
"""
PACKED = {
    "gps": [
        {"Time": "00:00:00", "Position": {"Lat": 50.85906, "Lon": -0.75296}, "Speed": 10.6},
        {"Time": "00:00:00.050000", "Position": {"Lat": 50.85901, "Lon": -0.75295}, "Speed": 11},
    ],
    "engine": [
        {"Time": "00:00:00", "Revs": 1155.5, "OilTemp": 90.5},
        {"Time": "00:00:00.050000", "Revs": None, "OilTemp": 90.5},
    ],
    "brake": [
        {"Time": "00:00:00", "BrakeTemp": 210},
        {"Time": "00:00:00.050000", "BrakeTemp": 215},
    ],
}


def landed(home, outing="monza"):
    found = {}
    for path in (home / "landing" / "racecar" / outing).glob("*"):
        with path.open("rb") as file:
            reader = fastavro.reader(file)
            assert reader.codec == "deflate"
            found[path.stem] = list(reader)
    return found


@pytest.fixture
def packing(tmp_path):
    def run(content, outing="monza", interval=None, name="log.csv", **named):
        folder = folder_of(outing)
        file = InputFile(name, content.encode() if isinstance(content, str) else content)
        packed = pack(file, named, interval)
        land(LocalStorage(tmp_path), folder, packed.files)
        return packed

    return run


def test_the_command_maps_a_loggers_own_names_and_reports_bad_rows(bare_home):
    own = (
        LOG.replace("Latitude", "Breite").replace("BrakeTemp", "Disc FL") + "9,1,north,0,0,0,0,0\n"
    )
    (bare_home.path / "log.csv").write_text(own)
    options = "--outing", "monza", "--lat", "breite", "--brake-temp", "Disc FL"
    output = bare_home.filemart("pack", "log.csv", *options, status=3)
    assert "Line 7: Breite is 'north', not a latitude in degrees." in output
    assert "Left out 1 column: Lap." in output
    assert "Found no date" in output
    assert landed(bare_home.path) == PACKED


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        LOG.replace("\n", "\r\n").encode("utf-16"),
        LOG.replace(",", ";").replace(".", ","),
        LOG.replace(",", ";").replace(".", ",").replace("50,8", "50.8").replace("-0,7", "-0.7"),
        LOG.replace("(", "\uff08").replace(")", "\uff09"),
        LOG.upper().replace(",", "\t"),
        "Monza, second run\n\n" + LOG.replace("\n0.050", "\n,,,,,,,\n0.050"),
        LOG.replace("\n0.000", "\ns,,deg,deg,mph,rpm,C,C\n0.000"),
        LOG.replace('"Time"', "Time (ms)").replace("0.050", "50"),
        LOG.replace("\n0.000", "\nms,,deg,deg,mph,rpm,C,C\n0").replace("0.050", "50"),
        LOG.replace("0.000", "00:00.0").replace("0.050", "00:00.05").replace(",,", ",NaN,"),
    ],
)
def test_a_log_packs_the_same_however_it_was_saved(packing, tmp_path, content):
    assert packing(content).rejects == []
    assert landed(tmp_path) == PACKED


@pytest.mark.parametrize(
    ("export", "channels", "left_out"),
    [
        (loggers.aim, "speed revs oil_temp", ["GPS Nsat"]),
        (loggers.aim_from_excel, "speed revs oil_temp", ["GPS Nsat"]),
        (loggers.race_studio_2, "speed revs oil_temp", ["GPS_Nsat"]),
        (loggers.motec, "speed revs oil_temp brake_temp", ["Brake Temp FR", "Gear"]),
        (loggers.racechrono, "speed revs oil_temp", ["lap_number", "speed (column 6)"]),
        (loggers.racechrono_2, "speed revs", ["Lap #", "Speed (m/s) *calc"]),
        (loggers.vbo, "speed", ["sats"]),
        (loggers.vbo_with_spaces_in_names, "speed", ["satellites", "lat accel g"]),
        (loggers.hhmmss, "speed", []),
    ],
)
def test_the_usual_loggers_need_no_options(packing, tmp_path, export, channels, left_out):
    packed = packing(export([(0, 47.2, -9.3), (0.5, 47.25, -9.35)]))
    assert (packed.rejects, packed.left_out) == ([], left_out)
    files = landed(tmp_path)
    assert [each["Position"] for each in files["gps"]] == [
        pytest.approx({"Lat": 47.2, "Lon": -9.3}),
        pytest.approx({"Lat": 47.25, "Lon": -9.35}),
    ]
    last = files["gps"][1] | files["engine"][1] | files["brake"][1]
    assert last["Time"].endswith(".500000")
    assert [last[name] for name in ("Speed", "Revs", "OilTemp", "BrakeTemp")] == [
        value if channel in channels else None for channel, value in loggers.VALUES.items()
    ]


@pytest.mark.parametrize(
    ("export", "edit", "order", "expected"),
    [
        (loggers.vbo, ("", ""), "mdy", "2025-03-04T09:58:31"),
        (loggers.vbo, ("@ 09:58", "at 09:58:30 AM"), "", "2025-03-04T09:58:31"),
        (loggers.vbo, (" 0958", " 2358"), "", "2025-03-03T23:58:31"),
        (loggers.vbo, ("File created on 04/03/2025", ""), "", "09:58:31"),
        (loggers.aim, ("", ""), "", "2025-03-04T09:58:01"),
        (loggers.aim_from_excel, ("", ""), "", "2025-03-04T09:58:01"),
        (loggers.motec, ("04/03", "24/03"), "", "2025-03-24T09:58:31"),
        (loggers.motec, ('"', ""), "mdy", "2025-04-03T09:58:31"),
        (loggers.motec, ("", ""), "", "00:00:01"),
    ],
)
def test_times_take_the_date_of_the_preamble_unless_it_is_in_doubt(
    packing, tmp_path, monkeypatch, export, edit, order, expected
):
    monkeypatch.setenv("FILEMART_DATE_ORDER", order)
    packed = packing(export([(1, 47.2, 9.3)]).replace(*edit))
    assert landed(tmp_path)["gps"][0]["Time"] == expected
    assert packed.has_dates == ("T" in expected)


def test_a_time_of_day_may_keep_its_point_among_decimal_commas(packing, tmp_path):
    packing("time;lat;lon\n095830.50;47,25;9,35\n")
    assert landed(tmp_path)["brake"][0]["Time"] == "09:58:30.500000"


def times_of(home):
    return [record["Time"] for record in landed(home)["gps"]]


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("DATE,TIME", ["15-JUN-24,14:00:00.5"], ["15T14:00:00.500000"]),
        ("Date,Time", ["15/06/2024,140000", ",140001"], ["15T14:00:00", "15T14:00:01"]),
        ("Date,Time", ["2024-06-15,23:59:59", "2024-6-16,0:00:00"], ["15T23:59:59", "16T00:00:00"]),
        ("Date,Time", ["2024-06-15,23:59:59", "2024-6-15,0:00:00"], ["15T23:59:59", "16T00:00:00"]),
        ("Date,Time", ["2024-06-15,16:00:00", "2024-6-17,9:00:00"], ["15T16:00:00", "17T09:00:00"]),
        ("Date,Time", ["2024-06-15 14:00,3", "2024-06-15 14:00,4"], ["15T14:00:00", "15T14:00:01"]),
        ("UTC Time,Time", ["1718460000,3", "1718460001,4"], ["15T14:00:00", "15T14:00:01"]),
        ("Date,Time", ["x,2024-06-15 14:00"], ["15T14:00:00"]),
    ],
)  # fmt: skip
def test_times_take_the_date_of_their_row(packing, tmp_path, header, rows, expected):
    assert packing("".join([f"{header},lat,lon\n", *(f"{row},1,2\n" for row in rows)])).has_dates
    assert times_of(tmp_path) == [f"2024-06-{each}" for each in expected]


@pytest.mark.parametrize("log", ["Date,Time,lat,lon\n21.04.08,", "Time,lat,lon\n21.04.08 "])
def test_a_short_year_is_not_taken_to_be_last(packing, tmp_path, monkeypatch, log):
    monkeypatch.delenv("FILEMART_DATE_ORDER", raising=False)
    with pytest.raises(BadFileError, match=r"such as 21\.04\.08, may start with the year"):
        packing(f"{log}14:00:00,1,2\n")
    monkeypatch.setenv("FILEMART_DATE_ORDER", "dmy")
    packing(f"{log}14:00:00,1,2\n")
    assert times_of(tmp_path) == ["2008-04-21T14:00:00"]


def test_a_column_of_dates_that_cannot_be_read_can_be_left_out(packing):
    log = "date,time,lat,lon\n150624,14:00:00,1,2\n"
    with pytest.raises(UsageError, match=r"date is '150624', not a date.*--date none"):
        packing(log)
    assert packing(log, date="none").left_out == ["date"]


def test_times_of_day_are_known_though_most_rows_have_none(packing, tmp_path):
    rows = "".join(f"{time},1,2,0.1\n,,,0.2\n,,,0.3\n" for time in (140759, 140800))
    packed = packing("time,lat,lon,accel\n" + rows)
    assert (times_of(tmp_path), packed.empty_rows) == (["14:07:59", "14:08:00"], 4)


@pytest.mark.parametrize("places", [[50, 51], range(30, 38), [0, 1], [198, 199], [20, 90, 150]])
@pytest.mark.parametrize("dated", ["2024-06-15,", "2024-06-15 ", ""])
def test_a_few_stray_clocks_are_named_and_left_out(packing, tmp_path, places, dated):
    times = [f"{dated}14:{n // 60:02}:{n % 60:02}" for n in range(200)]
    for at in places:
        times[at] = times[at].replace("14:", "19:" if at < 50 else "07:", 1)
        times[at] = times[at].replace("06-15", "06-16" if at < 50 else "06-14")
    header = "date," * ("," in dated) + "time,lat,lon\n"
    packed = packing(header + "".join(f"{time},1,2\n" for time in times))
    assert [reject.line_number for reject in packed.rejects] == [at + 2 for at in places]
    day = "2024-06-15T" * bool(dated)
    good = [f"{day}14:{n // 60:02}:{n % 60:02}" for n in range(200) if n not in places]
    assert times_of(tmp_path) == good


def test_a_slower_channel_keeps_its_value_between_samples_until_it_stops(packing, tmp_path):
    oil = {2: 90, 7: 91, 12: 92}
    rows = [f"{n / 5},1,2,{5000 + n},{oil.get(n, '')},{oil.get(n, '')}\n" for n in range(40)]
    packing("time,lat,lon,rpm,oil temp,brake temp\n" + "".join(rows))
    files = landed(tmp_path)
    assert [(each["Revs"], each["OilTemp"]) for each in files["engine"]] == list(
        enumerate([90] * 7 + [91] * 5 + [92] * 26 + [None] * 2, 5000)
    )
    assert [each["BrakeTemp"] for each in files["brake"]] == [90, 91, 92]


def test_a_cut_vbo_names_its_last_line(packing):
    content = loggers.vbo([(0, 47.2, 9.3), (1, 47.2, 9.3)])[:-12]
    [reject] = packing(content).rejects
    assert reject[:2] == (content.count("\n") + 1, "4 fields where a row has 5")


def test_a_row_of_readings_above_the_header_is_no_preamble(packing):
    [reject] = packing("0,52.5,1.5\ntime,lat,lon\n1,52.5,1.5\n").rejects
    assert reject[:2] == (1, "a row above the header")


def test_a_log_with_no_header_or_times_is_packed_by_column_number(packing, tmp_path):
    rows = "50.85906,-0.75296,1155.5,210,10.6,90.5\n50.85901,-0.75295,,215,11,90.5\n"
    packing(
        rows, interval=0.05, lat="1", lon="2", revs="3", brake_temp="4", speed="5", oil_temp="6"
    )
    assert landed(tmp_path) == PACKED


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["1653983971.5"], ["2022-05-31T07:59:31.500000"]),
        (["6/5/2014 1:02:03 PM"], ["2014-06-05T13:02:03"]),
        (["23:59:59", "00:00:00", "00:00:01"], ["23:59:59", "86400.000000", "86401.000000"]),
        (["095959.50", "100000.00"], ["09:59:59.500000", "10:00:00"]),
        (["95959.5", "100000"], ["09:59:59.500000", "10:00:00"]),
        (["235959.00", "000000.00"], ["23:59:59", "86400.000000"]),
        (["35959", "35960"], ["09:59:19", "09:59:20"]),
        (["100059", "100060"], ["100059.000000", "100060.000000"]),
        (["0", "100", "200"], ["00:00:00", "00:01:40", "00:03:20"]),
        (["5", "4.9", ""], ["00:00:05", "00:00:04.900000", None]),
    ],
)
def test_times_are_written_as_the_loader_reads_them(packing, tmp_path, times, expected):
    packing("time,lat,lon\n" + "".join(f"{time},1,2\n" for time in times))
    assert landed(tmp_path)["brake"] == [{"Time": time, "BrakeTemp": None} for time in expected]


def test_a_waiting_file_is_neither_written_over_nor_doubled(packing, tmp_path):
    packing(LOG)
    packing(LOG)
    packing(LOG.replace("215", "300"))
    files = landed(tmp_path)
    assert files.pop("brake-2")[1]["BrakeTemp"] == 300
    assert files == PACKED


@pytest.mark.parametrize(
    ("content", "options", "error", "message"),
    [
        (LOG, {"revs": "Tacho"}, UsageError, "no column 'Tacho', which --revs names. Its columns"),
        ("lat,lon\n1,2\n", {}, UsageError, "no column for --time. If it has no times"),
        ("time,speed,rpm\n0,1,2\n", {}, UsageError, "laps need GPS. Export it with its GPS"),
        ("date,time,lat,lon\n04/03/2025,9:00:00,1,2\n", {}, BadFileError, "day or the month first"),
        ("1,2\n", {"interval": 1}, UsageError, "no header, so its columns are 1 to 2"),
        ("time,lat,lon,speed (mph),speed (kph)\n0,1,2,3,4\n", {}, UsageError, "each be --speed"),
        (LOG, {"interval": 1, "time": "1"}, UsageError, "not both"),
        (LOG, {"interval": 0}, UsageError, "from 0.001"),
        (LOG, {"outing": "../flights"}, UsageError, "names a folder"),
        (LOG, {"outing": ".hidden"}, UsageError, "names a folder"),
        (LOG, {"outing": " "}, UsageError, "needs a name"),
        ("time,lat,lon\n", {}, BadFileError, "no readings"),
        ("time,lat,lon\n0,52N,1W\n", {}, BadFileError, "line 2: lat is '52N', not a lat"),
        ("time,lat,lon\n0,5212.5,0107.2\n", {}, BadFileError, "not a latitude in degrees"),
        (b"<hCNF\0\0\0", {"name": "run.xrk"}, BadFileError, "AiM's own log. Export it"),
        (b"@\0\0\0", {"name": "RUN.LD"}, BadFileError, "MoTeC's own log"),
        (b"PK\3\4", {"name": "run.rcz"}, BadFileError, "RaceChrono's own archive"),
        ("$GPRMC,170130.56,A,2824.6,N,08122.7,W\n", {}, BadFileError, "it is NMEA"),
        (b"Obj\1", {}, BadFileError, "Avro already"),
        ("[header]\ntime\nlatitude\nlongitude\n", {}, BadFileError, "no readings"),
        ("time,lat,lon\n45458.39584,1,2\n45458.39585,1,2\n", {}, BadFileError, "count of days"),
        ("Lap Time,lat,lon\n80,1,2\n0,1,2\n", {}, BadFileError, "3, Lap Time goes back by 80 s"),
    ],
)
def test_what_cannot_be_packed_says_why_and_lands_nothing(
    packing, tmp_path, content, options, error, message
):
    with pytest.raises(error, match=message):
        packing(content, **options)
    assert not list(tmp_path.rglob("*.avro"))


def test_damage_is_refused_or_every_row_is_accounted_for(packing):
    rng, rejected = random.Random(0), 0
    rows = [f"{n / 10},50.{n},-0.{n},{n}\n" for n in range(20)]
    for attempt in range(150):
        at, damaged = rng.randrange(1, len(rows)), list(rows)
        place = rng.randrange(len(rows[at]) - 1)
        damaged[at] = rows[at][: place + 1] + rng.choice('",;:e-\0\xff9') + rows[at][place + 1 :]
        try:
            packed = packing("time,lat,lon,rpm\n" + "".join(damaged), outing=str(attempt))
        except BadFileError:
            continue
        assert packed.readings + len(packed.rejects) == len(rows)
        rejected += len(packed.rejects)
    assert rejected > 50
