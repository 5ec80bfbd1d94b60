"""Ordinary models that must be answered with no options, each against an answer worked out another way."""

import inspect
import re
from fractions import Fraction
from math import inf

import gymnasium
import numpy as np
import pytest
import scipy.sparse
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from scipy.optimize import linprog

import bellmanlab as bl
from bellmanlab.certificates.optimality import check_undiscounted
from bellmanlab.certificates.rounding import Bracket
from bellmanlab.certificates.tolerance import Tolerance
from bellmanlab.model import optional
from bellmanlab.model.starters import starter_paths
from bellmanlab.solvers import precision
from benchmarks import engine_models
from benchmarks.engine_peers import STORM_CASES, sparse_rows, storm
from tests.engine.support import distance

both = pytest.mark.parametrize("exact", [True, False])
P, R = np.array([[[0.5, 0.5], [0, 1]], [[0.2, 0.8], [1, 0]]]), np.array([[5, 10], [-1, 2.0]])


@pytest.fixture
def no_rescue(monkeypatch):
    monkeypatch.setattr(precision, "RESCUE_STATES", 0)


def iterated(model, gamma, sweeps):
    matrix, v = sparse_rows(model), np.zeros(len(model.states))
    for _ in range(sweeps):
        v = np.maximum.reduceat(model.float_rewards + gamma * (matrix @ v), model.first_row[:-1])
    return v


@pytest.mark.parametrize("name", starter_paths())
def test_a_starter_model_stays_exact(name):
    model = bl.load(name)
    results = bl.solve(model, 0.9), bl.evaluate(model, 0.9, "uniform"), bl.finite_horizon(model, 0.9, 5)
    assert all(each.exact != model.scaled for each in (*results, bl.solve_lp(model, 0.9), bl.solve_average(model)))


def test_long_fractions_give_way_to_floats():
    model = engine_models.grid(40, "0.2", "0.99")
    solution, evaluation = bl.solve(model), bl.evaluate(model, policy="uniform")
    assert (solution.exact, evaluation.exact) == (False, False) and evaluation.error_bound < 1e-6
    assert np.abs(solution.values.array - iterated(model, 0.99, 300)).max() <= solution.error_bound + 1e-9
    plan = bl.finite_horizon(bl.load("camp-mine"), horizon=2000)
    assert not plan.exact and abs(plan.values["camp"] - 90 / 11) <= plan.error_bound < 1e-9


def test_a_tolerance_in_the_place_of_exact_is_refused():
    with pytest.raises(bl.InputError, match="tolerance=1e-6"):
        bl.solve(bl.load("camp-mine"), 0.9, 1e-6)


def test_the_discount_may_be_left_out_everywhere():
    model = bl.load("camp-mine")
    assert bl.solve_budget(model, budgets={"travel": 1}).objective == Fraction(19, 2)
    assert bl.check_optimal(model, values=["90/11", "140/11"])
    with pytest.raises(bl.InputError, match="`policy` is missing"):
        bl.evaluate(model, 0.9)


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_a_huge_penalty_does_not_widen_the_bound(no_rescue, gamma):
    rows = [("s", "slow", "s", 0.5, -1), ("s", "slow", "end", 0.5, -1), ("s", "fast", "end", 1, -1.5)]
    model = bl.MDP.from_outcomes([("s", "ruin", "end", 1, -1e30), *rows], ["end"])
    solution = bl.solve(model, gamma, exact=False)
    assert solution.optimal_actions["s"] == ("fast",) and abs(solution.values["s"] + 1.5) <= solution.error_bound
    *_, last = bl.policy_iteration(model, gamma, "slow", exact=False)
    assert last.policy["s"] == "fast"
    others = bl.finite_horizon(model, gamma, 9, exact=False), bl.evaluate(model, gamma, "fast", exact=False)
    others += (bl.solve_average(model, exact=False), bl.solve_budget(model, 0.9, {"fast": 0.5}, exact=False))
    assert max(each.error_bound for each in (solution, *others)) < 1e-10


def test_the_default_tolerance_allows_for_large_and_small_values(no_rescue):
    transitions, rewards, _ = engine_models.queue(600)
    unit = iterated(bl.from_arrays(transitions, rewards, axes="sat"), 0.99, 3500)
    for size in (1e-12, 1e9):
        solution = bl.solve(bl.from_arrays(transitions, size * rewards, axes="sat"), 0.99, exact=False)
        assert solution.error_bound < 1e-8 * size * 100
        assert solution.values.array == pytest.approx(size * unit, abs=1e-9 * size)


