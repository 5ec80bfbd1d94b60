"""Questions that look forward: a policy over a horizon, where it leads, and several totals at once."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bellmanlab as bl
from tests.engine.support import distance, models, seeded

HALF = Fraction(1, 2)
MOVES = [
    ("well", "wait", "well", "3/4", 10),
    ("well", "wait", "sick", "1/4", 10),
    ("sick", "treat", "well", "1/2", 100),
    ("sick", "treat", "dead", "1/2", 100),
    ("sick", "wait", "dead", 1, 20),
]
COHORT = bl.MDP.from_outcomes(MOVES, ["dead"], minimise=True, start="well", costs={"beds": {"treat": 3}})
TREAT = {"sick": "treat"}


def paths(model, state, steps):
    """Every path of the uniform policy: its probability, its rewards and where it ends."""
    if not steps or state in model.terminal:
        yield 1, [0] * steps, state
        return
    for action in model.actions(state):
        for target, chance, reward in model.outcomes(state, action):
            for later, rewards, end in paths(model, target, steps - 1):
                yield chance * later / len(model.actions(state)), [reward, *rewards], end


@settings(seeded, max_examples=30)
@given(models(), st.sampled_from([0, HALF, 1]), st.integers(0, 3))
def test_the_total_and_the_distribution_are_those_of_all_paths(model, gamma, steps):
    totals, ends = dict.fromkeys(model.states, 0), {state: dict.fromkeys(model.states, 0) for state in model.states}
    for state in model.states:
        for chance, rewards, end in paths(model, state, steps):
            totals[state] += chance * sum(gamma**t * r for t, r in enumerate([*rewards, 2 * (end == "s0")]))
            ends[state][end] += chance
    exact, rough = (
        bl.evaluate(model, gamma, "uniform", horizon=steps, final={"s0": 2}, exact=e) for e in (None, False)
    )
    assert exact.values == totals and distance(rough.values, totals) <= rough.error_bound < 1e-12
    for state in model.states:
        assert bl.markov_chain(model, "uniform").distribution(steps, state) == ends[state]
        assert distance(bl.markov_chain(model, "uniform", exact=False).distribution(steps, state), ends[state]) < 1e-14


@pytest.mark.parametrize("start", [{"well": HALF, "sick": 0.5}, [0.5, 0.5, 0], pd.Series({"sick": 0.5, "well": 0.5})])
def test_a_cohort_may_start_spread_out(start):
    assert bl.markov_chain(COHORT, TREAT).distribution(1, start) == {"well": 5 / 8, "sick": 1 / 8, "dead": 1 / 4}


@pytest.mark.parametrize("steps", [10**4, 10**15, 10**15 + 1, 10**30])
def test_very_many_steps_of_a_slow_leak(steps):
    leak = Fraction(1, 10**15)
    moves = [("a", "go", "b", 1 - leak, 0), ("a", "go", "end", leak, 0), ("b", "go", "a", 1, 0)]
    shares = bl.markov_chain(bl.MDP.from_outcomes(moves, ["end"]), "go").distribution(steps, "a")
    logarithm = (steps + 1) // 2 * np.log1p(-1e-15)
    expected = {"a": 0, "b": 0, "ab"[steps % 2]: np.exp(logarithm), "end": -np.expm1(logarithm)}
    assert dict(shares) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_long_horizon_goes_on_in_floats_and_an_endless_one_is_refused():
    model = bl.MDP.from_outcomes([("on", "go", "on", "0.999", 1), ("on", "go", "off", "0.001", 1)], ["off"])
    found = bl.evaluate(model, 1, "go", horizon=20_000)
    assert not found.exact and abs(found.values["on"] - 1000 * (1 - 0.999**20_000)) <= found.error_bound < 1e-6
    for exact in None, True:
        with pytest.raises(bl.TooLargeError):
            bl.evaluate(model, 1, "go", horizon=10**12, exact=exact)


def test_a_cohorts_costs_keep_their_sign_beside_its_other_totals():
    # Over three steps from "well", a patient is well 1 + 3/4 + 11/16 times and sick 1/4 + 3/16 times.
    well, sick = Fraction(39, 16), Fraction(7, 16)
    own = bl.evaluate_quantities(COHORT, 1, TREAT, horizon=3)
    assert {name: each.start_value for name, each in own.items()} == {"cost": 10 * well + 100 * sick, "beds": 3 * sick}
    forms = [
        {"well": 1, "sick": HALF},
        {"well": 1, "sick": {"treat": HALF, "wait": 9}},
        [1, 0.5, 0],
        np.array([[1, 0], [9, 0.5], [0, 0]]),
        pd.Series({"sick": 0.5, "well": 1}),
        pd.DataFrame({"treat": {"sick": 0.5}, "wait": {"sick": 9, "well": 1}}),
    ]
    for form in forms:
        assert bl.evaluate_quantities(COHORT, 1, TREAT, {"q": form}, horizon=3)["q"].start_value == well + sick / 2
    # For life, from "sick": half are cured, and then are well for 8 years and sick for 2.
    totals = bl.evaluate_quantities(COHORT, 1, TREAT, {"years": 1, "treatments": "treat"}, start="sick")
    assert (totals["years"].start_value, totals["treatments"].start_value) == (6, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bl.evaluate(COHORT, 1, TREAT, horizon=2.5), "not a number of steps"),
        (lambda: bl.evaluate(COHORT, 1, TREAT, final=1), "needs a horizon"),
        (lambda: bl.markov_chain(COHORT, TREAT).distribution(-1), "not a number of steps"),
        (lambda: bl.markov_chain(COHORT, TREAT).distribution(1, "wel"), "well"),
        (lambda: bl.markov_chain(COHORT, TREAT).distribution(1, {"well": 1000}), "add up to 1"),
        (lambda: bl.evaluate_quantities(COHORT, 1, TREAT, {"q": {"dead": 1}}), "terminal"),
        (lambda: bl.evaluate_quantities(COHORT, 1, TREAT, {"q": {"sik": 1}}), "sick"),
        (lambda: bl.evaluate_quantities(COHORT, 1, TREAT, {"q": [1, 2]}), "2 values for 3 states"),
        (lambda: bl.evaluate_quantities(COHORT, 1, TREAT, ["beds"]), "must be a table"),
    ],
)
def test_a_slip_is_named(call, message):
    with pytest.raises(bl.InputError, match=message):
        call()
