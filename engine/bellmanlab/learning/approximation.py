"""Learning a few weights in place of a table: of a linear value function, or of a softmax policy."""

from bisect import bisect
from collections.abc import Iterator
from math import inf
from typing import Unpack

from bellmanlab.analysis.features import FeaturesLike, action_features, add, dot, softmax, state_features
from bellmanlab.arithmetic.arguments import check_flags, share
from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.errors import InputError
from bellmanlab.learning.estimators.tables import StateTable
from bellmanlab.learning.estimators.weights import Weights
from bellmanlab.learning.exploration import follow
from bellmanlab.learning.prediction import returns
from bellmanlab.learning.results import LinearEpisode, PolicyEpisode
from bellmanlab.learning.run import Run, Settings
from bellmanlab.learning.snapshots import TableSnapshot
from bellmanlab.learning.source import thresholds
from bellmanlab.learning.sources import SourceLike
from bellmanlab.learning.sources.recorded import Replay
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import PolicyLike


def linear_td(
    source: SourceLike, gamma: Written | None, policy: PolicyLike, features: FeaturesLike, **settings: Unpack[Settings]
) -> Iterator[LinearEpisode]:
    """Linear TD(0) (§9.3): V(s) = φ(s)ᵀw, and w ← w + α (R + γ V(s′) − V(s)) φ(s) after every move.

    Args:
        source: A model, a Gymnasium environment or a `Replay`. To update states by another weighting than the
            policy's own, make that the model's start, and give `max_steps=1`.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes.
        features: `features[state]` or `features(state)`: a number, or several.
        **settings: See `Settings`. The step size is 0.01 by default, and a schedule counts all updates.

    Yields:
        Each episode, with `weights`, `values` and `total_reward`.
    """
    run = Run(LinearEpisode, source, gamma, settings)
    read = state_features(run.model, features, run.number)
    weights = Weights(run, read, LinearEpisode, sign=run.model.oriented(1))
    phi, w, step_size, act = read.vectors, weights.vector, weights.step_size, follow(run, policy)
    for _ in run.episodes():
        for state, _action, reward, next_state in run.play(act):
            error = reward + run.gamma * dot(phi[next_state], w) - dot(phi[state], w)
            add(w, step_size() * error, phi[state])
        yield run.result()


def reinforce(
    source: SourceLike,
    gamma: Written | None = None,
    features: FeaturesLike = None,
    *,
    baseline: bool = True,
    baseline_step_size: Written = "0.1",
    **settings: Unpack[Settings],
) -> Iterator[PolicyEpisode]:
    """REINFORCE (§13.4): after each episode, θ ← θ + α Σ γ^t (G_t − U(s_t)) ∇ log π(a_t | s_t) for a softmax policy.

    Args:
        source: A model, a Gymnasium environment or your own simulator.
        gamma: The discount, or None for the model's own.
        features: As for `softmax_policy`.
        baseline: Subtract U, a table of Monte Carlo estimates from earlier episodes. Either way, U completes the
            return of an episode that is cut short.
        baseline_step_size: Of those estimates.
        **settings: See `Settings`. The step size is 0.01 by default, and a schedule counts episodes.

    Yields:
        Each episode, with `weights`, their `policy`, the `gradient` that the episode gave, and `total_reward`.
    """
    check_flags(baseline=baseline, exact=settings.get("exact", False))
    if settings.get("exact"):
        raise InputError(
            "A softmax policy's chances are not fractions.", "Leave out `exact`, or use `policy_gradient`."
        )
    if isinstance(source, Replay):
        raise InputError("REINFORCE must choose its own actions.", "Give a model or an environment.")
    run = Run(PolicyEpisode, source, gamma, settings)
    read, first = action_features(run.model, features, float), run.model.first_row.tolist()
    earlier, masks = run.earlier(PolicyEpisode), run.source.outline.masks
    table = StateTable(run, earlier.estimates[0] if earlier else TableSnapshot.of([0.0] * len(run.model.states)))
    values, value_step = table.rows, table.step_sizes(share(baseline_step_size, "baseline_step_size"))
    weights = Weights(run, read, PolicyEpisode)
    theta, step_size = weights.vector, weights.step_size
    chances: dict[int, list[float]] = {}  # in the states that this episode has met

    def act(state: int) -> int:
        if state not in chances:
            preferences = [dot(phi, theta) for phi in read.vectors[first[state] : first[state + 1]]]
            if state in masks:
                preferences = [each if legal else -inf for each, legal in zip(preferences, masks[state], strict=True)]
            chances[state] = softmax(preferences)
        return bisect(thresholds(chances[state]), run.random())

    for _ in run.episodes():
        moves = list(run.play(act))
        targets = returns(moves, run.gamma, values)
        gradient: list[Scalar] = [0.0] * read.size
        discount = 1.0
        for (state, action, *_rest), target in zip(moves, targets, strict=True):
            surprise = discount * (target - values[state] if baseline else target)
            for other, chance in enumerate(chances[state]):
                add(gradient, surprise * ((other == action) - chance), read.vectors[first[state] + other])
            discount *= run.gamma
        add(theta, step_size(), list(enumerate(gradient)))
        for (state, *_rest), target in zip(moves, targets, strict=True):
            values[state] += value_step(state) * (target - values[state])
        chances.clear()
        result = run.result()
        result.gradient = tuple(float(run.model.oriented(each)) for each in gradient)
        yield result
