"""The same models, for Storm and QuantEcon. Building a model is timed for neither side."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import scipy.sparse
import stormpy
from stormpy import Rational
from stormpy.datastructures import SparseMatrixBuilder
from stormpy.models import SparseMdp, SparseModelComponents, SparseRewardModel, StateLabeling

from bellmanlab import MDP
from benchmarks.timing import Timed, timed

QUANTECON_PROCESS = """
from quantecon.markov import DiscreteDP
result = DiscreteDP([[1, -2], [4, 2]], [[[1, 0], [0, 1]], [[0.4, 0.6], [1, 0]]], 0.8).solve()
print(result.v.tolist())
"""


def storm_model(model: MDP, kind: type, gamma: Fraction = Fraction(1)) -> Any:
    """The model for Storm, in `Rational` or `float`. A discount is an exit to an added state, labelled "sink"."""
    sink = len(model.states)
    builder = SparseMatrixBuilder[kind](force_dimensions=False, has_custom_row_grouping=True)
    rewards = []

    def number(fraction: Fraction) -> Any:
        return float(fraction) if kind is float else Rational(str(fraction))

    def add_row(chances: dict[int, Fraction], reward: Fraction) -> None:
        for target in sorted(chances):
            if chances[target]:
                builder.add_next_value(len(rewards), target, number(chances[target]))
        rewards.append(number(reward))

    for state in model.states:
        builder.new_row_group(len(rewards))
        for action in model.actions(state):
            chances = {model.index(target): gamma * p for target, p in model.next_states(state, action).items()}
            add_row(chances | {sink: 1 - gamma}, model.expected_reward(state, action))
        if state in model.terminal:
            add_row({sink: Fraction(1)}, Fraction(0))
    builder.new_row_group(len(rewards))
    add_row({sink: Fraction(1)}, Fraction(0))

    labels = StateLabeling(sink + 1)
    for label, state in (("init", 0), ("sink", sink)):
        labels.add_label(label)
        labels.add_label_to_state(label, state)
    parts = SparseModelComponents[kind](
        transition_matrix=builder.build(),
        state_labeling=labels,
        reward_models={"": SparseRewardModel[kind](optional_state_action_reward_vector=rewards)},
    )
    return SparseMdp[kind](parts)


def storm(model: MDP) -> Callable[[], Timed]:
    """Storm's exact mode on a discounted model."""
    built, sink = storm_model(model, Rational, model.gamma), len(model.states)
    (question,) = stormpy.parse_properties('Rmax=? [F "sink"]')

    def run() -> Timed:
        seconds, result = timed(lambda: stormpy.model_checking(built, question))
        return Timed(seconds, [Fraction(str(result.get_value(state))) for state in range(sink)])

    return run


def quantecon(model: MDP, tolerance: float) -> dict[str, Callable[[], Timed]]:
    """QuantEcon's methods, compiled and warm. Its values are within ε/2, so it gets ε = 2 × the tolerance."""
    from quantecon.markov import DiscreteDP

    layout = model.probability.floats.copy(), model.next_state.astype(np.int32), model.first_outcome.astype(np.int32)
    matrix = scipy.sparse.csr_matrix(layout, shape=(len(model.row_action), len(model.states)))
    matrix.sum_duplicates()
    actions = np.maximum(model.row_action, 0)
    problem = DiscreteDP(model.float_rewards, matrix, float(model.gamma), model.row_state, actions)
    problem.solve("mpi", max_iter=2)

    def method(name: str, **options: int) -> Callable[[], Timed]:
        return lambda: timed(lambda: problem.solve(name, epsilon=2 * tolerance, max_iter=10**5, **options).v)

    # Its policy iteration is left out: each round factorises a matrix, which fills in on the random models.
    return {"value iteration": method("vi")} | {f"modified, k = {k}": method("mpi", k=k) for k in (5, 10, 20, 50)}
