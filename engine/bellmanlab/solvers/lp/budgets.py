"""The linear programmes, with budgets or without. Every answer passes the checker, or is not returned."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import ROUND_CEILING, Context
from fractions import Fraction

import numpy as np

from bellmanlab.arithmetic.floating import FloatOperator
from bellmanlab.arithmetic.operator import Scalar, bellman_operator
from bellmanlab.arithmetic.programme import Programme, StartLike, programme_of
from bellmanlab.certificates.flow import FlowCertificate, check_programme
from bellmanlab.certificates.optimality import parse_tolerance
from bellmanlab.errors import InputError
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written, short_text
from bellmanlab.solvers.evaluation import Evaluation, evaluate_with
from bellmanlab.solvers.lp.exact_flow import Answer, solve_exactly
from bellmanlab.solvers.lp.flow_solution import FlowSolution
from bellmanlab.solvers.lp.flows import recovered
from bellmanlab.solvers.lp.simplex import InfeasibleError
from bellmanlab.text import Text

Progress = Callable[[float], None]


class InfeasibleBudgetError(InputError):
    """`least` is the lowest limit on `name` that can be met together with the budgets named in `given`."""

    def __init__(self, name: str, limit: Scalar, least: Scalar, given: list[str]) -> None:
        self.name, self.least, self.given = name, least, given
        blanks = {"name": name, "limit": short_text(limit), "least": short_text(least)}
        if given:
            cause = Text(
                "No policy keeps “@name” within @limit while it keeps the budgets on @others. "
                "The least feasible budget is @least.",
                others=", ".join(given),
                **blanks,
            )
        else:
            cause = Text("No policy keeps “@name” within @limit. The least feasible budget is @least.", **blanks)
        # Rounded up, so that the figure works when it is typed back in.
        exact = Fraction(least)
        enough = Context(prec=6, rounding=ROUND_CEILING).divide(exact.numerator, exact.denominator)
        super().__init__(cause, Text("A budget of @enough is enough.", enough=f"{enough:f}"))


def solve_lp(
    model: MDP, gamma: Written | None = None, *, start: StartLike = None, exact: bool = True, tolerance: Written = 1e-6
) -> FlowSolution:
    """Minimise μᵀV subject to AV ≥ r, and maximise rᵀx subject to Aᵀx = μ and x ≥ 0."""
    return solve_budget(model, gamma, {}, start=start, exact=exact, tolerance=tolerance)


def solve_budget(
    model: MDP,
    gamma: Written | None,
    budgets: Mapping[str, Written],
    *,
    start: StartLike = None,
    exact: bool = True,
    tolerance: Written = 1e-6,
    progress: Progress = lambda _: None,
) -> FlowSolution:
    """The most reward from the start, with the expected discounted total of each action or cost within its budget."""
    within = parse_tolerance(tolerance)
    programme, within = programme_of(model, gamma, start, budgets, exact), 0 if exact else within
    solution = _with_policy(programme, *_solve(programme, within, progress), within)
    progress(1.0)
    return solution


def _solve(programme: Programme, tolerance: float, progress: Progress) -> tuple[Answer, FlowCertificate]:
    try:
        if programme.operator.exact:
            return _checked(programme, solve_exactly(programme, progress), tolerance)
        from bellmanlab.solvers.lp.highs import solve_in_floats

        return _checked(programme, solve_in_floats(programme, progress), tolerance)
    except InfeasibleError:
        pass
    # Spending as little as possible is the same kind of problem with one budget fewer, and is certified in turn.
    *others, last = programme.budgets
    operator = programme.operator
    thrift = bellman_operator(programme.model.with_rewards((-last.cost).tolist()), operator.discount, operator.exact)
    _, cheapest = _solve(replace(programme, operator=thrift, budgets=tuple(others)), tolerance, progress)
    if (least := 0 - cheapest.reward) <= last.limit:
        raise _unproved(programme, "budget")
    raise InfeasibleBudgetError(last.name, last.limit, least, [other.name for other in others])


def _checked(programme: Programme, answer: Answer, tolerance: float) -> tuple[Answer, FlowCertificate]:
    certificate = check_programme(programme, answer.v, answer.x, answer.prices, tolerance)
    for condition in (*certificate.conditions, certificate.every_state):
        if not condition.holds:
            raise _unproved(programme, condition.name)
    return answer, certificate


def _with_policy(programme: Programme, answer: Answer, certificate: FlowCertificate, tolerance: float) -> FlowSolution:
    operator = programme.operator
    policy = recovered(programme, answer.x, operator.greedy(-certificate.slacks.array))
    evaluation = evaluate_with(operator, policy)
    bound = max(certificate.error_bound, _error(evaluation))
    if not programme.budgets:
        # The policy's values must be V* in every state, not only from the start.
        optimal = replace(evaluation, policy=evaluation.greedy)
        bound = max(bound, _error(optimal))
    if not bound <= tolerance:
        raise _unproved(programme, "values")
    return FlowSolution(programme, answer, certificate, policy, evaluation.values, bound)


def _error(evaluation: Evaluation) -> Scalar:
    """0 if T^π V = V exactly. In floats ‖T^π V − V‖/(1−γ), with a step's rounding for each action that is mixed."""
    operator = evaluation.operator
    if not isinstance(operator, FloatOperator):
        return Fraction(evaluation.residual)
    rounding = operator.rounding(evaluation.v) * (1 + int(np.diff(evaluation.policy.first).max()))
    return (evaluation.residual + rounding) / float(1 - operator.discount)


def _unproved(programme: Programme, condition: str) -> Exception:
    if programme.operator.exact:
        return ArithmeticError(f"the exact solution failed its own check: {condition}")
    return InputError(
        Text("In floats, the check “@condition” cannot be met within the tolerance.", condition=condition),
        Text("Raise the tolerance, or solve the model exactly."),
    )
