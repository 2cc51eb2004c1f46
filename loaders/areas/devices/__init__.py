"""Files of any device, in any format: landing/devices/<device_type>/[<device_id>/]<file>."""

from collections.abc import Hashable, Iterator
from datetime import datetime
from functools import cache, partial

from loaders.areas.devices.clock import Clock
from loaders.areas.devices.identifiers import Identifiers, identifiers
from loaders.areas.devices.rows import Rows, as_text
from loaders.areas.devices.seed import SEED, settings_of
from loaders.areas.devices.settings import Settings
from loaders.errors import BadFileError
from loaders.formats import flat, numbers, times
from loaders.formats.flat.record import Flat, Options, Record
from loaders.records import InputFile, RawBatch, Reject, mostly_good

MAX_ID_LENGTH = 200


def identity(file: InputFile) -> str:
    return "/".join(file.folders[:2])


def read(file: InputFile) -> Iterator[RawBatch]:
    """Stage every field of every record. Which of them are readings is for the models to say."""
    if not file.folders:
        raise BadFileError(
            "it has no device type. Drop it in landing/devices/<device_type>/, "
            "or load it with --folder <device_type>."
        )
    settings = settings_of(file.folders[0])
    found = flat.read(file, settings.options)
    batches = _batches(file, found, settings)
    # A log may well be mostly lines of other kinds.
    return batches if found.format == "log" else mostly_good(batches)


def _batches(file: InputFile, found: Flat, settings: Settings) -> Iterator[RawBatch]:
    options, (device_type, folder, *_) = settings.options, (*file.folders, None)
    date_order = cache(partial(_date_order, file, options))
    clock = Clock(settings.time_format, settings.zone, date_order, found.format == "csv")
    comma = found.decimal_comma if settings.decimal_comma is None else settings.decimal_comma
    rows, is_xml = Rows(comma), found.format == "xml"
    first: Record | Reject | None = None
    is_sound = has_time = has_device = False
    for number, record in enumerate(found.records, 1):
        if isinstance(record, Record):
            named = identifiers(tuple(record.fields), options.id_field, options.time_field)
            try:
                device, instant = _identified(record, named, folder, clock)
            except ValueError as error:
                record = record.rejected(str(error))
            else:
                tag = record.fields["tag"] if is_xml else None
                rows.add(record, named.roles, (number, device_type, device, instant, tag))
                if not is_sound:
                    first, is_sound = record, True
                has_time, has_device = has_time or bool(instant), has_device or bool(device)
        if isinstance(record, Reject):
            rows.rejects.append(record)
            first = first or record
        if rows.is_full:
            yield rows.batch()
            rows = Rows(comma)
    yield rows.batch()
    _check_fit(first, settings, {"time_field": has_time, "device_id_field": has_device})


def _identified(
    record: Record, named: Identifiers, folder: str | None, clock: Clock
) -> tuple[str | None, datetime | None]:
    """A record may lack the fields, and is then kept. Raises ValueError if one is there but bad."""
    if named.problem:
        raise ValueError(named.problem)
    device = folder
    if named.device:
        if not (device := as_text(record.fields[named.device]) or folder):
            raise ValueError(f"{named.device} is empty")
        if len(device) > MAX_ID_LENGTH:
            raise ValueError(f"{named.device} is over {MAX_ID_LENGTH} characters")
    if not named.time:
        return device, None
    text = _time_text(record, named)
    try:
        return device, clock.instant(text, device, partial(_subject, record, named))
    except ValueError as error:
        raise ValueError(f"{'+'.join(named.time)} is {text[:60]!r}, {error}") from error


def _time_text(record: Record, named: Identifiers) -> str:
    return " ".join([as_text(record.fields[name]) or "" for name in named.time])


def _subject(record: Record, named: Identifiers) -> Hashable:
    """What a record is about, such as the name of its metric: all but its time and its numbers."""
    texts = (as_text(value) for name, value in record.fields.items() if name not in named.time)
    return tuple(text for text in texts if text and numbers.number(text.replace(",", ".")) is None)


def _date_order(file: InputFile, options: Options) -> times.Order | None:
    """A second pass over the file's times."""
    records = (each for each in flat.read(file, options).records if isinstance(each, Record))
    try:
        return times.date_order(
            _time_text(each, identifiers(tuple(each.fields), options.id_field, options.time_field))
            for each in records
        )
    except BadFileError as error:
        if "FILEMART_DATE_ORDER" not in str(error):
            raise
        raise BadFileError(f"{error} For this type alone, set time_format in {SEED}.") from error


def _check_fit(first: Record | Reject | None, settings: Settings, met: dict[str, bool]) -> None:
    """Refuse a file that its type's row does not describe at all."""
    advice = f"Check the type's row in {SEED}, then run `filemart reload --quarantined`."
    if isinstance(first, Reject):
        raise BadFileError(
            f"no record can be used, starting at line {first.line_number}: {first.reason}. {advice}"
        )
    wanted = {
        "time_field": settings.options.time_field,
        "device_id_field": settings.options.id_field,
    }
    for column in sorted(settings.declared & met.keys()):
        if first and not met[column]:
            raise BadFileError(
                f"no record has the {column} {wanted[column]!r}. "
                f"The first has {', '.join(list(first.fields)[:20])}. {advice}"
            )
