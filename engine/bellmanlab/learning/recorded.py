"""Episodes that have already happened, and the model that their frequencies suggest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

from bellmanlab.arithmetic.arguments import check_collection
from bellmanlab.errors import InputError
from bellmanlab.learning.results import Episode, Transition
from bellmanlab.model.mdp import MDP, check_model

Recording: TypeAlias = Iterable[Episode | Iterable[Sequence[Any]]]


class Replay:
    """Recorded episodes as a learner's source. Their actions are taken as they stand.

    Args:
        episodes: Each is an `Episode`, or a list of `(state, action, reward, next_state)`.
        model: Says which states and actions there are, and which states are terminal. By default it is the one that an
            `Episode` came from, or else the `counted_model`, in which a state that no episode leaves is terminal.
    """

    def __init__(self, episodes: Recording, model: MDP | None = None) -> None:
        check_collection(episodes, "episodes")
        given = list(episodes)
        self.episodes = [_transitions(episode, number) for number, episode in enumerate(given, 1)]
        if not given:
            raise InputError("There are no episodes to replay.", "Give at least one.")
        if model is None:
            model = given[0].names if isinstance(given[0], Episode) else counted_model(self.episodes)
        self.model = check_model(model)


def counted_model(episodes: Recording) -> MDP:
    """The model in which each outcome has the frequency that it had in the episodes (Sutton and Barto, §6.3).

    Args:
        episodes: Each is an `Episode`, or a list of `(state, action, reward, next_state)`. They are read one at a time.

    Returns:
        A model with the actions that were tried, which starts as the episodes did. Nothing is known of a state that no
        episode leaves, so that state is terminal.
    """
    check_collection(episodes, "episodes")
    outcomes: Counter[Transition] = Counter()
    starts: Counter[Any] = Counter()
    for number, episode in enumerate(episodes, 1):
        transitions = _transitions(episode, number)
        outcomes.update(transitions)
        starts.update(first.state for first in transitions[:1])
    if not outcomes:
        raise InputError("The episodes hold no transition.", "Give at least one.")
    tries: Counter[tuple[Any, Any]] = Counter()
    for outcome, times in outcomes.items():
        tries[outcome.state, outcome.action] += times
    left = {state for state, _ in tries}
    return MDP.from_outcomes(
        [
            (state, action, next_state, Fraction(times, tries[state, action]), reward)
            for (state, action, reward, next_state), times in outcomes.items()
        ],
        terminal=dict.fromkeys(outcome.next_state for outcome in outcomes if outcome.next_state not in left),
        start={state: Fraction(times, starts.total()) for state, times in starts.items()},
    )


def _transitions(episode: Episode | Iterable[Sequence[Any]], number: int) -> list[Transition]:
    if isinstance(episode, Episode):
        return episode.transitions
    check_collection(episode, f"episodes[{number - 1}]")
    moves = list(episode)
    if any(isinstance(move, str) or not hasattr(move, "__len__") or len(move) != 4 for move in moves):
        hint = "An episode is a list of (state, action, reward, next_state)."
        raise InputError(f"Episode {number} holds something that is not a transition.", hint)
    transitions = [Transition(*move) for move in moves]
    for earlier, later in pairwise(transitions):
        if earlier.next_state != later.state:
            raise InputError(
                f"Episode {number} arrives in “{earlier.next_state}” and goes on from “{later.state}”.",
                "Write (state, action, reward, next_state) in that order, and begin a new list for each episode.",
            )
    return transitions
