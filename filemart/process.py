"""Set up a process that is filemart's own: a command's, a worker's or a Python call's."""

import atexit
import gc
import logging
import os

from loaders.errors import UsageError


def tune() -> None:
    gc.set_threshold(50_000)  # dbt and the readers make millions of objects, and few cycles
    atexit.register(gc.freeze)  # or Python frees each of them at the end
    logging.raiseExceptions = False  # or on a full disk, each line of a log prints a traceback
    # A container's user may have no home folder. dbt fails if it cannot even name one.
    if os.path.expanduser("~") == "~":
        os.environ["HOME"] = "/nonexistent"


def read_dotenv() -> None:
    """As dbt would, but before any setting is read."""
    from dotenv import find_dotenv, load_dotenv

    try:
        load_dotenv(path := find_dotenv(usecwd=True))
    except UnicodeDecodeError:  # Windows PowerShell's > writes UTF-16, which dbt cannot read.
        raise UsageError(f"{path} is not in UTF-8. Save it as that.") from None
