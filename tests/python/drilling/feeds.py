"""What depth feeds do, and the days that they should give. Each has a well of its own."""

import random
from datetime import datetime
from itertools import accumulate

from drilling.fixtures import depth_feed, moment, time_log

ZERO, SPIKE = "reads zero or less", "leaps to a depth"
FALL, JUMP = "falls above the depth", "deepens faster"
DIP, NO_BOTTOM, CATCH_UP = "is shallower than", "where the bottom is", "catches up"
CAUSES = ZERO, SPIKE, FALL, JUMP, DIP, NO_BOTTOM, CATCH_UP
FUTURE = (datetime(2090, 1, 1) - datetime(2024, 3, 1)).days * 24


def drilling(faults, days=2):
    """From 1,000 m at 12 m an hour, read every five minutes. `faults` replaces the nth readings."""
    return {n / 12: faults.get(n, 1000 + n) for n in range(288 * days)}


def during(start, stop, depth):
    return dict.fromkeys(range(start, stop), depth)


TRUE = [(1287, 287), (1575, 288)]
NOISE = {n: random.Random(n).choice([0, 12, 9999, -5]) for n in range(7, 570, 9)}

# Each well's readings by hour, its days' (depth reached, metres made), and what is found.
FEEDS = {
    "clean": (drilling({}), TRUE, []),
    "spud": ({0: 0, 1: 0, 2: 30, 3: 70, 30: 400}, [(70, 70), (400, 330)], []),
    "fast": ({0: 100, 1: 380, 24: 3000}, [(380, 280), (3000, 2620)], []),
    "corrected": ({0: 900, 1: 920, 1.01: 914, 2: 940}, [(940, 40)], []),
    "starts at zero": ({10: 0, 10.1: 2400, 12: 2420, 34: 2500}, [(2420, 20), (2500, 80)], [ZERO]),
    "zero for a day": ({0: 0, 20: 0, 45: 2400, 46: 2410}, [(None, None), (2410, 10)], [ZERO]),
    "no drilling": ({0: 0, 0.1: 3510, 9: 0, 30: 3510}, [(3510, 0), (3510, 0)], [ZERO]),
    "wrong start": ({0: 25, 1: 25, 2: 3000, 3: 3020, 4: 3050}, [(3050, 50)], [DIP]),
    "spike": (
        {10: 1000, 11: 9999, 12: 1050, 34: 1200, 58: 1400},
        [(1050, 50), (1200, 150), (1400, 200)],
        [SPIKE],
    ),
    "spike between days": (
        {0: 1000, 24: 5000, 48: 1100, 72: 1200},
        [(1000, 0), (1000, None), (1100, 100), (1200, 100)],
        [SPIKE],
    ),
    "spike first": (drilling({0: 9999}), [(1287, 286), TRUE[1]], [SPIKE]),
    "spike last": (drilling({575: 9999}), [TRUE[0], (1574, 287)], [SPIKE]),
    "small spike": (drilling({286: 1400}), TRUE, [SPIKE]),
    "beyond any hole": (drilling({5: 1e9}), TRUE, [SPIKE]),
    "stuck high": (drilling(during(100, 200, 9999)), TRUE, [SPIKE]),
    "burst": (drilling({50: 5000, 51: 9999, 52: 7000}), TRUE, [SPIKE]),
    "burst first": (drilling({0: 9999, 1: 7000, 2: 5000}), [(1287, 284), TRUE[1]], [SPIKE]),
    "stuck high last": (drilling(during(500, 576, 9999)), [TRUE[0], (1499, 212)], [SPIKE]),
    "a little high last": (drilling({575: 1600}), [TRUE[0], (1574, 287)], [SPIKE]),
    "high for hours last": (drilling(during(500, 576, 2000)), [TRUE[0], (1499, 212)], [SPIKE]),
    "a little high at midnight": (
        drilling(during(285, 288, 1310)),
        [(1284, 284), (1575, 291)],
        [SPIKE],
    ),
    "a little low first": (drilling({0: 975}), [(1287, 286), TRUE[1]], [DIP]),
    "low first, then off": (
        drilling({0: 600} | during(1, 24, 0)),
        [(1287, 263), TRUE[1]],
        [DIP, ZERO],
    ),
    "frozen last": (
        drilling(during(500, 570, 1499) | during(570, 576, 1570)),
        [TRUE[0], (1499, 212)],
        [SPIKE],
    ),
    "vouched for": (
        drilling(during(500, 570, 1499) | during(570, 576, 1570)),
        [TRUE[0], (1570, 283)],
        [CATCH_UP],
    ),
    "in feet first": (
        drilling({n: 3281 + 3 * n for n in range(24)}),
        [(1287, 263), TRUE[1]],
        [],
    ),
    "in feet a while": (drilling({n: 3281 + 3 * n for n in range(99, 140)}), TRUE, [SPIKE]),
    "stuck high for most": (drilling(during(200, 576, 9999)), [(1199, 199), (1199, None)], [SPIKE]),
    "stuck low early": (drilling(during(9, 19, 985)), TRUE, [DIP]),
    "noise at midnight": (
        drilling({284: 3000, 285: 40, 286: 1280, 287: 2000, 288: 1290, 289: 7, 290: 2500}),
        [(1283, 283), (1575, 292)],
        [DIP, SPIKE],
    ),
    "noise first": (
        drilling({0: 5000, 1: 998, 2: 40, 3: 7000, 4: 300}),
        [(1287, 282), TRUE[1]],
        [DIP, SPIKE],
    ),
    "higher from then on": (
        drilling({n: 1500 + n for n in range(100, 576)}),
        [(1787, 286), (2075, 288)],
        [JUMP],
    ),
    "faster for a while": (
        {n / 4: 1000 + 3 * n + 40 * min(max(n - 92, 0), 8) for n in range(120)},
        [(1405, 405), (1677, 272)],
        [],
    ),
    "drop-out": (drilling(during(100, 200, 0)), TRUE, [ZERO]),
    "drop-outs": (drilling(during(300, 340, 12) | during(350, 450, 12)), TRUE, [DIP]),
    "dip between days": (
        {0: 1000, 24: 12, 48: 1100},
        [(1000, 0), (1000, 0), (1100, 100)],
        [FALL],
    ),
    "noisy": (drilling(NOISE), TRUE, [DIP, SPIKE, ZERO]),
    "frozen": (drilling(during(101, 200, 1100)), TRUE, [CATCH_UP]),
    "plugged back": (
        {0: 1000, 5: 1100, 10: 1200, 24: 900, 25: 950, 26: 1000, 27: 1050, 48: 1250},
        [(1200, 200), (1200, 0), (1250, 50)],
        [FALL],
    ),
}


