"""One module for each area, named by `loader:` in the area's sources YAML.

A module has `read(file) -> Iterator[RawBatch]`. If a file's path adds to its rows, it also has
`identity(file) -> str`, so that the same bytes in another place count as another file.
"""

import importlib
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from loaders.checks import checked
from loaders.doubts import Doubt
from loaders.errors import BadFileError, FilemartError, UsageError
from loaders.project import reading_for
from loaders.records import InputFile, RawBatch
from loaders.sources import sources


@dataclass(frozen=True)
class Area:
    read: Callable[[InputFile], Iterator[RawBatch]]
    identity: Callable[[InputFile], str]


@cache
def area(name: str, project: Path) -> Area:
    names = [each for each, source in sources(project).items() if source.loader]
    if name not in names:
        raise UsageError(f"There is no area {name!r}. The areas are {', '.join(names)}.")
    source = sources(project)[name]
    loader = str(source.loader).removesuffix(".py")
    # An analyst's own loader sits in the project folder.
    if str(project) not in sys.path:
        sys.path.append(str(project))
    try:
        module = reading_for(project).run(importlib.import_module, loader)
        read, identity = module.read, getattr(module, "identity", lambda file: "")
    except Exception as error:  # importing runs the analyst's code, which may raise anything
        frames = traceback.extract_tb(error.__traceback__)
        place = next((f" (line {each.lineno})" for each in frames if each.name == "<module>"), "")
        raise FilemartError(
            f"The loader of {name}, {loader}, cannot be used: {error}{place}"
        ) from error

    def placed(file: InputFile) -> InputFile:
        file.result.versions = source.versions
        return replace(file, encoding=source.spec.encoding, area=name)

    def checked_read(file: InputFile) -> Iterator[RawBatch]:
        file, context = placed(file), reading_for(project)
        try:
            batches = context.run(lambda: checked(read(file), file))
            while (batch := context.run(next, batches, None)) is not None:
                yield batch
        except Doubt as doubt:
            raise BadFileError(source.explain(doubt)) from doubt

    return Area(checked_read, lambda file: reading_for(project).run(identity, placed(file)))
