"""Draw the boards of charts/ from the published marts. Importing this needs the extra."""

from loaders.commands.dashboard.pages import write_pages
from loaders.commands.dashboard.server import serve

__all__ = ["serve", "write_pages"]
