"""Badly conditioned models: wells, slow leaks and probabilities down to 1e-15. Floats are held against fractions."""

import random
from fractions import Fraction
from itertools import accumulate, islice
from operator import mul

import numpy as np
import pytest
import scipy.sparse

import bellmanlab as bl
from bellmanlab import learning
from bellmanlab.arithmetic import factorisation
from bellmanlab.arithmetic.chain import Chain
from bellmanlab.solvers import long_run, precision, stationary
from tests.engine.support import distance, true_optimum, true_value

REWARDS = 0, 0, 1, -1, 2, Fraction(1, 3), -(10**6), Fraction(1, 10**15)
NEARLY_ONE = 1 - Fraction(1, 10**9)


def leaky_models(count, ends=None):
    """Seeded models whose probabilities differ by up to 15 powers of ten. Half of them are given in floats."""
    for seed in range(count):
        draw = random.Random(seed)
        size, rows = draw.randint(2, 5), []
        terminal = [size] * (draw.random() < 0.4 if ends is None else ends)
        number = draw.choice([float, Fraction])
        for state in range(size):
            for action in "ab"[: draw.randint(1, 2)]:
                targets = draw.choices([state, *range(size), *terminal], k=draw.randint(1, 3))
                weights = [Fraction(draw.randint(1, 9), 10 ** draw.choice([0, 0, 3, 8, 12, 15])) for _ in targets]
                reward, total = draw.choice(REWARDS), sum(weights)
                rows += [(state, action, t, number(w / total), reward) for t, w in zip(targets, weights, strict=True)]
        yield bl.MDP.from_outcomes(rows, terminal)


def birth_and_death(up, down, rewards=None):
    """The chain, and its stationary distribution by detailed balance in fractions."""
    matrix = scipy.sparse.diags_array([down, up], offsets=[-1, 1]).tocsr()
    matrix += scipy.sparse.diags_array(1 - matrix.sum(axis=1))
    weights = [1, *accumulate((Fraction(str(u)) / Fraction(str(d)) for u, d in zip(up, down, strict=True)), mul)]
    total, rewards = sum(weights), np.arange(len(weights)) / len(up) if rewards is None else rewards
    return bl.from_arrays([matrix], rewards, axes="ast"), np.array([float(each / total) for each in weights])


def two_wells():
    """Players copy the best reply, and err with probability 0.1."""
    up = [(100 - n) / 100 * (0.05 + 0.9 * (3 * n >= 99)) for n in range(100)]
    return birth_and_death(up, [n / 100 * (0.05 + 0.9 * (3 * (n - 1) < 99)) for n in range(1, 101)])


def four_states():
    rare = 5e-15
    return birth_and_death([rare, 2 / 3 * (1 - rare), (1 - rare) / 3], [(1 - rare) / 3, 2 / 3 * rare, rare])


def deep_wells():
    """The way from one well to the other is less likely than the smallest float."""
    return birth_and_death([1e-15] * 30 + [0.5] * 30, [0.5] * 30 + [1e-15] * 29 + [2e-15])


def long_wells():
    return birth_and_death([0.2] * 1200 + [0.25] * 1200, [0.25] * 1200 + [0.2] * 1200)


@pytest.mark.parametrize("chain", [two_wells, four_states, deep_wells, long_wells])
def test_every_stationary_probability_of_a_chain_with_wells_is_accurate(chain):
    model, expected = chain()
    shares = bl.markov_chain(model, None, exact=False).stationary[0]
    assert np.allclose(shares, expected, rtol=1e-11, atol=1e-300)


@pytest.mark.parametrize("chain", [two_wells, four_states, long_wells])
def test_the_gain_of_a_chain_with_wells(chain):
    model, shares = chain()
    found = bl.evaluate_average(model, None, exact=False)
    assert found.gain.array == pytest.approx(shares @ np.linspace(0, 1, len(shares)), rel=1e-11)


