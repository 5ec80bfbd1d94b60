"""Modified policy iteration in floats, tuned for speed. It proves nothing: its answer goes to the checker."""

from collections.abc import Callable
from fractions import Fraction
from itertools import count
from math import ceil, log
from typing import NamedTuple

import numpy as np

from bellmanlab.arithmetic.floating import FloatOperator
from bellmanlab.errors import PrecisionError
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP
from bellmanlab.model.policy import Policy
from bellmanlab.solvers.progress import Progress, no_progress

HIGHEST_DISCOUNT = 1 - Fraction(1, 10**10)
SWEEPS = 16  # at most between two improvements, while the policy is still changing
SHRINK = 0.3  # times the share of states that changed action: evaluating a policy further than that is wasted
SOLVE_SCALE, DEAREST_SOLVE = 400, 1000  # a linear solve costs states²/400 sweeps, and at most 1,000
OVERSHOOT = 0.8  # the last sweeps aim a little below the goal, to save a turn
RIVALS_FROM = 2000  # states
RIVAL_SHARE = 0.25  # rivals for each state, at most
WORTHWHILE, SAFE = 2, 20  # windows for rivals, in standard deviations of TV − V


class Found(NamedTuple):
    v: Array
    policy: Policy  # greedy for v
    middle: float  # between the least and the largest entry of TV − V


class _Course(NamedTuple):
    """How to sweep until the next improvement."""

    rivals: Array  # rows outside the policy that may overtake it
    shrink: float
    most: int


def search(operator: FloatOperator, span: float, progress: Progress) -> Found:
    """Iterate until the span of TV − V is below `span`, or until rounding keeps it from falling."""
    model = operator.model
    # A linear solve is bought once the sweeps have cost as much, so neither way of evaluating can lose by much.
    solve_cost = min(len(model.states) ** 2 // SOLVE_SCALE, DEAREST_SOLVE)
    v, previous = _start(operator), model.first_row[1:]
    sweeps_since_solve, widest, done = 0, 0.0, 0.0
    solved: set[int] = set()  # the policies
    for turn in count():
        q = operator.lookahead(v)
        # Where nothing is known yet, all actions tie. Taking them in turn lets news of a reward spread every way.
        tv, rows = operator.best_rows(q, turn)
        d = tv - v
        low, high = float(d.min()), float(d.max())
        found = Found(v, Policy(model, rows), (low + high) / 2)
        goal = max(span, operator.rounding(v, operator.typical_reward))
        just_solved = bool(solved) and not sweeps_since_solve
        if not high - low > goal or (just_solved and (tv - q[previous]).max() <= operator.tie_margin(tv)):
            break
        widest = max(widest, high - low)
        done = max(done, log(widest / (high - low)) / (log(widest) - log(goal) or 1))
        progress(done)
        if sweeps_since_solve >= solve_cost:
            if (key := hash(rows.tobytes())) in solved:
                break
            solved.add(key)
            v, sweeps_since_solve = operator.policy_values(found.policy), 0
        else:
            course = _with_rivals(operator, q, tv, rows, d) if _looks_for_rivals(len(v), turn) else None
            course = course or _alone(rows, previous)
            target = max(OVERSHOOT * goal, course.shrink * (high - low))
            v, sweeps = _sweeps(_update(operator, rows, course.rivals), tv, high - low, target, course.most)
            sweeps_since_solve += sweeps + 1
        previous = rows
    return found


def _looks_for_rivals(states: int, turn: int) -> bool:
    """Looking costs a pass. A model that mixes fast is ready within a few turns, so later ones look seldom."""
    return states >= RIVALS_FROM and (1 < turn < 6 or turn % 8 == 7)


def guess(model: MDP, gamma: Fraction, progress: Progress = no_progress) -> Found | None:
    """The best that floats can do, at a discount that they can take. None if they break down."""
    try:
        return search(FloatOperator(model, min(gamma, HIGHEST_DISCOUNT)), 0.0, progress)
    except PrecisionError:
        return None


def _start(operator: FloatOperator) -> Array:
    """Below V*, by the least reward taken for ever: states that never end then start out with the right value."""
    model = operator.model
    if not model.is_terminal.any():
        return np.zeros(len(model.states))
    return np.where(model.is_terminal, 0.0, operator.best(operator.rewards).min() / (1 - operator.gamma))


def _alone(rows: Array, previous: Array) -> _Course:
    changed = np.count_nonzero(rows != previous) / len(rows)
    return _Course(rows[:0], SHRINK * changed, SWEEPS if changed else 4 * SWEEPS)


def _with_rivals(operator: FloatOperator, q: Array, tv: Array, rows: Array, d: Array) -> _Course | None:
    """Carry the closest rows along, if the values are unlikely to move far enough for any other to matter."""
    sample = np.arange(0, len(q), len(q) // 500 | 1)
    slack = np.sort(tv[_states_of(operator, sample)] - q[sample])
    affordable = slack[min(len(slack) - 1, int(len(slack) * (1 + RIVAL_SHARE) * len(tv) / len(q)))]
    typical, span = d.std(), np.ptp(d)
    if affordable <= WORTHWHILE * typical:
        return None
    close = operator.ties(q, min(affordable, span), tv)
    close[rows] = False
    return _Course(np.flatnonzero(close), 0.0 if affordable > min(span, SAFE * typical) else 0.01, 3 * SWEEPS)


def _states_of(operator: FloatOperator, rows: Array) -> Array:
    return np.asarray(np.searchsorted(operator.model.first_row, rows, side="right") - 1)


def _update(operator: FloatOperator, rows: Array, rivals: Array) -> Callable[[Array], Array]:
    """T with only the policy's rows and their rivals: nearly as cheap as T^π, and it goes on improving the policy."""
    chosen, challenged = np.concatenate([rows, rivals]), _states_of(operator, rivals)
    matrix, rewards = operator.transitions.take(chosen), operator.rewards.take(chosen)
    matrix.scale(operator.gamma)

    def update(v: Array) -> Array:
        q: Array = matrix @ v
        q += rewards
        if len(rivals):
            q, others = q[: len(v)], q[len(v) :]
            np.maximum.at(q, challenged, others)
        return q

    return update


def _sweeps(update: Callable[[Array], Array], v: Array, span: float, target: float, most: int) -> tuple[Array, int]:
    """Update until the span of the change is down to the target. Its rate of fall says when to look again."""
    done, batch = 0, 3
    while True:
        for _ in range(batch):
            previous, v = v, update(v)
        done += batch
        if done >= most or not (now := float(np.ptp(v - previous))) > target:
            return v, done
        needed = batch * (log(now) - log(target)) / log(span / now) if span / now > 1 else most
        span, batch = now, max(1, min(ceil(needed), most - done))
