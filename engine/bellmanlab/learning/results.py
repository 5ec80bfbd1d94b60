"""What learners yield. A result never changes afterwards, and gives names to its numbers only when asked."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import fsum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written, parse_discount
from bellmanlab.model.policy import Policy
from bellmanlab.model.views import ByAction, ByState
from bellmanlab.text import Text

Move: TypeAlias = tuple[int, int, Scalar, int]  # a Transition by position: state, action, reward, next state
Table: TypeAlias = list[Any]  # for each state, a value or a list of action values


class Transition(NamedTuple):
    """One sample."""

    state: Any
    action: Any
    reward: Scalar
    next_state: Any


class Snapshot:
    """A table as it once stood.

    Snapshots share a base and differ by their changed rows. For a table of S states, one then costs about √S steps
    rather than S, which matters when the model is large and its episodes are short.
    """

    def __init__(self, base: Table, changed: dict[int, Any]) -> None:
        self._base = base
        self._changed = changed

    @classmethod
    def of(cls, table: Table) -> "Snapshot":
        """A snapshot of the table as it stands."""
        return cls(list(map(copy, table)), {})

    def after(self, table: Table, moves: Sequence[Move]) -> "Snapshot":
        """The next snapshot of the table, which has changed only in the states where the moves were made."""
        changed, nested = self._changed.copy(), isinstance(table[0], list)
        for move in moves:
            state = move[0]
            changed[state] = table[state].copy() if nested else table[state]
        later = Snapshot(self._base, changed)
        # Once about 8√S rows have changed, a new base is cheaper than copying them for every episode.
        return Snapshot(later.rows(), {}) if len(changed) ** 2 > 64 * len(table) else later

    def rows(self) -> Table:
        """The whole table."""
        rows = self._base.copy()
        for state, row in self._changed.items():
            rows[state] = row
        return rows


@dataclass(eq=False, repr=False)
class Episode:
    """One episode, counted from 1 by `number`."""

    names: MDP
    number: int
    moves: Sequence[Move]
    tables: Sequence[Snapshot]

    @property
    def steps(self) -> int:
        """How many moves were made."""
        return len(self.moves)

    @property
    def cut_short(self) -> bool:
        """Whether a time limit stopped the episode before it reached a terminal state."""
        return bool(self.moves) and not self.names.is_terminal[self.moves[-1][3]]

    @property
    def total_reward(self) -> Scalar:
        """The sum of the rewards, with no discount."""
        rewards = [move[2] for move in self.moves]
        # The built-in sum rounds floats differently from one Python version to the next.
        return sum(rewards) if rewards and isinstance(rewards[0], Fraction) else fsum(rewards)

    @cached_property
    def transitions(self) -> list[Transition]:
        """Each move as `(state, action, reward, next_state)`."""
        return [_named(self.names, move) for move in self.moves]

    def discounted_return(self, gamma: Written) -> Scalar:
        """R_0 + γ R_1 + γ² R_2 + …, up to the last move."""
        exact = bool(self.moves) and isinstance(self.moves[0][2], Fraction)
        discount = parse_discount(gamma) if exact else float(parse_discount(gamma))
        total = 0 * discount
        for move in reversed(self.moves):
            total = move[2] + discount * total
        return total

    def __repr__(self) -> str:
        return f"<Episode {self.number}: {self.steps} steps, total reward {float(self.total_reward):g}>"


class PredictionEpisode(Episode):
    """An episode, with the estimate of V after it."""

    @cached_property
    def values(self) -> ByState:
        """`values[state]`."""
        return ByState(self.names, finite_array(self.tables[0].rows()))


class ControlEpisode(Episode):
    """An episode, with the estimate of Q after it."""

    @cached_property
    def q(self) -> ByAction:
        """`q[state][action]`. For double Q-learning, the mean of the two tables."""
        arrays = [finite_array(chain.from_iterable(table.rows())) for table in self.tables]
        return ByAction(self.names, sum(arrays[1:], arrays[0]) / len(arrays))

    @cached_property
    def values(self) -> ByState:
        """`values[state]`: the largest Q of the state."""
        return ByState(self.names, np.maximum.reduceat(self.q.array, self.names.first_row[:-1]))

    @cached_property
    def policy(self) -> Policy:
        """The greedy policy, which takes the first action in a tie."""
        best = np.flatnonzero(self.q.array == self.values.array[self.names.row_state])
        return Policy(self.names, best[np.searchsorted(best, self.names.first_row[:-1])])


@dataclass(eq=False, repr=False, slots=True)
class Moment:
    """What a `watch` function is told once the learner has taken in a transition.

    Attributes:
        episode: The episode's number.
        so_far: Call it during the `watch` for the episode up to here, with the estimates as they stand.
    """

    names: MDP
    episode: int
    step: tuple[Any, ...]  # a Move, which SARSA follows with its next action
    so_far: Callable[[], Any]

    @property
    def transition(self) -> Transition:
        """The sample."""
        return _named(self.names, self.step[:4])

    @property
    def next_action(self) -> Any:
        """The action that SARSA has already chosen to take next, and otherwise None."""
        if len(self.step) == 4 or self.names.is_terminal[self.step[3]]:
            return None
        return _named(self.names, (self.step[3], self.step[4], 0, 0)).action


def _named(names: MDP, move: Move) -> Transition:
    state, action, reward, next_state = move
    taken = names.action_keys[names.row_action[names.first_row[state] + action]]
    return Transition(names.state_keys[state], taken, reward, names.state_keys[next_state])


def finite_array(numbers: Iterable[Scalar]) -> Array:
    """The estimates as an array, or an error if they have overflowed."""
    array = np.array(list(numbers))
    if array.dtype != object and not np.isfinite(array).all():
        raise InputError(Text("The estimates have grown without bound."), Text("Try a smaller step size."))
    return array
