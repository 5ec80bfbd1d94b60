"""Models and results as tables, for a terminal or a notebook."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from itertools import islice
from typing import TYPE_CHECKING

from bellmanlab.model.numbers import bound_text, short_text
from bellmanlab.model.numbers import number_cell as number_cell

if TYPE_CHECKING:
    from bellmanlab.model.mdp import MDP
    from bellmanlab.solvers.horizon import Plan
    from bellmanlab.solvers.solution import Solution
    from bellmanlab.solvers.steps import Estimate

SHOWN = 60


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    footer: str = ""

    @classmethod
    def of(
        cls,
        caption: str,
        header: Sequence[str],
        rows: Iterable[Sequence[str]],
        footer: str = "",
        limit: int | None = SHOWN,
    ) -> "Table":
        """The first `limit` rows, and a mark if there are more."""
        shown = list(islice(rows, None if limit is None else limit + 1))
        if limit is not None and len(shown) > limit:
            shown[-1] = ["…"] * len(header)
        return cls(caption, header, shown, footer)

    def text(self) -> str:
        lines = [[printable(str(cell)) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        padded = ("  ".join(c + " " * (w - _width(c)) for c, w in zip(row, widths, strict=True)) for row in lines)
        return "\n\n".join(filter(None, [printable(self.caption), "\n".join(map(str.rstrip, padded)), self.footer]))

    def html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

        body = "".join(row("td", cells) for cells in self.rows)
        head = f"<caption>{escape(self.caption)}</caption><thead>{row('th', self.header)}</thead>"
        return f"<table>{head}<tbody>{body}</tbody></table>" + (f"<p>{escape(self.footer)}</p>" if self.footer else "")


def printable(text: str) -> str:
    """With control characters spelt out, so that a name cannot steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _width(text: str) -> int:
    return len(text) + (0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text))


def caption(model: "MDP", *facts: str) -> str:
    return model.caption(*facts)


def _by_action(numbers: Mapping[str, Fraction | float]) -> str:
    return ", ".join(f"{action}: {short_text(number)}" for action, number in numbers.items())


def _chances(chances: Mapping[str, Fraction]) -> str:
    return _by_action(chances) if len(chances) > 1 else "".join(chances)


def step_table(step: "Estimate", limit: int | None = SHOWN) -> Table:
    """Q for every action, unless some value is not finite."""
    values = step.values
    title = caption(step.model, f"γ = {short_text(step.operator.discount)}", f"k = {step.k}")
    policy = getattr(step, "policy", None)
    if any(value is None for value in values.values()):
        cells = ((state, "not finite" if v is None else number_cell(v)) for state, v in values.items())
        return Table.of(title, ("state", "V"), cells, limit=limit)
    rows = (
        (
            state,
            *([] if policy is None else [_chances(policy.probabilities(state))]),
            number_cell(value),
            _by_action(step.q.get(state, {})),
            ", ".join(step.ties.get(state, ["(terminal)"])),
        )
        for state, value in values.items()
    )
    goal = "V*" if policy is None else "the policy's value"
    footer = f"Residual {number_cell(step.residual)}. Bound on the distance to {goal}: {number_cell(step.error_bound)}."
    return Table.of(title, ("state", *["policy"] * (policy is not None), "V", "Q", "greedy"), rows, footer, limit)


def plan_table(plan: "Plan", limit: int | None = SHOWN) -> Table:
    model = plan.values.model
    rows = (
        (str(time), state, number_cell(plan.values_at[time][state]), ", ".join(best[state]))
        for time, best in enumerate(plan.optimal_actions_at)
        for state in model.nonterminal
    )
    title = caption(model, f"horizon {len(plan.policy_at)}")
    return Table.of(title, ("time", "state", "value", "best actions"), rows, _certified(plan.error_bound), limit)


def _certified(error_bound: Fraction | float) -> str:
    if not error_bound:
        return "Certified: every value is exactly optimal, and the policy attains it."
    bound = bound_text(float(error_bound))
    return f"Certified: every value is within {bound} of the optimum and of the policy's, rounding included."


def solution_table(solution: "Solution", limit: int | None = SHOWN) -> Table:
    def row(state: str) -> Sequence[str]:
        action = solution.policy.get(state, "(terminal)")
        others = [other for other in solution.optimal_actions.get(state, ()) if other != action]
        return state, number_cell(solution.values[state]), action, ", ".join(others)

    lines = [] if solution.start_value is None else [f"Value at the start: {number_cell(solution.start_value)}."]
    lines.append(_certified(solution.error_bound))
    title = caption(solution.model, f"γ = {short_text(solution.gamma)}", "exact" if solution.exact else "floats")
    header = "state", "value", "policy", "tied in Q" if solution.exact else "tied within the bound"
    table = Table.of(title, header, map(row, solution.model.states), "\n".join(lines), limit)
    if any(cells[-1] not in ("", "…") for cells in table.rows):
        return table
    return Table(title, header[:-1], [cells[:-1] for cells in table.rows], table.footer)
