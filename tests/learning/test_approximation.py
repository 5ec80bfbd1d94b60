"""Linear TD and policy gradients: the reference figures, finite differences, and samples against their exact means."""

from fractions import Fraction
from random import Random
from statistics import fmean, pvariance

import numpy as np
import pytest
import sympy

from bellmanlab import MDP, InputError, PrecisionError, evaluate, load
from bellmanlab.learning import expected_update, linear_td, policy_gradient, reinforce, softmax_policy, td
from tests.learning.support import EXPECT, TRAVEL, last, random_model

CAMP, LINE = load("camp-mine"), {"camp": 1, "mine": 2}
CORRIDOR = MDP.from_outcomes(
    [
        (state, action, target, 1, -1)
        for state, left, right in [("1", "1", "2"), ("2", "3", "1"), ("3", "2", "end")]
        for action, target in [("left", left), ("right", right)]
    ],
    ["end"],
    gamma=1,
    start="1",
)


def formula(text, **values):
    return Fraction(str(sympy.sympify(text).subs({name: sympy.Rational(str(v)) for name, v in values.items()})))


def is_right(state, action):
    return action == "right"


def test_camp_linear():
    update = expected_update(CAMP, None, TRAVEL, LINE)
    found = {
        "A": update.matrix[0, 0],
        "b": update.vector[0],
        "td_fixed_point": update.fixed_point[0],
        "best_fit": update.best_fit[0],
        "squared_error_td": update.squared_error(update.fixed_point),
        "squared_error_best": update.squared_error(update.best_fit),
    }
    assert {key: str(value) for key, value in found.items()} == EXPECT["camp-linear"]


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("share", [Fraction(0), Fraction(1, 2), Fraction(7, 10), Fraction(71, 100), Fraction(1)])
def test_camp_linear_off_policy(share, exact):
    expect = EXPECT["camp-linear-off-policy"]
    update = expected_update(CAMP, None, TRAVEL, LINE, {"camp": share, "mine": 1 - share}, exact=exact)
    assert update.matrix[0, 0] == pytest.approx(formula(expect["A"], d=share))
    assert update.fixed_point[0] == pytest.approx(formula(expect["td_fixed_point"], d=share))
    assert update.stable == (share < Fraction(expect["diverges_above"]))


def test_at_the_threshold_there_is_no_fixed_point():
    update = expected_update(CAMP, None, TRAVEL, LINE, {"camp": 12, "mine": 5})
    assert (update.fixed_point, update.stable) == (None, False)


@pytest.mark.parametrize("gamma", [Fraction(2, 5), Fraction(1, 2), Fraction(3, 5)])
def test_two_w(gamma):
    model = MDP.from_outcomes([("one", "go", "two", 1, 0), ("two", "go", "two", 1, 0)], start="one")
    features, expect = {"one": 1, "two": 2}, EXPECT["two-w"]
    factor = formula(expect["factor_per_update"], a="1/10", g=gamma)
    update = expected_update(model, gamma, None, features, {"one": 1})
    assert update.step(1, "1/10") == (factor,)
    assert update.stable == (gamma <= Fraction(expect["diverges_above"]))
    sampled = linear_td(model, gamma, None, features, initial=1, step_size="1/10", max_steps=1, episodes=3, exact=True)
    assert last(sampled).weights == (factor**3,)


@pytest.mark.parametrize("exact", [True, False])
def test_baird(exact):
    model = MDP.from_outcomes([(state, "solid", 6, 1, 0) for state in range(7)])
    features = np.column_stack([np.diag([2] * 6 + [1]), [1] * 6 + [2]])
    update = expected_update(model, "99/100", None, features, "uniform", exact=exact)
    assert f"{update.eigenvalues[0].real:.6f}" == EXPECT["baird"]["least_eigenvalue_of_A"]
    assert not update.stable
    assert expected_update(model, "99/100", None, features, exact=exact).stable
    assert expected_update(model, "1/2", None, features, "uniform", exact=exact).stable


def test_the_exact_verdict_on_stability_agrees_with_the_eigenvalues():
    draw, verdicts = Random(0), []
    for _ in range(60):
        model = MDP.from_outcomes([(state, "go", draw.randrange(5), 1, 1) for state in range(5)])
        features = [[draw.randint(-3, 3) for _ in range(3)] for _ in range(5)]
        update = expected_update(model, "0.95", None, features, {state: draw.randint(1, 4) ** 3 for state in range(5)})
        verdicts.append(update.stable)
        assert update.stable == (np.linalg.eigvals(update.matrix.astype(float)).real.min() > 0)
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(("size", "is_mixed"), [(6, True), (40, False)])
def test_a_repeated_eigenvalue_is_within_its_bound(exact, size, is_mixed):
    # On a line A = (I − γN)/n with a nilpotent N, so every eigenvalue is 1/n. Reflecting the features keeps them.
    model = MDP.from_outcomes([(state, "go", state + 1, 1, 1) for state in range(size)], [size])
    features = np.eye(size + 1, size, dtype=int) - is_mixed * Fraction(2, size) * (np.arange(size + 1) < size)[:, None]
    update = expected_update(model, "9/10", None, features.tolist(), "uniform", exact=exact)
    assert len(update.eigenvalues) == size
    assert np.abs(update.eigenvalues - 1 / size).max() <= update.eigenvalue_error_bound < 1e-8


