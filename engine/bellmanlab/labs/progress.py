"""How long work in a lab moves the page's progress bar."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[float], object] | None] = ContextVar("listener", default=None)


def report(share_done: float) -> None:
    """Move the page's progress bar to `share_done`, from 0 to 1."""
    if tell := listener.get():
        tell(float(share_done))
