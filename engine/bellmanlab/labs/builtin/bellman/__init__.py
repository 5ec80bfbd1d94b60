"""The Bellman operator at work: value iteration, the errors that it can prove, and what disturbs it."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Annotated

from bellmanlab import MDP
from bellmanlab.labs import Choice, Discount, Number, Run, Switch, Text, View, lab
from bellmanlab.labs.builtin.bellman.presets import presets
from bellmanlab.labs.builtin.bellman.study import Study
from bellmanlab.labs.definition import deferred
from bellmanlab.labs.parts.iteration import Iteration, Rounds, arithmetic_choice, initial_values
from bellmanlab.labs.parts.rounds import rounds_view
from bellmanlab.labs.parts.scan import discount_marks, scan_view

ITERATING = ("rounds", "error", "envelope", "loss", "milestones", "offset", "perturbed")

TOLERANCE = Number(
    Text(r"Tolerance $\tau$"),
    "1e-12",
    10**6,
    step="0.01",
    slider=("0.01", 1),
    views=["milestones"],
    help=Text("The largest error, or loss, that you will accept."),
)
OFFSET = Number(
    Text("Offset $c$"),
    -(10**6),
    10**6,
    step=1,
    slider=(-50, 50),
    views=["offset"],
    help=Text("A second run starts this much higher in every state."),
)
EPSILON = Number(
    Text(r"Error $\varepsilon$"),
    0,
    10**6,
    step="0.01",
    slider=(0, 1),
    views=["perturbed"],
    help=Text("The size of the error that each update makes."),
)
PATTERN = Choice(
    Text("Error pattern"),
    {
        "constant": Text("Constant bias"),
        "alternating": Text("Alternating, opposed"),
        "alternating-common": Text("Alternating, together"),
    },
    views=["perturbed"],
    help=Text("Alternating errors change sign every round; opposed ones also differ in sign from state to state."),
)
LOG = Switch(Text("Log scale"), views=["error", "perturbed"], help=Text("Equal ratios become equal distances."))


later = partial(deferred, __name__)


@lab(title=Text("The Bellman operator"), presets=presets)
def bellman(
    model: MDP,
    *,
    gamma: Discount = Fraction(4, 5),
    rounds: Rounds = 12,
    v0: Annotated[Mapping[str, Fraction], initial_values(ITERATING)],
    tolerance: Annotated[Fraction, TOLERANCE] = Fraction(1, 20),
    offset: Annotated[Fraction, OFFSET] = Fraction(25),
    epsilon: Annotated[Fraction, EPSILON] = Fraction(1, 10),
    pattern: Annotated[str, PATTERN] = "constant",
    log: Annotated[bool, LOG] = True,
    arithmetic: Annotated[str, arithmetic_choice((*ITERATING, "policies"))] = "exact",
) -> Run:
    run = Iteration.of(model, gamma, v0, rounds, arithmetic)
    study = Study(run, tolerance, offset, epsilon, pattern, log)

    views = {
        "rounds": View(Text("Each round"), lambda: rounds_view(run)),
        "error": View(Text("Value error"), later("bounds", "error_view", study)),
        "envelope": View(Text("Envelope"), later("envelope", "envelope_view", study)),
        "loss": View(Text("Policy loss"), later("bounds", "loss_view", study)),
        "milestones": View(Text("When to stop"), later("milestones", "milestones_view", study)),
        "offset": View(Text("Offset"), later("offset", "offset_view", study)),
        "perturbed": View(Text("Faulty updates"), later("perturbed", "perturbed_view", study)),
        "policies": View(Text("Policies"), later("policies", "policies_view", study)),
        "gap": View(Text("Action gap"), lambda: scan_view(model, gamma)),
    }
    return Run(views, record=later("record", "record", study), marks={"gamma": discount_marks(model)})
