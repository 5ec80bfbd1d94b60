"""The peers' best methods on the same models. Building a model is not timed, unless a row says so."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import stormpy
from stormpy import Rational, environments
from stormpy.datastructures import SparseMatrixBuilder
from stormpy.models import SparseMdp, SparseModelComponents, SparseRewardModel, StateLabeling

from bellmanlab import MDP, from_storm
from benchmarks.timing import Timed, timed

Methods = dict[str, Callable[[], Timed]]

QUANTECON_PROCESS = """
from quantecon.markov import DiscreteDP
result = DiscreteDP([[1, -2], [4, 2]], [[[1, 0], [0, 1]], [[0.4, 0.6], [1, 0]]], 0.8).solve()
print(result.v.tolist())
"""


class StormCase(NamedTuple):
    """A question about one of the PRISM models that stormpy ships. With no `reward` it asks for a probability."""

    file: str
    constants: str
    reward: str | None
    way: str
    goal: tuple[str, ...]

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.file, self.constants, self.way, self.reward or "probability"]))

    def built(self, kind: type) -> tuple[Any, Any]:
        """Storm's model in `Rational` or `float`, and the question."""
        program = stormpy.parse_prism_program(str(Path(stormpy.__file__).parent / "examples/files/mdp" / self.file))
        if self.constants:
            program = stormpy.instantiate_constants(program, self.constants)[0]
        operator = f'R{{"{self.reward}"}}' if self.reward else "P"
        labels = "&".join(f'"{label}"' for label in self.goal)
        questions = stormpy.parse_properties(f"{operator}{self.way}=? [F {labels}]", program)
        return stormpy.build_model[kind](program, questions), questions[0]

    def model(self) -> MDP:
        return from_storm(self.built(Rational)[0], reward=self.reward, goal=self.goal, minimise=self.way == "min")


STORM_CASES = [
    StormCase("coin2.nm", "K=16", None, "min", ("finished", "all_coins_equal_1")),
    StormCase("coin2.nm", "K=32", None, "min", ("finished", "all_coins_equal_1")),
    StormCase("coin2.nm", "K=16", "steps", "max", ("finished",)),
    StormCase("csma2-2.nm", "", "time", "max", ("all_delivered",)),
    StormCase("leader4.nm", "", "rounds", "min", ("elected",)),
    StormCase("firewire.nm", "delay=3,fast=0.5", "time", "min", ("elected",)),
    StormCase("firewire.nm", "delay=3,fast=0.5", "time", "max", ("elected",)),
]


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


def storm(built: Any, question: Any, states: int, *, sound: bool = True) -> Methods:
    """Storm's exact mode or, on a model in floats, its sound methods at their default relative precision of 1e-6."""

    def run(environment: Any) -> Timed:
        seconds, result = timed(lambda: stormpy.model_checking(built, question, environment=environment))
        values = [result.get_value(state) for state in range(states)]
        return Timed(seconds, np.array([Fraction(str(each)) for each in values] if built.is_exact else values))

    if built.is_exact or not sound:
        return {"exact" if built.is_exact else "default": partial(run, None)}
    optimistic = environments.sound()
    optimistic.solver().min_max().method = environments.MinMaxMethod.OPTIMISTIC_VALUE_ITERATION
    return {"sound": partial(run, environments.sound()), "sound, optimistic": partial(run, optimistic)}


def storm_on(model: MDP, kind: type, text: str, gamma: Fraction = Fraction(1)) -> Methods:
    """`storm` on one of our models."""
    (question,) = stormpy.parse_properties(text)
    return storm(storm_model(model, kind, gamma), question, len(model.states))


def sparse_rows(model: MDP) -> scipy.sparse.csr_matrix:
    layout = model.probability.floats.copy(), model.next_state.copy(), model.first_outcome.copy()
    matrix = scipy.sparse.csr_matrix(layout, shape=(len(model.row_action), len(model.states)))
    matrix.sum_duplicates()
    return matrix


def quantecon_problem(transitions: Any, rewards: np.ndarray, gamma: float) -> Any:
    """From the arrays that `from_arrays` takes. Sparse ones go as state-action pairs."""
    from quantecon.markov import DiscreteDP

    if not scipy.sparse.issparse(transitions):
        return DiscreteDP(rewards, transitions, gamma)
    available = np.flatnonzero(np.isfinite(rewards))
    return DiscreteDP(rewards.ravel()[available], transitions[available], gamma, *divmod(available, rewards.shape[1]))


def quantecon_on(model: MDP) -> Any:
    """QuantEcon's form of one of our models."""
    from quantecon.markov import DiscreteDP

    actions = np.maximum(model.row_action, 0)
    return DiscreteDP(model.float_rewards, sparse_rows(model), float(model.gamma), model.row_state, actions)


def quantecon(problem: Any, tolerance: float, *, factorise: bool) -> Methods:
    """QuantEcon's methods, compiled and warm. Its values are within ε/2, so it gets ε = 2 × the tolerance.

    Policy iteration is tried only if `factorise`: on a large random model one round fills in and takes minutes.
    Among tied actions it can cycle for ever, so it gets 30 rounds, by when it is no longer the quickest.
    """
    problem.solve("mpi", max_iter=2)

    def method(name: str, max_iter: int = 10**5, **options: int) -> Callable[[], Timed]:
        return lambda: timed(lambda: problem.solve(name, epsilon=2 * tolerance, max_iter=max_iter, **options).v)

    methods = {f"modified, k = {k}": method("mpi", k=k) for k in (5, 10, 20, 50)}
    return methods | ({"policy iteration": method("pi", max_iter=30)} if factorise else {})


def toolbox_average(model: MDP, tolerance: float) -> Methods:
    """pymdptoolbox's relative value iteration. Every state must have every action."""
    from mdptoolbox.mdp import RelativeValueIteration

    matrix, actions = sparse_rows(model), len(model.action_names)
    by_action = [matrix[action::actions] for action in range(actions)]
    method = RelativeValueIteration(by_action, model.float_rewards.reshape(-1, actions), tolerance, 10**6)
    start = dict(vars(method))

    def run() -> Timed:
        vars(method).update(start)
        return Timed(timed(method.run).seconds, np.full(len(model.states), method.average_reward))

    return {"relative value iteration": run}


def numpy_gambler(goal: int) -> Methods:
    """The textbook's value iteration, which proves nothing."""
    stakes = [(capital, stake) for capital in range(1, goal) for stake in range(min(capital, goal - capital) + 1)]
    capital, stake = np.array(stakes).T
    first, won, lost = np.flatnonzero(stake == 0), capital + stake, capital - stake

    def iterate() -> np.ndarray:
        v = np.eye(1, goal + 1, goal)[0]
        while np.abs((new := np.maximum.reduceat(0.4 * v[won] + 0.6 * v[lost], first)) - v[1:-1]).max() > 1e-13:
            v[1:-1] = new
        return np.append(v[:-1], 0)

    return {"value iteration": partial(timed, iterate)}
