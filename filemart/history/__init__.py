"""The marts as the files stood at an earlier point, and what changed between two."""

from filemart.history.as_of import AsOf, open_as_of, open_marts_as_of
from filemart.history.changes import diff
from filemart.history.results import Diff

__all__ = ["AsOf", "Diff", "diff", "open_as_of", "open_marts_as_of"]
