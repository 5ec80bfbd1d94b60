"""On random models, the linear programmes agree with brute force and with HiGHS, and tampering is caught."""

import random
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from bellmanlab import (
    MDP,
    Grid,
    InfeasibleBudgetError,
    budget_curve,
    check_flow,
    occupancy,
    policy_iteration,
    solve_budget,
    solve_lp,
    value_plane,
)
from bellmanlab.solvers.lp import simplex
from tests.engine.support import discounts, distance, models, seeded, true_best, true_optimum, true_value

tied_models = st.one_of(models(), models(st.sampled_from([0, 1])))
amounts = st.fractions(-1, 4, max_denominator=4)


def pairs(model):
    return [(state, action) for state in model.nonterminal for action in model.actions(state)]


@st.composite
def problems(draw, costs=1):
    """A model with named costs, a discount, and a start that often leaves states out."""
    model = draw(tied_models)
    weights = {state: draw(st.integers(index == 0, 2)) for index, state in enumerate(model.nonterminal)}
    start = {state: Fraction(weight, sum(weights.values())) for state, weight in weights.items()}
    named = {f"cost{i}": {pair: draw(st.integers(-1, 2)) for pair in pairs(model)} for i in range(costs)}
    return model.with_details(costs=named, start=start), draw(discounts)


def paying(model, name):
    rows = [(s, a, t, p, model.costs[name][s, a]) for s, a in pairs(model) for t, p, _ in model.outcomes(s, a)]
    return MDP.from_outcomes(rows, model.terminal)


def from_start(model, values):
    return sum(share * values[state] for state, share in model.start.items())


def true_points(model, gamma):
    """(spent, reward) for each deterministic policy."""
    costly = paying(model, "cost0")
    policies = [dict(zip(model.nonterminal, c, strict=True)) for c in product(*map(model.actions, model.nonterminal))]
    return {
        tuple(from_start(model, true_value(each, gamma, policy)) for each in (costly, model)) for policy in policies
    }


def constraint_matrix(model, gamma):
    """A and r, from the model's outcomes alone. Terminal states come last."""
    rows = [(state, model.outcomes(state, action)) for state, action in pairs(model)]
    rows += [(state, [(state, 1, 0)]) for state in model.terminal]
    matrix = np.zeros((len(rows), len(model.states)))
    for line, (state, outcomes) in zip(matrix, rows, strict=True):
        line[model.index(state)] += 1
        for target, chance, _ in outcomes:
            line[model.index(target)] -= gamma * chance
    return matrix, np.array([float(sum(p * r for _, p, r in outcomes)) for _, outcomes in rows])


def highs(model, gamma, budgets):
    matrix, rewards = constraint_matrix(model, gamma)
    costs = [[model.costs[name][pair] for pair in pairs(model)] + [0] * len(model.terminal) for name in budgets]
    start = [model.start.get(state, 0) for state in model.states]
    result = linprog(-rewards, costs, list(budgets.values()), matrix.T, start)
    return -result.fun if result.success else None


@seeded
@given(problems(0))
def test_the_programme_agrees_with_brute_force_and_policy_iteration(problem):
    model, gamma = problem
    best, solution, floats = true_optimum(model, gamma), solve_lp(model, gamma), solve_lp(model, gamma, exact=False)
    assert solution.values == solution.priced_values == best == list(policy_iteration(model, gamma))[-1].values
    assert true_value(model, gamma, solution.policy) == best
    assert solution.objective == from_start(model, best)
    assert sum(solution.visits.values()) == 1 / (1 - gamma)
    assert distance(floats.values, best) <= floats.error_bound <= 1e-6
    assert abs(Fraction(floats.objective) - solution.objective) <= floats.error_bound


@seeded
@given(problems(0))
def test_uniqueness(problem):
    model, gamma = problem
    solution, (matrix, rewards) = solve_lp(model, gamma), constraint_matrix(model, gamma)
    choices = product(*map(model.actions, model.nonterminal))
    flows = [occupancy(model, gamma, dict(zip(model.nonterminal, choice, strict=True))) for choice in choices]
    assert solution.unique_flow == (len({tuple(f.flow.array) for f in flows if f.reward == solution.objective}) == 1)
    best = np.array(solution.values.array, dtype=float)
    box = [(value, value + (not model.start.get(state))) for state, value in zip(model.states, best, strict=True)]
    highest = linprog(-np.ones(len(best)), -matrix, -rewards, bounds=box)
    assert solution.unique_values == ((highest.x - best).max() < 1e-7)
    if len(model.states) == 2:
        face = value_plane(model, gamma).face
        assert (face.corner, face.unique) == (tuple(solution.values.values()), solution.unique_values)


