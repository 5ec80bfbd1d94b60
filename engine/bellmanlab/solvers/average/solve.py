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

import numpy as np

from bellmanlab.arithmetic.chain import Chain
from bellmanlab.arithmetic.direction import maximises
from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.floating import FloatOperator, largest
from bellmanlab.arithmetic.operator import Operator
from bellmanlab.arithmetic.work import QUICK_WORK, Work
from bellmanlab.certificates.average import check_exact_average, check_float_gain, rivals
from bellmanlab.certificates.rounding import Bracket, excesses
from bellmanlab.certificates.tolerance import Tolerance
from bellmanlab.errors import PrecisionError, TooLargeError
from bellmanlab.model.columns import Array, Column, Repeated
from bellmanlab.model.mdp import MDP, check_model
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import Policy, as_policy
from bellmanlab.model.structure import all_rows, end_components, mask, states_with
from bellmanlab.model.views import ByState
from bellmanlab.solvers.average.solution import AverageSolution
from bellmanlab.solvers.discounted.search import guess
from bellmanlab.solvers.long_run import long_run
from bellmanlab.solvers.margins import NEARLY_ONE, SOLVE_NOISE
from bellmanlab.solvers.plateaus import upper_bracket
from bellmanlab.solvers.precision import QUICK_OUTCOMES, Problem, in_best_arithmetic
from bellmanlab.solvers.progress import Progress, no_progress, rising
from bellmanlab.solvers.quotient import STOP, Quotient
from bellmanlab.solvers.solution import to_floats

GUESS_SPAN = 1e-4  # relative to the rewards
MAX_FLOAT_ROUNDS = 200
FEW_STATES = 200  # fractions always decide the ties in a model this small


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


@dataclass
class _AverageProblem(Problem[AverageSolution]):
    model: MDP
    progress: Progress
    tried: int = 0  # the largest allowance of work that fractions have had

    @cached_property
    def floats(self) -> FloatOperator:
        return FloatOperator(self.model, Fraction(1))

    @cached_property
    def first_guess(self) -> Policy:
        span = GUESS_SPAN * self.floats.typical_reward
        found = guess(self.model, NEARLY_ONE, lambda share: self.progress(share / 4), span)
        return found.policy if found else as_policy(self.model)

    @cached_property
    def stable_in_floats(self) -> Chain:
        return _policy_iteration(self.floats, self.first_guess, self.progress)

    def in_fractions(self, work: Work | None) -> AverageSolution:
        self.tried = max(self.tried, work.left if work else 0)
        operator, first = ExactOperator(self.model, Fraction(1), work), self.first_guess
        with suppress(PrecisionError):
            first = self.stable_in_floats.policy
        chain = _policy_iteration(operator, first, self.progress)
        terms = chain.gain, chain.bias, chain.third
        certificate = check_exact_average(operator, *terms, chain.policy)
        if not certificate:
            raise ArithmeticError("the stable policy failed its own check")
        g, h, w = (ByState(self.model, each) for each in terms)
        return AverageSolution(operator, chain.policy, certificate, g, h, w)

    def in_floats(self, tolerance: Tolerance) -> AverageSolution:
        operator, model, chain = self.floats, self.model, self.stable_in_floats
        own = long_run(chain)
        g, size, steps = own.gain, max(largest(own.gain), operator.typical_reward), None
        if np.ptp(g) > SOLVE_NOISE * largest(g):
            g, steps = _gain_and_steps(operator, chain.policy, g, tolerance.allowed(size) / 2)
        certificate = check_float_gain(operator, g, own.bias, chain.policy, tolerance, steps, own.gain - own.gain_error)
        tolerance.require(certificate.error_bound, size)
        undecided, promising = rivals(chain, *own)
        gain, bias, witness = (
            ByState(model, g),
            ByState(model, own.bias),
            None if steps is None else ByState(model, steps),
        )
        solution = AverageSolution(operator, chain.policy, certificate, gain, bias, witness, own.bias_error)
        if not undecided.any():
            return solution
        # Most actions that floats cannot tell apart are true ties, which are not worth a long wait.
        is_worth_waiting = promising.any() or len(model.states) <= FEW_STATES
        if is_worth_waiting or (len(model.next_state) <= QUICK_OUTCOMES and self.tried < QUICK_WORK):
            with suppress(TooLargeError):
                return _with_best_bias(solution, self.in_fractions(Work() if is_worth_waiting else Work(QUICK_WORK)))
        return replace(solution, has_best_bias=False)

    def rounded(self, result: AverageSolution, tolerance: Tolerance) -> AverageSolution:
        model = self.model
        (g, gain_error), (h, bias_error) = to_floats(result.gain.array, tolerance), to_floats(result.bias.array)
        certificate = replace(result.certificate, error_bound=gain_error)
        gain, bias = ByState(model, g), ByState(model, h)
        return AverageSolution(self.floats, result.policy, certificate, gain, bias, None, bias_error)


