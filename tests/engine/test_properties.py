"""On random models: the methods agree with brute force, every bound holds, and the checker catches tampering."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bellmanlab import (
    InputError,
    PrecisionError,
    check_optimal,
    evaluate,
    evaluation_sweeps,
    finite_horizon,
    modified_policy_iteration,
    policy_iteration,
    solve,
    value_iteration,
)
from bellmanlab.arithmetic.choice import bellman_operator
from bellmanlab.certificates.plan import check_plan
from tests.engine.support import discounts, distance, gauss, models, seeded, true_optimum, true_value

NEARLY_ONE = 1 - Fraction(1, 10**15)
episodic = models(st.sampled_from([0, 0, 0, 0, -1, -1, -2, 1]), st.sampled_from([True, True, True, False]))
guesses = st.lists(st.integers(-30, 30), min_size=5, max_size=5)


@seeded
@given(models(), discounts)
def test_the_methods_agree_with_brute_force(model, gamma):
    best, solution, floats = true_optimum(model, gamma), solve(model, gamma), solve(model, gamma, exact=False)
    assert solution.values == best == true_value(model, gamma, solution.policy)
    assert list(policy_iteration(model, gamma, "uniform"))[-1].values == best
    assert distance(list(policy_iteration(model, gamma, exact=False))[-1].values, best) < 1e-9
    assert distance(floats.values, best) <= floats.error_bound <= 1e-6
    assert distance(floats.values, true_value(model, gamma, floats.policy)) <= floats.error_bound
    for state in model.nonterminal:
        q = {a: sum(p * (r + gamma * best[t]) for t, p, r in model.outcomes(state, a)) for a in model.actions(state)}
        assert solution.q[state] == q
        assert set(floats.optimal_actions[state]) >= {a for a in q if q[a] == best[state]}
        assert solution.optimal_actions[state] == tuple(a for a in q if q[a] == best[state])


@seeded
@given(models(), discounts, guesses)
def test_every_bound_holds(model, gamma, guess):
    best, options = true_optimum(model, gamma), {"initial": guess[: len(model.states)], "rounds": 3}
    for step in [
        *value_iteration(model, gamma, **options),
        *value_iteration(model, gamma, order=model.states, **options),
        *modified_policy_iteration(model, gamma, sweeps=2, **options),
    ]:
        assert distance(step.values, best) <= step.error_bound
        assert all(step.lower[state] <= best[state] <= step.upper[state] for state in best)
        assert distance(true_value(model, gamma, step.greedy), best) <= step.loss_bound


@seeded
@given(models(), discounts)
def test_modified_policy_iteration_lies_between_the_other_two(model, gamma):
    def second(sweeps):
        return list(modified_policy_iteration(model, gamma, sweeps=sweeps, rounds=1))[1].values

    first, plain = value_iteration(model, gamma, rounds=1)
    assert second(0) == plain.values
    assert distance(second(30), true_value(model, gamma, first.greedy)) <= gamma**31 * 5 / (1 - gamma)


@seeded
@given(models(), discounts, st.sampled_from([None, "uniform"]))
def test_truncated_evaluation_proves_only_true_improvements(model, gamma, policy):
    evaluation = evaluate(model, gamma, policy)
    truth = true_value(model, gamma, evaluation.policy)
    assert evaluation.values == truth
    assert distance(evaluate(model, gamma, policy, exact=False).values, truth) < 1e-9
    for sweep in evaluation_sweeps(model, gamma, policy, rounds=8):
        assert distance(sweep.values, truth) <= sweep.error_bound
        for state, actions in sweep.proven.items():
            for action in actions:
                assert true_value(model, gamma, {**evaluation.policy, state: action})[state] > truth[state]


@seeded
@given(models(), discounts, st.data())
def test_the_checker_rejects_tampering(model, gamma, data):
    solution = solve(model, gamma)
    assert check_optimal(model, gamma, dict(solution.values), dict(solution.policy))
    state, sign = data.draw(st.sampled_from(model.states)), data.draw(st.sampled_from([-1, 1]))
    for size, tolerance in [(Fraction(1, 10**40), None), (Fraction(2, 10**6), 1e-6)]:
        assert check_optimal(model, gamma, solution.values, tolerance=tolerance)
        wrong = {**solution.values, state: solution.values[state] + sign * size}
        assert not check_optimal(model, gamma, wrong, tolerance=tolerance)
        assert not check_optimal(model, gamma, solution.values.array + sign * size, tolerance=tolerance)
    for action in set(model.actions(state)) - set(solution.optimal_actions.get(state, ())):
        verdict = check_optimal(model, gamma, solution.values, {**solution.policy, state: action})
        assert verdict["attained"].fails_in == (state,)


def loop_trends(model):
    """Whether some policy has a loop that gains, or one whose rewards cancel without being 0, by trying them all."""
    trends, states = set(), model.nonterminal
    for choice in product(*map(model.actions, states)):
        policy = dict(zip(states, choice, strict=True))
        reached = {state: {state} for state in model.states}
        for _, state in product(states, states):
            reached[state] = reached[state].union(*(reached[each] for each in model.next_states(state, policy[state])))
        value = true_value(model, NEARLY_ONE, policy)
        for state in states:
            if all(state in reached[each] for each in reached[state]) and model.expected_reward(state, policy[state]):
                trends.add("gains" if value[state] > 10**6 else "loses" if value[state] < -(10**6) else "swings")
    return trends


@settings(seeded, max_examples=200)
@given(episodic)
def test_total_reward_is_the_limit_of_discounting(model):
    limit = true_optimum(model, NEARLY_ONE)
    try:
        solution = solve(model, 1)
    except InputError as error:
        assert ("gains" if "gaining" in str(error) else "swings") in loop_trends(model)
        with pytest.raises(InputError):
            solve(model, 1, exact=False)
        return
    assert "gains" not in loop_trends(model)
    assert solution.dead_ends == tuple(state for state in model.states if limit[state] < -(10**6))
    finite = {state: value for state, value in limit.items() if state not in solution.dead_ends}
    attained = true_value(model, NEARLY_ONE, solution.policy)
    assert all(abs(value - solution.values[s]) + abs(value - attained[s]) < 1e-8 for s, value in finite.items())
    floats = solve(model, 1, exact=False)
    assert floats.dead_ends == solution.dead_ends
    assert all(abs(solution.values[s] - Fraction(floats.values[s])) <= floats.error_bound <= 1e-6 for s in finite)
    assert check_optimal(model, 1, dict(solution.values), dict(solution.policy))
    for shift in (-1, 1) if finite else ():
        assert not check_optimal(model, 1, solution.values.array + shift)
    for state in model.states:
        for wrong in (inf, -inf, -(10**9), solution.values[state] + 1):
            claim = {**solution.values, state: wrong}
            assert bool(check_optimal(model, 1, claim, solution.policy)) == (claim == solution.values)


def arriving_value(model, policy, start):
    """The policy's total from the start, or −∞ unless it is sure to reach a terminal state."""
    met = [start] if start in policy else []
    for state in met:
        met += [each for each in model.next_states(state, policy[state]) if each in policy and each not in met]
    chances = [model.next_states(state, policy[state]) for state in met]
    rows = [
        [(state == other) - ways.get(other, 0) for other in met] + [model.expected_reward(state, policy[state])]
        for state, ways in zip(met, chances, strict=True)
    ]
    return -inf if (values := gauss(rows)) is None else [*values, 0][0]