def moving(start, *legs):
    """Readings five minutes apart. Each leg is its number of readings and the metres of each."""
    steps = [metres for readings, metres in legs for _ in range(readings)]
    return {n / 12: depth for n, depth in enumerate(accumulate(steps, initial=start))}


# The same, for wells with only the depth of the bit, of which KNOWN says where the bottom is.
BITS = {
    "bit": ({0: 2000, 5: 2050, 9: -3, 25: 500, 30: 2050, 40: 2100}, [(2050, 50), (2100, 50)], []),
    "bit spike": ({0: 900, 1: 9999, 2: 920}, [(920, 20)], [SPIKE]),
    "bit high last": (drilling({575: 1800}), [TRUE[0], (1574, 287)], [SPIKE]),
    "fast trip": ({n / 120: 5 + 9 * n for n in range(222)}, [(1994, 0)], []),
    "slow trip": (moving(5, (143, 15), (156, 1)), [(2294, 144), (2306, 12)], []),
    "crawling trip": (moving(5, (36, 2), (24, 0), (83, 3), (48, 1)), [(374, 48)], []),
    "trip out first": (moving(400, (20, -15), (51, 15), (48, 1)), [(913, 48)], []),
    "round trip": (moving(900, (48, 1), (60, -15), (60, 15), (9, 2)), [(966, 66)], []),
    "trip or not": (moving(5, (300, 2)), [(579, None), (605, None)], [NO_BOTTOM]),
}
BOTTOMS = {"fast trip": 1994, "slow trip": 2150, "crawling trip": 326, "trip out first": 865}
BOTTOMS |= {"bit": 2000, "bit spike": 900, "bit high last": 1000, "round trip": 900}
KNOWN = "".join(f"{well} / b,2024-03-01 00:00,{depth}\n" for well, depth in BOTTOMS.items())
KNOWN += "In feet first / B, 2024-03-01 02:00:00 ,1024\n"
KNOWN += "vouched for / b,2024-03-02T23:30Z,1570\n,,\n"


