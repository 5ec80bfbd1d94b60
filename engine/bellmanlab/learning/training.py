"""What all learners share: their settings, their tables, the count of episodes and the limit on steps."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import count as count_from
from itertools import islice, repeat
from random import Random
from typing import Any, Generic, TypedDict, TypeVar

from bellmanlab.analysis.features import read_weights
from bellmanlab.arithmetic.arguments import check_flags, check_function
from bellmanlab.arithmetic.choice import bellman_operator
from bellmanlab.arithmetic.operator import Scalar, ValuesLike
from bellmanlab.errors import InputError, TooLargeError
from bellmanlab.learning.recorded import Replay
from bellmanlab.learning.results import Episode, Moment, Move, Snapshot, Table
from bellmanlab.learning.schedules import AVERAGE, Schedule, as_schedule, count, polynomial
from bellmanlab.learning.simulators import Actor, Source, simulator_for, thresholds
from bellmanlab.model.names import choices
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import PolicyLike
from bellmanlab.text import Text

EPISODES = 1000
LONGEST_EPISODE = 1_000_000
STEP_SIZE = polynomial("0.6")  # near the slowest decay that converges; 1/n forgets early targets far too slowly

Result = TypeVar("Result", bound=Episode)


class Settings(TypedDict, total=False):
    """The keywords that every learner takes.

    Attributes:
        episodes: How many to play, or None to go on for ever. By default 1,000, or all those of a `Replay`.
        step_size: A constant, `"1/n"`, or a function of the number n of updates that the state or action has had,
            this one included. By default 1/n for Monte Carlo, and otherwise 1/n^0.6.
        seed: A whole number that fixes the whole run; 0 by default. None gives a new run each time.
        max_steps: Cuts episodes short. The last state's estimate then stands in for the rewards still to come.
        initial: The first estimates: one number, or a number for each state (with features, for each weight).
        exact: Compute in fractions, for short runs that are to be checked by hand.
        watch: A function that is called with a `Moment` after each transition.
    """

    episodes: int | None
    step_size: Written | Schedule
    seed: int | None
    max_steps: int | None
    initial: ValuesLike
    exact: bool
    watch: Callable[[Moment], object] | None


class Training(Generic[Result]):
    """One run of a learner. A terminal state's estimate is 0 and stays 0, so no learner needs a case for the last move.

    Args:
        kind: The class of the results.
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        settings: The learner's keywords.
    """

    def __init__(self, kind: type[Result], source: Source, gamma: Written | None, settings: Settings) -> None:
        for name in settings.keys() - Settings.__annotations__.keys():
            raise InputError(f"“{name}” is not a setting of this learner.", choices(name, [*Settings.__annotations__]))
        seed, max_steps = settings.get("seed", 0), settings.get("max_steps")
        episodes = settings.get("episodes", len(source.episodes) if isinstance(source, Replay) else EPISODES)
        self._episodes = None if episodes is None else count(episodes, "episodes", least=0)
        self._max_steps = None if max_steps is None else count(max_steps, "max_steps")
        self._kind, self._settings, self._exact = kind, settings, settings.get("exact", False)
        check_flags(exact=self._exact)
        if (watch := settings.get("watch")) is not None:
            check_function(watch, "watch")
        generator = Random(None if seed is None else count(seed, "seed", least=0))
        self._simulator = simulator_for(source, generator, self._exact)
        if self._max_steps is None and not self._simulator.can_end:
            raise InputError(Text("The model has no terminal state, so an episode would never end."), _limit_hint())
        self.names = self._simulator.names
        self.policy = self._simulator.policy
        self.random = generator.random
        self.number: type = Fraction if self._exact else float
        self.gamma: Scalar = self.number(self.names.discount(gamma))
        self._tables: list[Table] = []
        self._snapshots: list[Snapshot] = []
        self._episode = 0
        self._moves: list[Move] = []

    def state_values(self) -> list[Scalar]:
        """A new table `values[state]`, which results will report."""
        return self.report(self._initial())

    def action_values(self) -> list[list[Scalar]]:
        """A new table `q[state][action]`, which results will report."""
        sizes = self.names.row_counts.tolist()
        return self.report([[value] * size for value, size in zip(self._initial(), sizes, strict=True)])

    def start_weights(self, size: int) -> list[Scalar]:
        """A new vector of weights, from the setting `initial`."""
        return read_weights(self._settings.get("initial"), size, self.number)

    def report(self, table: Table) -> Table:
        """Have results hold the table. An episode may change only the rows of the states that it visits."""
        self._tables.append(table)
        self._snapshots.append(Snapshot.of(table))
        return table

    def _initial(self) -> list[Scalar]:
        values = bellman_operator(self.names, 0, self._exact).vector(self._settings.get("initial"))
        values[self.names.is_terminal] = self.number(0)
        return list(values.tolist())

    def step_sizes(self, default: Written | Schedule = STEP_SIZE) -> Callable[..., Scalar]:
        """`step_size(state)` or `step_size(state, action)`: counts an update, and gives its α."""
        given = self._settings.get("step_size", default)
        schedule = as_schedule(given, "step_size", self.number)
        if given != AVERAGE and not callable(given):
            constant = schedule(1)
            return lambda state, action=0: constant
        first_row, updates = self.names.first_row.tolist(), [0] * len(self.names.row_action)

        def step_size(state: int, action: int = 0) -> Scalar:
            row = first_row[state] + action
            updates[row] += 1
            return schedule(updates[row])

        return step_size

    def chances(self, policy: PolicyLike) -> Callable[[int], list[Scalar]]:
        """`chances(state)[action]` is π(action | state)."""
        names, chosen = self.names, self.policy(policy)

        @cache
        def chances(state: int) -> list[Scalar]:
            shares = chosen.probabilities(names.states[state])
            return [self.number(shares.get(action, 0)) for action in names.actions(names.states[state])]

        return chances

    def follow(self, policy: PolicyLike) -> Actor:
        """`act(state)` draws an action from the policy."""
        chances, random = self.chances(policy), self.random

        @cache
        def lottery(state: int) -> tuple[list[int], list[float]]:
            actions = [action for action, chance in enumerate(chances(state)) if chance]
            return actions, thresholds(float(chances(state)[action]) for action in actions)

        def act(state: int) -> int:
            actions, cuts = lottery(state)
            return actions[bisect(cuts, random())] if cuts else actions[0]

        return act

    def schedule(self, epsilon: Written | Schedule) -> Iterator[Scalar]:
        """Like `episodes`, but gives each episode's ε."""
        return map(as_schedule(epsilon, "epsilon", self.number), self.episodes())

    def episodes(self) -> Iterator[int]:
        """The episodes' numbers."""
        for self._episode in islice(count_from(1), self._episodes):  # noqa: B020
            yield self._episode

    def play(self, act: Actor) -> Iterator[Move]:
        """One episode, as `(state, action, reward, next_state)`."""
        return self._watched(self._play(act))

    def play_ahead(self, act: Actor) -> Iterator[tuple[int, int, Scalar, int, int]]:
        """One episode, with each move followed by the action that is really taken next."""
        return self._watched(self._play_ahead(act))

    def _play(self, act: Actor) -> Iterator[Move]:
        self._moves = []
        return islice(self._simulator.episode(act, self._moves), self._max_steps or LONGEST_EPISODE)

    def _play_ahead(self, act: Actor) -> Iterator[tuple[int, int, Scalar, int, int]]:
        previous = None
        for move in self._play(act):
            if previous:
                yield *previous, move[1]
            previous = move
        if previous:
            yield *previous, act(previous[3])

    def _watched(self, steps: Iterator[Any]) -> Iterator[Any]:
        watch = self._settings.get("watch")
        return steps if watch is None else self._telling(watch, steps)

    def _telling(self, watch: Callable[[Moment], object], steps: Iterable[Any]) -> Iterator[Any]:
        taken = 0

        def so_far() -> Result:
            return self._kind(self.names, self._episode, self._moves[:taken], [*map(Snapshot.of, self._tables)])

        for step in steps:
            yield step
            taken += 1
            watch(Moment(self.names, self._episode, step, so_far))

    def result(self) -> Result:
        """The episode that has just been played, with the estimates as they now stand."""
        moves = self._moves
        if len(moves) == LONGEST_EPISODE and self._max_steps is None:
            cause = Text("Episode @k has not ended after @limit steps.", k=self._episode, limit=f"{LONGEST_EPISODE:,}")
            raise TooLargeError(cause, _limit_hint())
        self._snapshots = list(map(Snapshot.after, self._snapshots, self._tables, repeat(moves)))
        return self._kind(self.names, self._episode, moves, self._snapshots)


def _limit_hint() -> Text:
    return Text("Give max_steps, to cut each episode short. A learner knows that this is not an ending.")
