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
    series: int  # what it is a version of
    load_id: int = 0
    is_withdrawn: bool = False


class Feed:
    has_note = is_adopted = is_renamed = is_accepted = False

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

    def some_rows(self):
        return [
            (id, self.rng.randint(1, 2)) for id in self.rng.sample(range(5), self.rng.randint(1, 5))
        ]


class Appended(Feed):
    options = ()

    def next_file(self):
        series = self.rng.randint(0, 2)
        versions = [file.rows for file in self.sent if file.series == series]
        earlier = [row[:2] for row in versions[-1]] if versions else [(100 + series, 1)]
        more = [(series, self.rng.randint(1, 2))] * self.rng.randint(1, 2)
        name = f"log{series}{self.rng.choice(['', ' (copy)'])}.csv"
        return name, more + earlier if series == 2 else earlier + more, series

    def expected(self):
        longest = {file.series: rows for file, rows in self.counted()}
        return {"": Counter(row for rows in longest.values() for row in rows)}


class Rolling(Feed):
    """Windows on one list, in any order."""

    options = ("--overlap", "skip")

    def next_file(self):
        first = self.rng.randint(0, 12)
        rows = [(id, id % 3) for id in range(first, first + self.rng.randint(2, 4))]
        return f"window{len(self.sent)}.csv", rows, 0

    def expected(self):
        """Which of two files gives a row is not promised, and only a later one may have a note."""
        return {"": Counter({row[:2] for _, rows in self.counted() for row in rows})}


class Merged(Feed):
    options = ("--key", "id")

    def next_file(self):
        return "changes.csv", self.some_rows() + self.some_rows()[:1], 0

    def expected(self):
        return {"": Counter({row[0]: row for _, rows in self.counted() for row in rows}.values())}


class Snapshots(Feed):
    options = ("--mode", "snapshot", "--key", "id")

    def next_file(self):
        day = self.rng.randint(1, 6)
        return f"all_2024-06-{day:02}.csv", self.some_rows(), day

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
    "levels": Snapshots,
    "bag": KeylessSnapshots,
}
