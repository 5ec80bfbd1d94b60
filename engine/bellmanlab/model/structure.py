"""Where a process can go on for ever. At γ = 1 that decides whether total reward is finite.

Each function looks only at the `rows` that it is given, marked in an array of booleans.
"""

from itertools import pairwise

import numpy as np

from bellmanlab.graph import components
from bellmanlab.model.columns import Array, gather_runs, offsets
from bellmanlab.model.mdp import MDP


def mask(size: int, places: Array | list[int]) -> Array:
    marked = np.zeros(size, dtype=bool)
    marked[places] = True
    return marked


def states_with(model: MDP, rows: Array) -> Array:
    """Marks the states that have one of the rows."""
    return mask(len(model.states), model.row_state[rows])


def zero_reward_rows(model: MDP) -> Array:
    """Marks the rows whose expected reward is exactly 0."""
    paid = model.reward.floats
    first = model.first_outcome[:-1]
    gains, loses = np.logical_or.reduceat(paid > 0, first), np.logical_or.reduceat(paid < 0, first)
    unpaid = ~(gains | loses)
    size = np.add.reduceat(np.abs(paid) * model.probability.floats, first)
    doubtful = (gains & loses & (np.abs(model.float_rewards) <= 1e-9 * size)) | (unpaid & model.reward.underflows())
    for row in np.flatnonzero(doubtful & (model.row_action >= 0)).tolist():
        unpaid[row] = model.expected_reward(*model.label(row)) == 0
    return np.asarray(unpaid)


class _Arrivals:
    """The rows that lead into each state."""

    def __init__(self, model: MDP, rows: Array) -> None:
        outcomes = np.flatnonzero(rows[model.outcome_row])
        targets = model.next_state[outcomes]
        self._first = offsets(np.bincount(targets, minlength=len(model.states)))
        self._rows = model.outcome_row[outcomes[np.argsort(targets, kind="stable")]]

    def into(self, states: Array) -> Array:
        return np.asarray(self._rows[gather_runs(self._first, states)[1]])


def _distinct(items: Array) -> Array:
    items = np.sort(items)
    return np.asarray(items[np.diff(items, prepend=-1) != 0])


def distances(model: MDP, rows: Array, goal: Array) -> Array:
    """The fewest steps in which each state may reach a state that `goal` marks, or −1 if it never can."""
    arrivals = _Arrivals(model, rows)
    distance = np.where(goal, 0, -1)
    frontier, steps = np.flatnonzero(goal), 0
    while len(frontier):
        sources = model.row_state[arrivals.into(frontier)]
        frontier, steps = _distinct(sources[distance[sources] < 0]), steps + 1
        distance[frontier] = steps
    return distance


def sustainable_rows(model: MDP, rows: Array) -> Array:
    """Those of the rows after which it is certain that one of them can be taken again, and so on for ever."""
    arrivals, rows = _Arrivals(model, rows), rows.copy()
    left = np.bincount(model.row_state[rows], minlength=len(model.states))
    stuck = np.flatnonzero(left == 0)
    while len(stuck):
        lost = _distinct(arrivals.into(stuck))
        lost = lost[rows[lost]]
        rows[lost] = False
        sources = model.row_state[lost]
        np.subtract.at(left, sources, 1)
        stuck = _distinct(sources[left[sources] == 0])
    return rows


def component_labels(model: MDP, rows: Array) -> Array:
    """A number for each state, shared by the states that can reach each other."""
    outcomes = np.flatnonzero(rows[model.outcome_row])
    first = offsets(np.bincount(model.row_state[model.outcome_row[outcomes]], minlength=len(model.states))).tolist()
    targets = model.next_state[outcomes].tolist()
    groups = components([targets[begin:end] for begin, end in pairwise(first)])
    labels = np.empty(len(model.states), dtype=np.intp)
    labels[[state for group in groups for state in group]] = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    return labels


def _leaving(model: MDP, labels: Array) -> Array:
    """Marks the rows that may lead to a state with another label."""
    crossing = labels[model.next_state] != labels[model.row_state[model.outcome_row]]
    return np.logical_or.reduceat(crossing, model.first_outcome[:-1])


def end_components(model: MDP, rows: Array) -> tuple[Array, Array]:
    """The rows that some policy takes infinitely often, and labels for the loops (end components) that they form."""
    while True:
        rows = sustainable_rows(model, rows)
        labels = component_labels(model, rows)
        leaving = rows & _leaving(model, labels)
        if not leaving.any():
            return rows, labels
        rows = rows & ~leaving


def closed_classes(model: MDP, rows: Array) -> Array:
    """For a policy that uses all the rows: a label for each set of states that it never leaves, and −1 elsewhere."""
    labels = component_labels(model, rows)
    is_open = mask(len(labels), labels[model.row_state[rows & _leaving(model, labels)]])
    return np.where(is_open[labels], -1, labels)
