"""Average reward, against the reference figures, brute force over policies, and Storm."""

import json
import random
from fractions import Fraction
from itertools import product
from math import inf

import numpy as np
import pytest
import stormpy
from hypothesis import given, settings
from hypothesis import strategies as st

import bellmanlab as bl
from benchmarks.engine_peers import storm_model
from tests.engine.support import REPO, distance, models, plain, seeded, true_value

FIGURES = {each["id"]: each for each in json.loads((REPO / "tests/reference/figures-4-7.json").read_text("utf-8"))}
both = pytest.mark.parametrize("exact", [True, False])


def figure(name):
    given, expect = (FIGURES[f"average-{name}"][part] for part in ("given", "expect"))
    if "rows" in given:
        return bl.MDP.from_outcomes([row.strip().split(",") for row in given["rows"].split(";")]), given, expect
    return bl.load(given.get("model", "queue")), given, expect


@pytest.mark.parametrize("name", ["gather-harvest", "gather-return", "travel-harvest", "travel-return", "periodic"])
def test_a_policy_has_the_reference_gain_and_bias(name):
    model, given, expect = figure(name)
    result = bl.evaluate_average(model, given.get("policy"))
    assert (plain(result.gain), plain(result.bias)) == (expect["gain"], expect["bias"])
    assert distance(bl.evaluate_average(model, given.get("policy"), exact=False).bias, expect["bias"]) < 1e-12


@both
def test_the_reference_optima(exact):
    model, _, expect = figure("optimum")
    best = bl.solve_average(model, exact=exact)
    assert best.policy == expect["policy"] and best.certified and best.exact == exact
    assert abs(best.gain["camp"] - Fraction(expect["gain"])) <= best.error_bound < 1e-12
    model, _, expect = figure("two-classes")
    best = bl.solve_average(model, exact=exact)
    assert best.policy["fork"] == expect["policy"]["fork"]
    assert distance(best.gain, expect["gain"]) <= best.error_bound < 1e-12 > distance(best.bias, expect["bias"])
    model, _, expect = figure("bias-decides")
    best = bl.solve_average(model, exact=exact)
    assert best.policy["door"] == "take" and distance(best.bias, expect["take"]["bias"]) < 1e-12


def test_a_queue_has_a_best_limit():
    model, _, expect = figure("queue")
    for limit, gain in expect["gain_by_limit"].items():
        policy = {state: "admit" if int(state) < int(limit) else "refuse" for state in model.states}
        assert str(bl.evaluate_average(model, policy).gain["0"]) == gain
    best = bl.solve_average(model)
    assert str(best.gain["0"]) == expect["gain_by_limit"][expect["best_limit"]]
    assert list(best.policy.values()).index("refuse") == int(expect["best_limit"])


def test_relative_value_iteration_brackets_the_gain():
    model, _, expect = figure("brackets")
    for step, row in zip(bl.relative_value_iteration(model, rounds=4), expect["rounds"], strict=True):
        assert plain([step.low, step.high]) == [row["low"], row["high"]]
        assert list(step.v) == [Fraction(value) - Fraction(row["V"][0]) for value in row["V"]]
    model, _, _ = figure("periodic")
    assert {step.span for step in bl.relative_value_iteration(model, rounds=6)} == {2}
    *_, last = bl.relative_value_iteration(model, rounds=6, stay="1/2", reference="night")
    assert (last.low, last.high, dict(last.values)) == (1, 1, {"day": 1, "night": 0})


def true_gain_and_bias(model, policy):
    """From V = g/ε + h + O(ε) at two discounts 1 − ε. Both are short fractions, so the nearest short ones are they."""
    small = Fraction(1, 10**60)
    near, nearer = (true_value(model, 1 - each, policy) for each in (small, small / 2))
    gain = {state: (near[state] * small).limit_denominator(10**20) for state in near}
    return gain, {state: (2 * near[state] - nearer[state]).limit_denominator(10**20) for state in near}