def test_the_best_way_between_two_wells_is_found_where_the_bias_dwarfs_the_gain():
    # Only the time spent at the top pays, so in each state the best action has the better odds of moving up.
    half, down = 400, 0.25
    ups = [np.repeat(each, half) for each in ([0.2, 0.29], [0.19, 0.3])]
    actions = [birth_and_death(up, [down] * 2 * half)[0] for up in ups]
    matrices = [bl.markov_chain(each, None).matrix for each in actions]
    best = bl.solve_average(bl.from_arrays(matrices, np.arange(2 * half + 1) == 2 * half, axes="ast"), exact=False)
    shares = birth_and_death(np.maximum(*ups), [down] * 2 * half)[1]
    assert np.asarray(best.policy)[:-1].tolist() == [0] * half + [1] * half and best.has_best_bias
    assert best.gain.array == pytest.approx(shares[-1], rel=1e-9)


def test_a_bias_beyond_the_range_of_floats_is_refused():
    with pytest.raises(bl.PrecisionError):
        bl.evaluate_average(deep_wells()[0], None, exact=False)


def test_a_large_chain_is_solved_as_a_linear_system_only_where_that_is_proved(monkeypatch):
    monkeypatch.setattr(stationary, "FEW_STATES", 0)
    monkeypatch.setattr(stationary, "THIN", 0)
    for model, expected in (two_wells(), four_states(), birth_and_death([0.3] * 50, [0.4] * 50)):
        assert np.abs(bl.markov_chain(model, None, exact=False).stationary[0].array - expected).sum() < 1e-9


def test_a_dense_chain_that_nearly_falls_apart():
    # A walk on a graph with symmetric weights visits each node in proportion to the weight of its edges.
    weights = np.random.default_rng(0).random((300, 300))
    weights[:100, 100:] *= 1e-15
    weights = np.triu(weights) + np.triu(weights).T
    model = bl.from_arrays([weights / weights.sum(axis=1, keepdims=True)], np.zeros(300), axes="ast")
    assert np.allclose(bl.markov_chain(model, None).stationary[0], weights.sum(axis=1) / weights.sum(), 1e-11, 0)


def test_the_bias_chooses_where_floats_blur_the_gain():
    chances = {"A": 0.00010607196533861785, "C": 0.00045983775183415184, "B": 0.9994340902828271}
    rows = [("A", "stay", "A", 1, 1), ("B", "wait", "B", 1, 0), ("B", "go", "C", 1, 2), ("C", "pay", "A", 1, -(10**6))]
    rows += [("C", "circle", target, chance, 0) for target, chance in chances.items()]
    best = bl.solve_average(bl.MDP.from_outcomes(rows, ["elsewhere"]))
    assert best.policy["C"] == "circle" and best.has_best_bias
    assert best.bias["C"] == pytest.approx((chances["B"] - 1) / chances["A"], abs=1e-9)


def test_the_gamblers_ruin_has_its_gain_although_a_policy_can_linger():
    top, rows = 20_001, []  # too long for fractions
    for good in 0.6, 0.4:
        moves = scipy.sparse.diags_array([[1 - good] * top, [good] * top], offsets=[-1, 1]).tolil()
        moves[0, 1] = moves[top, top - 1] = 0
        moves[0, 0] = moves[top, top] = 1
        rows.append(moves.tocsr())
    model = bl.from_arrays(rows, np.arange(top + 1) == top, axes="ast")
    best = bl.solve_average(model)
    assert np.abs(best.gain.array - (1 - (2 / 3) ** np.arange(top + 1))).max() <= best.error_bound < 1e-8
    assert bl.check_average(model, best.gain, best.bias, best.policy, witness=best.witness, tolerance=1e-8)
    assert not best.has_best_bias and "too close for floats" in str(best)


def test_three_queues_are_solved_without_a_factorisation_that_fills_in(monkeypatch):
    room = 26
    own = np.arange(room**3)
    i, j, k = own // room**2, own // room % room, own % room

    def move(can, step):
        return scipy.sparse.csr_array((np.ones(len(own)), (own, np.where(can, own + step, own))), (len(own),) * 2)

    shared = 0.12 * move(i < room - 1, room**2) + 0.18 * move((j > 0) & (k < room - 1), 1 - room) + 0.35 * move(0, 0)
    actions = [shared + 0.35 * move((i > 0) & (j < room - 1), room - room**2), shared + 0.35 * move(k > 0, -1)]
    factorised, sparse_lu = [], factorisation._sparse_lu
    monkeypatch.setattr(factorisation, "_sparse_lu", lambda system: factorised.append(system.size) or sparse_lu(system))
    best = bl.solve_average(bl.from_arrays(actions, -(i + j + k), axes="ast"))
    # For any h, the best gain lies between the least and the largest entry of Th − h.
    change = np.maximum(*(each @ best.bias.array for each in actions)) - (i + j + k) - best.bias.array
    assert np.abs(change - best.gain[0]).max() < 1e-6 and max(factorised, default=0) < 15_000