@both
def test_a_value_too_small_for_floats_is_within_the_bound(exact):
    rare = Fraction(1, 10**390)
    model = bl.MDP.from_outcomes([("s", "a", "end", rare, "1e190"), ("s", "a", "end", 1 - rare, 0)], ["end"])
    tiny = bl.MDP.from_outcomes([("s", "a", "s", 1, "1e-400")])
    for each, gamma, truth in ((model, 0.5, "1e-200"), (tiny, 1 - Fraction(1, 10**20), "1e-380")):
        solution = bl.solve(each, gamma, exact)
        assert distance({"s": truth}, solution.values) <= solution.error_bound


@both
def test_a_dead_end_is_worth_minus_infinity(exact):
    rows = [("home", "ford", "town", 0.9, -1), ("home", "ford", "mud", 0.1, -1), ("home", "road", "town", 1, -5)]
    for trap in ([("mud", "push", "mud", 1, -1)], [("mud", "push", "rut", 1, 1), ("rut", "slide", "mud", 1, -2)]):
        solution = bl.solve(model := bl.MDP.from_outcomes(rows + trap, ["town"], start="home"), 1, exact)
        assert (solution.start_value, solution.values["mud"], solution.q["home"]["ford"]) == (-5, -inf, -inf)
        assert solution.optimal_actions["home"] == ("road",) and "dead end" in repr(solution)
        assert bl.check_optimal(model, 1, {**solution.values, "mud": "-inf"}, solution.policy)
    assert not bl.check_optimal(model, 0.9, solution.values)["finite"].holds
    gaining = bl.MDP.from_outcomes([*rows, ("mud", "push", "rut", 1, 2), ("rut", "slide", "mud", 1, -1)], ["town"])
    assert bl.check_optimal(gaining, 1, dict(solution.values))["dead ends"].fails_in == ("mud", "rut")


@both
def test_a_policy_can_be_required_to_arrive(exact):
    model = bl.MDP.from_outcomes([("out", "wait", "out", 1, 0), ("out", "walk", "home", 1, -1)], ["home"])
    solution = bl.solve(model, 1, exact, must_arrive=True)
    assert (solution.values["out"], solution.policy["out"], bl.solve(model, 1, exact).values["out"]) == (-1, "walk", 0)
    assert not bl.check_optimal(model, 1, {"out": 0}, must_arrive=True)


def test_policy_iteration_finds_a_proper_start():
    *_, last = bl.policy_iteration(bl.load("two-corners"))
    assert last.values["s1"] == -2


@pytest.mark.parametrize("scipy_is_there", [True, False])
def test_a_lake_with_plateaus(no_rescue, monkeypatch, scipy_is_there):
    model = bl.from_gymnasium(gymnasium.make("FrozenLake-v1", desc=generate_random_map(56, 0.9, seed=1)))
    if not scipy_is_there:
        monkeypatch.setattr(optional, "has_scipy", lambda: False)
    solution = bl.solve(model, 1, exact=False)
    assert np.abs(solution.values.array - iterated(model, 1, 12_000)).max() <= solution.error_bound + 1e-9 < 1e-6


@both
def test_the_gambler_may_stake_nothing(exact):
    solution = bl.solve(engine_models.gambler(64), exact=exact)
    assert distance({16: "4/25", 32: "2/5", 48: "16/25"}, solution.values) <= solution.error_bound


@pytest.mark.parametrize("case", [STORM_CASES[0], STORM_CASES[3]], ids=lambda case: case.name)
def test_storm_agrees_exactly(case):
    from stormpy import Rational

    built, question = case.built(Rational)
    theirs = storm(built, question, built.nr_states)["exact"]().result
    assert list(np.abs(bl.solve(case.model(), 1).values.array[: built.nr_states])) == list(theirs)


@both
def test_each_period_may_have_its_own_model(exact):
    early = bl.MDP.from_outcomes([("new", "keep", "worn", 1, 3), ("new", "sell", "sold", 1, 7)], ["sold", "worn"])
    late = bl.MDP.from_outcomes([("worn", "keep", "scrap", 1, 2), ("worn", "sell", "sold", 1, 5)], ["sold", "scrap"])
    plan = bl.finite_horizon([early, late], 1, exact=exact)
    assert (plan.values["new"], plan.policy_at[0]["new"], plan.policy_at[1]["worn"]) == (8, "keep", "sell")
    assert bl.finite_horizon([early, late], 1, final={"scrap": 10}, exact=exact).values["new"] == 15
    with pytest.raises(bl.InputError, match="“camp”, which period 1 does not have"):
        bl.finite_horizon([bl.load("camp-mine"), late], 1)


