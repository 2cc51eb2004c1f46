"""Where landing/, lake/, archive/ and quarantine/ live."""

import os

from filemart.lake.storage.appending import AppendingFolder, AppendingStorage
from filemart.lake.storage.base import Storage, Stored
from filemart.lake.storage.blob_settings import blob_settings
from filemart.lake.storage.local import LocalStorage
from filemart.workspace import Workspace
from loaders.errors import needs_extra

__all__ = ["AppendingStorage", "LocalStorage", "Storage", "Stored", "open_storage"]


def open_storage(workspace: Workspace) -> AppendingStorage:
    if not os.environ.get("FILEMART_STORAGE", "").strip():
        return AppendingFolder(workspace.home)
    settings = blob_settings(os.environ)
    with needs_extra("azure"):
        from filemart.lake.storage.blob import BlobStorage

        return BlobStorage(workspace, settings)