def true_gain_and_bias(model, policy):
    """From V = g/ε + h + O(ε), at discounts 1 − ε so near 1 that no leak of 1e-15 can tell."""
    small = Fraction(1, 10**300)
    near, nearer = (true_value(model, 1 - each, policy) for each in (small, small / 2))
    return {s: near[s] * small for s in near}, {s: 2 * near[s] - nearer[s] for s in near}


def by_name(result):
    return dict(zip(result.model.states, result.array.tolist(), strict=True))


def named(policy):
    return {state: policy.probabilities(state) for state in policy.model.nonterminal}


def test_a_policys_long_run_is_within_its_bounds():
    for model in leaky_models(40):
        rough, exact = (bl.markov_chain(model, "uniform", exact=exact) for exact in (False, True))
        assert np.allclose(rough.stationary, exact.stationary, rtol=1e-13, atol=0)
        assert np.allclose(rough.distribution(9), exact.distribution(9), rtol=1e-13, atol=0)
        found = bl.evaluate_average(model, "uniform", exact=False)
        gain, bias = true_gain_and_bias(model, named(found.policy))
        assert distance(by_name(found.gain), gain) <= found.error_bound + 1e-150 <= 1e-4
        assert distance(by_name(found.bias), bias) <= found.bias_error_bound + 1e-150
        assert found.bias_error_bound <= 1e-10 * max(1e6, *map(abs, bias.values()))


def test_the_policy_in_floats_has_exactly_the_best_gain_and_bias():
    for model in leaky_models(80):
        rough, best = bl.solve_average(model, exact=False), bl.solve_average(model, exact=True)
        own = bl.evaluate_average(model, rough.policy, exact=True)
        assert (own.gain, own.bias) == (best.gain, best.bias) and rough.has_best_bias
        assert distance(rough.gain, best.gain) <= rough.error_bound
        assert distance(rough.bias, best.bias) <= rough.bias_error_bound


@pytest.mark.parametrize("gamma", [Fraction(1, 2), NEARLY_ONE])
def test_the_bounds_of_each_step_allow_for_rounding(gamma):
    for model in leaky_models(20):
        best, uniform = true_optimum(model, gamma), true_value(model, gamma, named(bl.as_policy(model, "uniform")))
        # From the nearest floats to the fixed point, the residual is nothing but rounding.
        step = bl.bellman_step(model, gamma, best, exact=False)
        assert distance(by_name(step.values), best) <= step.error_bound
        assert all(step.lower[state] <= best[state] <= step.upper[state] for state in best)
        assert distance(true_value(model, gamma, named(step.greedy)), best) <= step.loss_bound
        sweep = next(bl.evaluation_sweeps(model, gamma, "uniform", initial=uniform, exact=False))
        assert distance(by_name(sweep.values), uniform) <= sweep.error_bound
        gains = bl.solve_average(model, exact=True)
        relative = next(bl.relative_value_iteration(model, initial=gains.bias, exact=False))
        assert all(relative.low <= gain <= relative.high for gain in gains.gain.values())


def finite(result):
    return {state: value for state, value in result.items() if value is not None}


@pytest.mark.parametrize("gamma", [NEARLY_ONE, 1])
def test_values_and_variances_agree_with_fractions(gamma):
    for model in leaky_models(40, ends=True):
        rough, exact = (bl.evaluate(model, gamma, "uniform", exact=exact) for exact in (False, True))
        assert rough.endless == exact.endless
        assert distance(finite(rough.values), exact.values) <= rough.error_bound
        if exact.endless:
            continue
        (first,) = islice(bl.policy_iteration(model, gamma, "uniform", exact=False), 1)
        assert distance(first.values, exact.values) <= first.error_bound
        for variance in bl.target_variance, bl.return_variance:
            try:
                truth = variance(model, gamma, "uniform", exact=True)
            except bl.InputError:  # Rewards that cancel for ever have no finite variance.
                with pytest.raises(bl.InputError, match="without bound"):
                    variance(model, gamma, "uniform", exact=False)
                continue
            found = variance(model, gamma, "uniform", exact=False)
            assert distance(found, truth) <= max(1e-6, 1e-8 * max(truth.values()))


