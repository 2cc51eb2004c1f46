"""The reader, under the name that docs/extending.md gives it for custom loaders."""

from loaders.formats.reader import read

__all__ = ["read"]
