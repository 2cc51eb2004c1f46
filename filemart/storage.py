"""The former name of filemart.lake.storage, which the tests' harness still imports."""

from filemart.lake.storage import LocalStorage

__all__ = ["LocalStorage"]
