"""Two outings round a circle, with a slow half lap and a stop, and a drive that makes no lap."""

import math

from racecar.cars import NOWHERE, gps_file, iso, sensor_file

RADIUS = 200
HEAT = "heat #1 & 2+"  # a name that a link must escape


def circling(paces):
    """Fixes at 5 Hz. `paces` has each lap's speeds in m/s over its two halves; None is a stop."""
    seconds, turns, waited = 0, -0.1, 0
    while turns < len(paces) + 0.1:
        speed = paces[int(turns)][int(turns % 1 * 2)] if 0 <= turns < len(paces) else 40
        if speed is None:
            waited += 0.2
            speed = 0 if waited < 60 else 40
        east, north = math.sin(turns * math.tau), 1 - math.cos(turns * math.tau)
        yield seconds, RADIUS * east, RADIUS * north, speed * 3.6
        seconds, turns = round(seconds + 0.2, 1), turns + speed * 0.2 / (RADIUS * math.tau)


def drop(home):
    def on_day(day):
        return lambda seconds: iso(seconds + day * 86_400)

    final = list(circling([(38, 38), (42, 40), (36, 44), (40, None)]))
    home.drop("racecar/final/gps.avro", gps_file(final, spell=on_day(2)))
    engine = [(on_day(2)(at), 9000 if at == 50 else 40 * speed, 95) for at, *_, speed in final]
    home.drop("racecar/final/engine.avro", sensor_file("engine", engine))
    home.drop(f"racecar/{HEAT}/gps.avro", gps_file(circling([(35, 35), (37, 37)]), spell=on_day(1)))
    road = [(at, 20 * at, at * at / 10, 72) for at in range(60)]
    home.drop("racecar/delivery/gps.avro", gps_file(road, NOWHERE))