@both
def test_a_final_state_may_be_forbidden(exact):
    plan = bl.finite_horizon(bl.from_arrays(P, R, axes="sat"), 1, 2, final=[0, -np.inf], exact=exact)
    assert [list(each.array) for each in plan.values_at] == [[12, -inf], [-inf, 2], [0, -inf]]


def test_a_queue_with_two_budgets(no_rescue):
    places, gamma = 60, 0.999
    pairs = [(x, serve, admit) for x in range(places) for serve in (2, 5, 8) for admit in (0, 3, 6, 9)]
    rows, balance = [], scipy.sparse.lil_array((places, len(pairs)))
    for column, (x, serve, admit) in enumerate(pairs):
        up, down = (10 - serve) * admit * (x < places - 1), serve * (10 - admit) * (x > 0)
        balance[x, column] += 1
        for y, percent in ((x + 1, up), (x - 1, down), (x, 100 - up - down)):
            if percent:
                rows.append((x, (serve, admit), y, Fraction(percent, 100), -x))
                balance[y, column] -= gamma * percent / 100
    costs = {
        "service": {(x, (serve, admit)): serve**2 / 100 for x, serve, admit in pairs},
        "lost": {(x, (serve, admit)): (10 - admit) / 10 for x, serve, admit in pairs},
    }
    amounts, start = [list(cost.values()) for cost in costs.values()], np.eye(1, places)[0]
    best = linprog([x for x, _, _ in pairs], amounts, [300, 500], balance.tocsr(), start)
    model = bl.MDP.from_outcomes(rows, costs=costs, start=0)
    ours = bl.solve_budget(model, gamma, {"service": 300, "lost": 500}, exact=False)
    assert ours.objective == pytest.approx(-best.fun, abs=1e-5) and ours.spent["lost"] <= 500


def test_every_result_prints_for_states_and_actions_of_any_kind():
    model = bl.from_functions((0, 0), lambda _: [1, 2], lambda s, a: [(((s[0] + a) % 3, 0), 1, a * s[0])], gamma=0.5)
    results = [bl.solve(model), bl.solve_average(model), bl.finite_horizon(model, horizon=2), bl.bellman_step(model)]
    results += [
        bl.evaluate(model, policy="uniform"),
        bl.evaluate_average(model, 1),
        bl.solve_budget(model, None, {2: 1}),
    ]
    assert all("(2, 0)" in repr(each) and "(2, 0)" in each._repr_html_() for each in results)


@pytest.mark.parametrize("wrong", [0.4 - 1e-5, 0.4 + 1e-5, -inf])
@pytest.mark.parametrize("bracket", [None, "true", "as wrong"])
def test_the_float_checker_rejects_tampering_at_discount_one(bracket, wrong):
    rows = [("s", "wait", "s", 1, 0), ("s", "bet", "end", 0.4, 1), ("s", "bet", "end", 0.6, 0)]
    model = bl.MDP.from_outcomes(rows, ["end"])
    operator, policy, steps = bl.bellman_operator(model, 1, False), bl.as_policy(model, "bet"), np.array([1.0, 0.0])

    def verdict(value):
        upper = bracket and Bracket(np.array([0.4 if bracket == "true" else max(value, 0), 0.0]), steps)
        return check_undiscounted(operator, np.array([value, 0.0]), policy, Tolerance(1e-6), steps, upper)

    assert verdict(0.4) and not verdict(wrong)


def test_every_public_name_resolves_and_each_function_documents_its_arguments():
    functions = [each for name in bl.__all__ if inspect.isfunction(each := getattr(bl, name))]
    own = [each for each in functions if re.search("solvers|certificates|arithmetic|symbolic", each.__module__)]
    assert len(own) > 20 and bl.learning.q_learning and bl.__version__
    for function in own:
        assert all(f" {name}: " in function.__doc__ for name in inspect.signature(function).parameters), function


def test_a_gambler_with_hundreds_of_stakes(no_rescue):
    # Bold play is optimal below even odds: a quarter of the goal must be doubled twice.
    solution = bl.solve(engine_models.gambler(640), exact=False)
    assert distance({160: "4/25", 320: "2/5", 480: "16/25"}, solution.values) <= solution.error_bound < 1e-9
