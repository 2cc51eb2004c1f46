"""Write each board as a page that needs no server and no network."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from dbt_charts.agent_api import ProjectSession

from filemart.dashboard.boards import OVERVIEW, Board, open_project
from filemart.dashboard.site import Site, one_build
from filemart.lake.storage import LocalStorage
from filemart.progress import Progress
from filemart.workspace import Workspace
from loaders.errors import FilemartError

MOST_BYTES = 10_000_000

_OUR_MENU = b'<nav id="filemart"'
_FONT = re.compile(r"@font-face\s*\{[^}<]*/static/fonts/[^}<]*\}")
_LINK = re.compile(r'(<a\b[^>]*?) (?:xlink:)?href="(?=[/?])([^"?]*)(\?[^"]*)?"')


class Written(NamedTuple):
    first_page: Path
    problems: list[str]


def write_pages(workspace: Workspace, progress: Progress) -> Written:
    """A board that cannot be drawn keeps its last page, and stops no other."""
    project, problems = open_project(workspace), []
    folder = workspace.published_path.with_name("dashboards")
    pages = LocalStorage(folder)
    with ProjectSession.from_project(project) as session:
        site = Site(workspace, session, project.boards(), lambda name: quote(_file_name(name)))
        for done, board in enumerate(site.boards.values()):
            progress(done, len(site.boards))
            try:
                with one_build(workspace):
                    pages.put(_file_name(board.name), _page(site, board))
            except FilemartError as error:
                problems.append(str(error))
    if OVERVIEW not in site.boards:
        pages.put(_file_name(OVERVIEW), site.without_board(OVERVIEW).encode())
    current = set(map(_file_name, [OVERVIEW, *site.boards]))
    for old in folder.glob("*.html"):
        if old.name not in current and _OUR_MENU in old.read_bytes():
            old.unlink()
    return Written(folder / _file_name(OVERVIEW), problems)


def _page(site: Site, board: Board) -> bytes:
    drawing = site.drawing(board, {})
    # The wide drawing has the fonts for both.
    narrow = _FONT.sub("", drawing.narrow(format="svg") or "")
    header = site.header(
        board.name, filters=drawing.filters, to_copy=drawing.to_copy(), narrow_drawing=narrow
    )
    page = drawing.wide(format="html", standalone=True, chrome=header)
    content = _LINK.sub(partial(_link_to_file, site), page).encode()
    if len(content) >= MOST_BYTES:
        raise FilemartError(f"charts/{board.name}.yml: its page is over 10 MB. Limit its rows.")
    return content


def _link_to_file(site: Site, link: re.Match[str]) -> str:
    """Only the server can follow a link that sets a filter, so here it is no link."""
    name = unquote(link[2]).strip("/") or OVERVIEW
    if link[3] or name not in site.boards:
        return link[1] if link[3] else link[0]
    return f'{link[1]} href="{quote(_file_name(name))}"'


def _file_name(board: str) -> str:
    return f"{board.replace('/', '-')}.html"
