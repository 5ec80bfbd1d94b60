"""How a solver tells its caller how far it has come."""

from collections.abc import Callable
from typing import TypeAlias

from bellmanlab.arithmetic.arguments import check_function

Progress: TypeAlias = Callable[[float], object]


def no_progress(share: float) -> None:
    """The default, which tells nobody."""


def rising(progress: Progress) -> Progress:
    """Passes on only the estimates that go up, since a solver may start again in another arithmetic."""
    check_function(progress, "progress")
    highest = -1.0

    def report(share: float) -> None:
        nonlocal highest
        if share > highest:
            highest = share
            progress(share)

    return report
