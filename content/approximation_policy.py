"""The views of the corridor in the lesson on approximation."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import exp, log, sqrt

from approximation_figures import (
    CORRIDOR,
    GOES_RIGHT,
    best_chance,
    coin,
    corridor_gradient,
    corridor_value,
    mean_estimate,
)
from samples_explore import sampled

from bellmanlab import learning
from bellmanlab.labs import (
    Axis,
    Band,
    Block,
    Chart,
    Drag,
    Facts,
    Frame,
    Handle,
    Line,
    Mark,
    Rounded,
    Rule,
    Switch,
    Text,
)

EPISODES, RUNS, ESTIMATES = 300, 4, 400
LONGEST = 1000  # moves in an episode
CHANCE = Text("Chance of going right $p$")
SUBTRACT = Switch(Text("Subtract a baseline"))


def corridor(right: Fraction) -> Iterator[Block]:
    chances = [Fraction(k, 50) for k in range(1, 50)]
    value = corridor_value(right)
    marks: list[Mark] = [
        Line(Text("Value of the start"), [(p, corridor_value(p)) for p in chances]),
        Handle(Text("$p$"), x=Drag("right"), y=max(value, Fraction(-100)), style=0),
    ]
    yield Chart(marks, Axis(CHANCE, ends=(0, 1)), Axis(Text("Value of the start"), ends=(-100, 0)))
    yield Facts([(CHANCE, Rounded(right)), (Text("Value of the start"), Rounded(value))])


def chance_of(theta: float) -> float:
    """The softmax of the preferences 0 and θ."""
    return 1 / (1 + exp(min(-theta, 100)))


def ascent(right: Fraction, step: Fraction, subtract: bool, seed: int) -> Iterator[Frame]:
    first = log(right / (1 - right))
    exact, runs = [(0, float(right))], list[list[tuple[int, float]]]()

    def draw() -> list[Block]:
        marks: list[Mark] = [
            Line(Text("REINFORCE") if not k else "", run, style=0, faint=True) for k, run in enumerate(runs)
        ]
        marks += [Line(Text("Exact ascent"), exact, style=1), Rule(y=best_chance(), label=Text("Best"))]
        return [Chart(marks, Axis(Text("Episode"), ends=(0, EPISODES)), Axis(CHANCE, ends=(0, 1))), sampled(seed, RUNS)]

    theta = first
    for k in range(1, EPISODES + 1):
        policy = learning.softmax_policy(CORRIDOR, theta, GOES_RIGHT)
        theta += float(step) * learning.policy_gradient(CORRIDOR, 1, policy, GOES_RIGHT, exact=False)[0]
        exact.append((k, chance_of(theta)))
        yield Frame(draw, k / EPISODES / (RUNS + 1))
    for run in range(RUNS):
        runs.append([exact[0]])
        for episode in learning.reinforce(
            CORRIDOR,
            1,
            GOES_RIGHT,
            baseline=subtract,
            initial=first,
            step_size=step,
            episodes=EPISODES,
            max_steps=LONGEST,
            seed=seed + run,
        ):
            runs[-1].append((episode.number, chance_of(episode.weights[0])))
            yield Frame(draw, (run + 1 + episode.number / EPISODES) / (RUNS + 1))


@lru_cache(maxsize=2)
def estimates(right: Fraction, seed: int) -> list[tuple[float, float]]:
    """Each episode's Σ G_t · score and Σ score. With a baseline U its estimate is the first less U times the second."""
    result, p = [], float(right)
    for episode in learning.simulate(CORRIDOR, coin(right), episodes=ESTIMATES, seed=seed):
        scores = [(move.action == "right") - p for move in episode.transitions]
        result.append((sum((t - len(scores)) * score for t, score in enumerate(scores)), sum(scores)))
    return result


def noise(right: Fraction, baseline: Fraction, seed: int) -> Iterator[Block]:
    gradient = corridor_gradient(right)

    def scatter(level: float) -> float:
        centre = float(gradient)
        return sqrt(sum((plain - level * score - centre) ** 2 for plain, score in estimates(right, seed)) / ESTIMATES)

    spreads = {level: scatter(level) for level in range(-40, 11, 5)}
    band = Band(
        Text("One standard deviation"), [(u, gradient - each, gradient + each) for u, each in spreads.items()], style=0
    )
    marks: list[Mark] = [band, Rule(y=gradient, label=Text("Exact gradient")), Handle(Text("$U$"), x=Drag("baseline"))]
    yield Chart(marks, Text("Baseline $U$"), Text("One episode's estimate"))
    yield Facts(
        [
            (Text("Exact mean"), Rounded(mean_estimate(right, baseline))),
            (Text("Standard deviation of the sample"), Rounded(scatter(float(baseline)), 1)),
        ]
    )
    yield sampled(seed)
