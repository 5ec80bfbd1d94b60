"""What `bellmanlab solve` prints for each kind of question, as tables or as JSON."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import bellmanlab
from bellmanlab import MDP, fraction_text
from bellmanlab.display import Table, plan_table, solution_table, step_table
from bellmanlab.records import EVERY_ANSWER, fields, solution_record
from bellmanlab.solvers.discounted.search import Progress
from bellmanlab.solvers.horizon import check_length
from bellmanlab.solvers.steps import Estimate
from bellmanlab.solvers.total.shortest_path import ending_policy


@dataclass(frozen=True)
class Answer:
    record: Mapping[str, object]
    tables: Callable[[], Iterable[Table]]

    def text(self) -> str:
        return "\n\n".join(table.text() for table in self.tables())

    def json(self, model: MDP) -> str:
        record = {**self.record, "notes": [str(note) for note in model.notes]}
        return json.dumps(record, indent=2, ensure_ascii=False, default=_plain)


def _plain(value: Fraction | Mapping[str, object]) -> object:
    return fraction_text(value) if isinstance(value, Fraction) else dict(value.items())


def optimum(
    model: MDP, gamma: str | None, exact: bool, tolerance: str, progress: Progress, method: str | None, rounds: int
) -> Answer:
    solution = bellmanlab.solve(model, gamma, exact, tolerance, progress=progress)
    record = solution_record(solution)
    steps: list[Estimate] = []
    shown = "k", "values", "q", "ties", "residual", "error_bound", "span", "lower", "upper", "loss_bound"
    if method == "value":
        steps += bellmanlab.value_iteration(model, gamma, rounds=check_length(model, gamma, rounds, exact), exact=exact)
        record["steps"] = [fields(step, *shown) for step in steps]
    elif method == "policy":
        first = ending_policy(model) if solution.gamma == 1 else None
        steps += bellmanlab.policy_iteration(model, gamma, first, exact=exact)
        record["steps"] = [fields(step, "k", "policy", "values", "q", "advantage", "improved") for step in steps]
    return Answer(record, lambda: [*(step_table(step, None) for step in steps), solution_table(solution, None)])


def with_budgets(
    model: MDP, gamma: str | None, budgets: Mapping[str, str], exact: bool, tolerance: str, progress: Progress
) -> Answer:
    from bellmanlab.flow_display import flow_table

    solution = bellmanlab.solve_budget(model, gamma, budgets, exact=exact, tolerance=tolerance, progress=progress)
    record = fields(
        solution, *EVERY_ANSWER, "objective", "prices", "price_interval", "limits", "spent", "start", "flow"
    )
    return Answer(record | fields(solution, "priced_values", "unvisited"), lambda: [flow_table(solution, None)])


def with_horizon(model: MDP, gamma: str | None, horizon: int, exact: bool, tolerance: str) -> Answer:
    plan = bellmanlab.finite_horizon(model, gamma, horizon, exact=exact, tolerance=tolerance)
    record: dict[str, object] = {
        "gamma": model.discount(gamma),
        "exact": exact,
        "horizon": horizon,
        "certified": True,  # or there would be no plan
        "policy": next(iter(plan.policy_at), {}),
        "optimal_actions": next(iter(plan.optimal_actions_at), {}),
    }
    by_time = fields(plan, "error_bound", "values", "values_at", "policy_at", "optimal_actions_at")
    return Answer(record | by_time, lambda: [plan_table(plan, None)])
