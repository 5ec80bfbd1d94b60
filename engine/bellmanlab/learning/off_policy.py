"""Learning V^π from episodes that follow another policy, by importance sampling."""

from collections.abc import Callable, Iterator
from typing import Unpack

import numpy as np

from bellmanlab.arithmetic.arguments import check_flags
from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.errors import InputError
from bellmanlab.learning.prediction import returns
from bellmanlab.learning.results import PredictionEpisode
from bellmanlab.learning.schedules import AVERAGE
from bellmanlab.learning.simulators import Source
from bellmanlab.learning.training import Settings, Training
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import PolicyLike


def off_policy_monte_carlo(
    source: Source,
    gamma: Written | None,
    policy: PolicyLike,
    behaviour: PolicyLike = "uniform",
    *,
    weighted: bool = False,
    every_visit: bool = False,
    **settings: Unpack[Settings],
) -> Iterator[PredictionEpisode]:
    """Monte Carlo with each return weighted by how much likelier `policy` makes the actions behind it (§5.5).

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        policy: The policy whose values are wanted.
        behaviour: The policy that acts. It must sometimes take each action that `policy` takes.
        weighted: Divide by the sum of the weights rather than by the number of returns. That adds a bias, which dies
            away, and removes much of the variance. It takes no `step_size`.
        every_visit: Learn from every visit to a state, and not only from an episode's first.
        **settings: See `Settings`.

    Yields:
        Each episode, with `values` and `total_reward`.
    """
    check_flags(weighted=weighted, every_visit=every_visit)
    if weighted and str(settings.get("step_size", AVERAGE)) != AVERAGE:
        raise InputError("A weighted mean sets its own step sizes.", "Leave out `step_size` or `weighted`.")
    run = Training(PredictionEpisode, source, gamma, settings)
    values, step_size = run.state_values(), run.step_sizes(AVERAGE)
    act, ratio = run.follow(behaviour), _ratios(run, policy, behaviour)
    total_weight: list[Scalar] = [0] * len(values)
    for _ in run.episodes():
        moves = list(run.play(act))
        weights: list[Scalar] = [1]
        for state, action, _reward, _next_state in reversed(moves):
            weights.append(ratio(state, action) * weights[-1])
        seen = set()
        for (state, *_rest), weight, target in zip(
            moves, weights[:0:-1], returns(moves, run.gamma, values), strict=True
        ):
            if state in seen and not every_visit:
                continue
            seen.add(state)
            if not weighted:
                values[state] += step_size(state) * (weight * target - values[state])
            elif weight:
                total_weight[state] += weight
                values[state] += weight / total_weight[state] * (target - values[state])
        yield run.result()


def off_policy_td(
    source: Source,
    gamma: Written | None,
    policy: PolicyLike,
    behaviour: PolicyLike = "uniform",
    **settings: Unpack[Settings],
) -> Iterator[PredictionEpisode]:
    """TD(0) with the whole error weighted by π(a | s) over the behaviour's chance of a (§7.3).

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        policy: The policy whose values are wanted.
        behaviour: The policy that acts. It must sometimes take each action that `policy` takes.
        **settings: See `Settings`.

    Yields:
        Each episode, with `values` and `total_reward`.
    """
    run = Training(PredictionEpisode, source, gamma, settings)
    values, step_size = run.state_values(), run.step_sizes()
    act, ratio = run.follow(behaviour), _ratios(run, policy, behaviour)
    for _ in run.episodes():
        for state, action, reward, next_state in run.play(act):
            target = reward + run.gamma * values[next_state]
            values[state] += step_size(state) * ratio(state, action) * (target - values[state])
        yield run.result()


def _ratios(
    run: Training[PredictionEpisode], policy: PolicyLike, behaviour: PolicyLike
) -> Callable[[int, int], Scalar]:
    """`ratio(state, action)`: the policy's chance of the action over the behaviour's."""
    names = run.names
    untried = np.zeros(len(names.row_action), dtype=bool)
    untried[run.policy(policy).rows] = True
    untried[run.policy(behaviour).rows] = False
    if untried.any():
        state, action = names.label(int(untried.argmax()))
        raise InputError(
            f"The policy takes “{action}” in “{state}”, and the behaviour never does.",
            'Samples say nothing of an action that is never tried. Use a behaviour such as "uniform".',
        )
    wanted, taken = run.chances(policy), run.chances(behaviour)

    def ratio(state: int, action: int) -> Scalar:
        if not taken(state)[action]:
            cause = f"An episode takes an action in “{names.states[state]}” that the behaviour never does."
            raise InputError(cause, "Give the policy under which the episodes were recorded.")
        return wanted(state)[action] / taken(state)[action]

    return ratio
