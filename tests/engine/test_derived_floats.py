"""What is computed from values and visits, in floats, is held against fractions on badly conditioned models."""

import random
from dataclasses import astuple
from fractions import Fraction

import numpy as np
import pytest

import bellmanlab as bl
from bellmanlab.learning import expected_update, policy_gradient
from tests.engine.test_conditioning import NEARLY_ONE, leaky_models


def assert_close(found, truth):
    assert (found is None) == (truth is None)
    if truth is not None:
        assert max(abs(Fraction(a) - b) for a, b in zip(found, truth, strict=True)) <= max(
            1e-6, 1e-8 * max(map(abs, truth))
        )


@pytest.mark.parametrize("gamma", ["9/10", NEARLY_ONE, 1 - Fraction(1, 10**14)])
@pytest.mark.parametrize("weighting", [None, "uniform"])
def test_linear_td_has_the_exact_fixed_point_and_verdict(gamma, weighting):
    draw = random.Random(0)
    for model in leaky_models(25):
        count = draw.randint(1, 3)
        features = {s: [draw.choice([0, 1, 1, 2, 1 + Fraction(1, 10**7)]) for _ in range(count)] for s in model.states}
        try:
            exact = expected_update(model, gamma, "uniform", features, weighting, exact=True)
        except bl.InputError as refusal:
            assert weighting is None and ("never end" in str(refusal) or "more than one" in str(refusal))
            continue
        rough = expected_update(model, gamma, "uniform", features, weighting, exact=False)
        assert rough.stable == exact.stable
        assert_close(rough.fixed_point, exact.fixed_point)
        assert_close(rough.best_fit, exact.best_fit)


@pytest.mark.parametrize("weighting", [None, "uniform"])
def test_many_dependent_features_are_decided_without_fractions(weighting):
    # Each state has a feature of its own and one that it shares, so the fixed point has the true values.
    size = 60
    rows = [(s, "go", (s + step) % size, "1/2", s) for s in range(size) for step in (1, 7)]
    model, features = bl.MDP.from_outcomes(rows), np.hstack([np.eye(size), np.eye(6).repeat(10, axis=0)])
    update = expected_update(model, "0.99", "go", features, weighting)
    assert update.stable
    assert_close(update.fixed_point, [*bl.evaluate(model, "0.99", "go", exact=True).values.values(), *[0] * 6])


@pytest.mark.parametrize("copies", [1, 2])
def test_a_large_update_is_proved_unstable_or_refused(copies):
    # In each pair the feature doubles, and only the first state is updated: A = 1 − 2γ.
    rows = [((pair, half), "go", (pair, 1), 1, 0) for pair in range(50) for half in (0, 1)]
    model, features = bl.MDP.from_outcomes(rows), np.kron(np.eye(50), [[1] * copies, [2] * copies])
    updates = [expected_update(model, gamma, "go", features, [1, 0] * 50) for gamma in ("0.49", "0.51", "0.5")]
    assert updates[0].stable and not updates[1].stable
    with pytest.raises(bl.PrecisionError):
        assert updates[2].stable


@pytest.mark.parametrize("gamma", ["9/10", NEARLY_ONE])
def test_gradients_losses_and_q_agree_with_fractions(gamma):
    for model in leaky_models(40):
        assert_close(*(policy_gradient(model, gamma, "uniform", exact=exact) for exact in (False, True)))
        best, rough = bl.solve(model, gamma, exact=True), bl.solve(model, gamma, exact=False)
        for policy in "uniform", best.policy:
            own = bl.evaluate(model, gamma, policy, exact=True).values
            assert_close(bl.policy_loss(model, gamma, policy).array, (best.values - own).array)
        rounding = 1e-14 * (1e6 + np.abs(rough.values.array).max())
        assert np.abs(rough.q.array - best.q.array).max() <= rough.error_bound + rounding


def test_a_small_loss_is_seen_beside_large_values():
    shares = [0.1 + 1e-7, 0.9]  # They have to be scaled, so the model is solved in floats.
    rows = [(s, a, t, p, 10**15 + Fraction(a, 100)) for s in (0, 1) for a in (0, 1) for t, p in enumerate(shares)]
    assert bl.policy_loss(bl.MDP.from_outcomes(rows), "0.99", [0, 0])[0] == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("tolerance", ["1/20", "1e-12"])
def test_the_first_rounds_in_floats_are_those_of_the_exact_run(tolerance):
    for model in leaky_models(25):
        rough, exact = (bl.first_rounds(model, "1/2", tolerance, exact=exact, limit=70) for exact in (False, True))
        for (earliest, latest), (first, last) in zip(astuple(rough), astuple(exact), strict=True):
            assert earliest == latest == first if first == last else earliest <= first