@st.composite
def chains(draw):
    """Few outcomes and few rewards, so that periods, several classes and ties are common."""
    size, rows = draw(st.integers(2, 4)), []
    for state, action in product(range(size), "ab"):
        targets = draw(st.lists(st.sampled_from([state, *range(state // 2, size)]), min_size=1, max_size=2))
        reward = draw(st.integers(-1, 1))
        rows += [(state, action, target, Fraction(1, len(targets)), reward) for target in targets]
    return bl.MDP.from_outcomes(rows).by_name()


@settings(seeded, max_examples=80)
@given(chains() | models())
def test_the_policy_is_best_in_gain_and_then_in_bias(model):
    states = model.nonterminal
    policies = [dict(zip(states, each, strict=True)) for each in product(*map(model.actions, states))]
    results = [true_gain_and_bias(model, policy) for policy in policies]
    gain = {state: max(g[state] for g, _ in results) for state in model.states}
    bias = {state: max(h[state] for g, h in results if g == gain) for state in model.states}
    best, floats = bl.solve_average(model), bl.solve_average(model, exact=False)
    assert (best.gain, best.bias) == (gain, bias) == true_gain_and_bias(model, best.policy)
    assert distance(floats.gain, gain) <= floats.error_bound < 1e-9 > distance(floats.bias, bias)
    assert bl.check_average(model, floats.gain, floats.bias, floats.policy, witness=floats.witness, tolerance=1e-9)
    for policy, result in list(zip(policies, results, strict=True))[:6]:
        assert result == (gain, bias) or not bl.check_average(model, *result, policy)
    mixed = bl.evaluate_average(model, "uniform")
    assert (mixed.gain, mixed.bias) == true_gain_and_bias(model, mixed.policy)


@settings(seeded, max_examples=30)
@given(chains(), st.data())
def test_the_checker_rejects_tampering(model, data):
    best, floats = bl.solve_average(model), bl.solve_average(model, exact=False)
    state, sign = data.draw(st.sampled_from(model.states)), data.draw(st.sampled_from([-1, 1]))
    g, h, tiny = best.gain, best.bias, Fraction(sign, 10**30)
    assert bl.check_average(model, g, h, best.policy)
    assert bl.check_average(model, g, h, best.policy, witness=best.witness)
    for claim in (
        ({**g, state: g[state] + tiny}, h),
        (g.array + tiny, h),
        (g, {**h, state: h[state] + tiny}),
        (g, h.array + tiny),
        ({**g, state: sign * inf}, h),
        (g, {**h, state: sign * inf}),
    ):
        assert not bl.check_average(model, *claim, best.policy, witness=best.witness)
    for wrong in ({**floats.gain, state: floats.gain[state] + sign * 2e-6}, floats.gain.array + sign * 2e-6):
        assert not bl.check_average(model, wrong, floats.bias, floats.policy, witness=floats.witness, tolerance=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_storm_agrees(seed):
    draw, rows = random.Random(seed), []
    for state, action in product(range(40), "ab"):
        block = state // 8 * 8  # A move stays in its block or goes on to a later one, so the gain differs by state.
        targets = draw.sample(range(block, block + 8 if draw.random() < 0.95 else 40), draw.randint(1, 2))
        reward = draw.randint(0, 9) + 4 - state // 8
        rows += [(state, action, target, Fraction(1, len(targets)), reward) for target in targets]
    model = bl.MDP.from_outcomes(rows)
    (question,) = stormpy.parse_properties("Rmax=? [LRA]")
    theirs = stormpy.model_checking(storm_model(model, float), question)
    for exact in (True, False):
        ours = bl.solve_average(model, exact=exact).gain.array.astype(float)
        assert ours == pytest.approx([theirs.get_value(state) for state in range(40)], abs=1e-4)


def test_a_long_queue_is_solved_in_floats():
    size = 3000
    rows = [
        (n, action, target, chance, (10 * (target > n)) - n)
        for n in range(size)
        for action, up in (("admit", min(n + 1, size - 1)), ("refuse", n))
        for target, chance in ((up, "2/5"), (max(n - 1, 0), "3/5"))
    ]
    best = bl.solve_average(bl.MDP.from_outcomes(rows), exact=False)
    assert np.abs(best.gain.array - 162 / 65).max() <= best.error_bound < 1e-6
