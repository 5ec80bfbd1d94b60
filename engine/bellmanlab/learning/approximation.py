"""Learning a few weights in place of a table: of a linear value function, or of a softmax policy."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

from bellmanlab.analysis.features import Features, FeaturesLike, action_features, add, dot, softmax, state_features
from bellmanlab.analysis.gradient import policy_of
from bellmanlab.arithmetic.arguments import check_flags, share
from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.errors import InputError
from bellmanlab.learning.prediction import returns
from bellmanlab.learning.recorded import Replay
from bellmanlab.learning.results import Episode, PredictionEpisode, finite_array
from bellmanlab.learning.simulators import Source, thresholds
from bellmanlab.learning.training import Settings, Training
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import Policy, PolicyLike
from bellmanlab.model.views import ByState

STEP_SIZE = "0.01"  # suits features and returns of about 1 in size


@dataclass(eq=False, repr=False)
class LinearEpisode(Episode):
    """An episode, with the `weights` w after it."""

    features: Features
    weights: tuple[Scalar, ...]

    @cached_property
    def values(self) -> ByState:
        """`values[state]`: φ(s)ᵀw."""
        return ByState(self.names, finite_array(dot(vector, self.weights) for vector in self.features.vectors))


@dataclass(eq=False, repr=False)
class PolicyEpisode(PredictionEpisode):
    """An episode, with the `weights` θ after it, its own estimate of the `gradient`, and the baseline as `values`."""

    features: Features
    weights: tuple[float, ...]
    gradient: tuple[Scalar, ...]

    @cached_property
    def policy(self) -> Policy:
        """The softmax policy of the weights."""
        return policy_of(self.names, self.features, self.weights)


def linear_td(
    source: Source, gamma: Written | None, policy: PolicyLike, features: FeaturesLike, **settings: Unpack[Settings]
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
    run = Training(Episode, source, gamma, settings)
    read = state_features(run.names, features, run.number)
    phi, w = read.vectors, run.start_weights(read.size)
    act, step_size = run.follow(policy), run.step_sizes(STEP_SIZE)
    for _ in run.episodes():
        for state, _action, reward, next_state in run.play(act):
            error = reward + run.gamma * dot(phi[next_state], w) - dot(phi[state], w)
            add(w, step_size(0) * error, phi[state])
        yield LinearEpisode(**vars(run.result()), features=read, weights=_finite(w))


def reinforce(
    source: Source,
    gamma: Written | None = None,
    features: FeaturesLike = None,
    *,
    baseline: bool = True,
    baseline_step_size: Written = "0.1",
    **settings: Unpack[Settings],
) -> Iterator[PolicyEpisode]:
    """REINFORCE (§13.4): after each episode, θ ← θ + α Σ γ^t (G_t − U(s_t)) ∇ log π(a_t | s_t) for a softmax policy.

    Args:
        source: A model or a Gymnasium environment.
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
    run = Training(PredictionEpisode, source, gamma, settings)
    read, first = action_features(run.names, features, float), run.names.first_row.tolist()
    theta, values = run.start_weights(read.size), run.report([0.0] * len(run.names.states))
    step_size, value_step = run.step_sizes(STEP_SIZE), float(share(baseline_step_size, "baseline_step_size"))
    chances: dict[int, list[float]] = {}  # in the states that this episode has met

    def act(state: int) -> int:
        if state not in chances:
            chances[state] = softmax([dot(phi, theta) for phi in read.vectors[first[state] : first[state + 1]]])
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
        add(theta, step_size(0), list(enumerate(gradient)))
        for (state, *_rest), target in zip(moves, targets, strict=True):
            values[state] += value_step * (target - values[state])
        chances.clear()
        yield PolicyEpisode(
            **vars(run.result()), features=read, weights=tuple(map(float, _finite(theta))), gradient=tuple(gradient)
        )


def _finite(weights: list[Scalar]) -> tuple[Scalar, ...]:
    finite_array(weights)
    return tuple(weights)
