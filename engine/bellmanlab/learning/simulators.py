"""Where samples come from: a model, a Gymnasium environment, or episodes that were written down.

Inside a simulator a state is its position in `names.states`, and an action its position among that state's actions.
"""

from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, cycle, pairwise, product
from math import isfinite, prod
from random import Random
from typing import Any, TypeAlias

import numpy as np

from bellmanlab.arithmetic.programme import start_of
from bellmanlab.errors import InputError, TooLargeError
from bellmanlab.learning.recorded import Replay
from bellmanlab.learning.results import Move
from bellmanlab.model.formats.gymnasium import from_gymnasium
from bellmanlab.model.layout import END
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import parse_number
from bellmanlab.model.policy import Policy, as_policy

Actor: TypeAlias = Callable[[int], int]  # chooses an action in a state
Source: TypeAlias = Any  # an MDP, a Gymnasium environment or a Replay
MAX_TABLE = 2_000_000  # pairs of a state and an action, in an environment


class Simulator(ABC):
    """Plays episodes. Of the model `names`, a learner uses only the states, their actions and the discount."""

    names: MDP
    can_end = True

    @abstractmethod
    def episode(self, act: Actor, moves: list[Move]) -> Iterator[Move]:
        """Makes the moves of one episode, and adds them to `moves`. `act` is asked only when a move is wanted."""

    def policy(self, given: Any) -> Policy:
        """A policy as the caller wrote it."""
        return as_policy(self.names, given)


def thresholds(chances: Iterable[float]) -> list[float]:
    """Cut points in [0, 1), so that `bisect(thresholds, random())` is a draw with the given chances."""
    return list(accumulate(chances))[:-1]


class ModelSimulator(Simulator):
    """Draws each outcome with its own reward. A model that names no start begins anywhere but in a terminal state."""

    def __init__(self, model: MDP, random: Random, exact: bool) -> None:
        self.names = model
        self.can_end = bool(model.is_terminal.any())
        self._random = random.random
        self._exact = exact
        self._terminal = model.is_terminal.tolist()
        start = start_of(model)
        self._starts = [model.index(state) for state, chance in start.items() if chance]
        self._start_cuts = thresholds(float(chance) for chance in start.values() if chance)
        self._tables: list[Any] = [None] * len(model.states)

    def episode(self, act: Actor, moves: list[Move]) -> Iterator[Move]:
        random, tables, terminal = self._random, self._tables, self._terminal
        state = self._starts[bisect(self._start_cuts, random())]
        while not terminal[state]:
            action = act(state)
            cuts, outcomes = (tables[state] or self._tabulate(state))[action]
            move = outcomes[bisect(cuts, random())] if cuts else outcomes[0]
            moves.append(move)
            yield move
            state = move[3]

    def _tabulate(self, state: int) -> list[tuple[list[float], list[Move]]]:
        """Each action's cut points and moves. A state is read on its first visit, so large models start at once."""
        model, table = self.names, []
        first = model.first_outcome[model.first_row[state] : model.first_row[state + 1] + 1].tolist()
        begin, end = first[0], first[-1]
        rewards = model.reward.fractions(begin, end) if self._exact else model.reward.floats[begin:end].tolist()
        targets, chances = model.next_state[begin:end].tolist(), model.probability.floats[begin:end].tolist()
        for action, (low, high) in enumerate(pairwise(first)):
            own = range(low - begin, high - begin)
            cuts = thresholds(chances[own.start : own.stop])
            table.append((cuts, [(state, action, rewards[place], targets[place]) for place in own]))
        self._tables[state] = table
        return table


