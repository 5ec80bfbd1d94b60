"""The first round of value iteration at which the policy is right, the policy is certified, or the value is."""

import math
from dataclasses import dataclass
from fractions import Fraction

from bellmanlab.arithmetic.arguments import REQUIRED, require
from bellmanlab.arithmetic.operator import Scalar, ValuesLike
from bellmanlab.errors import InputError
from bellmanlab.model.mdp import MDP, check_model
from bellmanlab.model.numbers import Written, parse_discount, parse_number
from bellmanlab.solvers.solve import solve
from bellmanlab.solvers.value_iteration import value_iteration
from bellmanlab.text import Text

MAX_POWER_BITS = 2_000_000


@dataclass(frozen=True)
class FirstRound:
    """The round lies from `earliest` to `latest` (None: no bound). They differ only if the search was cut short."""

    earliest: int
    latest: int | None

    @property
    def k(self) -> int | None:
        """The round, or None if it is not known exactly."""
        return self.earliest if self.earliest == self.latest else None


@dataclass(frozen=True)
class FirstRounds:
    """When the greedy policy is first optimal, and when each of three figures is first at most the tolerance."""

    greedy_optimal: FirstRound
    loss_bound: FirstRound
    error: FirstRound
    error_bound: FirstRound


def first_rounds(
    model: MDP,
    gamma: Written | None = None,
    tolerance: Written = REQUIRED,
    *,
    initial: ValuesLike = None,
    exact: bool = True,
    limit: int = 1000,
) -> FirstRounds:
    """Find the first rounds of value iteration at which the policy is right, and at which each bound is small enough.

    A round beyond `limit` is still exact whenever it can be proved from an earlier one. If TV − V, or V − V*, lies in
    [m, M] in every state, then j rounds later it lies in γ^j [m, M], as T is monotone and T(V + c) = TV + γc. Once both
    ends reach the tolerance in the same round, the rounds in between need not be run.

    Args:
        model: The MDP.
        gamma: The discount, or None for the model's own.
        tolerance: How small the error and the two bounds must be.
        initial: The first values, by default 0.
        exact: True for fractions. With False, the rounds are those of the run in floats.
        limit: The most rounds to run.

    Returns:
        The four `FirstRounds`.
    """
    require(tolerance=tolerance)
    discount, allowed = check_model(model).discount(gamma), parse_number(tolerance)
    if discount == 1:
        raise InputError(Text("At γ = 1 the residual bounds neither the error nor the loss."))
    if allowed <= 0:
        raise InputError(Text("The tolerance must be above 0."))
    optimum = solve(model, discount, exact=True)
    found: dict[str, FirstRound] = {}
    for step in value_iteration(model, discount, initial=initial, rounds=limit, exact=exact):
        pending = {name for name in FirstRounds.__annotations__ if name not in found or found[name].k is None}
        if not pending:
            break
        if "greedy_optimal" in pending:
            right = optimum.optimal_actions.array[step.greedy.rows].all()
            found["greedy_optimal"] = FirstRound(step.k, step.k) if right else FirstRound(step.k + 1, None)
        if "loss_bound" in pending:  # the span shrinks by γ at least, and may vanish at once
            found["loss_bound"] = _predicted(step.k, discount, 0, discount * step.span, allowed * (1 - discount))
        if "error" in pending:
            gaps = step.v - optimum.values.array
            found["error"] = _predicted(step.k, discount, gaps.min(), gaps.max(), allowed)
        if "error_bound" in pending:
            found["error_bound"] = _predicted(step.k, discount, *step.extremes, allowed * (1 - discount))
    return FirstRounds(**found)


def rounds_to_shrink(gamma: Written, factor: Written) -> int:
    """Count the rounds in which a contraction shrinks an error by a factor.

    Args:
        gamma: The discount, below 1.
        factor: The factor, above 0.

    Returns:
        The least k with γ^k ≤ factor.
    """
    discount, target = parse_discount(gamma), parse_number(factor)
    if discount == 1 or target <= 0:
        raise InputError(Text("Give a discount below 1 and a factor above 0."))
    least, most = _rounds_needed(discount, 1 / target)
    if least != most:
        raise InputError(Text("The discount is too close to 1 to count the rounds exactly."))
    return least


def _predicted(k: int, gamma: Fraction, low: Scalar, high: Scalar, allowed: Fraction) -> FirstRound:
    """The first round with a norm of at most `allowed`, for a vector that lies in [low, high] at round k."""
    largest, smallest = Fraction(max(high, -low)), Fraction(max(low, -high, 0))
    if largest <= allowed:
        return FirstRound(k, k)
    earliest, latest = _rounds_needed(gamma, smallest / allowed)[0], _rounds_needed(gamma, largest / allowed)[1]
    return FirstRound(k + max(earliest, 1), k + latest)


def _rounds_needed(gamma: Fraction, ratio: Fraction) -> tuple[int, int]:
    """Bounds on the least j with γ^j · ratio ≤ 1. Logarithms settle it, except in a close call, where powers do."""
    if ratio <= 1 or gamma == 0:
        return (0, 0) if ratio <= 1 else (1, 1)
    rate = _logarithm(1 / gamma)
    if rate < 1e-290:
        raise InputError(Text("The discount is too close to 1 to count the rounds exactly."))
    estimate = _logarithm(ratio) / rate
    least, most = max(1, math.ceil(estimate * (1 - 1e-11))), max(1, math.ceil(estimate * (1 + 1e-11)))
    if least < most and most * gamma.denominator.bit_length() <= MAX_POWER_BITS:
        least = most = least if gamma**least * ratio <= 1 else most
    return least, most


def _logarithm(number: Fraction) -> float:
    """Of a number above 1, to nearly full relative accuracy however close to 1 or however large it is."""
    return math.log1p(number - 1) if number < 2**60 else math.log(math.floor(number))
