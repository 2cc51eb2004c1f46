"""The marts as the files stood at an earlier point, and what changed between two."""

from filemart.past.as_of import AsOf, open_as_of, open_marts_as_of
from filemart.past.branch import diff_of_branch
from filemart.past.changes import diff
from filemart.past.results import Diff

__all__ = ["AsOf", "Diff", "diff", "diff_of_branch", "open_as_of", "open_marts_as_of"]