def _with_best_bias(floats: AverageSolution, exact: AverageSolution) -> AverageSolution:
    """The solution in floats with the exact one's policy and bias. Its gain and the proof of that still stand."""
    h, error = to_floats(exact.bias.array)
    certificate = replace(floats.certificate, optimal_actions=exact.optimal_actions)
    bias = ByState(floats.model, h)
    return replace(floats, policy=exact.policy, certificate=certificate, bias=bias, bias_error_bound=error)


def _policy_iteration(operator: Operator, policy: Policy, progress: Progress) -> Chain:
    """The chain of a policy that no switch improves."""
    model, seen = operator.model, set()
    for rounds in count(1):
        progress(1 - 0.75 / rounds)
        chain, best = Chain(operator, policy), all_rows(model)
        if not (chain.gain == chain.gain[0]).all():
            best = _best_among(operator, best, operator.expected(chain.gain))
        best = _best_among(operator, best, operator.lookahead(chain.bias))
        if best[policy.rows].all() and best.sum() > len(model.states):
            w = chain.third
            best = _best_among(operator, best, operator.expected(w), 0.0 if operator.exact else largest(w))
        rows = np.where(best[policy.rows], policy.rows, operator.first_of(best))
        seen.add(hash(policy.rows.tobytes()))
        # In floats, rounding could lead round in a circle. The checker has the last word.
        gives_up = not operator.exact and (hash(rows.tobytes()) in seen or rounds >= MAX_FLOAT_ROUNDS)
        if gives_up or np.array_equal(rows, policy.rows):
            break
        policy = Policy(model, rows)
    return chain


def _best_among(operator: Operator, rows: Array, q: Array, size: float = 0.0) -> Array:
    """Those of the rows that have the largest `q` in their state. In floats, `size` widens what counts as a tie."""
    q = q if rows.all() else np.where(rows, q, -inf)
    best = operator.best(q)
    if isinstance(operator, FloatOperator):
        lowest = best - SOLVE_NOISE * (np.abs(best) + operator.typical_reward + size)
        return np.asarray(q >= lowest[operator.model.row_state])
    return operator.ties(q, best=best)


def _gain_and_steps(operator: FloatOperator, policy: Policy, g: Array, allowed_error: float) -> Bracket:
    """The gain, made exactly equal within each end component, and the checker's count of steps outside them.

    The best gain is the total reward of a model that pays nothing but the gain of the end component that one stops in.
    So where a policy can linger among states of almost equal gain, those are merged as plateaus are at γ = 1.
    """
    model = operator.model
    inside, labels = end_components(model, all_rows(model))
    nothing = Repeated(Column(np.zeros(len(inside))), model.first_outcome)
    unpaid = FloatOperator(replace(model, reward=nothing), operator.discount)
    quotient = Quotient(unpaid, inside, labels, ~inside, states_with(model, inside))
    g, used = quotient.level(g.copy()), mask(len(inside), policy.rows)
    choice = np.where(quotient.may_stop, STOP, policy.rows)
    excess = excesses(operator, operator.expected(g), g, operator.rounding(g), used)
    with suppress(PrecisionError):
        return Bracket(g, quotient.step_counts(excess, used, choice, allowed_error))
    return upper_bracket(quotient, choice, g, allowed_error, np.where(quotient.may_stop, g, -inf))
