"""Every deterministic policy as a point, and the mixtures of two that spend the budget exactly."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from bellmanlab import MDP, deterministic_flows
from bellmanlab.labs import (
    Axis,
    Block,
    Cell,
    Chart,
    Facts,
    Joined,
    Line,
    NotApplicable,
    Note,
    Points,
    Rule,
    Table,
    Text,
)
from bellmanlab.labs.builtin.algorithms.problem import Problem, Start
from bellmanlab.labs.builtin.algorithms.refusals import explained
from bellmanlab.labs.parts.policies import policy_name
from bellmanlab.solvers.lp.flows import count_policies

MAX_POLICIES = 32
MAX_NAMED = 4


@dataclass(frozen=True)
class Candidate:
    name: object
    spent: Fraction
    reward: Fraction
    rows: frozenset[int] = frozenset()  # of a deterministic policy
    weight: Fraction | None = None  # of the mixture's second end

    @property
    def point(self) -> tuple[Fraction, Fraction]:
        return self.spent, self.reward


@lru_cache(maxsize=4)
def policy_points(model: MDP, gamma: Fraction, start: Start, name: str) -> list[Candidate]:
    return [
        Candidate(policy_name(each.policy), each.spent(name), each.reward, frozenset(each.policy.rows.tolist()))
        for each in deterministic_flows(model, gamma, dict(start))
    ]


def edges(policies: list[Candidate]) -> list[tuple[Candidate, Candidate]]:
    """The pairs that differ in one state, the one that spends less first."""
    by_spending = sorted(policies, key=lambda each: each.spent)
    return [(low, high) for low, high in combinations(by_spending, 2) if len(low.rows - high.rows) == 1]


def candidates(problem: Problem) -> tuple[list[Candidate], list[Candidate]]:
    """The policies, and the new vertices: where the budget cuts an edge."""
    policies, mixtures = policy_points(problem.model, problem.gamma, problem.shares, problem.name), []
    for low, high in edges(policies):
        if low.spent < problem.budget < high.spent:
            weight = (problem.budget - low.spent) / (high.spent - low.spent)
            reward = low.reward + weight * (high.reward - low.reward)
            name = Joined([low.name, high.name], " + ")
            mixtures.append(Candidate(name, problem.budget, reward, weight=weight))
    return policies, mixtures


def candidates_table(problem: Problem, everyone: list[Candidate], best: Fraction) -> Table:
    def verdict(each: Candidate) -> Cell:
        if each.spent > problem.budget:
            return Cell(Text("overspends"), tone="bad")
        return Cell(Text("optimal"), tone="good") if each.reward == best else Cell(Text("feasible"))

    whole = NotApplicable(Text("A deterministic policy mixes nothing."))
    rows = [[each.name, each.spent, each.reward, verdict(each), each.weight or whole] for each in everyone]
    columns = [Text("Policy"), Text("Spent"), Text("Earned"), Text("Verdict"), Text("Weight of the second")]
    return Table(columns, rows, Text("Every candidate"))


@explained
def candidates_view(problem: Problem) -> list[Block]:
    solution = problem.limited
    if count_policies(problem.model) > MAX_POLICIES:
        words = Text(
            "This model has more than @count deterministic policies. Listing them is a demonstration, not a method: "
            "the linear programme finds the optimum, @j, without a list.",
            count=MAX_POLICIES,
            j=solution.objective,
        )
        return [Note(words, "quiet")]
    policies, mixtures = candidates(problem)
    plain = max(each.reward for each in policies if each.spent <= problem.budget)
    best = max([plain, *(each.reward for each in mixtures)])
    if best > plain:
        words = Text(
            "A mixture earns @best. The best deterministic stationary policy earns only @plain.", best=best, plain=plain
        )
    else:
        words = Text("At this budget a deterministic stationary policy is enough: it earns @best.", best=best)
    dearest = max(each.spent for each in policies)
    cheapest = min(each.spent for each in policies)
    margin = (dearest - cheapest or Fraction(1)) / 10
    marks = [
        *(Line("", [one.point, other.point], style=0, faint=True) for one, other in edges(policies)),
        *(
            [Points(each.name, [each.point], style=place) for place, each in enumerate(policies)]
            if len(policies) <= MAX_NAMED
            else [Points(Text("Deterministic policy"), [each.point for each in policies], style=0)]
        ),
        *([Points(Text("Mixture"), [each.point for each in mixtures], style=0, hollow=True)] if mixtures else []),
        Points(Text("Optimum"), [(solution.spent[problem.name], solution.objective)], style=4, large=True),
    ]
    across = Axis(Text("Spent on @name", name=problem.name), ends=(cheapest - margin, dearest + margin))
    line = [Rule(x=problem.budget, label=Text("$B$"))] if problem.budget <= dearest + margin else []
    table = candidates_table(problem, [*policies, *mixtures], best)
    facts = [
        (Text("Best deterministic stationary"), plain),
        (Text("Best candidate"), best),
        (Text("Linear programme"), solution.objective),
    ]
    caption = "" if line else Text("The budget lies to the right of every policy.")
    return [Note(words), Chart([*marks, *line], across, Text("Earned"), caption), Facts(facts), table]
