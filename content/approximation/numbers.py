"""The numbers in the lesson on approximation."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from bellmanlab import MDP, evaluate, learning, occupancy
from bellmanlab.learning import ExpectedUpdate, Replay

TRAVEL = {"camp": "travel", "mine": "harvest"}
HALF, GAMMA = Fraction(1, 2), Fraction(4, 5)

CELLS = [("1", "1", "2"), ("2", "3", "1"), ("3", "2", "goal")]  # each cell, and where left and right lead from it
CORRIDOR = MDP.from_outcomes(
    [(cell, way, to, 1, -1) for cell, left, right in CELLS for way, to in (("left", left), ("right", right))],
    ["goal"],
    gamma=1,
    start="1",
)
GOES_RIGHT = {cell: {"left": 0, "right": 1} for cell in CORRIDOR.nonterminal}

BAIRD = MDP.from_outcomes([(state, "go", 6, 1, 0) for state in range(7)])
BAIRD_FEATURES = [[2 * (place == state) for place in range(7)] + [1] for state in range(6)] + [[0] * 6 + [1, 2]]


@lru_cache(maxsize=256)
def update(
    model: MDP, ratio: Fraction | int = 2, share: Fraction | None = None, gamma: Fraction = GAMMA
) -> ExpectedUpdate:
    """Linear TD with V = (w, ratio · w), with `share` of the updates at the camp, or else the policy's own share."""
    weighting = None if share is None else {"camp": share, "mine": 1 - share}
    return learning.expected_update(model, gamma, TRAVEL, {"camp": 1, "mine": ratio}, weighting)


def truth(model: MDP, gamma: Fraction = GAMMA) -> tuple[Fraction, ...]:
    return tuple(evaluate(model, gamma, TRAVEL).values.values())


def resting(model: MDP, ratio: Fraction | int = 2) -> Fraction:
    """TD's fixed point under the policy's own distribution."""
    weights = update(model, ratio).fixed_point
    assert weights is not None
    return Fraction(weights[0])


def pull(model: MDP, share: Fraction | int, ratio: Fraction | int = 2, gamma: Fraction = GAMMA) -> Fraction:
    """H, which is one number here."""
    return Fraction(update(model, ratio, Fraction(share), gamma).matrix[0, 0])


def threshold(model: MDP, ratio: Fraction | int = 2, gamma: Fraction = GAMMA) -> Fraction | None:
    """The share of updates at the camp at which H changes sign, if it does. H is linear in the share."""
    never, always = (pull(model, share, ratio, gamma) for share in (0, 1))
    return never / (never - always) if never * always < 0 else None


def growth(model: MDP, share: Fraction, step: Fraction) -> Fraction:
    """What one expected update multiplies the distance from the fixed point by."""
    return 1 - step * pull(model, share)


def two_w(gamma: Fraction, ratio: int, step: Fraction) -> Fraction:
    """The weight after one update from 1, on a move that pays nothing from the feature 1 to the feature `ratio`."""
    model = MDP.from_outcomes([("here", "go", "there", 1, 0), ("there", "go", "there", 1, 0)])
    only_here = learning.expected_update(model, gamma, None, {"here": 1, "there": ratio}, {"here": 1})
    return Fraction(only_here.step(1, step)[0])


def one_move(weights: Sequence[int], reward: int, gamma: Fraction = HALF) -> tuple[Any, ...]:
    """The weights after a step of 1/10, on a move from the features (1, 2) to the features (2, 0)."""
    model = MDP.from_outcomes([("here", "go", "there", 1, reward), ("there", "go", "there", 1, 0)])
    replay, features = Replay([[("here", "go", reward, "there")]], model), {"here": (1, 2), "there": (2, 0)}
    return next(
        learning.linear_td(replay, gamma, None, features, initial=weights, step_size="1/10", exact=True)
    ).weights


def baird_eigenvalue() -> float:
    return float(learning.expected_update(BAIRD, "99/100", None, BAIRD_FEATURES, "uniform").eigenvalues[0].real)


def coin(p: Fraction) -> dict[str, dict[str, Fraction]]:
    return {cell: {"left": 1 - p, "right": p} for cell in CORRIDOR.nonterminal}


@lru_cache(maxsize=256)
def corridor_value(p: Fraction) -> Fraction:
    return Fraction(evaluate(CORRIDOR, 1, coin(p)).values["1"])


@lru_cache(maxsize=256)
def corridor_gradient(p: Fraction) -> Fraction:
    return Fraction(learning.policy_gradient(CORRIDOR, 1, coin(p), GOES_RIGHT)[0])


def best_chance() -> Fraction:
    """To the nearest hundredth."""
    return max((Fraction(k, 100) for k in range(1, 100)), key=corridor_value)


def mean_estimate(p: Fraction, baseline: Fraction | int) -> Fraction:
    """The exact mean of REINFORCE's estimate in the corridor, term by term, with the same baseline in every cell."""
    flow, q = occupancy(CORRIDOR, 1, coin(p)).flow, evaluate(CORRIDOR, 1, coin(p)).q
    pairs = [(cell, way) for cell in CORRIDOR.nonterminal for way in ("left", "right")]
    return Fraction(
        sum(flow[cell][way] * (q[cell][way] - baseline) * (GOES_RIGHT[cell][way] - p) for cell, way in pairs)
    )


def machine_gradient(p: Fraction, first: int, second: int) -> Fraction:
    """In the first action's weight, where one choice between two certain rewards is the whole episode."""
    model = MDP.from_outcomes([("s", "first", "end", 1, first), ("s", "second", "end", 1, second)], ["end"])
    return Fraction(learning.policy_gradient(model, 1, {"s": {"first": p, "second": 1 - p}})[0])
