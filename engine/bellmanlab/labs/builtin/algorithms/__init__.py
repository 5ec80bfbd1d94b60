"""Value iteration, policy iteration and the linear programme on one model, and then a budget."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Annotated

from bellmanlab import MDP
from bellmanlab.labs import Discount, Run, Text, View, lab
from bellmanlab.labs.builtin.algorithms import controls
from bellmanlab.labs.builtin.algorithms.presets import presets
from bellmanlab.labs.builtin.algorithms.problem import Problem, has_plane
from bellmanlab.labs.definition import deferred
from bellmanlab.labs.parts.iteration import Iteration, Rounds, arithmetic_choice, initial_values
from bellmanlab.labs.parts.rounds import rounds_view
from bellmanlab.labs.parts.scan import discount_marks

later = partial(deferred, __name__)


@lab(title=Text("Three solvers and a budget"), presets=presets)
def algorithms(
    model: MDP,
    *,
    gamma: Discount = Fraction(4, 5),
    budget: Annotated[Fraction, controls.BUDGET] = Fraction(1),
    rounds: Rounds = 12,
    v0: Annotated[Mapping[str, Fraction], initial_values(("rounds", "truncated", "plane"))],
    first: Annotated[Mapping[str, str], controls.FIRST_ACTIONS],
    mu: Annotated[Mapping[str, Fraction], controls.START],
    limit: Annotated[Mapping[str, str], controls.LIMITED],
    arithmetic: Annotated[str, arithmetic_choice(("rounds", "improvement", "truncated"))] = "exact",
    zoom: Annotated[bool, controls.ZOOM] = False,
    seed: Annotated[int, controls.SEED] = 1,
    own: Annotated[Mapping[str, Fraction], controls.OWN],
) -> Run:
    run = Iteration.of(model, gamma, v0, rounds, arithmetic)
    problem = Problem.of(model, gamma, controls.start_from(model, mu), limit["on"], budget)
    policy = controls.policy_from(model, first)
    plane = {
        "plane": View(Text("Value plane"), later("plane", "plane_view", problem, run, policy, zoom)),
        "crossings": View(Text("Crossings"), later("crossings", "crossings_view", problem)),
    }
    views = {
        "rounds": View(Text("Value iteration"), lambda: rounds_view(run)),
        "improvement": View(
            Text("Policy iteration"), later("improvement", "improvement_view", model, gamma, policy, run.exact)
        ),
        "truncated": View(Text("Truncation"), later("truncated", "truncated_view", run, policy)),
        **(plane if has_plane(model) else {}),
        "flow": View(Text("Flow"), later("flow", "flow_view", problem)),
        "budget": View(Text("Budget"), later("budget", "budget_view", problem)),
        "candidates": View(Text("Candidates"), later("candidates", "candidates_view", problem)),
        "recovered": View(Text("Its policy"), later("recovered", "recovered_view", problem)),
        "journeys": View(Text("Journeys"), later("journeys", "journeys_view", problem, seed)),
        "verdict": View(Text("Your proof"), later("verdict", "verdict_view", problem, own)),
    }
    return Run(
        views,
        record=later("record", "record", problem, run, policy, own, seed),
        marks={"gamma": discount_marks(model), "budget": problem.marks},
        slider_ends={"budget": problem.slider_end},
    )
