"""Several runs, and real logs."""

import pytest
from racecar.cars import LAP, NOWHERE, dotnet, drive, gps_file, sensor_file

pytestmark = pytest.mark.slow


@pytest.fixture
def home(home_with):
    return home_with("racecar")


def test_real_logs_packed_and_run(home, real_data):
    logs = real_data / "racecar"
    home.filemart("pack", logs / "trackaddict_goodwood.csv", "--outing", "goodwood")
    columns = "--lat 1 --lon 2 --revs 3 --brake-temp 4 --speed 5 --oil-temp 6 --interval 1"
    home.filemart("pack", logs / "Lap.csv", "--outing", "simulated", *columns.split())
    home.filemart("run", status=None)

    [(circuit, seconds, metres)] = home.rows(
        "select circuit_name, lap_seconds, distance_m from agg_laps where outing_id = 'goodwood'"
    )
    assert circuit == "Goodwood"
    assert seconds == pytest.approx(177.527, abs=1)
    assert str(home.value("select max(started_at) from dim_outings")) == "2022-05-31 07:59:31"
    assert metres == pytest.approx(3830, rel=0.02)
    assert home.rows(
        "select outing_id, count(*), count(revs), count(brake_temp) from fct_lap_readings "
        "group by outing_id order by outing_id"
    ) == [("goodwood", 12763, 12763, 0), ("simulated", 95, 95, 95)]

    home.write({"seeds/circuits.csv": "circuit_name,start_lat,start_lon,line_width_m\n"})
    home.filemart("run")
    assert home.rows(
        "select circuit_name, lap_seconds, is_valid from agg_laps where outing_id = 'goodwood'"
    ) == [(None, pytest.approx(177.527, abs=1), 1)]


def test_late_longer_reloaded_and_withdrawn_files_and_a_new_circuit(home):
    def state():
        return (
            home.rows(
                "select speed, revs from fct_lap_readings where outing_id = 'monza' order by speed"
            ),
            home.rows(
                "select outing_id, count(*) from fct_lap_readings where outing_id like '2014%' "
                "group by outing_id order by outing_id"
            ),
        )

    def loose(*minutes):
        return sensor_file("gps", [(dotnet(60 * each), 1, 2, 3) for each in minutes])

    def at(time):
        return sensor_file("gps", [(time, 1, 2, 3)])

    gps = [(dotnet(n // 2), 1, 2, n) for n in range(4)]
    engine = [(dotnet(n // 2), 1000 + n, 90) for n in range(4)]
    home.drop("racecar/monza/gps.avro", sensor_file("gps", gps[:3]))
    home.drop("racecar/gps.avro", loose(60, 110))
    laps = drive([(-130, 0), *LAP, *LAP[:4], (-300, 0)])
    home.drop("racecar/sydney/gps.avro", gps_file(laps, NOWHERE))
    home.env["FILEMART_DATE_ORDER"] = "dmy"
    home.drop("racecar/early.avro", at("05/06/2015 13:50:00"))
    home.drop("racecar/late.avro", at("2015-06-05T14:05:00"))
    home.filemart("run", status=3)
    assert state() == (
        [(0, None), (1, None), (2, None)],
        [("2014-06-05 / 14:02:03", 1), ("2014-06-05 / 14:52:03", 1)],
    )

    # The readings at 40 and 85 minutes start the first outing an hour earlier, and join the two.
    home.drop("racecar/monza/engine.avro", sensor_file("engine", engine))
    home.drop("racecar/monza/longer.avro", sensor_file("gps", gps))
    home.drop("racecar/bridge.avro", loose(40, 85))
    # The reload moves an outing's first hour. The run drops the rows that alone named its group.
    home.env["FILEMART_DATE_ORDER"] = "mdy"
    home.filemart("reload", "early.avro")
    home.filemart("run", status=3)
    assert state() == ([(n, 1000 + n) for n in range(4)], [("2014-06-05 / 13:42:03", 4)])
    home.assert_equals_full_refresh()

    home.filemart("withdraw", "longer.avro")
    home.filemart("withdraw", "bridge.avro")
    home.drop("racecar/monza/engine.avro", sensor_file("engine", [(dotnet(0), 5000, 90)]))
    home.drop("racecar/later.avro", at("2015-06-05T14:06:00"))
    home.filemart("run", status=3)
    assert home.rows(
        "select outing_id, outing_group, count(*) from fct_lap_readings "
        "where outing_id like '2015%' group by all order by all"
    ) == [
        ("2015-05-06 / 13:50:00", "/2015-05-06 13", 1),
        ("2015-06-05 / 14:05:00", "/2015-06-05 14", 2),
    ]
    assert state() == (
        [(0, 5000), (1, 1001), (2, 1002)],
        [("2014-06-05 / 14:02:03", 1), ("2014-06-05 / 14:52:03", 1)],
    )

    assert home.rows("select circuit_name, lap_seconds from agg_laps") == [(None, 75.25)]
    home.add_to_seed("circuits", "Sydney,-34.0,151.001,\n")
    home.filemart("run")
    assert home.rows("select circuit_name, laps from dim_outings where outing_id = 'sydney'") == [
        ("Sydney", 1)
    ]
    assert home.value("select started_at from agg_laps").second == 9


def test_a_slip_in_the_seed_is_named(home):
    home.add_to_seed("circuits", "Monza,45°37'N,9.28,\n")
    output = home.dbt("build", "--select", "+circuits_have_start_lines", status=1)
    assert "seeds/circuits.csv, Monza: start_lat must be in decimal degrees" in output
