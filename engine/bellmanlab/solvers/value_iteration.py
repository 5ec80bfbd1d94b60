"""Value iteration: V_(k+1) = T V_k."""

from collections.abc import Iterable, Iterator

from bellmanlab.arithmetic.choice import bellman_operator
from bellmanlab.arithmetic.operator import ValuesLike
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written
from bellmanlab.solvers.steps import Step, iterate, sweep_order


def bellman_step(model: MDP, gamma: Written | None = None, values: ValuesLike = None, *, exact: bool = True) -> Step:
    """Look one step ahead of any values.

    Args:
        model: The MDP.
        gamma: The discount, or None for the model's own.
        values: V: by state, in order, or one value for all. By default 0.
        exact: True for fractions, False for floats.

    Returns:
        A `Step`, with Q, TV, the greedy actions and the bounds on the error.
    """
    operator = bellman_operator(model, gamma, exact)
    return Step(operator, operator.vector(values))


def value_iteration(
    model: MDP,
    gamma: Written | None = None,
    *,
    initial: ValuesLike = None,
    rounds: int | None = None,
    order: Iterable[str] | None = None,
    exact: bool = True,
) -> Iterator[Step]:
    """Iterate V ← TV.

    Args:
        model: The MDP.
        gamma: The discount, or None for the model's own.
        initial: The first values: by state, in order, or one for all. By default 0.
        rounds: The last round, or None to go on without end.
        order: The states in the order in which to update them in place. By default all are updated at once.
        exact: True for fractions, False for floats.

    Returns:
        The steps k = 0, 1, …, each computed when it is asked for.
    """
    first = bellman_step(model, gamma, initial, exact=exact)
    if order is None:
        return iterate(first, lambda step: step.tv.array, rounds)
    indices = sweep_order(model, order)
    return iterate(first, lambda step: step.operator.sweep_in_place(step.v, indices), rounds)
