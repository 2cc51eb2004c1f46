"""Publishers who add and rename columns, and what their marts should hold, worked out in Python."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter


@dataclass
class Sent:
    name: str
    rows: list  # of (id, qty, note)
    is_renamed: bool
    series: int  # what it is a version of, or the day in its name
    load_id: int = 0
    is_withdrawn: bool = False


class Feed:
    has_note = is_adopted = is_renamed = is_accepted = False
    edit = None

    def __init__(self, rng):
        self.rng, self.sent = rng, []

    def send(self):
        """A file's name and text. Its bytes are never those of an earlier one."""
        name, rows, series = self.next_file()
        rows = [(id, qty, f"n{qty % 2}" if self.has_note else None) for id, qty in rows]
        self.sent.append(Sent(name, rows, self.is_renamed, series))
        header = ["id", "quantity" if self.is_renamed else "qty", "note"]
        lines = [",".join(map(str, row[: 2 + self.has_note])) for row in [header, *rows]]
        return name, "\n".join(lines) + "\n" * len(self.sent)

    def counted(self):
        for file in self.sent:
            if not file.is_withdrawn and (self.is_accepted or not file.is_renamed):
                yield file, [row[: 2 + self.is_adopted] for row in file.rows]

    def by_date(self):
        return [rows for _, rows in sorted(self.counted(), key=lambda each: each[0].series)]

    def some_rows(self):
        return [
            (id, self.rng.randint(1, 2)) for id in self.rng.sample(range(5), self.rng.randint(1, 5))
        ]

    def dated(self, rows):
        day = self.rng.randint(1, 6)
        return f"all_2024-06-{day:02}.csv", rows, day


class Appended(Feed):
    """Logs that grow, and now and then start anew under the same name."""

    options = ("--overlap", "keep", "--same-name", "adds")

    def next_file(self):
        name = f"log{self.rng.randint(0, 1)}.csv"
        last = next((file for file in self.sent[::-1] if file.name == name), None)
        more = [(0, self.rng.randint(1, 2))] * self.rng.randint(1, 2)
        if last and self.rng.random() < 0.7:
            return name, [row[:2] for row in last.rows] + more, last.series
        return name, [(100 + len(self.sent), 1), *more], len(self.sent)

    def expected(self):
        longest = {file.series: rows for file, rows in self.counted()}
        return {"": Counter(row for rows in longest.values() for row in rows)}


class Rolling(Feed):
    """Windows on one list, in any order. A file may be corrected under its name."""

    options = ("--overlap", "skip", "--same-name", "replaces")

    def next_file(self):
        first, name = self.rng.randint(0, 12), self.rng.randint(0, 5)
        rows = [(n // 2, n // 2 % 3) for n in range(first, first + self.rng.randint(2, 6))]
        return f"window{name}.csv", rows, name

    def expected(self):
        """Which of two files gives a row is not promised, and only a later one may have a note."""
        most = Counter()
        for rows in {file.series: rows for file, rows in self.counted()}.values():
            most |= Counter(row[:2] for row in rows)
        return {"": most}


class Merged(Feed):
    """qty is the version, and the third is a deletion."""

    options = ("--key", "id", "--latest-by", "qty", "--deleted-when", "qty = 3")

    def next_file(self):
        ids = self.rng.sample(range(12), self.rng.randint(1, 5))
        return self.dated([(id, self.rng.choice([1, 1, 2, 2, 3])) for id in ids])

    def expected(self):
        in_order = sorted((row for rows in self.by_date() for row in rows), key=itemgetter(1))
        return {"": Counter(row for row in {r[0]: r for r in in_order}.values() if row[1] != 3)}


class Replaced(Feed):
    """id is the period."""

    options = ("--mode", "replace", "--per", "id")

    def next_file(self):
        return self.dated(self.some_rows()[:3] + self.some_rows()[:1])

    def expected(self):
        periods = {}
        for rows in self.by_date():
            periods |= {id: [row for row in rows if row[0] == id] for id, *_ in rows}
        return {"": Counter(row for rows in periods.values() for row in rows)}


class Snapshots(Feed):
    options = ("--mode", "snapshot", "--key", "id")

    def next_file(self):
        return self.dated(self.some_rows())

    def expected(self):
        by_day = {file.series: Counter(rows) for file, rows in self.counted()}
        days, history = sorted(by_day), Counter()
        for row in {row for rows in by_day.values() for row in rows}:
            for copy in range(max(rows[row] for rows in by_day.values())):
                present = [(by_day[day][row] > copy, day) for day in days]
                runs = [next(run) for _, run in groupby(present, itemgetter(0))]
                starts = [*(datetime(2024, 6, day) for _, day in runs), None]
                history.update(
                    (*row, *starts[at : at + 2]) for at, run in enumerate(runs) if run[0]
                )
        return {"": by_day[days[-1]] if days else Counter(), "_history": history}


class KeylessSnapshots(Snapshots):
    options = ("--mode", "snapshot")

    def some_rows(self):
        return [
            (self.rng.randint(0, 1), self.rng.randint(1, 2)) for _ in range(self.rng.randint(1, 4))
        ]


FEEDS = {
    "log": Appended,
    "rolling": Rolling,
    "latest": Merged,
    "periods": Replaced,
    "levels": Snapshots,
    "bag": KeylessSnapshots,
}

# What an analyst may put in the place of a staging model's input, and what that does to its rows.
# `others` are the ids of the source `latest`.
EDITS = {
    "(select * replace (id + 50 as id) from ROWS)": lambda rows, others: [
        (id + 50, *rest) for id, *rest in rows
    ],
    "(from ROWS where qty <> 2)": lambda rows, others: [row for row in rows if row[1] != 2],
    "(from ROWS semi join {{ ref('base_latest__rows') }} as b using (id))": lambda rows, others: [
        row for row in rows if row[0] in others
    ],
    "(select * replace (count(*) over () as qty) from ROWS)": lambda rows, others: [
        (id, len(rows), *rest) for id, _, *rest in rows
    ],
}
