"""Where samples come from: a model, the caller's own simulator, a Gymnasium environment, or recorded episodes."""

from typing import Any, TypeAlias

from bellmanlab.errors import InputError
from bellmanlab.learning.source import Source
from bellmanlab.learning.sources.environments import Environment
from bellmanlab.learning.sources.recorded import Playback, Replay
from bellmanlab.learning.sources.simulators import ModelSimulator, OwnSimulator
from bellmanlab.model.mdp import MDP

SourceLike: TypeAlias = Any  # whatever `as_source` takes


def as_source(given: SourceLike, *, exact: bool = False, action_mask: bool = True, must_end: bool = False) -> Source:
    """Return a new source for one run.

    Args:
        given: A model, a Gymnasium environment, a `Replay`, or the caller's own simulator.
        exact: Give rewards as fractions.
        action_mask: Obey an environment's `info["action_mask"]`.
        must_end: There is no time limit, so in a model with no terminal state an absorbing one ends the episode.
    """
    if isinstance(given, MDP):
        return ModelSimulator(given, exact, must_end=must_end)
    if isinstance(given, Replay):
        return Playback(given, exact, action_mask)
    if hasattr(given, "observation_space") and hasattr(given, "step"):
        return Environment(given, exact, action_mask)
    if all(hasattr(given, method) for method in ("initial", "actions", "step")):
        return OwnSimulator(given, exact)
    raise InputError(
        f"Samples cannot be drawn from a {type(given).__name__}.",
        "Give a model from `load`, an environment from `gymnasium.make`, `Replay(episodes)`, or an object with "
        "`states`, `initial(rng)`, `actions(state)` and `step(state, action, rng)`.",
    )
