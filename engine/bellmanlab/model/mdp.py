"""The model: one sparse layout that every reader fills and every method reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array, Column, objects
from bellmanlab.model.names import as_name, unknown_action, unknown_state
from bellmanlab.model.numbers import Written, parse_discount, parse_number, short_text
from bellmanlab.text import Text

if TYPE_CHECKING:
    from bellmanlab.model.grid import Grid

NO_ACTION = -1


class Outcome(NamedTuple):
    next_state: str
    probability: Fraction
    reward: Fraction


class WholeRows(NamedTuple):
    """The model in Python integers: an outcome's probability is `weight / scale`, a row's reward `reward / scale`."""

    weight: Array
    reward: Array
    scale: Array


@dataclass(frozen=True, eq=False, repr=False)
class MDP:
    """A finite Markov decision process. Make one with `load`, `MDP.from_outcomes`, `from_arrays` or `Grid.to_mdp`.

    A *row* is a state with one of its actions. State `s` owns the rows `first_row[s]:first_row[s + 1]`, and row `i`
    owns the outcomes `first_outcome[i]:first_outcome[i + 1]`, in which a next state may repeat. A terminal state has
    one row, with `NO_ACTION`, that stays in place and pays 0.
    """

    states: tuple[str, ...]
    action_names: tuple[str, ...]
    first_row: Array
    row_action: Array
    first_outcome: Array
    next_state: Array
    probability: Column
    reward: Column
    gamma: Fraction | None = None
    start: Mapping[str, Fraction] | None = None
    costs: Mapping[str, Mapping[tuple[str, str], Fraction]] = field(default_factory=dict)
    title: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    grid: "Grid | None" = None
    notes: tuple[Text, ...] = ()  # what the reader wants the user to know
    inexact: InputError | None = None  # why the model can be solved in floats only

    row_counts: Array = field(init=False)  # of each state
    float_rewards: Array = field(init=False)  # each row's expected reward
    largest_reward: float = field(init=False)  # in size, of any outcome
    most_outcomes: int = field(init=False)  # of any row

    def __post_init__(self) -> None:
        paid = self.reward.floats
        vars(self).update(
            first_outcome=self.first_outcome.astype(np.int32, copy=False),
            next_state=self.next_state.astype(np.int32, copy=False),
            row_counts=np.diff(self.first_row),
            float_rewards=np.add.reduceat(self.probability.floats * paid, self.first_outcome[:-1]),
            largest_reward=float(max(paid.max(), -paid.min())),
            most_outcomes=int(np.diff(self.first_outcome).max()),
        )

    @staticmethod
    def from_outcomes(
        outcomes: Iterable[Sequence[Any]], terminal: Iterable[str] = (), *, states: Iterable[str] = (), **details: Any
    ) -> "MDP":
        """From `(state, action, next_state, probability, reward)` rows. `states` may fix their order.

        `details` are those of `with_details`.
        """
        from bellmanlab.model.builder import from_outcomes

        return from_outcomes(outcomes, terminal, states).with_details(**details)

    def with_details(self, **details: Any) -> "MDP":
        """A copy with another `gamma`, `start`, `costs`, `title` or `names`, each checked against the model."""
        from bellmanlab.model.details import with_details

        return with_details(self, details)

    def with_rewards(self, row_rewards: Iterable[Written]) -> "MDP":
        """A copy in which each row pays the given reward. Give 0 for the rows of terminal states."""
        palette = [parse_number(reward) for reward in row_rewards]
        return replace(self, reward=Column.from_palette(palette, self.outcome_row), grid=None)

    def discount(self, gamma: Written | None = None) -> Fraction:
        """The given discount, or else the model's own."""
        if gamma is not None:
            return parse_discount(gamma)
        if self.gamma is None:
            raise InputError(Text("The model has no discount."), Text("Give one, such as --gamma 0.9."))
        return self.gamma

    def index(self, state: str) -> int:
        try:
            return self.state_index[as_name(state)]
        except (KeyError, TypeError):
            raise unknown_state(state, self.states) from None

    def rows(self, state: str) -> range:
        index = self.index(state)
        return range(self.first_row[index], self.first_row[index + 1])

    def row(self, state: str, action: str) -> int:
        actions = self.actions(state)
        if (action := as_name(action)) not in actions:
            raise unknown_action(state, action, actions)
        return self.rows(state)[actions.index(action)]

    def label(self, row: int) -> tuple[str, str]:
        """The state and action of a row. A terminal state's action is the empty string."""
        action = self.row_action[row]
        return self.states[self.row_state[row]], "" if action == NO_ACTION else self.action_names[action]

    def actions(self, state: str) -> tuple[str, ...]:
        rows = self.rows(state)
        return tuple(self.action_names[a] for a in self.row_action[rows.start : rows.stop].tolist() if a != NO_ACTION)

    def outcomes(self, state: str, action: str) -> tuple[Outcome, ...]:
        """What may follow the action. A next state appears once for each reward that can come with it."""
        row = self.row(state, action)
        begin, end = self.first_outcome[row : row + 2]
        numbers = self.probability.fractions(begin, end), self.reward.fractions(begin, end)
        merged: dict[tuple[int, Fraction], Fraction] = {}
        for target, chance, reward in zip(self.next_state[begin:end].tolist(), *numbers, strict=True):
            merged[target, reward] = merged.get((target, reward), 0) + chance
        return tuple(Outcome(self.states[target], chance, reward) for (target, reward), chance in merged.items())

    def next_states(self, state: str, action: str) -> dict[str, Fraction]:
        """The probability of each state that may follow the action."""
        chances: dict[str, Fraction] = {}
        for target, chance, _ in self.outcomes(state, action):
            chances[target] = chances.get(target, 0) + chance
        return chances

    def expected_reward(self, state: str, action: str) -> Fraction:
        return sum((chance * reward for _, chance, reward in self.outcomes(state, action)), Fraction(0))

    @cached_property
    def state_index(self) -> dict[str, int]:
        return {state: index for index, state in enumerate(self.states)}

    @cached_property
    def is_terminal(self) -> Array:
        return np.asarray(self.row_action[self.first_row[:-1]] == NO_ACTION)

    @cached_property
    def terminal(self) -> frozenset[str]:
        return frozenset(self.states[index] for index in np.flatnonzero(self.is_terminal).tolist())

    @cached_property
    def nonterminal(self) -> tuple[str, ...]:
        return tuple(state for state in self.states if state not in self.terminal)

    @cached_property
    def row_state(self) -> Array:
        return np.repeat(np.arange(len(self.states)), self.row_counts)

    @cached_property
    def outcome_row(self) -> Array:
        return np.repeat(np.arange(len(self.row_action)), np.diff(self.first_outcome))

    @cached_property
    def whole(self) -> WholeRows:
        if self.inexact:
            raise self.inexact
        first = self.first_outcome
        weight, chance_scale = self.probability.over_common_denominators(first)
        paid, reward_scale = self.reward.over_common_denominators(first)
        if int(chance_scale.max()) * max(int(np.abs(paid).max()), int(reward_scale.max())) >> 62:
            weight, chance_scale = weight.astype(object), chance_scale.astype(object)
        reward = np.add.reduceat(weight * paid, first[:-1])
        parts = weight * reward_scale[self.outcome_row], reward, chance_scale * reward_scale
        return WholeRows(*(part.astype(object) for part in parts))

    @property
    def scaled(self) -> bool:
        """Whether the probabilities were computed or printed in floats, and had to be scaled to add up to 1."""
        return bool(self.inexact)

    @property
    def integer_rows(self) -> WholeRows:
        return self.whole

    @cached_property
    def row_rewards(self) -> Array:
        """Each row's expected reward, as fractions."""
        return objects(map(Fraction, self.whole.reward, self.whole.scale))

    def __repr__(self) -> str:
        title = next((f" {title!r}" for title in self.title.values()), "")
        sizes = f"{len(self.states)} states, {len(self.action_names)} actions, {len(self.next_state)} outcomes"
        return f"<MDP{title}: {sizes}>"

    def _repr_html_(self) -> str:
        from bellmanlab.display import Table
        from bellmanlab.model.builder import FIELDS

        def rows() -> Iterable[Sequence[str]]:
            for state in self.states:
                if state in self.terminal:
                    yield state, "(terminal)", "", "", ""
                for action in self.actions(state):
                    for target, chance, reward in self.outcomes(state, action):
                        yield state, action, target, short_text(chance), short_text(reward)

        discount = "" if self.gamma is None else f"γ = {short_text(self.gamma)}"
        return Table.of(self.caption(discount), FIELDS, rows()).html()

    def caption(self, *facts: str) -> str:
        """The model's title and size, then the given facts, to head a table of results."""
        title = self.title.get("en") or next(iter(self.title.values()), "")
        size = "1 state" if len(self.states) == 1 else f"{len(self.states):,} states"
        return ", ".join(filter(None, [title, size, *facts]))
