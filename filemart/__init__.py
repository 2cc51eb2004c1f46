"""Files in, marts out. docs/automation.md describes these names."""

from filemart.api import erase, load, query, run, status, withdraw
from filemart.results import (
    Answer,
    EraseReport,
    IncompleteError,
    Load,
    LoadReport,
    RunReport,
    StatusReport,
)
from loaders.errors import FilemartError, UsageError

__all__ = [
    "Answer",
    "EraseReport",
    "FilemartError",
    "IncompleteError",
    "Load",
    "LoadReport",
    "RunReport",
    "StatusReport",
    "UsageError",
    "erase",
    "load",
    "query",
    "run",
    "status",
    "withdraw",
]