def bit_and_rate(uids, *legs):
    """Each leg is its number of readings, the metres of each and the rate that they give."""
    depths = moving(5, *(leg[:2] for leg in legs))
    rates = [rate for readings, _, rate in legs for _ in range(readings)] + [legs[-1][2]]
    rows = [
        f"{moment(hours=hour)},{depth},{rate}"
        for (hour, depth), rate in zip(depths.items(), rates, strict=True)
    ]
    return time_log(rows, "TIME,DBTM,ROP", "s,m,m/h", uids=uids)


FILES = {
    **{f"{well}.xml": depth_feed(feed, f"{well}/B/L") for well, (feed, *_) in FEEDS.items()},
    **{f"{well}.xml": depth_feed(f, f"{well}/B/L", 0, "DBTM") for well, (f, *_) in BITS.items()},
    "fast bit.xml": time_log(
        [f"{moment(hours=n)},{500 + 90 * n},90" for n in range(5)],
        "TIME,DBTM,ROP",
        "s,m,m/h",
        uids="fast bit/B/L",
    ),
    "trip and rate.xml": bit_and_rate("trip and rate/B/L", (100, 2, 0), (48, 1, 12)),
    "stale rate.xml": bit_and_rate("stale rate/B/L", (100, 3, 12)),
    "trip, then hole-1.xml": depth_feed({22: 100, 23: 130}, "then hole/B/Bit", mnemonic="DBTM"),
    "trip, then hole-2.xml": depth_feed({40: 900, 41: 920}, "then hole/B/Hole"),
    "clean bit.xml": depth_feed([900, 9999, 920], "clean/B/Bit", mnemonic="DBTM"),
    "two-1.xml": depth_feed({0: 3, 1: 200, 2: 400, 3: 600}, "two/B/Trips", mnemonic="Depth"),
    "two-2.xml": depth_feed({0.2: 3510, 1: 3510, 2: 3510, 3: 3510}, "two/B/Main", mnemonic="Depth"),
    "runs-1.xml": depth_feed({0: 100, 5: 200}, "runs/B/Run 1"),
    "runs-2.xml": depth_feed({10: 250, 15: 300}, "runs/B/Run 2"),
    "clock.xml": depth_feed({-54.5 * 8766: 90, 0: 100, 1: 110, FUTURE: 900}, "clock/B/L"),
    "rates.xml": time_log(
        [f"{moment(hours=n)},{rate}" for n, rate in enumerate([0, 10, 9999, 30, -999.25])],
        "TIME,ROP",
        "s,m/h",
        uids="rates/B/L",
    ),
}


def faulty(seed):
    """Two days of drilling with one to five faults, half of them at an end of the curve.

    Gives what the feed read, and those of its readings that are true. A wrong reading is over a
    joint of pipe from the truth, since the marts take less for a corrected tally.
    """
    rng = random.Random(seed)
    true, faults = drilling({}), {}
    for _ in range(rng.randint(1, 5)):
        length = rng.choice([1, 1, 2, 3, 10, 40])
        start = rng.choice([0, 576 - length, *rng.sample(range(576 - length), 2)])
        kind = rng.choice(["zero", "stuck", "random", "near"])
        stuck = {"zero": 0, "stuck": rng.choice([12, 9999, rng.randint(500, 2500)])}.get(kind)
        if kind == "near":
            stuck = 1000 + start + rng.choice([length + rng.randint(12, 30), -rng.randint(12, 30)])
        for n in range(start, start + length):
            depth = rng.randint(1, 3000) if stuck is None else stuck
            faults[n] = depth if abs(depth - 1000 - n) > 11 else 0
    read = drilling(faults)
    return read, {hour: depth for hour, depth in true.items() if read[hour] == depth}
