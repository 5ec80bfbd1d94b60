"""A Python program that repeats the run. The user's text enters it only as string literals."""

from bellmanlab.labs.builtin.studio.task import Task
from bellmanlab.labs.numerals import exact_text

SOLVE = """\
# Needs the bellmanlab package.
import bellmanlab

TEXT = (
{text}
)

model = bellmanlab.read_model(TEXT, {name!r})
solution = bellmanlab.solve(model, {gamma!r}, {arithmetic})
for state, value in solution.values.items():
    print(state, {value}, *solution.optimal_actions.get(state, ()), sep="\\t")
print("certified:", solution.certified)
"""

BUDGET = """
budgeted = bellmanlab.solve_budget(model, {gamma!r}, {budgets!r}, start={start!r})
print(budgeted)
"""


def snippet(task: Task, text: str, name: str, with_budget: bool) -> str:
    gamma = exact_text(task.gamma)
    program = SOLVE.format(
        text="\n".join(f"    {line!r}" for line in text.splitlines(keepends=True)),
        name=name,
        gamma=gamma,
        arithmetic="exact=True" if task.exact else f"exact=False, tolerance={exact_text(task.tolerance)!r}",
        value="bellmanlab.fraction_text(value)" if task.exact else "value",
    )
    if not with_budget:
        return program
    problem = task.problem
    start = {state: exact_text(share) for state, share in problem.start.items()}
    return program + BUDGET.format(gamma=gamma, budgets={problem.name: exact_text(problem.budget)}, start=start)
