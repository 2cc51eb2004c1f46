"""The `filemart` command, on which each module of this package registers its own."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from filemart.project.stamp import check_is_current
from filemart.workspace import Workspace

app = typer.Typer(
    help="Files in, marts out. Drop files in landing/<area>/ and run `filemart run`.",
    epilog="Exit status: 0 all well, 1 failed, 2 wrong call, "
    "3 finished, but something needs a look.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

TargetOption = Annotated[
    str | None,
    typer.Option(help="A target of the profile, such as duckdb, postgres, sqlserver or spark."),
]
# A command with this option returns its result, and `main` prints that as the document.
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print one JSON document, and the rest on standard error.")
]

_WITHOUT_A_PROJECT = ("init", "upgrade", "query", "convert", "pack", "send", "receive")
# Each module's commands, so that a command starts without importing the other modules.
_MODULES = {
    "building": ("run", "demo"),
    "project": ("init", "upgrade"),
    "add": ("add",),
    "files": ("load", "reload", "accept", "withdraw"),
    "former_sources": ("rename", "retire"),
    "status": ("status",),
    "mending": ("verify",),
    "erasing": ("erase", "purge"),
    "marts": ("query", "export", "diff"),
    "trace": ("trace",),
    "dashboard": ("dashboard",),
    "publish": ("publish",),
    "convert": ("convert",),
    "racecar": ("pack",),
    "broker": ("send", "receive"),
}


def register_commands(arguments: Sequence[str]) -> None:
    """--help lists them in the order of their modules, each with its first line uncut."""
    needed = [name for name, own in _MODULES.items() if arguments and arguments[0] in own]
    for name in needed or _MODULES:
        import_module(f"filemart.cli.{name}")
    modules = [f"filemart.cli.{name}" for name in _MODULES]
    app.registered_commands.sort(key=lambda command: modules.index(command.callback.__module__))
    for command in app.registered_commands:
        command.short_help = (command.callback.__doc__ or "").partition("\n")[0]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"filemart {version('filemart')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    is_asking = not {"-h", "--help"}.isdisjoint(sys.argv)
    if context.invoked_subcommand not in _WITHOUT_A_PROJECT and not is_asking:
        check_is_current(Workspace.here())
