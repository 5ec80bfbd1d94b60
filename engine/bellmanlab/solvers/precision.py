"""Chooses between fractions and floats. The choice depends on the model, and never on the clock."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from bellmanlab.arithmetic.arguments import check_arithmetic
from bellmanlab.arithmetic.work import QUICK_WORK, Work
from bellmanlab.certificates.tolerance import LAST_RESORT, Tolerance
from bellmanlab.errors import PrecisionError, TooLargeError
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written

Result = TypeVar("Result")

QUICK_OUTCOMES = 60_000  # reading more of them as fractions is not quick
RESCUE_STATES = 3000  # where floats fall short, a model up to this size is solved exactly, however slowly


def in_best_arithmetic(
    model: MDP,
    exact: bool | None,
    tolerance: Written | None,
    in_fractions: Callable[[Work | None], Result],
    in_floats: Callable[[Tolerance], Result],
    rounded: Callable[[Result, Tolerance], Result] | None = None,
    *,
    may_be_quick: bool = True,
) -> Result:
    """The answer in the arithmetic that `exact` asks for or, if it is None, in the one that suits the model.

    Args:
        model: The MDP.
        exact: The caller's choice.
        tolerance: The caller's tolerance, if any.
        in_fractions: Answers within an allowance of work, or raises a `TooLargeError`.
        in_floats: Answers within a tolerance, or raises a `PrecisionError`.
        rounded: Turns an exact answer into one in floats, for a caller who insists on floats that fall short.
        may_be_quick: False if fractions are already known to be slow.
    """
    within = Tolerance.read(tolerance)
    if exact is not None and check_arithmetic(exact):
        return in_fractions(None)
    # Probabilities that had to be scaled were computed in floats, so fractions would add only false digits.
    if exact is None and may_be_quick and not model.scaled and len(model.next_state) <= QUICK_OUTCOMES:
        with suppress(TooLargeError):
            return in_fractions(Work(QUICK_WORK))
    try:
        return in_floats(within)
    except PrecisionError as error:
        shortfall = error
    if len(model.states) <= RESCUE_STATES:
        with suppress(TooLargeError):
            if exact is None:
                return in_fractions(Work())
            if rounded is not None:
                return rounded(in_fractions(Work()), within)
    if tolerance is None:
        return in_floats(LAST_RESORT)
    raise shortfall
