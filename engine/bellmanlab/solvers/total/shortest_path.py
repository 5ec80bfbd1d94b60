"""γ = 1: policy iteration from a policy that is sure to end, and the witness that bounds its error in floats."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from bellmanlab.arithmetic.floating import FloatOperator
from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array, Column, gather_runs, offsets
from bellmanlab.model.mdp import MDP
from bellmanlab.model.policy import Policy
from bellmanlab.model.structure import (
    closed_classes,
    distances,
    end_components,
    states_with,
    sustainable_rows,
    zero_reward_rows,
)
from bellmanlab.solvers.discounted.search import Progress, guess
from bellmanlab.solvers.policy_iteration import Round, rounds_from
from bellmanlab.solvers.steps import Step
from bellmanlab.solvers.total.divergence import endless_states, not_finite
from bellmanlab.text import Text

# Wider than the usual tie, since a switch that rounding causes could close a loop and lose the whole value.
TIE_STEPS = 1024
USUAL_ROUNDS = 8
LARGE = 200  # states
NEAR_TIE = 1000  # tie margins


def ending_policy(model: MDP) -> Policy:
    """A policy with a finite total: it heads for the states where one can stay for ever at no reward, and stays."""
    return resting_policy(model, sustainable_rows(model, zero_reward_rows(model)))


def resting_policy(model: MDP, resting: Array) -> Policy:
    """A policy that is sure to reach the rows that `resting` marks, and takes them."""
    every_row = np.ones(len(model.row_action), dtype=bool)
    distance = distances(model, every_row, states_with(model, resting))
    if (distance < 0).any():
        trapped = model.states[np.argmax((distance < 0) & (closed_classes(model, every_row) >= 0))]
        raise not_finite(
            Text("“@state” is on a loop that cannot be left, and whose rewards never stop.", state=trapped)
        )
    closer = distance[model.next_state] < distance[model.row_state[model.outcome_row]]
    headway = np.add.reduceat(closer * (model.probability.floats + 1e-300), model.first_outcome[:-1]) + resting
    operator = FloatOperator(model, Fraction(1))
    return Policy(model, operator.first_of(operator.ties(headway, 0)))


def first_policy(model: MDP) -> Policy:
    """A policy with a finite total to improve on. In a large model, one found just below γ = 1 saves many rounds."""
    ending = ending_policy(model)
    found = guess(model, 1 - Fraction(1, 10**8)) if len(model.states) > LARGE else None
    if found is None or endless_states(FloatOperator(model, Fraction(1)), found.policy)[1]:
        return ending
    return found.policy


def last_float_round(start: Policy, progress: Progress = lambda _: None) -> Round:
    """Improving on a policy that ends gives another, unless some loop gains without bound: that is an error."""
    for current in rounds_from(FloatOperator(start.model, Fraction(1), TIE_STEPS), start):
        progress(current.k / (current.k + USUAL_ROUNDS))
    return current


def guess_policy(model: MDP) -> Policy:
    """A policy with a finite total, and the optimal one if floats can tell."""
    start = first_policy(model)
    try:
        return last_float_round(start).policy
    except InputError:
        return start


def values_and_steps(last: Round) -> tuple[Array, Array]:
    """The round's values, and the most steps that near-best actions can take outside free loops. Both are level."""
    model, margin = last.model, last.operator.tie_margin(last.q.array)
    free, labels = end_components(model, zero_reward_rows(model))
    v = _level(last.v, labels)
    v[states_with(model, free) & (v <= margin)] = 0.0
    counting = _counting_model(model, np.flatnonzero(last.operator.ties(last.q.array, NEAR_TIE * margin) | free), free)
    for longest in rounds_from(FloatOperator(counting, Fraction(1), TIE_STEPS), ending_policy(counting)):
        steps = _level(np.maximum(longest.v, 0.0), labels)
        if Step(longest.operator, steps).extremes[1] <= 1 / 2:  # every step that counts already lowers the count
            break
    return v, steps


def _level(v: Array, labels: Array) -> Array:
    highest = np.full(len(v), -np.inf)
    np.maximum.at(highest, labels, v)
    return np.asarray(highest[labels])


def _counting_model(model: MDP, rows: Array, free: Array) -> MDP:
    """Only the given rows, each paying 1 unless it is free."""
    first, outcomes = gather_runs(model.first_outcome, rows)
    return replace(
        model,
        first_row=offsets(np.bincount(model.row_state[rows])),
        row_action=model.row_action[rows],
        first_outcome=first,
        next_state=model.next_state[outcomes],
        probability=model.probability.take(outcomes),
        reward=Column(1.0 * ~free[model.outcome_row[outcomes]]),
    )
