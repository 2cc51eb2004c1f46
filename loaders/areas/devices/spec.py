"""The settings of a device type: the columns of seeds/device_types.csv."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import lru_cache
from typing import Literal

from loaders.areas.devices import cells
from loaders.areas.devices.names import Role, UsualNames
from loaders.errors import SourceConfigError
from loaders.formats.headers import last_key
from loaders.settings import SourceSpec
from loaders.settings.schema import setting, settings_of, updated

ITS_LIST = "{list}"  # in place of a field: the name of the list that holds the record

_FORMAT_NEEDS = {"log": "pattern", "binary": "layout"}


@dataclass(frozen=True, kw_only=True)
class DeviceSpec:
    """Whatever is left empty is found from the file."""

    format: Literal[
        "", "csv", "xml", "json", "jsonl", "avro", "parquet", "log", "shdr", "binary"
    ] = setting("", "What the [records](devices.md#formats) are. Only the last three need saying.")
    record_path: str = setting(
        "",
        "Where the records are in XML, JSON or Avro: names joined by `/`, in any case and without "
        "namespaces. `*` stands for any part of a name, `**` for any number of levels, and a bar "
        "separates alternatives. It may start anywhere, unless it starts with `/` (the root) or "
        "`*` (the root's children). XML outside it that is not inherited is only in the archive.",
    )
    device_id_field: str = setting(
        "", "The field that names the device, as `filemart convert` prints it."
    )
    time_field: str = setting("", "The field of the time. `date+time` joins fields with a space.")
    time_format: str = setting(
        "",
        "A strptime pattern with the whole date; `dmy`, `mdy` or `ymd`; or `epoch_s`, "
        "`epoch_ms`, `epoch_us`, `epoch_ns`, `ticks` (of .NET) or `excel`. A count from 2001 to "
        "2037 in any of those units but `excel` needs no format.",
        parse=cells.time_format,
    )
    time_zone: tzinfo | None = setting(  # noqa: RUF009
        None,
        "Such as `Europe/Berlin` or `-05:00`, for times with no offset in the value or its header. "
        "In the hour that comes twice, the records' order decides. A time that the clocks skipped "
        "is rejected.",
        parse=cells.zone,
    )
    delimiter: str = setting("", "One character, or `tab` or `space`.", parse=cells.delimiter)
    has_header: bool | None = setting(
        None, "Whether a table has one, `yes` or `no`.", parse=cells.yes_or_no
    )
    decimal_mark: str = setting(
        "", "`comma` or `point`. Without it, each column has its own.", parse=cells.decimal_mark
    )
    layout: str = setting(
        "",
        "A binary record's layout in Python's `struct`, with its byte order, such as `<Ihf`.",
        parse=cells.layout,
    )
    field_names: tuple[str, ...] = setting(
        (),
        "Names separated by spaces, for a layout or for a table with no header.",
        parse=cells.field_names,
    )
    pattern: str = setting(
        "",
        "A log's regular expression, with named groups. Quote the cell if it holds a comma. It may "
        "take 1 ms of processor time a line, with 1 s to spare for a file (50 ms once it has run "
        "out in that load).",
        parse=lambda cell: cells.compiled(cell).pattern,
    )
    encoding: str = setting(
        "",
        "The encoding of text that is not Unicode, such as `cp1250`.",
        parse=settings_of(SourceSpec)["encoding"].parse,
    )
    name_field: str = setting(
        "",
        "The field whose text starts the name of each of a record's numbers. `a+b` joins two, "
        "`{list}` is the list that holds the record, and `none` says that no field tells records "
        "apart. Without it, a file is held when a field of no usual name tells apart records of "
        "one device and time, takes turns as sensors do, or changes beside a bare value. A number "
        "takes turns only under a name such as `slave_id` or `channel`.",
    )
    default_device: str = setting(
        "",
        "The device of records that name none: any text, or `{folder}`, `{file}` (its name without "
        "the suffix) or `{list}`.",
    )
    markers: frozenset[float] = setting(
        frozenset(),
        "Numbers that stand for no value, separated by spaces, beside the usual ones such as -9999 "
        "that `stg_devices__fields` lists. A file is held if it has a number such as -999 or 65535 "
        "far from its field's other values, and neither this nor `not_markers` lists it.",
        parse=cells.number_set,
    )
    not_markers: frozenset[float] = setting(
        frozenset(),
        "Numbers that look like markers but were measured. A file is held if it has a usual marker "
        "close to its field's other values, and neither column lists it.",
        parse=cells.number_set,
    )
    good_quality: frozenset[str] = setting(
        frozenset(),
        "The codes of a Quality, Status or Validity field under which a value is a reading, "
        "separated by spaces, or `any`. It must be filled if the codes are numbers.",
        parse=lambda cell: frozenset(cell.lower().split()),
    )

    usual: UsualNames = field(default_factory=UsualNames)  # from seeds/device_fields.csv

    def is_time(self, name: str) -> bool:
        if not self.time_field:
            return self.usual.role(name) in (Role.TIME, Role.DATE)
        return last_key(name) in map(last_key, (self.time_field, *self.time_field.split("+")))

    def is_id(self, name: str) -> bool:
        if not self.device_id_field:
            return self.usual.role(name) in (Role.DEVICE, Role.POSSIBLE_DEVICE)
        return last_key(name) == last_key(self.device_id_field)


def spec_of(row: Mapping[str, str], usual: UsualNames) -> DeviceSpec:
    """Raises SourceConfigError, naming the column, for a mistyped row."""
    return _spec_of(tuple((column, cell) for column, cell in row.items() if cell), usual)


@lru_cache(maxsize=1000)
def _spec_of(filled: tuple[tuple[str, str], ...], usual: UsualNames) -> DeviceSpec:
    row = {column: cell.lower() if column == "format" else cell for column, cell in filled}
    spec = updated(DeviceSpec(usual=usual), row, "the type")
    implied = [kind for kind, column in _FORMAT_NEEDS.items() if column in row]
    kind, names = str(spec.format) or next(iter(implied), ""), spec.field_names
    if kind in _FORMAT_NEEDS and kind not in implied:
        raise SourceConfigError(f"the format {kind} needs a {_FORMAT_NEEDS[kind]}.")
    if unused := [_FORMAT_NEEDS[each] for each in implied if each != kind]:
        raise SourceConfigError(f"the format {kind} takes no {unused[0]}.")
    if names and kind not in ("", "csv", "binary"):
        raise SourceConfigError(f"the format {kind} takes no field_names.")
    if names and kind == "binary" and len(names) != (count := len(cells.codes(spec.layout))):
        raise SourceConfigError(
            f"field_names has {len(names)} names for the layout's {count} fields."
        )
    return updated(spec, {"format": kind}, "the type")
