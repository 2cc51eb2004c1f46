"""The command line: arguments in, text and an exit status out."""

import io
import os
import sys
from collections.abc import Callable

from filemart.cli import document
from filemart.cli.document import Failure
from filemart.cli.output import complain
from filemart.errors import explained
from filemart.process import read_dotenv, tune
from loaders.errors import FilemartError


def main() -> None:
    if not document.is_wanted(sys.argv[1:]):
        sys.exit(as_command(_dispatch))
    with document.reserve_output() as output:
        result: object = Failure(1, "filemart stopped unexpectedly. Standard error says where.")
        try:
            result = _result_of(_dispatch)
        finally:
            print(document.as_json(result), file=output)
    sys.exit(document.exit_status(result))


def as_command(work: Callable[[], object]) -> int:
    """Its exit status. A failure is told in a line or two, and never as a traceback."""
    return document.exit_status(_result_of(work))


def _result_of(work: Callable[[], object]) -> object:
    tune()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe a code page, which lacks most letters.
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors="backslashreplace")
    try:
        with explained():
            return work()
    except FilemartError as error:
        complain(str(error))
        return Failure(error.exit_status, str(error))


def _dispatch() -> object:
    # Imported here, because every worker process imports this module and needs none of it.
    import typer

    from filemart.cli.app import app, register_commands

    read_dotenv()
    register_commands(sys.argv[1:])
    try:
        # On Windows typer would expand *, ~ and $ in every argument, also in SQL and in an inbox.
        result = app(prog_name="filemart", standalone_mode=False, windows_expand_args=False)
    except typer.TyperException as error:
        error.show()  # type: ignore[attr-defined]
        return Failure(error.exit_code, error.format_message())
    except typer.Abort as error:  # which is what typer makes of an EOFError
        raise FilemartError(f"Something ended before it should: {error.__cause__}") from error
    return Failure(130, "Interrupted.") if result == 130 else result
