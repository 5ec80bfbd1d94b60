"""The best gain and bias, by multichain policy iteration (Puterman, Markov Decision Processes, 9.2 and 10.3).

Each round finds the first terms g, h and w of the policy's discounted value as γ rises to 1. A state switches to an
action that leads to a higher Pg; or keeps that and has a higher r + Ph; or keeps both and has a higher Pw. Each switch
raises the discounted value for all γ near 1, so no policy comes back.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import inf
from typing import NamedTuple

import numpy as np

from bellmanlab.arithmetic.chain import Chain
from bellmanlab.arithmetic.direction import maximises
from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.floating import FloatOperator, largest
from bellmanlab.arithmetic.operator import Operator
from bellmanlab.arithmetic.work import Work
from bellmanlab.certificates.average import check_exact_average, check_float_gain
from bellmanlab.certificates.rounding import excesses
from bellmanlab.certificates.tolerance import Tolerance
from bellmanlab.errors import PrecisionError
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP, check_model
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import Policy, as_policy
from bellmanlab.model.structure import all_rows, end_components, mask, states_with
from bellmanlab.model.views import ByState
from bellmanlab.solvers.average.solution import AverageSolution
from bellmanlab.solvers.discounted.search import guess
from bellmanlab.solvers.margins import NEARLY_ONE, SOLVE_NOISE
from bellmanlab.solvers.precision import Problem, in_best_arithmetic
from bellmanlab.solvers.progress import Progress, no_progress, rising
from bellmanlab.solvers.quotient import STOP, Quotient

GUESS_SPAN = 1e-4  # relative to the rewards
MAX_FLOAT_ROUNDS = 200


@maximises("gain", "bias")
def solve_average(
    model: MDP, *, exact: bool | None = None, tolerance: Written | None = None, progress: Progress = no_progress
) -> AverageSolution:
    """Find a policy with the best long-run reward for each step and, among those, the best bias, and certify it.

    The model may be periodic, and its best gain may differ from state to state. A terminal state pays 0 for ever.

    Args:
        model: The MDP. Its discount plays no part.
        exact: True for fractions and False for floats. By default, fractions where that is quick.
        tolerance: The largest error allowed in the gain, in floats. By default 1e-6, or eight digits of the rewards.
        progress: Called now and then with an estimate of the share of the work that is done.

    Returns:
        The certified `AverageSolution`. Its `exact` says which arithmetic was used.

    Example:
        >>> from bellmanlab import load
        >>> solve_average(load("camp-mine")).gain["camp"]
        Fraction(16, 7)
    """
    problem = _AverageProblem(check_model(model), rising(progress))
    solution = in_best_arithmetic(problem, exact, tolerance)
    problem.progress(1.0)
    return solution


class _Stable(NamedTuple):
    policy: Policy
    terms: list[Array]  # g, h and, if it was needed, w


@dataclass
class _AverageProblem(Problem[AverageSolution]):
    model: MDP
    progress: Progress

    @cached_property
    def floats(self) -> FloatOperator:
        return FloatOperator(self.model, Fraction(1))

    @cached_property
    def first_guess(self) -> Policy:
        span = GUESS_SPAN * self.floats.typical_reward
        found = guess(self.model, NEARLY_ONE, lambda share: self.progress(share / 4), span)
        return found.policy if found else as_policy(self.model)

    @cached_property
    def in_floats_stable(self) -> _Stable:
        return _policy_iteration(self.floats, self.first_guess, self.progress)

    def in_fractions(self, work: Work | None) -> AverageSolution:
        operator, first = ExactOperator(self.model, Fraction(1), work), self.first_guess
        with suppress(PrecisionError):
            first = self.in_floats_stable.policy
        policy, (g, h, w) = _policy_iteration(operator, first, self.progress)
        certificate = check_exact_average(operator, g, h, w, policy)
        if not certificate:
            raise ArithmeticError("the stable policy failed its own check")
        return AverageSolution(operator, policy, certificate, *(ByState(self.model, each) for each in (g, h, w)))

    def in_floats(self, tolerance: Tolerance) -> AverageSolution:
        operator, model = self.floats, self.model
        policy, (g, h, *_) = self.in_floats_stable
        steps = None
        if np.ptp(g) > SOLVE_NOISE * largest(g):
            g, steps = _gain_and_steps(operator, policy, g)
        certificate = check_float_gain(operator, g, h, policy, tolerance, steps)
        if not certificate:
            raise tolerance.missed(certificate.error_bound, max(largest(g), operator.typical_reward))
        witness = None if steps is None else ByState(model, steps)
        return AverageSolution(operator, policy, certificate, ByState(model, g), ByState(model, h), witness)

    def rounded(self, result: AverageSolution, tolerance: Tolerance) -> AverageSolution:
        return replace(result, witness=None).rounded(tolerance)


def _policy_iteration(operator: Operator, policy: Policy, progress: Progress) -> _Stable:
    model, seen = operator.model, set()
    for rounds in count(1):
        progress(1 - 0.75 / rounds)
        series = Chain(operator, policy).terms()
        terms = [g := next(series), h := next(series)]
        best = all_rows(model)
        if not (g == g[0]).all():
            best = _best_among(operator, best, operator.expected(g))
        best = _best_among(operator, best, operator.lookahead(h))
        # Floats need w only to choose among tied actions. In fractions the checker needs it too.
        if best[policy.rows].all() and (operator.exact or best.sum() > len(g)):
            terms.append(w := next(series))
            best = _best_among(operator, best, operator.expected(w), 0.0 if operator.exact else largest(w))
        rows = np.where(best[policy.rows], policy.rows, operator.first_of(best))
        seen.add(hash(policy.rows.tobytes()))
        # In floats, rounding could lead round in a circle. The checker has the last word.
        gives_up = not operator.exact and (hash(rows.tobytes()) in seen or rounds >= MAX_FLOAT_ROUNDS)
        if gives_up or np.array_equal(rows, policy.rows):
            break
        policy = Policy(model, rows)
    return _Stable(policy, terms)


def _best_among(operator: Operator, rows: Array, q: Array, size: float = 0.0) -> Array:
    """Those of the rows that have the largest `q` in their state. In floats, `size` widens what counts as a tie."""
    q = q if rows.all() else np.where(rows, q, -inf)
    best = operator.best(q)
    if isinstance(operator, FloatOperator):
        lowest = best - SOLVE_NOISE * (np.abs(best) + operator.typical_reward + size)
        return np.asarray(q >= lowest[operator.model.row_state])
    return operator.ties(q, best=best)


def _gain_and_steps(operator: FloatOperator, policy: Policy, g: Array) -> tuple[Array, Array]:
    """The gain, made exactly equal within each end component, and the checker's count of steps outside them."""
    model = operator.model
    inside, labels = end_components(model, all_rows(model))
    quotient = Quotient(operator, inside, labels, ~inside, states_with(model, inside))
    g, used = quotient.level(g.copy()), mask(len(inside), policy.rows)
    excess = excesses(operator, operator.expected(g), g, operator.rounding(g), used)
    return g, quotient.step_counts(excess, used, np.where(quotient.may_stop, STOP, policy.rows), inf)
