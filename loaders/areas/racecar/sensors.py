"""The car's three kinds of record: the schemas that `pack` writes, and how to know them again."""

from typing import Any, NamedTuple

from loaders.errors import BadFileError
from loaders.formats.headers import key
from loaders.formats.structured.avro_columns import FieldPath

# Where each raw column stands in a sensor's record, beside its Time.
SENSORS: dict[str, dict[str, FieldPath]] = {
    "gps": {"lat": ("Position", "Lat"), "lon": ("Position", "Lon"), "speed": ("Speed",)},
    "engine": {"revs": ("Revs",), "oil_temp": ("OilTemp",)},
    "brake": {"brake_temp": ("BrakeTemp",)},
}


class Sensor(NamedTuple):
    name: str
    time: FieldPath
    channels: dict[str, FieldPath]  # those that the file has, as it spells them


def recognise(schema: Any) -> Sensor:
    """Know a sensor by its fields' names, in any case. Other fields beside them are ignored."""
    paths = _paths(schema)
    spelled = {tuple(map(key, path)): path for path in paths}
    time, found = spelled.get(("time",)), []
    for name, channels in SENSORS.items():
        have = {
            column: spelled[keys]
            for column, path in channels.items()
            if (keys := tuple(map(key, path))) in spelled
        }
        if time and have and (name != "gps" or have.keys() >= {"lat", "lon"}):
            found.append(Sensor(name, time, have))
    if len(found) != 1:
        fields = ", ".join(map(".".join, paths))[:200] or "none"
        raise BadFileError(
            f"it has an unknown schema (fields: {fields}). A file holds one of GPS "
            "{Time, Position {Lat, Lon}, Speed}, engine {Time, Revs, OilTemp} and "
            "brake {Time, BrakeTemp}."
        )
    return found[0]


def schema_of(sensor: str) -> dict[str, Any]:
    fields: list[dict[str, Any]] = [{"name": "Time", "type": ["null", "string"]}]
    names = [path[-1] for path in SENSORS[sensor].values()]
    values: list[dict[str, Any]] = [{"name": name, "type": ["null", "double"]} for name in names]
    if sensor == "gps":
        position = {"type": "record", "name": "Position", "fields": values[:2]}
        values[:2] = [{"name": "Position", "type": position}]
    name = f"{sensor.title()}Reading"
    return {"type": "record", "namespace": "racecar", "name": name, "fields": fields + values}


def _paths(kind: Any) -> list[FieldPath]:
    """The plain fields of a record, and of the records in it. .NET makes each of them nullable."""
    branches = kind if isinstance(kind, list) else [kind]
    match [branch for branch in branches if branch not in ("null", {"type": "null"})]:
        case [{"fields": fields}]:
            return [(f["name"], *rest) for f in fields for rest in _paths(f["type"]) or [()]]
    return []
