"""Well-known models against their published values, and against exact values that were computed independently."""

import json
from fractions import Fraction

import pytest

from bellmanlab import MDP, evaluate, load, solve, value_iteration
from bellmanlab.model.formats.functions import from_functions
from bellmanlab.model.starters import starter_paths
from tests.engine.support import REPO, distance

EXACT = json.loads((REPO / "tests/reference/textbook.json").read_text("utf-8"))
PUBLISHED = {
    "aima-4x3": {"s0": "0.705", "s3": "0.388", "s6": "0.660", "s8": "0.812", "s10": "0.918"},
    "camp-mine": {"camp": "8.1818", "mine": "12.7273"},
    "cliff": {"s0": "-13.0"},
    "forest": {"young": "26.244", "grown": "29.484", "old": "33.484"},
    "frozen-lake": {"s12": "0.542", "s2": "0.863"},
    "gambler": {"3": "0.256", "4": "0.400"},
    "gridworld": {"s0": "4.58", "s4": "8.00"},
    "inventory": {"0": "17.5318", "1": "21.7213", "2": "25.4442", "3": "27.5318"},
    "job-search": {"offer 10": "264.8649", "offer 30": "300.0"},  # rejecting is worth h = 8 + 0.9 (0.7 h + 100)
    "machine-replacement": {"age 1": "216.56004653", "age 3": "172.91363769", "age 5": "169.90404187"},
    "puterman": {"good": "-8.57142857", "bad": "-20.0"},
    "random-walk": {"A": "0.1667", "C": "0.5000", "E": "0.8333"},
    "sutton-barto": {"r1c1": "22.0", "r1c2": "24.4", "r1c4": "19.4", "r5c5": "11.7"},
    "two-corners": {"s0": "-3.0", "s1": "-2.0", "s2": "-1.0", "s9": "-2.0"},
}


def bertsekas():
    """His two-state example in Dynamic Programming and Optimal Control, with costs as negative rewards."""
    costs = {("A", "u1"): 2, ("A", "u2"): 0.5, ("B", "u1"): 1, ("B", "u2"): 3}
    to_a = {"u1": 0.75, "u2": 0.25}
    rows = [(s, a, t, p, -cost) for (s, a), cost in costs.items() for t, p in (("A", to_a[a]), ("B", 1 - to_a[a]))]
    return MDP.from_outcomes(rows, gamma=0.9)


def gambler():
    """Sutton and Barto's exercise 4.9: a goal of 100, and a coin that wins one time in four."""
    return from_functions(
        1,
        lambda capital: range(1, min(capital, 100 - capital) + 1),
        lambda capital, stake: [(capital + stake, 0.25, int(capital + stake == 100)), (capital - stake, 0.75, 0)],
        gamma=1,
    )


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_values(name):
    solution, floats = solve(load(name), exact=True), solve(load(name), exact=False, tolerance=1e-6)
    assert solution.certified and floats.certified
    assert distance(floats.values, solution.values) <= floats.error_bound <= 1e-6
    for state, text in PUBLISHED[name].items():
        assert abs(solution.values[state] - Fraction(text)) <= Fraction(1, 2 * 10 ** len(text.partition(".")[2]))


@pytest.mark.parametrize("name", EXACT)
def test_exact_values_and_every_optimal_action(name):
    model = {"bertsekas": bertsekas, "gambler-100": gambler}.get(name, lambda: load(name))()
    solution = solve(model, exact=True)
    assert {state: str(solution.values[state]) for state in model.states} == EXACT[name]["values"]
    found = {state: sorted(map(str, solution.optimal_actions[state])) for state in model.nonterminal}
    assert found == EXACT[name]["optimal_actions"]


def test_bertsekas_bounds_on_each_sweep():
    lower, upper = [-9.5, -8.375, -7.767, -7.54, -7.417, -7.371], [-5.0, -6.35, -6.856, -7.129, -7.232, -7.287]
    for step, *bounds in zip(value_iteration(bertsekas(), rounds=5), lower, upper, strict=True):
        # The book brackets V* around TV, and γ/(1−γ) is 9.
        assert [float(step.tv["A"] + 9 * end) for end in step.extremes] == pytest.approx(bounds, abs=1e-3)


def test_the_queue_has_the_gains_that_were_worked_out_for_it():
    queue, gamma = load("queue"), 1 - Fraction(1, 10**9)
    for limit, gain in enumerate([0, 2, 46 / 19, 162 / 65, 518 / 211, 1586 / 665, 4758 / 2059]):
        policy = ["admit" if present < limit else "refuse" for present in range(7)]
        assert (1 - gamma) * evaluate(queue, gamma, policy, exact=True).values[0] == pytest.approx(gain, abs=1e-6)


@pytest.mark.parametrize("name", starter_paths())
def test_starters_speak_both_languages(name):
    model = load(name)
    assert model.title.keys() == {"en", "zh"}
    assert set(model.action_names) <= model.names["zh"].keys()
