"""The Studio: any model, solved and certified, and then seen through the views of the lessons."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Annotated

from bellmanlab import MDP
from bellmanlab.labs import Choice, Discount, Number, PerState, Run, Text, View, lab
from bellmanlab.labs.builtin.studio.limits import EXACT_STATES, MAX_IMPROVED_STATES
from bellmanlab.labs.builtin.studio.solution import solution_view
from bellmanlab.labs.builtin.studio.task import Task
from bellmanlab.labs.builtin.studio.trace import requests
from bellmanlab.labs.controls import Control
from bellmanlab.labs.definition import deferred
from bellmanlab.labs.parts import controls
from bellmanlab.labs.parts.scan import discount_marks

TRACE = list(requests())

ROUNDS = Number(Text("Rounds $K$"), 0, 1000, slider=(0, 300), help=Text("Of value iteration."))
ARITHMETIC = Choice(
    Text("Arithmetic"),
    {"auto": Text("By size"), "exact": Text("Exact"), "float": Text("Floating point")},
    views=["solution", "rounds", "improvement"],
)
TOLERANCE = Number(
    Text(r"Tolerance $\tau$"),
    "1e-15",
    default="1e-6",
    views=["solution"],
    help=Text("The largest error allowed in floating point."),
)
IMPROVEMENTS = Number(Text("Round shown"), 0, views=["improvement"])


def up_to(states: int, group: PerState) -> PerState:
    """Controls for views that larger models do not have."""

    def members(model: MDP) -> Mapping[str, Control]:
        return group.controls(model) if len(model.states) <= states else {}

    return PerState(members)


later = partial(deferred, __name__)


@lab(title=Text("Studio"))
def studio(
    model: MDP,
    *,
    gamma: Discount = Fraction(9, 10),
    rounds: Annotated[int, ROUNDS] = 5,
    budget: Annotated[Fraction, controls.BUDGET] = Fraction(1),
    limit: Annotated[Mapping[str, str], up_to(EXACT_STATES, controls.LIMITED)],
    mu: Annotated[Mapping[str, Fraction], up_to(EXACT_STATES, controls.START)],
    v0: Annotated[Mapping[str, Fraction], controls.INITIAL_VALUES],
    first: Annotated[Mapping[str, str], up_to(MAX_IMPROVED_STATES, controls.FIRST_ACTIONS)],
    improvements: Annotated[int, IMPROVEMENTS] = 0,
    arithmetic: Annotated[str, ARITHMETIC] = "auto",
    tolerance: Annotated[Fraction, TOLERANCE],
) -> Run:
    task = Task(model, gamma, rounds, budget, arithmetic, tolerance, v0, first, mu, limit, improvements)
    views = {
        "solution": View(Text("Solution"), lambda: solution_view(task)),
        "rounds": View(Text("Value iteration"), later("methods", "iterating", task)),
        "improvement": View(Text("Policy iteration"), later("methods", "improving", task)),
        "flow": View(Text("LP and flow"), later("methods", "flowing", task)),
        "budget": View(Text("Budget"), later("methods", "budgeting", task)),
        "recovered": View(Text("Its policy"), later("methods", "recovering", task)),
        "scan": View(Text("Discount scan"), later("methods", "scanning", task)),
    }
    record = later("record", "record", task)
    if not task.has_programme:
        return Run(views, record, {"gamma": discount_marks(model)})
    marks = {"gamma": discount_marks(model), "budget": task.problem.kinks}
    return Run(views, record, marks, {"budget": task.problem.slider_end})
