"""How a long step tells whoever is watching how far it has come."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[int, int], None]  # how much is done, of how much
ProgressBar = Callable[[str], AbstractContextManager[Progress]]  # takes the step's name


def no_progress(done: int, total: int) -> None:
    pass


def no_bar(step: str) -> AbstractContextManager[Progress]:
    return nullcontext(no_progress)