class EnvironmentSimulator(Simulator):
    """Calls `reset` and `step`, so wrappers count. As in `from_gymnasium`, `terminated` leads to the state `end`."""

    def __init__(self, environment: Any, random: Random, exact: bool) -> None:
        if hasattr(environment, "single_action_space"):
            raise InputError("A learner plays one episode at a time.", "Use `gymnasium.make`, and not `make_vec`.")
        self._environment = environment
        self._number = parse_number if exact else float
        # Only the first reset is seeded. Seeding each one would play the same episode for ever.
        self._seed: int | None = random.getrandbits(32)
        states, self._actions = _members(environment.observation_space), _members(environment.action_space)
        _check_size(len(states) * len(self._actions))
        self._index = {state: index for index, state in enumerate(states)}
        table = {state: dict.fromkeys(self._actions, ((1, state, 0, True),)) for state in states}
        # With the environment's own observations and actions as keys, a learned action can go straight to `step`.
        self.names = replace(from_gymnasium(table), own_states=(*states, END), own_actions=tuple(self._actions))
        self._end = self.names.index(END)

    def episode(self, act: Actor, moves: list[Move]) -> Iterator[Move]:
        observation, _ = self._environment.reset(seed=self._seed)
        self._seed = None
        state, over = self._state(observation), False
        while not over:
            action = act(state)
            observation, reward, terminated, truncated, _ = self._environment.step(self._actions[action])
            if not isfinite(reward):
                raise InputError(f"The environment paid a reward of {reward}.", "Rewards must be finite numbers.")
            next_state = self._end if terminated else self._state(observation)
            moves.append((state, action, self._number(reward), next_state))
            yield moves[-1]
            state, over = next_state, terminated or truncated

    def policy(self, given: Any) -> Policy:
        """Also from a function of the observation, or from an action or a row of chances for each observation."""
        if callable(given):
            given = {state: given(state) for state in self._index}
        elif isinstance(given, list | tuple | np.ndarray) and len(given) == len(self._index):
            rows = [each.tolist() if hasattr(each, "tolist") else each for each in given]
            if any(isinstance(row, list) and len(row) != len(self._actions) for row in rows):
                raise InputError("A row of the policy has the wrong length.", "Give a chance for each action.")
            given = {
                state: dict(zip(self._actions, row, strict=True)) if isinstance(row, list) else row
                for state, row in zip(self._index, rows, strict=True)
            }
        return as_policy(self.names, given)

    def _state(self, observation: Any) -> int:
        plain = observation.tolist() if hasattr(observation, "tolist") else observation
        index = self._index.get(tuple(plain) if isinstance(plain, list) else plain)
        if index is None:
            cause = f"The observation {observation!r} is outside the environment's observation space."
            raise InputError(cause, "Correct `observation_space`.")
        return index


def _members(space: Any) -> Sequence[Any]:
    """Every member of a Discrete space, of a flat MultiDiscrete, or of a Tuple of Discrete spaces."""
    kinds = {kind.__name__ for kind in type(space).__mro__}
    if "Discrete" in kinds:
        return range(int(space.start), int(space.start + space.n))
    if "Tuple" in kinds or ("MultiDiscrete" in kinds and len(space.shape) == 1):
        parts = [_members(space[place]) for place in range(len(space))]
        _check_size(prod(map(len, parts)))
        return list(product(*parts))
    raise InputError(
        f"A table needs discrete states and actions, and the environment has a {type(space).__name__} space.",
        "Wrap it so that its spaces are Discrete, MultiDiscrete or a Tuple of Discrete spaces.",
    )


def _check_size(entries: int) -> None:
    if entries > MAX_TABLE:
        raise TooLargeError(f"A table may have at most {MAX_TABLE:,} entries.", "Merge similar states.")


class ReplaySimulator(Simulator):
    """Plays back recorded episodes, whatever the learner would have chosen, and then begins again."""

    def __init__(self, replay: Replay, exact: bool) -> None:
        self.names = replay.model
        self._number = parse_number if exact else lambda reward: float(parse_number(reward))
        self._episodes = cycle(replay.episodes)

    def episode(self, act: Actor, moves: list[Move]) -> Iterator[Move]:
        names = self.names
        for state, action, reward, next_state in next(self._episodes):
            position = names.row(state, action) - names.rows(state).start
            moves.append((names.index(state), position, self._number(reward), names.index(next_state)))
            yield moves[-1]


def simulator_for(source: Source, random: Random, exact: bool) -> Simulator:
    """The simulator of a model, an environment or a `Replay`. With `exact`, its rewards are fractions."""
    if isinstance(source, MDP):
        return ModelSimulator(source, random, exact)
    if isinstance(source, Replay):
        return ReplaySimulator(source, exact)
    if hasattr(source, "observation_space") and hasattr(source, "step"):
        return EnvironmentSimulator(source, random, exact)
    raise InputError(
        f"Samples cannot be drawn from a {type(source).__name__}.",
        "Give a model from `load`, an environment from `gymnasium.make`, or `Replay(episodes)`.",
    )
