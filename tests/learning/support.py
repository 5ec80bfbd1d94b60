"""The reference figures of lessons 5 to 7, and seeded random models."""

import json
from collections import deque
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random

from bellmanlab import MDP, learning

FIGURES = json.loads((Path(__file__).parents[1] / "reference/figures-4-7.json").read_text("utf-8"))
EXPECT = {figure["id"]: figure["expect"] for figure in FIGURES}
TRAVEL = {"camp": "travel", "mine": "harvest"}
CONTROL = [
    *(learning.sarsa, learning.expected_sarsa, learning.q_learning, learning.double_q_learning),
    *(partial(each, trace_decay=0.5) for each in (learning.sarsa, learning.q_learning)),
    learning.monte_carlo_control,
]
PREDICTION = [
    *(learning.monte_carlo, learning.td),
    *(partial(learning.n_step_td, n=3), partial(learning.td_lambda, trace_decay=0.5)),
]


def last(learner):
    return deque(learner, maxlen=1)[0]


def texts(values, like):
    """The entries that `like` names, as the reference file writes them."""
    return {state: str(values[state]) for state in like}


def walk(*states):
    """An episode of the random walk."""
    return [(here, "walk", int(there == "right exit"), there) for here, there in pairwise(states)]


def random_model(seed):
    """Three states with two or three actions, random rewards, and an end that is never far."""
    draw, states, rows = Random(seed), ["x", "y", "z"], []
    for state in states:
        for action in "abc"[: draw.randint(2, 3)]:
            level = draw.randint(-2, 4)
            targets = [*draw.choices(states, k=3), "end"]
            rows += [(state, action, target, Fraction(1, 4), level + draw.randint(-1, 1)) for target in targets]
    return MDP.from_outcomes(rows, ["end"], gamma="4/5")
