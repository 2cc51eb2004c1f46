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
NO_FIELD = "none"  # in place of a field: the type has none, so do not look for one

_FORMAT_NEEDS = {"log": "pattern", "binary": "layout"}


@dataclass(frozen=True, kw_only=True)
class DeviceSpec:
    """Whatever is left empty is found from the file."""

    format: Literal[
        "", "csv", "xml", "json", "jsonl", "avro", "parquet", "log", "shdr", "binary"
    ] = setting("", "One of the [formats](devices.md#formats). Only the last three need it.")
    record_path: str = setting(
        "",
        "Where the records are in XML, JSON or Avro, as names joined by `/`. `*` matches part of "
        "a name, `**` matches any number of levels, and a bar separates alternatives. Case and "
        "namespaces are ignored. A path that starts with `/` starts at the root, and one that "
        "starts with `*` at the root's children.",
    )
    device_id_field: str = setting(
        "", "The field that names the device, as `filemart convert` prints it."
    )
    time_field: str = setting("", "The field of the time. `date+time` joins fields with a space.")
    millisecond_field: str = setting(
        "", "A field with the time's milliseconds, from 0 to 999, or `none`."
    )
    time_format: str = setting(
        "",
        "`dmy`, `mdy`, `ymd` or a strptime pattern. For a count: `epoch_s`, `epoch_ms`, "
        "`epoch_us`, `epoch_ns`, `ticks` (.NET) or `excel`.",
        parse=cells.time_format,
    )
    time_zone: tzinfo | None = setting(  # noqa: RUF009
        None,
        "The zone of times that have no offset, such as `Europe/Berlin` or `-05:00`. When the "
        "clocks go back, the order of the records places the repeated hour.",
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
        "A log's regular expression, with named groups. Quote the cell if it holds a comma.",
        parse=lambda cell: cells.compiled(cell).pattern,
    )
    encoding: str = setting(
        "",
        "The encoding of text that is not Unicode, such as `cp1250`.",
        parse=settings_of(SourceSpec)["encoding"].parse,
    )
    name_field: str = setting(
        "",
        "The field that says what a record measures. Its text starts the metric's name. `a+b` "
        "joins two fields, `{list}` uses the name of the record's list, and `none` turns this "
        "off.",
    )
    default_device: str = setting(
        "",
        "The device of records that name none: any text, or `{folder}`, `{file}` (its name without "
        "the suffix) or `{list}`.",
    )
    markers: frozenset[float] = setting(
        frozenset(),
        "Numbers that mean no value, separated by spaces. Usual ones such as -9999 need no entry.",
        parse=cells.number_set,
    )
    not_markers: frozenset[float] = setting(
        frozenset(),
        "Numbers that look like markers but are real readings.",
        parse=cells.number_set,
    )
    good_quality: frozenset[str] = setting(
        frozenset(),
        "The codes in a Quality, Status or Validity field that mean a good value, separated by "
        "spaces, or `any`.",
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
