"""Read a device file in this process, as a row of device_types.csv would have it read."""

import io
import re
from collections import defaultdict
from textwrap import dedent

import fastavro
from harness import ROOT

from loaders.areas.devices import read_as
from loaders.areas.devices import records as device_records
from loaders.areas.devices.seed import usual_names
from loaders.areas.devices.spec import spec_of
from loaders.records import InputFile

T = "2024-06-01T10:00:00Z"


def _file(content, name, folders):
    return InputFile(name, content.encode() if isinstance(content, str) else content, folders)


def records(content, name="file", **row):
    """Each record's fields, or its Reject."""
    found = device_records.read(_file(content, name, ()), spec_of(row, usual_names())).records
    return [getattr(each, "fields", each) for each in found]


class Staged:
    def __init__(self, content, name="file", folders=("type", "folder"), **row):
        self.batches = list(read_as(_file(content, name, folders), row))
        self.rows = [row for batch in self.batches for row in batch.rows.to_pylist()]
        self.rejects = [reject for batch in self.batches for reject in batch.rejects]
        self.loaded = sum(batch.rows_loaded for batch in self.batches)

    def numbers(self):
        """For each record in order: its device, its time and its numeric fields."""
        found = defaultdict(dict)
        for row in sorted(self.rows, key=lambda row: row["record_number"]):
            at = row["reading_at"] and str(row["reading_at"])
            numbers = found[row["record_number"], row["device_id"], at]
            if row["field_number"] is not None and row["field_role"] in (None, "value"):
                numbers[row["field_name"]] = row["field_number"]
        return [(device, at, numbers) for (_, device, at), numbers in found.items()]

    def times(self):
        return [at for _, at, _ in self.numbers()]


def offered(message):
    """The seed rows that a quarantine message prints, by what each one means."""
    return dict(re.findall(r"^    (If .*)\n      (.*)", message, re.MULTILINE))


def kind(path):
    return path.partition("/")[0]


def block(after):
    """The manual's first example after these words."""
    manual = (ROOT / "docs/devices.md").read_text()
    return dedent(re.search(r"```\w*\n(.*?) *```", manual[manual.index(after) :], re.DOTALL)[1])


def avro(fields, rows):
    declared = [{"name": name, "type": kind} for name, kind in fields.items()]
    content = io.BytesIO()
    schema = {"type": "record", "name": "Event", "fields": declared}
    fastavro.writer(content, schema, rows, sync_marker=b"0123456789abcdef")
    return content.getvalue()


def capture(*bodies):
    """A file as Event Hubs Capture writes it."""
    fields = {"SequenceNumber": "long", "EnqueuedTimeUtc": "string", "Body": ["null", "bytes"]}
    event = {"SequenceNumber": 1, "EnqueuedTimeUtc": "6/1/2024 1:05:00 PM"}
    return avro(fields, [{**event, "Body": body} for body in bodies])
