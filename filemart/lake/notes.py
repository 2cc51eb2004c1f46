"""Small files in warehouse/, by which a home remembers what its commands have done."""

import json
from contextlib import suppress
from typing import Any

from filemart.lake.storage import LocalStorage
from filemart.workspace import Workspace


class Note:
    """A note is replaced whole but not flushed, so after a crash it may be lost or damaged."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.path = workspace.home / "warehouse" / name

    def text(self) -> str:
        """Empty if it is missing."""
        with suppress(FileNotFoundError):
            return self.path.read_text("utf-8", "replace")
        return ""

    def read(self, default: Any = None) -> Any:
        """Its JSON, or the default if it is missing or damaged."""
        with suppress(ValueError):
            return json.loads(self.text())
        return default

    def write_text(self, text: str) -> None:
        LocalStorage(self.path.parent).put(self.path.name, text.encode())

    def write(self, value: object) -> None:
        self.write_text(json.dumps(value))

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
