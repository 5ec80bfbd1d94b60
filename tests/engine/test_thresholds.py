"""The exact thresholds, and the scan that looks for them without SymPy."""

import random
import subprocess
import sys
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy

from bellmanlab import MDP, InputError, load, optimal_ranges, scan_discounts, switch_points
from bellmanlab.analysis.scan import simplest_inside
from tests.engine.support import FIGURES, REPO


def race(*rewards):
    """Stopping pays 0 and the road pays the rewards in turn, so the gap is the polynomial with those coefficients."""
    stops = [f"s{place}" for place in range(len(rewards))] + ["end"]
    road = [(stops[place], "road", stops[place + 1], 1, reward) for place, reward in enumerate(rewards)]
    return MDP.from_outcomes([("s0", "stop", "end", 1, 0), *road], ["end"])


def found(model):
    return [change.low if change.exact else None for change in scan_discounts(model).changes]


@pytest.mark.parametrize(
    ("model", "points"),
    [
        (load(REPO / "seeds/camp-mine.toml"), [FIGURES["switch-point"]["expect"]["gamma"]]),
        (load(REPO / "seeds/puterman.toml"), ["10/11"]),
        (load(REPO / "seeds/gridworld.toml"), []),
        (race(-1, 2), ["1/2"]),  # on a sample of the scan
        (race(-123, 1009), ["123/1009"]),
        (race(2, -9, 9), ["1/3", "2/3"]),  # and back again
        (race(1, -4, 4), []),  # touches at 1/2 without overtaking
        (race(-1, 6, -12, 8), ["1/2"]),  # a triple root
        (race(0, 1), []),  # a tie at 0 only
        (race(1, -1), []),  # a tie at 1 only
        (race(0, 0), []),  # a tie everywhere
    ],
)
def test_rational_thresholds_are_exact_both_ways(model, points):
    assert switch_points(model) == found(model) == [Fraction(point) for point in points]


def test_an_irrational_threshold_is_a_radical_or_a_bracket():
    model = race(-1, 1, 1)
    assert switch_points(model) == [(sympy.sqrt(5) - 1) / 2]
    (change,) = scan_discounts(model).changes
    assert change.low**2 + change.low < 1 < change.high**2 + change.high
    assert 0 < change.high - change.low <= Fraction(1, 10**7)
    assert (change.states, change.before["s0"], change.after["s0"]) == (["s0"], ("stop",), ("road",))


def test_a_threshold_with_no_radical():
    x = sympy.Symbol("x")
    (point,) = switch_points(race(-1, 3, 0, 0, 0, 1))
    assert sympy.minimal_polynomial(point, x) == x**5 + 3 * x - 1


def test_thresholds_too_close_for_the_scan_are_still_found_exactly():
    low, high = Fraction(51, 100), Fraction(51, 100) + Fraction(1, 10**12)
    assert switch_points(race(low * high, -low - high, 1)) == [low, high]


def test_two_states_that_switch_at_one_irrational_discount():
    rows = [(start, "stop", "end", 1, scale) for start, scale in (("a", 1), ("b", 3))]
    rows += [(start, "road", f"{start}1", 1, 0) for start in "ab"]
    rows += [(f"{start}1", "on", f"{start}2", 1, 0) for start in "ab"]
    rows += [("a2", "on", "end", 1, 2), ("b2", "on", "end", 1, 6)]
    assert switch_points(MDP.from_outcomes(rows, ["end"])) == [sympy.sqrt(2) / 2]


def test_random_models_against_enumeration():
    """The oracle tries every policy in floats, just inside both ends of each range."""
    switches = 0
    for seed in range(12):
        draw, pairs = random.Random(seed), list(product(range(4), range(3)))
        rewards = np.array([draw.randint(-99, 99) for _ in pairs]).reshape(4, 3)
        moves = np.zeros((4, 3, 4))
        for state, action in pairs:
            moves[state, action, draw.sample(range(4), 2)] = 0.875, 0.125
        rows = [(f"s{s}", f"a{a}", f"s{t}", moves[s, a, t], int(rewards[s, a])) for s, a, t in np.argwhere(moves)]
        model = MDP.from_outcomes(rows, states=[f"s{s}" for s in range(4)])
        ranges = optimal_ranges(model)
        for each in ranges:
            for gamma in (float(each.low) + 1e-5, float(each.high) - 1e-5):
                totals = {
                    policy: np.linalg.solve(
                        np.eye(4) - gamma * moves[range(4), policy], rewards[range(4), policy]
                    ).sum()
                    for policy in product(range(3), repeat=4)
                }
                assert list(each.optimal_actions.values()) == [(f"a{a}",) for a in max(totals, key=totals.get)]
        for each, change in zip(ranges[1:], scan_discounts(model).changes, strict=True):
            assert change.low <= each.low <= change.high
            switches += 1
    assert switches >= 8


@pytest.mark.parametrize("resolution", ["1e-7", "1e-20"])
def test_a_larger_model_has_the_thresholds_of_its_parts(resolution):
    """Separate races: 24 with rational thresholds, and one at the root of γ² + γ − 1."""
    points = [Fraction(top, 101) for top in range(3, 99, 4)]
    rows = [("g", "stop", "end", 1, 1), ("g", "road", "g1", 1, 0), ("g1", "on", "g2", 1, 1), ("g2", "on", "end", 1, 1)]
    for name, point in enumerate(points):
        rows += [(name, "stop", "end", 1, point), (name, "road", "g2", 1, 0)]
    changes = scan_discounts(MDP.from_outcomes(rows, ["end"]), resolution).changes
    assert [change.low for change in changes if change.exact] == points
    (golden,) = (change for change in changes if not change.exact)
    assert golden.low**2 + golden.low < 1 < golden.high**2 + golden.high
    assert golden.high - golden.low <= Fraction(resolution)


def test_the_simplest_fraction_against_a_search():
    ordered = sorted({Fraction(top, bottom) for bottom in range(1, 9) for top in range(bottom + 1)})
    for low, high in ((low, high) for low in ordered for high in ordered if low < high):
        inside = (Fraction(top, bottom) for bottom in range(1, 20) for top in range(bottom))
        assert simplest_inside(low, high) == next(number for number in inside if low < number < high)


def test_the_scan_states_its_limits():
    with pytest.raises(InputError, match="resolution"):
        scan_discounts(race(1), 0)
    with pytest.raises(InputError, match="at most 200"):
        scan_discounts(race(*[1] * 200))


def test_the_scan_needs_no_sympy():
    code = "import sys, bellmanlab.labs.parts.scan; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
