"""Learning to act. The four learners differ in one line: the value that they put on the next state."""

from collections.abc import Callable, Iterator, Sequence
from typing import Unpack

from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.learning.results import ControlEpisode
from bellmanlab.learning.schedules import Schedule
from bellmanlab.learning.simulators import Actor, Source
from bellmanlab.learning.training import Settings, Training
from bellmanlab.model.numbers import Written

EPSILON = "1/10"


def epsilon_greedy(q: Sequence[list[Scalar]], epsilon: Scalar, random: Callable[[], float]) -> Actor:
    """With chance ε any action, and otherwise a best one. Tied actions are equally likely."""

    def act(state: int) -> int:
        values = q[state]
        if random() < epsilon:
            return int(random() * len(values))
        best = max(values)
        if values.count(best) == 1:
            return values.index(best)
        ties = [action for action, value in enumerate(values) if value == best]
        return ties[int(random() * len(ties))]

    return act


def sarsa(
    source: Source, gamma: Written | None = None, *, epsilon: Written | Schedule = EPSILON, **settings: Unpack[Settings]
) -> Iterator[ControlEpisode]:
    """SARSA (§6.4): Q(s, a) moves towards R + γ Q(s′, a′), where a′ is the action that is taken next.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        epsilon: The chance of a random action: a constant, `"1/n"`, or a function of the episode's number.
        **settings: See `Settings`.

    Yields:
        Each episode, with `q`, `values`, the greedy `policy` and `total_reward`.
    """
    run = Training(ControlEpisode, source, gamma, settings)
    q, step_size = run.action_values(), run.step_sizes()
    for chance in run.schedule(epsilon):
        act = epsilon_greedy(q, chance, run.random)
        for state, action, reward, next_state, next_action in run.play_ahead(act):
            target = reward + run.gamma * q[next_state][next_action]
            q[state][action] += step_size(state, action) * (target - q[state][action])
        yield run.result()


def expected_sarsa(
    source: Source, gamma: Written | None = None, *, epsilon: Written | Schedule = EPSILON, **settings: Unpack[Settings]
) -> Iterator[ControlEpisode]:
    """Expected SARSA (§6.6): Q(s, a) moves towards R + γ times the mean of Q(s′, ·) under the ε-greedy policy.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        epsilon: The chance of a random action: a constant, `"1/n"`, or a function of the episode's number.
        **settings: See `Settings`.

    Yields:
        Each episode, with `q`, `values`, the greedy `policy` and `total_reward`.
    """
    run = Training(ControlEpisode, source, gamma, settings)
    q, step_size = run.action_values(), run.step_sizes()
    for chance in run.schedule(epsilon):
        act = epsilon_greedy(q, chance, run.random)
        for state, action, reward, next_state in run.play(act):
            expected = (1 - chance) * max(q[next_state]) + chance * _mean(q[next_state])
            target = reward + run.gamma * expected
            q[state][action] += step_size(state, action) * (target - q[state][action])
        yield run.result()


def q_learning(
    source: Source, gamma: Written | None = None, *, epsilon: Written | Schedule = EPSILON, **settings: Unpack[Settings]
) -> Iterator[ControlEpisode]:
    """Q-learning (§6.5): Q(s, a) moves towards R + γ max Q(s′, ·), whatever is done next.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        epsilon: The chance of a random action: a constant, `"1/n"`, or a function of the episode's number.
        **settings: See `Settings`.

    Yields:
        Each episode, with `q`, `values`, the greedy `policy` and `total_reward`.
    """
    run = Training(ControlEpisode, source, gamma, settings)
    q, step_size = run.action_values(), run.step_sizes()
    for chance in run.schedule(epsilon):
        act = epsilon_greedy(q, chance, run.random)
        for state, action, reward, next_state in run.play(act):
            target = reward + run.gamma * max(q[next_state])
            q[state][action] += step_size(state, action) * (target - q[state][action])
        yield run.result()


def double_q_learning(
    source: Source, gamma: Written | None = None, *, epsilon: Written | Schedule = EPSILON, **settings: Unpack[Settings]
) -> Iterator[ControlEpisode]:
    """Double Q-learning (§6.7): a coin picks the table to update. It names the best next action; the other values it.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        epsilon: The chance of a random action: a constant, `"1/n"`, or a function of the episode's number.
        **settings: See `Settings`.

    Yields:
        Each episode, with the mean `q` of the two tables, `values`, the greedy `policy` and `total_reward`.
    """
    run = Training(ControlEpisode, source, gamma, settings)
    first, second = run.action_values(), run.action_values()
    heads, tails = (first, second, run.step_sizes()), (second, first, run.step_sizes())
    both: list[list[Scalar]] = [[2 * value for value in values] for values in first]
    for chance in run.schedule(epsilon):
        act = epsilon_greedy(both, chance, run.random)
        for state, action, reward, next_state in run.play(act):
            q, other, step_size = heads if run.random() < 0.5 else tails
            best = epsilon_greedy(q, 0, run.random)(next_state)
            target = reward + run.gamma * other[next_state][best]
            q[state][action] += step_size(state, action) * (target - q[state][action])
            both[state][action] = first[state][action] + second[state][action]
        yield run.result()


def _mean(values: Sequence[Scalar]) -> Scalar:
    total: Scalar = 0
    for value in values:  # The built-in sum rounds floats differently from one Python version to the next.
        total += value
    return total / len(values)
