"""Modified policy iteration: improve, then evaluate only in part."""

from collections.abc import Iterator

from bellmanlab.arithmetic.arguments import check_count
from bellmanlab.arithmetic.operator import ValuesLike
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written
from bellmanlab.solvers.steps import Step, iterate
from bellmanlab.solvers.value_iteration import bellman_step


def modified_policy_iteration(
    model: MDP,
    gamma: Written | None = None,
    *,
    sweeps: int = 20,
    initial: ValuesLike = None,
    rounds: int | None = None,
    exact: bool = True,
) -> Iterator[Step]:
    """Iterate V ← (T^π)^sweeps TV, where π is greedy for V.

    Args:
        model: The MDP.
        gamma: The discount, or None for the model's own.
        sweeps: How many sweeps of evaluation follow each update. With 0 this is value iteration.
        initial: The first values: by state, in order, or one for all. By default 0.
        rounds: The last round, or None to go on without end.
        exact: True for fractions, False for floats.

    Returns:
        The steps k = 0, 1, …, each computed when it is asked for.
    """
    check_count(sweeps)

    def advance(step: Step) -> Array:
        v = step.tv.array
        for _ in range(sweeps):
            v = step.operator.average(step.operator.lookahead(v), step.greedy)
        return v

    return iterate(bellman_step(model, gamma, initial, exact=exact), advance, rounds)
