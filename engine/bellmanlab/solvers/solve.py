"""The optimal values and policy. Floats search, exact arithmetic confirms, and every answer passes the checker."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.floating import FloatOperator, largest
from bellmanlab.arithmetic.sparse import beyond_floats
from bellmanlab.certificates.optimality import check_exact, check_float, parse_tolerance
from bellmanlab.certificates.rounding import UPWARD
from bellmanlab.errors import InputError
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import Policy, as_policy
from bellmanlab.model.views import ByState
from bellmanlab.solvers.discounted.refinement import refined_rounds
from bellmanlab.solvers.discounted.search import HIGHEST_DISCOUNT, Progress, guess, search
from bellmanlab.solvers.solution import Solution as Solution
from bellmanlab.solvers.total import shortest_path
from bellmanlab.solvers.total.divergence import Endless
from bellmanlab.text import Text

FULL_PRECISION_UP_TO = 200  # states: it costs such a model next to nothing
ROUND_EXACT_UP_TO = 3000  # states: where floats miss the tolerance, such a model is solved exactly and then rounded


def solve(
    model: MDP,
    gamma: Written | None = None,
    exact: bool = True,
    tolerance: Written = 1e-6,
    *,
    progress: Progress = lambda _: None,
) -> Solution:
    """V* and an optimal policy, certified: exactly, or in floats within the tolerance. Otherwise an `InputError`.

    `progress` is called now and then with an estimate of the share of the work that is done.
    """
    if not isinstance(model, MDP):
        raise InputError(f"A {type(model).__name__} is not a model.", "Make one with `load` or `from_arrays`.")
    discount, within = model.discount(gamma), parse_tolerance(tolerance)
    solution = _solve_exact(model, discount, progress) if exact else _solve_float(model, discount, within, progress)
    progress(1.0)
    return solution


def _solve_exact(model: MDP, gamma: Fraction, progress: Progress) -> Solution:
    if model.inexact:
        raise model.inexact
    if gamma == 1:
        first = shortest_path.guess_policy(model)
    else:
        found = guess(model, gamma, lambda share: progress(share / 4))
        first = found.policy if found else as_policy(model)
    return optimum_from(ExactOperator(model, gamma), first, progress)


def optimum_from(operator: ExactOperator, first: Policy, progress: Progress = lambda _: None) -> Solution:
    """Improve a policy until the checker accepts it."""
    for count, current in enumerate(refined_rounds(operator, first), 1):
        progress(1 - 0.5 / count)
        certificate = check_exact(operator, current.v, current.policy)
        if certificate.holds:
            return Solution(operator, current.values, current.policy, certificate)
    # A stable policy meets every other requirement.
    state = certificate["settles"].fails_in[0]
    raise Endless(state, state, "swings").error()


def _solve_float(model: MDP, gamma: Fraction, tolerance: float, progress: Progress) -> Solution:
    operator = FloatOperator(model, gamma)
    can_round = len(model.states) <= ROUND_EXACT_UP_TO and not model.inexact
    try:
        solution = (_total if gamma == 1 else _discounted)(operator, tolerance, progress)
        if solution.certified or not can_round:
            return _within(solution, tolerance)
    except InputError:
        if not can_round:
            raise
    return _within(_rounded(operator, _solve_exact(model, gamma, progress)), tolerance)


def _discounted(operator: FloatOperator, tolerance: float, progress: Progress) -> Solution:
    model, gap = operator.model, float(1 - operator.discount)
    if operator.discount > HIGHEST_DISCOUNT:
        raise beyond_floats()
    residual = tolerance * gap - 4 * operator.rounding(np.array([model.largest_reward / gap]))
    span = residual if model.is_terminal.any() else 2 * residual
    v, policy, middle = search(operator, span if len(model.states) > FULL_PRECISION_UP_TO else 0.0, progress)
    # A small span only fixes V up to a constant. Unless a terminal state pins that, take the envelope's middle.
    if not model.is_terminal.any():
        v = v + middle / gap
    return Solution(operator, ByState(model, v), policy, check_float(operator, v, policy, tolerance))


def _total(operator: FloatOperator, tolerance: float, progress: Progress) -> Solution:
    last = shortest_path.last_float_round(shortest_path.first_policy(operator.model), progress)
    v, steps = shortest_path.values_and_steps(last)
    certificate = check_float(operator, v, last.policy, tolerance, steps)
    return Solution(operator, ByState(operator.model, v), last.policy, certificate)


def _rounded(operator: FloatOperator, solution: Solution) -> Solution:
    try:
        v = solution.values.array.astype(float)
    except OverflowError:
        raise beyond_floats() from None
    error = largest((solution.values.array - [Fraction(value) for value in v.tolist()]).astype(float)) * UPWARD
    certificate = replace(solution.certificate, error_bound=error)
    return Solution(operator, ByState(solution.model, v), solution.policy, certificate)


def _within(solution: Solution, tolerance: float) -> Solution:
    if solution.certified and solution.error_bound <= tolerance:
        return solution
    raise missed_tolerance(solution.error_bound, tolerance)


def missed_tolerance(bound: float, tolerance: float) -> InputError:
    if not tolerance < bound < float("inf"):
        return beyond_floats()
    cause = Text(
        "Floats can only bound the error by @bound here, which misses the tolerance @tolerance.",
        bound=f"{bound:.2g}",
        tolerance=f"{tolerance:g}",
    )
    return InputError(cause, Text("Raise the tolerance, or solve the model exactly."))
