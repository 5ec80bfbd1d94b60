"""The solution of a linear programme as a table, for a terminal or a notebook."""

from collections.abc import Sequence

from bellmanlab.display import SHOWN, Table, caption, number_cell, printable
from bellmanlab.model.numbers import bound_text, short_text
from bellmanlab.solvers.lp.flow_solution import FlowSolution


def flow_table(solution: FlowSolution, limit: int | None = SHOWN) -> Table:
    model, unvisited = solution.model, set(solution.unvisited)

    def row(state: str) -> Sequence[str]:
        choice = solution.policy.get(state, "(terminal)")
        if isinstance(choice, dict):
            choice = ", ".join(f"{action}: {short_text(chance)}" for action, chance in choice.items())
        note = " (not visited)" if state in unvisited else ""
        return state, number_cell(solution.values[state]), choice + note, number_cell(solution.visits[state])

    lines = [f"Objective from the start: {number_cell(solution.objective)}."]
    for name, price in solution.prices.items():
        spent, allowed = number_cell(solution.spent[name]), short_text(solution.limits[name])
        lines.append(f"Budget on {printable(name)}: spent {spent} of {allowed}, at the price {number_cell(price)}.")
    if (interval := solution.price_interval) and interval[0] != interval[1]:
        upper = "upwards" if interval[1] is None else f"to {short_text(interval[1])}"
        lines.append(f"Every price from {short_text(interval[0])} {upper} is optimal.")
    how = "exactly" if solution.exact else f"within {bound_text(solution.error_bound)}, rounding included"
    lines.append(f"Certified {how}: inequalities, flow, signs, budget and gap. The values are the policy's own.")
    title = caption(model, f"γ = {short_text(solution.gamma)}", "exact" if solution.exact else "floats")
    return Table.of(title, ("state", "value", "policy", "occupancy"), map(row, model.states), "\n".join(lines), limit)
