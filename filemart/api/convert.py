"""Show any device file as JSON Lines or as a table."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TextIO

from filemart.build.marts.export import FORMULA_START
from loaders.areas.devices import records, seed
from loaders.areas.devices.records.record import Fields
from loaders.areas.devices.spec import DeviceSpec, spec_of
from loaders.areas.devices.values import Value
from loaders.doubts import Doubt
from loaders.errors import BadFileError, NotReadError, SourceConfigError, UsageError
from loaders.formats import containers, numbers
from loaders.formats.structured.values import as_json
from loaders.records import InputFile, Reject

_FORMULA = re.compile(FORMULA_START)


def spec_for(path: Path, device_type: str | None, overrides: dict[str, str]) -> DeviceSpec:
    """The type's row of the seed, if it has one, with these cells changed."""
    folders = [part.lower() for part in path.absolute().parts[:-1]]
    landed = (f for at, f in enumerate(folders) if folders[:at][-2:] == ["landing", "devices"])
    name = device_type or next(landed, None)
    row = seed.declared(name) if name else {}
    if device_type and not row:
        raise UsageError(f"{seed.TYPES} declares nothing for {device_type}. Check the type's name.")
    row |= {column: cell for column, cell in overrides.items() if cell}
    try:
        return spec_of(row, seed.usual_names())
    except SourceConfigError as error:
        raise UsageError(str(error)) from error


@dataclass
class Conversion:
    name: str
    spec: DeviceSpec
    on_problem: Callable[[str], None]

    def write(self, source: IO[bytes], output: TextIO, as_table: bool) -> None:
        with (
            TemporaryDirectory() as scratch,
            containers.snapshot(source, Path(scratch), containers.MAX_FILE_BYTES) as (content, _),
        ):
            file = InputFile(self.name, content)
            found = self._records(file, Path(scratch), self.on_problem)
            if not as_table:
                output.writelines(f"{as_json(fields)}\n" for fields in found)
            # Read twice, because the last record may bring a new column.
            elif names := list(dict.fromkeys(name for fields in found for name in fields)):
                writer = csv.writer(output, lineterminator="\n")
                writer.writerow(map(_cell, names))
                for fields in self._records(file, Path(scratch), lambda problem: None):
                    writer.writerow(_cell(fields.get(name)) for name in names)

    def _records(
        self, file: InputFile, scratch: Path, on_problem: Callable[[str], None]
    ) -> Iterator[Fields]:
        for member in containers.members(file, "", scratch):
            name = f"{file.name}/{member.path}" if member.path else file.name
            try:
                if member.problem:
                    raise member.problem
                for record in records.read(member.file, self.spec).records:
                    if isinstance(record, Reject):
                        on_problem(f"{name}, line {record.line_number}: {record.reason}.")
                    else:
                        yield record.fields
            except NotReadError:
                continue
            except BadFileError as error:
                reason = seed.explain(error) if isinstance(error, Doubt) else error
                if not member.path:
                    raise BadFileError(f"{name}: {reason}") from error
                on_problem(f"{name}: {reason}")


def _cell(value: Value) -> Value:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and _FORMULA.match(value):
        return value if numbers.number(value.replace(",", ".")) is not None else f"'{value}"
    return value
