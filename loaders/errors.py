"""What can go wrong, sorted by who has to act. Each message names the cause and the next step."""

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class FilemartError(Exception):
    """The command cannot go on."""

    exit_status = 1


class UsageError(FilemartError):
    """The call or a setting is wrong."""

    exit_status = 2


class SourceConfigError(ValueError):
    """A mistake in a sources file. Whoever reads the file adds its name."""


class BadFileError(FilemartError):
    """One file cannot be read. It is quarantined with this reason, and the others load."""


class NotReadError(FilemartError):
    """A sound file that the area has no use for. It is archived and fails nothing."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into the one line that says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise FilemartError(f"This needs the {extra} extra: run {_install(extra)}") from error


def _install(extra: str) -> str:
    """Whoever installed from a git URL has no checkout, so they are given that URL again."""
    from importlib import metadata

    with suppress(metadata.PackageNotFoundError, KeyError):
        installed = metadata.distribution("filemart")
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        # Older versions of pip refuse a named requirement whose URL has no host.
        url = origin["url"].replace("file:///", "file://localhost/")
        wanted = f"filemart[{extra}] @ git+{url}@{origin['vcs_info']['commit_id']}"
        pip = "uv pip" if (installed.read_text("INSTALLER") or "").strip() == "uv" else "pip"
        return f"{pip} install {shlex.quote(wanted)}"
    return f"pip install '.[{extra}]' in filemart's checkout."