def test_a_horizon_in_floats_is_within_its_bound_and_misses_no_optimal_action():
    for model in leaky_models(20):
        rough, exact = (bl.evaluate(model, 1, "uniform", horizon=20, exact=exact) for exact in (False, True))
        assert distance(rough.values, exact.values) <= rough.error_bound
        rough, exact = (bl.finite_horizon(model, 1, 20, exact=exact) for exact in (False, True))
        assert distance(rough.values, exact.values) <= rough.error_bound
        assert (rough.optimal_actions_at[0].array >= exact.optimal_actions_at[0].array).all()


def test_a_loop_that_gains_very_slowly_is_not_said_to_swing():
    for last, trend in ("-0.99999999999999999999", "gains"), ("-1", "swings"), ("-1.00000000000000000001", "loses"):
        model = bl.MDP.from_outcomes([("a", "go", "b", 1, 1), ("b", "go", "a", 1, last)])
        assert bl.evaluate(model, 1, "go", exact=False).endless["a"].trend == trend


@pytest.mark.parametrize("gamma", [Fraction(9, 10), NEARLY_ONE])
def test_discounted_visits_agree_with_the_exact_occupancy(gamma):
    for model in leaky_models(20):
        operator, start = bl.bellman_operator(model, gamma, exact=False), model.states[0]
        found = stationary.visits(Chain(operator, bl.as_policy(model, "uniform")), operator.vector({start: 1}))
        expected = np.asarray(bl.occupancy(model, gamma, "uniform", start).visits) * ~model.is_terminal
        assert np.abs(found - expected).sum() <= 1e-8 * expected.sum()


def test_the_visits_behind_a_slow_leak_are_accurate():
    # An episode goes round a and b 1e15 times on average, and then spends as long in c.
    leak = Fraction(1, 10**15)
    moves = [("a", "b", 1), ("b", "a", 1 - leak), ("b", "c", leak), ("c", "c", 1 - leak), ("c", "end", leak)]
    model = bl.MDP.from_outcomes([(s, "go", t, p, 0) for s, t, p in moves], ["end"], start="a")
    update = learning.expected_update(model, "1/2", "go", lambda _: 1, exact=False)
    assert update.weighting.array == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], rel=1e-13)


@pytest.mark.parametrize("has_rival", [False, True])
def test_a_chain_that_is_too_large_for_decimals_is_solved_unless_it_has_a_rival(monkeypatch, has_rival):
    monkeypatch.setattr(long_run, "reading_cost", lambda _: 10**20)
    monkeypatch.setattr(precision, "RESCUE_STATES", 0)
    leak = Fraction(1, 10**15)
    rows = [("a", "go", "a", 1 - leak, 1), ("a", "go", "b", leak, 1)]
    rows += [("b", "go", "b", 1 - 3 * leak, 0), ("b", "go", "a", 3 * leak, 0)]
    if not has_rival:
        best = bl.solve_average(bl.MDP.from_outcomes(rows), exact=False)
        assert abs(best.gain["a"] - 3 / 4) <= best.error_bound < 1e-6
        assert abs(best.bias["a"] - 10**15 / 16) <= best.bias_error_bound
    else:
        rows += [("b", "wait", "b", 1 - 4 * leak, 0), ("b", "wait", "a", 4 * leak, 0)]
        with pytest.raises(bl.PrecisionError):
            bl.solve_average(bl.MDP.from_outcomes(rows), exact=False)


def test_a_chain_with_wells_that_is_too_large_for_decimals_has_its_bias(monkeypatch):
    monkeypatch.setattr(long_run, "reading_cost", lambda _: 10**20)
    model = two_wells()[0]
    rough, exact = (bl.evaluate_average(model, None, exact=exact) for exact in (False, True))
    assert distance(rough.gain, exact.gain) <= rough.error_bound < 1e-6
    assert distance(rough.bias, exact.bias) <= rough.bias_error_bound
