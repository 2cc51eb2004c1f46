"""Serve the boards, with working filters, to this machine alone."""

import html
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import Any
from urllib.parse import parse_qs, quote, urlencode

import uvicorn
from dbt_charts.agent_api import ProjectSession
from dbt_charts.core.fonts import get_fonts_dir
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from filemart.dashboard.boards import OVERVIEW, Project, open_project
from filemart.dashboard.drawing import Drawing
from filemart.dashboard.filters import Origin
from filemart.dashboard.site import Site, one_build
from filemart.workspace import Workspace
from loaders.errors import FilemartError

_HOST = "127.0.0.1"
_LINK_HERE = re.compile(r' href="\?([^"<>]*)"(?=[^<]*>)')


def serve(workspace: Workspace, port: int, on_listening: Callable[[str], None]) -> None:
    app = _app(workspace, open_project(workspace))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=3))
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise FilemartError(f"Port {port} is not free. Choose another with --port.") from error
    with listener, suppress(KeyboardInterrupt):
        on_listening(f"http://{_HOST}:{listener.getsockname()[1]}/")
        server.run([listener])


def _app(workspace: Workspace, project: Project) -> Starlette:
    # A process cannot hold a DuckDB file open with both our settings and dbt-charts'.
    one_at_a_time = Lock()

    def page(request: Request) -> Response:
        with one_at_a_time, ProjectSession.from_project(project) as session:
            try:
                site = Site(workspace, session, project.boards(), _address)
                with one_build(workspace):
                    return _page(site, request, project.version())
            except (FilemartError, FileNotFoundError) as error:
                return PlainTextResponse(str(error), 503)

    routes = [
        Mount("/static/fonts", StaticFiles(directory=get_fonts_dir())),
        Route("/favicon.ico", Response(status_code=204)),  # or browsers log an error
        Route("/_version", lambda _: PlainTextResponse(project.version())),
        Route("/{name:path}", page),
    ]
    # Or a web page could read the marts through a name of its own that resolves to loopback.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[_HOST, "localhost"])
    return Starlette(routes=routes, middleware=[hosts])


def _page(site: Site, request: Request, version: str) -> Response:
    name = request.path_params["name"].strip("/") or OVERVIEW
    is_narrow = request.cookies.get("filemart_narrow") == "1"
    parts: dict[str, Any] = {"version": version, "is_narrow": is_narrow}

    def say(status: int, heading: str, *lines: str) -> Response:
        return HTMLResponse(site.without_board(name, heading=heading, lines=lines, **parts), status)

    if name not in site.boards:
        return say(200, "") if name == OVERVIEW else say(404, f"There is no board at /{name}")
    asked = {key: request.query_params.getlist(key) for key in request.query_params}
    origin = next((each for each in Origin if asked.pop(each.value, None)), Origin.ADDRESS)
    try:
        drawing = site.drawing(site.boards[name], asked, origin)
        filters = parts["filters"] = drawing.filters
        # The menu sends one page's filters to the area's other pages, which need not have them.
        known = {one.name for one in filters} if origin is Origin.ADDRESS else asked.keys()
        parts["carried"] = _carried(drawing)
        mistakes = [
            f"This board has no filter named “{key}”." for key in sorted(asked.keys() - known)
        ]
        if mistakes := mistakes + [one.mistake for one in filters if one.mistake]:
            return say(400, "That filter cannot be used", *mistakes)
        lacking = next((one for one in filters if one.unmatched), None)
        if lacking and origin is Origin.TAB:
            subject, shown = lacking.label.lower(), site.boards[name].title.lower()
            return say(200, f"This {subject} has no {shown}", "Choose another, or another page.")
        if origin is not Origin.ADDRESS:  # to an address that is fit to keep
            return RedirectResponse(f"{_address(name)}?{_query(drawing, {})}".rstrip("?"), 303)
        if lines := [f"{one.label} has no “{one.unmatched}”." for one in filters if one.unmatched]:
            return say(200, "Nothing matches", *lines)
        if any(one.is_asked for one in filters) and drawing.is_empty():
            return say(200, "Nothing matches", "No rows meet all of these filters.")
        parts["to_copy"] = drawing.to_copy()
        options = {"format": "html", "chrome": site.header(name, **parts)}
        page = (is_narrow and drawing.narrow(**options)) or drawing.wide(**options)
        return HTMLResponse(_LINK_HERE.sub(partial(_keeping_filters, drawing), page))
    except FilemartError as error:
        return say(422, "This board cannot be drawn", *str(error).splitlines())


def _keeping_filters(drawing: Drawing, link: re.Match[str]) -> str:
    """A tab's link has every variable as Python prints it. Take only what it changes."""
    names = {one.name for one in drawing.filters}
    changes = {
        name: texts
        for name, texts in parse_qs(html.unescape(link[1])).items()
        if name in names and texts != [str(drawing.values[name])]
    }
    return f' href="?{html.escape(_query(drawing, changes))}"'


def _carried(drawing: Drawing) -> str:
    """What the area's other pages are asked for. That includes the subject that this one shows by
    default, or they would show their own default under its name.
    """
    subjects = {
        one.name: one.texts
        for one in drawing.filters
        if one.variable.required and one.texts and not one.follows
    }
    if subjects or any(one.is_asked for one in drawing.filters):
        return "?" + _query(drawing, {**subjects, Origin.TAB.value: ["1"]})
    return ""


def _query(drawing: Drawing, changes: dict[str, list[str]]) -> str:
    kept = [one for one in drawing.filters if one.is_asked or one.variable.default is not None]
    return urlencode({one.name: one.texts or [""] for one in kept} | changes, doseq=True)


def _address(name: str) -> str:
    return "/" if name == OVERVIEW else f"/{quote(name)}"
