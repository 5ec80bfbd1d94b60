"""Budgets at the edges: bad input, extreme numbers, and what floats must refuse."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest

from bellmanlab import (
    MDP,
    InfeasibleBudgetError,
    InputError,
    PrecisionError,
    check_flow,
    deterministic_flows,
    load,
    policy_from_flow,
    solve_budget,
    solve_lp,
    value_plane,
)
from bellmanlab.solvers import precision
from bellmanlab.solvers.lp import budgets
from tests.engine.support import REPO

MODEL = load(REPO / "seeds/camp-mine.toml")


def ring(size, gain=1):
    moves = [("stay", 0, 0), ("go", 1, gain)]
    return MDP.from_outcomes([(str(s), a, str((s + step) % size), 1, r) for s in range(size) for a, step, r in moves])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve_budget(MODEL, None, {"travle": 1}), "no action or cost “travle”"),
        (lambda: solve_budget(MODEL, None, {"travel": "lots"}), "lots"),
        (lambda: solve_budget(MODEL, None, ["travel"]), "must be a table"),
        (lambda: solve_budget(MODEL, None, {"travel": -1}), "least feasible budget is 0"),
        (lambda: solve_budget(MODEL, None, {"travel": -1}, exact=False), "least feasible budget is 0"),
        (lambda: solve_lp(MODEL, 1), "discount below 1"),
        (lambda: solve_lp(MODEL, start={"camp": "1/3"}), "add up to 1"),
        (lambda: solve_lp(MODEL, exact=False, tolerance=1e-17), "misses the tolerance"),
        (lambda: solve_lp(ring(601), "1/2", exact=True), "up to 600 states"),
        (lambda: check_flow(MODEL, None, 0, [1, 2]), "2 occupancies for 4 actions"),
        (lambda: check_flow(MODEL, None, 0, {"camp": {"harvest": 1}}), "has no action"),
        (lambda: check_flow(MODEL, None, 0, {}, prices={"travel": 1}), "price but no budget"),
        (lambda: check_flow(MODEL, None, [float("nan"), 0], {}, tolerance=1), "nan"),
        (lambda: policy_from_flow(MODEL, [1, -1, 0, 0]), "“travel” in “camp” is negative"),
        (lambda: value_plane(ring(3), "1/2"), "needs two states"),
        (lambda: deterministic_flows(ring(13), "1/2"), "too many to list"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_suggested_budget_is_rounded_up():
    model = MDP.from_outcomes([("s", "only", "s", 1, 0)])
    with pytest.raises(InfeasibleBudgetError, match=r"A budget of 1\.33334 is enough"):
        solve_budget(model, "1/4", {"only": 1})


def test_an_unvisited_state_takes_the_given_action():
    assert policy_from_flow(MODEL, [5, 0, 0, 0], "return") == {"camp": "gather", "mine": "return"}


@pytest.mark.parametrize("gain", [Fraction(1, 10**90), 10**90])
@pytest.mark.parametrize("gamma", [Fraction(1, 2), 1 - Fraction(1, 10**30)])
def test_numbers_beyond_floats_stay_exact(gamma, gain):
    solution = solve_budget(ring(8, gain), gamma, {"go": "3/2"}, start="0")
    assert (solution.objective, solution.prices) == (gain * Fraction(3, 2), {"go": gain})


@pytest.mark.parametrize("rescue", [True, False])
@pytest.mark.parametrize("rare", ["1e-40", "9e-10"])
def test_a_rare_cost_still_breaks_a_budget_of_zero(monkeypatch, rare, rescue):
    """Going on pays 1 more than stopping, but may lead to a repair."""
    if not rescue:
        monkeypatch.setattr(precision, "RESCUE_STATES", 0)
    rows = [("s", "stop", "end", 1, -2), ("s", "go", "end", 1 - Fraction(rare), -1), ("s", "go", "broken", rare, -1)]
    model = MDP.from_outcomes([*rows, ("broken", "repair", "end", 1, 0)], ["end"], start="s")
    try:
        best = solve_budget(model, "1/2", {"repair": 0}, exact=False)
    except PrecisionError:
        assert not rescue
    else:
        assert abs(best.objective + 2) <= best.error_bound <= 1e-3 and best.policy["s"] == "stop" and not best.exact


def test_a_rare_event_and_a_huge_limit_are_solved_in_floats(monkeypatch):
    monkeypatch.setattr(precision, "RESCUE_STATES", 0)
    assert solve_budget(MODEL, None, {"travel": 1, "gather": 1e9}, exact=False).objective == pytest.approx(9.5)
    rare = Fraction(9, 10**10)
    rows = [("s", "wait", "s", 1, 0), ("s", "dig", "s", 1 - rare, 0), ("s", "dig", "gold", rare, 0)]
    model = MDP.from_outcomes([*rows, ("gold", "sell", "s", 1, 10**6)], start="s")
    best = solve_budget(model, "1/2", {"dig": 1}, exact=False)
    assert abs(best.objective - rare / 2 * 10**6) <= best.error_bound <= 1e-6


def test_a_wrong_answer_is_never_returned(monkeypatch):
    def spoiled(solver):
        return lambda *given: replace(answer := solver(*given), x=answer.x[::-1])

    monkeypatch.setattr(budgets, "solve_exactly", spoiled(budgets.solve_exactly))
    monkeypatch.setattr(budgets, "solve_in_floats", spoiled(budgets.solve_in_floats))
    monkeypatch.setattr(precision, "RESCUE_STATES", 0)
    with pytest.raises(ArithmeticError, match="flow"):
        solve_budget(MODEL, None, {"travel": 1})
    with pytest.raises(InputError, match="flow"):
        solve_budget(MODEL, None, {"travel": 1}, exact=False)


def test_the_checker_imports_no_solver():
    program = "import sys, bellmanlab.certificates.flow; print([m for m in sys.modules if '.solvers' in m])"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_a_result_prints_its_policy_and_evidence():
    solution = solve_budget(MODEL, None, {"travel": 1})
    for shown in (repr(solution), solution._repr_html_()):
        assert "gather: 3/5, travel: 2/5" in shown
        assert "at the price 21/13" in shown
    assert "Every price from 21/13 upwards" in repr(solve_budget(MODEL, None, {"travel": 0}))
