"""The flow programme in floats, by SciPy's HiGHS. SciPy is not there in the browser."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bellmanlab.arithmetic.floating import EPSILON, largest
from bellmanlab.arithmetic.programme import Programme
from bellmanlab.arithmetic.sparse import beyond_floats, scipy_sparse
from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array
from bellmanlab.model.policy import as_policy
from bellmanlab.solvers.lp.exact_flow import Answer
from bellmanlab.solvers.lp.flows import recovered
from bellmanlab.solvers.lp.simplex import InfeasibleError
from bellmanlab.text import Text

MAX_ROWS = 1_000_000
MAX_SECONDS = 600
# Methods and feasibility tolerances. At its tightest, HiGHS sometimes gives up on a large model.
ATTEMPTS = (("highs-ipm", 1e-10), ("highs-ipm", 1e-8), ("highs-ds", 1e-8))
MAX_POLISHES = 2000
SOLVED, OUT_OF_TIME, INFEASIBLE = 0, 1, 2


def solve_in_floats(programme: Programme, progress: Callable[[float], None]) -> Answer:
    rewards, states = programme.operator.rewards, len(programme.start)
    x, v, multipliers = _maximise(programme, rewards)
    prices: dict[str, Any] = {each.name: price for each, price in zip(programme.budgets, multipliers, strict=True)}
    progress(0.5)
    if programme.visits(x).min() < 1e-6 / states:
        # The programme leaves V loose where little or nothing flows. Weight on every state pins it.
        everywhere = replace(programme, start=np.ones(states), budgets=())
        _, v, _ = _maximise(everywhere, rewards - programme.charges(prices))
    charges, policy = programme.charges(prices), recovered(programme, x, as_policy(programme.model))
    shares = np.zeros(len(x))
    shares[policy.rows] = 1 if policy.chances is None else policy.chances
    v = _polished(v, lambda v: programme.operator.best(programme.operator.lookahead(v) - charges))
    x = _polished(x, lambda x: shares * programme.arrivals(x)[programme.model.row_state])
    return Answer(x, v, prices)


def _polished(vector: Array, update: Callable[[Array], Array]) -> Array:
    """On a large model HiGHS leaves errors that 1/(1−γ) magnifies past the tolerance. A contraction removes them."""
    for _ in range(MAX_POLISHES):
        if largest((better := update(vector)) - vector) <= 8 * EPSILON * largest(vector):
            break
        vector = better
    return vector


def _maximise(programme: Programme, rewards: Array) -> tuple[Array, Array, list[float]]:
    """The flow, the values and the prices."""
    sparse, model, budgets = scipy_sparse(), programme.model, programme.budgets
    if sparse is None:
        raise InputError(Text("Linear programmes in floats need SciPy."), Text("Solve it exactly instead."))
    if len(rewards) > MAX_ROWS:
        raise _too_large()
    from scipy.optimize import linprog

    shape = len(programme.start), len(rewards)
    leaving = sparse.csc_array((np.ones(shape[1]), (model.row_state, np.arange(shape[1]))), shape=shape)
    arriving = sparse.csc_array((programme.operator.probabilities, (model.next_state, model.outcome_row)), shape=shape)
    # HiGHS's tolerances are absolute, so the rewards, each cost and the mean start weight are scaled to about 1.
    unit, mass = _size(rewards), shape[0] / programme.start.sum()
    sizes = np.array([_size(budget.cost) for budget in budgets])
    limits = {
        "A_ub": sparse.csr_array(np.array([budget.cost for budget in budgets]) / sizes[:, None]) if budgets else None,
        "b_ub": np.array([budget.limit for budget in budgets]) * mass / sizes if budgets else None,
    }
    balance = {"A_eq": leaving - programme.operator.gamma * arriving, "b_eq": programme.start * mass}
    for method, slack in ATTEMPTS:
        options = {
            "primal_feasibility_tolerance": slack,
            "dual_feasibility_tolerance": slack,
            "time_limit": MAX_SECONDS,
        }
        result = linprog(-rewards / unit, **balance, **limits, method=method, options=options)
        if result.status in (SOLVED, OUT_OF_TIME, INFEASIBLE):
            break
    if result.status == INFEASIBLE and budgets:
        raise InfeasibleError
    if result.status != SOLVED:
        raise _too_large() if result.status == OUT_OF_TIME else beyond_floats()
    prices = np.maximum(-result.ineqlin.marginals, 0) * unit / sizes + 0.0
    return np.maximum(result.x, 0) / mass + 0.0, 0.0 - result.eqlin.marginals * unit, prices.tolist()


def _size(numbers: Array) -> float:
    return float(np.abs(numbers).max()) or 1.0


def _too_large() -> InputError:
    return InputError(
        Text(
            "A linear programme in floats takes up to @rows state-action pairs and @seconds seconds.",
            rows=MAX_ROWS,
            seconds=MAX_SECONDS,
        ),
        Text("Without a budget, the ordinary solver takes far larger models."),
    )