@pytest.mark.parametrize("exact", [True, False])
def test_complex_eigenvalues_are_within_their_bound(exact):
    model = MDP.from_outcomes([(state, "go", (state + 1) % 4, 1, 1) for state in range(4)])
    update = expected_update(model, "1/2", None, None, exact=exact)
    expected = np.array([1, 2 - 1j, 2 + 1j, 3]) / 8  # (1 − γω)/4 for each fourth root of unity ω
    assert np.abs(update.eigenvalues - expected).max() <= update.eigenvalue_error_bound < 1e-12


def test_eigenvalues_that_cannot_be_proved_are_refused():
    model = MDP.from_outcomes([(state, "go", state + 1, 1, 1) for state in range(50)], [50])
    update = expected_update(model, "9/10", None, np.eye(51, 50) - 0.04 * (np.arange(51) < 50)[:, None], "uniform")
    with pytest.raises(PrecisionError):
        _ = update.eigenvalues


def test_a_table_is_the_special_case_of_a_feature_for_each_state():
    model, settings = random_model(0), {"episodes": 20, "step_size": 0.3}
    assert dict(last(linear_td(model, None, "uniform", None, **settings)).values) == pytest.approx(
        dict(last(td(model, None, "uniform", **settings)).values)
    )
    update = expected_update(model, None, "uniform", None)
    assert dict(update.values(update.fixed_point)) == dict(evaluate(model, None, "uniform").values)


@pytest.mark.parametrize("seed", range(2))
def test_linear_td_nears_the_fixed_point(seed):
    model, features = random_model(seed), {"x": (1, 0), "y": (1, 1), "z": (0, 2)}
    learned = last(linear_td(model, None, "uniform", features, episodes=8000, step_size=lambda n: 10 / (n + 100)))
    assert learned.weights == pytest.approx(expected_update(model, None, "uniform", features).fixed_point, abs=0.1)


def test_divergence_is_reported():
    with pytest.raises(InputError, match="grown without bound"):
        last(linear_td(CAMP.with_details(start="camp"), None, TRAVEL, LINE, max_steps=1, step_size=1, episodes=2000))


def test_corridor():
    expect = EXPECT["corridor"]

    def coin(p):
        return {state: {"right": p, "left": 1 - p} for state in "123"}

    for p in (Fraction(1, 20), Fraction(1, 2), Fraction(19, 20)):
        assert evaluate(CORRIDOR, 1, coin(p)).values["1"] == formula(expect["value"], p=p)
        slope = formula(str(sympy.diff(expect["value"], "p")), p=p)
        assert policy_gradient(CORRIDOR, 1, coin(p), is_right) == (slope * p * (1 - p),)
    assert [str(evaluate(CORRIDOR, 1, coin(Fraction(k, 20))).values["1"]) for k in (19, 1)] == [
        expect["at_19/20"],
        expect["at_1/20"],
    ]
    theta = 0.0
    for _ in range(25):
        policy = softmax_policy(CORRIDOR, theta, is_right)
        theta += 0.2 * policy_gradient(CORRIDOR, 1, policy, is_right, exact=False)[0]
    assert float(policy["1"]["right"]) == pytest.approx(float(sympy.sympify(expect["best_p"])))
    assert evaluate(CORRIDOR, 1, policy).values["1"] == pytest.approx(float(sympy.sympify(expect["best_value"])))


@pytest.mark.parametrize(
    "features", [None, lambda state, action: [action == "a", (action == "b") * "xyz".index(state)]]
)
@pytest.mark.parametrize(("seed", "gamma"), [(0, "4/5"), (1, 1)])
def test_the_gradient_agrees_with_finite_differences(seed, gamma, features):
    model = random_model(seed).with_details(start={"x": "1/4", "z": "3/4"})
    size = len(policy_gradient(model, gamma, "uniform", features))
    theta, step = np.random.default_rng(seed).normal(size=size), 1e-4

    def value(weights):
        values = evaluate(model, gamma, softmax_policy(model, weights, features), exact=False).values
        return values["x"] / 4 + values["z"] * 3 / 4

    differences = [(value(theta + step * unit) - value(theta - step * unit)) / (2 * step) for unit in np.eye(size)]
    for exact in (True, False):
        gradient = policy_gradient(model, gamma, softmax_policy(model, theta, features), features, exact=exact)
        assert [*map(float, gradient)] == pytest.approx(differences, abs=1e-6)


def test_reinforce_samples_the_gradient_and_a_baseline_only_lowers_the_noise():
    model = random_model(1).with_details(start="x")
    exact = policy_gradient(model, None, "uniform", exact=False)
    noise = []
    for baseline in (False, True):
        samples = [each.gradient for each in reinforce(model, baseline=baseline, step_size=0, episodes=4000)]
        assert [*map(fmean, zip(*samples, strict=True))] == pytest.approx(exact, abs=0.08)
        noise.append(sum(map(pvariance, zip(*samples, strict=True))))
    assert noise[1] < noise[0]


def test_reinforce_finds_the_corridors_coin():
    learned = last(reinforce(CORRIDOR, 1, is_right, initial=-2, step_size=0.001, episodes=2000))
    assert learned.policy["1"]["right"] == pytest.approx(2 - 2**0.5, abs=0.06)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ({"camp": 1}, "no features for “mine”"),
        ({"camp": 1, "mine": (1, 2)}, "“mine” has 2 features, and the first has 1"),
    ],
)
def test_bad_features_are_named(features, message):
    with pytest.raises(InputError, match=message):
        expected_update(CAMP, None, TRAVEL, features)
