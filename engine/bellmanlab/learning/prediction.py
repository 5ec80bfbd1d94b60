"""Learning V^π from episodes that follow π."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Unpack

from bellmanlab.arithmetic.arguments import check_flags, share
from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.learning.results import Episode, Move, PredictionEpisode
from bellmanlab.learning.schedules import AVERAGE, count
from bellmanlab.learning.simulators import Source
from bellmanlab.learning.training import Settings, Training
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import PolicyLike


def simulate(source: Source, policy: PolicyLike = None, **settings: Unpack[Settings]) -> Iterator[Episode]:
    """Episodes that follow a policy, with nothing learned.

    Args:
        source: A model or a Gymnasium environment.
        policy: Anything that `as_policy` takes.
        **settings: `episodes`, `seed`, `max_steps` and `exact`, as in `Settings`.

    Yields:
        Each episode, with its `transitions` and `total_reward`.
    """
    run = Training(Episode, source, 1, settings)
    act = run.follow(policy)
    for _ in run.episodes():
        deque(run.play(act), maxlen=0)  # plays to the end, and keeps nothing
        yield run.result()


def returns(moves: Sequence[Move], gamma: Scalar, values: Sequence[Scalar]) -> list[Scalar]:
    """G_t = R_t + γ G_(t+1) for each move. After the last comes its next state's value: 0, if that is terminal."""
    backwards = [values[move[3]] for move in moves[-1:]]
    for _, _, reward, _ in reversed(moves):
        backwards.append(reward + gamma * backwards[-1])
    return backwards[:0:-1]


def monte_carlo(
    source: Source,
    gamma: Written | None = None,
    policy: PolicyLike = None,
    *,
    every_visit: bool = False,
    **settings: Unpack[Settings],
) -> Iterator[PredictionEpisode]:
    """Monte Carlo (§5.1): V(s) ← V(s) + α (G − V(s)), where G is the return that followed a visit to s.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes.
        every_visit: Learn from every visit to a state, and not only from an episode's first.
        **settings: See `Settings`. The default step size, 1/n, makes each estimate the mean of its returns.

    Yields:
        Each episode, with `values` and `total_reward`.
    """
    check_flags(every_visit=every_visit)
    run = Training(PredictionEpisode, source, gamma, settings)
    values, step_size = run.state_values(), run.step_sizes(AVERAGE)
    act = run.follow(policy)
    for _ in run.episodes():
        moves = list(run.play(act))
        seen = set()
        for (state, *_rest), target in zip(moves, returns(moves, run.gamma, values), strict=True):
            if every_visit or state not in seen:
                values[state] += step_size(state) * (target - values[state])
            seen.add(state)
        yield run.result()


def td(
    source: Source, gamma: Written | None = None, policy: PolicyLike = None, **settings: Unpack[Settings]
) -> Iterator[PredictionEpisode]:
    """TD(0) (§6.1): V(s) ← V(s) + α (R + γ V(s′) − V(s)) after every move.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes.
        **settings: See `Settings`.

    Yields:
        Each episode, with `values` and `total_reward`.
    """
    run = Training(PredictionEpisode, source, gamma, settings)
    values, step_size = run.state_values(), run.step_sizes()
    act = run.follow(policy)
    for _ in run.episodes():
        for state, _action, reward, next_state in run.play(act):
            target = reward + run.gamma * values[next_state]
            values[state] += step_size(state) * (target - values[state])
        yield run.result()


def n_step_td(
    source: Source, gamma: Written | None = None, policy: PolicyLike = None, *, n: int, **settings: Unpack[Settings]
) -> Iterator[PredictionEpisode]:
    """n-step TD (§7.1): the target is n discounted rewards, and then γ^n times the value of the state reached.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes.
        n: The number of rewards in a target. The last states of an episode use those that there are.
        **settings: See `Settings`.

    Yields:
        Each episode, with `values` and `total_reward`.
    """
    run = Training(PredictionEpisode, source, gamma, settings)
    values, step_size = run.state_values(), run.step_sizes()
    act, n = run.follow(policy), count(n, "n")
    waiting: list[Move] = []

    def update_oldest() -> None:
        target = returns(waiting, run.gamma, values)[0]
        state = waiting.pop(0)[0]
        values[state] += step_size(state) * (target - values[state])

    for _ in run.episodes():
        for move in run.play(act):
            waiting.append(move)
            if len(waiting) == n:
                update_oldest()
        while waiting:
            update_oldest()
        yield run.result()


def td_lambda(
    source: Source,
    gamma: Written | None = None,
    policy: PolicyLike = None,
    *,
    trace_decay: Written,
    **settings: Unpack[Settings],
) -> Iterator[PredictionEpisode]:
    """TD(λ) with accumulating traces (§12.2): each error δ = R + γ V(s′) − V(s) also corrects the states before.

    Args:
        source: A model, a Gymnasium environment or a `Replay`.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes.
        trace_decay: λ. A visit k moves ago takes (γλ)^k of the error, times the step size of that visit.
        **settings: See `Settings`.

    Yields:
        Each episode, with `values` and `total_reward`.
    """
    run = Training(PredictionEpisode, source, gamma, settings)
    values, step_size = run.state_values(), run.step_sizes()
    act = run.follow(policy)
    fading = run.gamma * run.number(share(trace_decay, "trace_decay"))
    for _ in run.episodes():
        traces: dict[int, Scalar] = {}
        for state, _action, reward, next_state in run.play(act):
            error = reward + run.gamma * values[next_state] - values[state]
            traces[state] = traces.get(state, 0) + step_size(state)
            for earlier, trace in traces.items():
                values[earlier] += trace * error
                traces[earlier] = fading * trace
        yield run.result()