@settings(seeded, max_examples=100)
@given(episodic.filter(lambda model: model.terminal))
def test_must_arrive_gives_the_best_policy_that_is_sure_to_end(model):
    states = model.nonterminal
    policies = [dict(zip(states, each, strict=True)) for each in product(*map(model.actions, states))]
    best = {state: max(arriving_value(model, policy, state) for policy in policies) for state in model.states}
    try:
        solution = solve(model, 1, must_arrive=True)
    except InputError as error:
        assert "gaining" in str(error) and max(true_optimum(model, NEARLY_ONE).values()) > 10**6
        return
    assert solution.values == best == {state: arriving_value(model, solution.policy, state) for state in model.states}
    floats = solve(model, 1, exact=False, must_arrive=True)
    assert floats.values == pytest.approx(best, abs=floats.error_bound)
    assert check_optimal(model, 1, best, must_arrive=True)
    for state in model.states:
        for wrong in (-inf, -(10**9), best[state] + 1):
            claim = {**best, state: wrong}
            assert bool(check_optimal(model, 1, claim, must_arrive=True)) == (claim == best)


@settings(seeded, max_examples=150)
@given(episodic, st.sampled_from([None, "uniform"]))
def test_a_policy_is_endless_only_where_it_is(model, policy):
    evaluation = evaluate(model, 1, policy)
    limit = true_value(model, NEARLY_ONE, evaluation.policy)
    assert evaluate(model, 1, policy, exact=False).endless == evaluation.endless
    for state, value in evaluation.values.items():
        if value is not None:
            assert abs(value - limit[state]) < 1e-8
        else:
            why = evaluation.endless[state]
            growth = limit[why.loop] / 10**6
            assert why.trend == ("gains" if growth > 1 else "loses" if growth < -1 else "swings")


@seeded
@given(models(), st.sampled_from([0, Fraction(1, 2), 1]), st.integers(0, 3))
def test_a_finite_horizon_matches_the_decision_tree(model, gamma, horizon):
    def worth(state, time, actions):
        if time == horizon or state in model.terminal:
            return 2 * (state == "s0")
        return max(
            sum(p * (r + gamma * worth(t, time + 1, actions)) for t, p, r in model.outcomes(state, action))
            for action in actions(state, time)
        )

    plan = finite_horizon(model, gamma, horizon, final={"s0": 2})
    for state in model.states:
        assert plan.values[state] == worth(state, 0, lambda s, _: model.actions(s))
        assert plan.values[state] == worth(state, 0, lambda s, time: [plan.policy_at[time][s]])


@seeded
@given(models(), discounts, st.integers(1, 30))
def test_a_plan_is_bounded_in_floats_and_tampering_shows(model, gamma, horizon):
    truth, rough = (finite_horizon(model, gamma, horizon, exact=exact) for exact in (True, False))
    assert max(map(distance, truth.values_at, rough.values_at)) <= rough.error_bound <= 1e-6
    values = [each.array.copy() for each in truth.values_at]
    values[horizon // 2][0] += Fraction(1, 10**30)
    verdict = check_plan([bellman_operator(model, gamma)] * horizon, values[:-1], values[1:], truth.policy_at, None)
    assert not verdict and verdict.error_bound >= Fraction(1, 10**30)
    with suppress(PrecisionError):  # Even the nearest floats may miss this tolerance.
        closer = finite_horizon(model, gamma, horizon, exact=False, tolerance=rough.error_bound / 2)
        assert max(map(distance, truth.values_at, closer.values_at)) <= closer.error_bound <= rough.error_bound / 2
