"""Files in, marts out. docs/automation.md describes these names."""

from filemart.api import load, query, run, status, withdraw
from filemart.results import Answer, IncompleteError, Load, LoadReport, RunReport, StatusReport
from loaders.errors import FilemartError, UsageError

__all__ = [
    "Answer",
    "FilemartError",
    "IncompleteError",
    "Load",
    "LoadReport",
    "RunReport",
    "StatusReport",
    "UsageError",
    "load",
    "query",
    "run",
    "status",
    "withdraw",
]