@seeded
@given(problems(), amounts)
def test_one_budget_agrees_with_the_best_lottery(problem, extra):
    model, gamma = problem
    points, curve = true_points(model, gamma), budget_curve(model, gamma, "cost0")
    least, step = min(points)[0], Fraction(1, 10**30)
    assert curve.least == least
    assert all(left.price > right.price for left, right in pairwise(curve.corners))
    for budget in {least, least + abs(extra), *curve.kinks[:2]}:
        solution, best = solve_budget(model, gamma, {"cost0": budget}), true_best(points, budget)
        assert solution.objective == curve(budget) == best == from_start(model, solution.values)
        assert solution.values == true_value(model, gamma, solution.policy)
        assert from_start(model, true_value(paying(model, "cost0"), gamma, solution.policy)) <= budget
        left = None if budget == least else (best - true_best(points, budget - step)) / step
        assert (
            solution.price_interval == curve.prices(budget) == ((true_best(points, budget + step) - best) / step, left)
        )
    with pytest.raises(InfeasibleBudgetError) as refusal:
        solve_budget(model, gamma, {"cost0": least - step})
    assert refusal.value.least == least


@seeded
@given(problems(3), st.lists(amounts, min_size=3, max_size=3))
def test_several_budgets_agree_with_highs(problem, limits):
    model, gamma = problem
    budgets = {name: limit / (2 - 2 * gamma) for name, limit in zip(model.costs, limits, strict=True)}
    if (best := highs(model, gamma, budgets)) is None:
        with pytest.raises(InfeasibleBudgetError) as refusal:
            solve_budget(model, gamma, budgets)
        name, least, given = refusal.value.name, refusal.value.least, {n: budgets[n] for n in refusal.value.given}
        assert highs(model, gamma, given | {name: least + 1e-5}) is not None
        assert highs(model, gamma, given | {name: least - 1e-3}) is None
        with pytest.raises(InfeasibleBudgetError) as rough:
            solve_budget(model, gamma, budgets, exact=False)
        assert (rough.value.name, rough.value.least) == (name, pytest.approx(least, abs=1e-6))
        return
    solution, floats = solve_budget(model, gamma, budgets), solve_budget(model, gamma, budgets, exact=False)
    assert solution.objective == pytest.approx(best, abs=1e-6)
    assert abs(Fraction(floats.objective) - solution.objective) <= floats.error_bound <= 1e-6
    assert list(occupancy(model, gamma, solution.policy).flow.array) == list(solution.flow.array)


@seeded
@given(problems(), st.sampled_from([None, 1e-6]), st.data())
def test_tampering_is_caught(problem, tolerance, data):
    model, gamma = problem
    limit = budget_curve(model, gamma, "cost0").least + 1
    solution = solve_budget(model, gamma, {"cost0": limit})
    nudge = Fraction(1, 10**40 if tolerance is None else 1000)

    def failures(values=(), flow=(), price=solution.prices["cost0"], budget=limit):
        x = [solution.flow[state][action] + dict(flow).get((state, action), 0) for state, action in pairs(model)]
        v = {state: value + dict(values).get(state, 0) for state, value in solution.priced_values.items()}
        verdict = check_flow(
            model, gamma, v, x, budgets={"cost0": budget}, prices={"cost0": price}, tolerance=tolerance
        )
        failed = {each.name for each in (*verdict.conditions, verdict.every_state) if not each.holds}
        assert verdict.holds == (failed <= {"every state"})
        return failed

    state, action = pair = data.draw(st.sampled_from(pairs(model)))
    assert failures() == set()
    assert "inequalities" in failures(values={state: -nudge})
    assert "every state" in failures(values={state: nudge})
    assert failures(values=dict.fromkeys(model.states, nudge)) == {"gap", "every state"}
    assert "flow" in failures(flow={pair: nudge})
    assert "signs" in failures(flow={pair: -solution.flow[state][action] - nudge})
    assert "signs" in failures(price=-nudge)
    assert "budget" in failures(budget=solution.spent["cost0"] - nudge)


def large_model(states, seed):
    draw, rows = random.Random(seed), []
    for state, action in product(range(states), "abc"):
        reward = draw.randint(-3, 3)
        rows += [(str(state), action, str(target), Fraction(1, 3), reward) for target in draw.sample(range(states), 3)]
    return MDP.from_outcomes(rows, start="0")


SLIPPERY = Grid(["....G", ".#...", ".....", "S...."], slip=Fraction(1, 5)).to_mdp()


@pytest.mark.parametrize("model", [large_model(60, 1), SLIPPERY], ids=["random", "grid"])
def test_larger_models_agree_with_highs(model):
    first, second = model.action_names[:2]
    costs = {name: {pair: int(pair[1] == name) for pair in pairs(model)} for name in (first, second)}
    model, budgets = model.with_details(costs=costs), {first: Fraction(1, 2), second: 0}
    assert solve_budget(model, "0.9", budgets).objective == pytest.approx(highs(model, 0.9, budgets), abs=1e-7)
    assert budget_curve(model, "0.9", first)(1) == pytest.approx(highs(model, 0.9, {first: 1}), abs=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_a_bad_guess_costs_only_time(monkeypatch, seed):
    """Random bases are singular, infeasible or merely poor."""
    model, budgets, draw = large_model(6, seed), {"a": 1, "b": 2}, random.Random(seed)
    best = solve_budget(model, "0.9", budgets).objective

    def guess(basis, objective, allowed):
        members = draw.sample(range(len(objective)), len(basis.members)) if allowed.all() else basis.members
        return simplex.ExactBasis(basis.matrix, basis.right, tuple(members))

    monkeypatch.setattr(simplex, "_guess", guess)
    assert solve_budget(model, "0.9", budgets).objective == best
