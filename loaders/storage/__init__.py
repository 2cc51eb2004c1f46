"""Where landing/, lake/, archive/ and quarantine/ live."""

import os

from loaders.errors import needs_extra
from loaders.project import home
from loaders.storage.appending import AppendingFolder, AppendingStorage
from loaders.storage.base import Storage, Stored
from loaders.storage.blob_settings import blob_settings
from loaders.storage.local import LocalStorage

__all__ = ["AppendingStorage", "LocalStorage", "Storage", "Stored", "open_storage"]


def open_storage() -> AppendingStorage:
    if not os.environ.get("FILEMART_STORAGE", "").strip():
        return AppendingFolder(home())
    settings = blob_settings(os.environ)
    with needs_extra("azure"):
        from loaders.storage.blob import BlobStorage

        return BlobStorage(settings)
