"""Where landing/, lake/, archive/ and quarantine/ live."""

from loaders.project import home
from loaders.storage.base import Storage, Stored
from loaders.storage.local import LocalStorage

__all__ = ["LocalStorage", "Storage", "Stored", "open_storage"]


def open_storage() -> Storage:
    return LocalStorage(home())
