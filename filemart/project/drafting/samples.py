"""The sample files that `filemart add` was given."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from loaders.doubts import Doubt
from loaders.errors import BadFileError, UsageError
from loaders.formats import containers, which
from loaders.formats.clutter import is_clutter
from loaders.records import InputFile, ReadResult


@dataclass(frozen=True)
class Samples:
    paths: list[Path]
    encoding: str = ""
    area: str = ""
    signers: tuple[str, ...] = ()
    table: tuple[str, ...] = ()  # that setting, which may leave out members of zips

    @classmethod
    def at(cls, given: Sequence[Path]) -> "Samples":
        """Files, folders, and patterns that no shell has expanded."""
        found = []
        for path in given:
            pattern = f"{glob.escape(str(path))}/**" if path.is_dir() else str(path)
            files = sorted(filter(Path.is_file, map(Path, glob.glob(pattern, recursive=True))))
            # The folders that were named do not count, since they may well be hidden.
            named = len(list(takewhile(lambda step: not glob.has_magic(step), path.parts)))
            files = [f for f in files if not is_clutter(f.parts[named:] or [f.name])]
            files = [path] if path.is_file() else files
            if not files:
                raise UsageError(f"{path}: no such file.")
            found += files
        return cls(list(dict.fromkeys(found)))

    def __iter__(self) -> Iterator[InputFile]:
        """Out of their zips. Each is readable until the next is asked for."""
        for path in self.paths:
            folder = path.absolute().parent
            if folder.is_relative_to(Path.cwd()):
                folders = folder.relative_to(Path.cwd()).parts
            else:  # its own folder, and those above it that are named `name=value`
                above = takewhile(lambda each: "=" in each, reversed(folder.parent.parts))
                folders = (*reversed(list(above)), folder.name)
            with TemporaryDirectory() as scratch:
                delivery = InputFile(path.name, path, folders, area=self.area)
                for member in containers.members(delivery, "", Path(scratch), self.signers):
                    if isinstance(member.problem, BadFileError):
                        raise UsageError(f"{path.name}: {member.problem}")
                    if not (member.problem or which.is_other_member(member.file, self.table)):
                        yield replace(member.file, encoding=self.encoding, result=ReadResult())


@contextmanager
def blamed_on(file: InputFile) -> Iterator[None]:
    try:
        yield
    except Doubt as doubt:
        raise Doubt(f"{file.name}: {doubt.cause}", doubt.fixes) from doubt
    except (BadFileError, RecursionError, UnicodeError, pa.ArrowException) as error:
        raise UsageError(f"{file.name}: {error} Nothing was written.") from error
