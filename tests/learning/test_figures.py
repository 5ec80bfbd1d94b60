"""The exact figures of lessons 5 and 6, which were computed independently of the engine."""

import math
from fractions import Fraction
from itertools import product

import pytest

from bellmanlab import (
    MDP,
    best_epsilon_greedy,
    epsilon_greedy_policy,
    evaluate,
    load,
    policy_loss,
    return_variance,
    solve,
    target_variance,
)
from bellmanlab.learning import Replay, counted_model, expected_sarsa, monte_carlo, q_learning, sarsa, simulate, td
from tests.engine.support import true_value
from tests.learning.support import EXPECT, TRAVEL, last, random_model, texts, walk

PULL = MDP.from_outcomes([("s", "pull", "end", "1/2", 0), ("s", "pull", "end", "1/2", 10)], ["end"], gamma=1)


@pytest.mark.parametrize(
    ("name", "model", "policy"),
    [
        ("walk", load("random-walk"), None),
        ("camp-return-variance", load("camp-mine"), TRAVEL),
        ("random-reward", PULL, None),
    ],
)
def test_values_and_variances(name, model, policy):
    steps = model.with_rewards([int(action >= 0) for action in model.row_action])
    found = {
        "V": evaluate(model, None, policy).values,
        "variance_of_return": return_variance(model, None, policy),
        "variance_of_td_target_at_true_V": target_variance(model, None, policy),
        "expected_steps": evaluate(steps, None, policy).values,
    }
    assert {key: texts(found[key], expect) for key, expect in EXPECT[name].items()} == EXPECT[name]


def test_the_variance_under_a_random_policy_is_that_of_the_returns():
    model = random_model(1).with_details(start="x")
    totals = [episode.total_reward for episode in simulate(model, "uniform", episodes=8000)]
    mean = sum(totals) / len(totals)
    exact = return_variance(model, 1, "uniform")["x"]
    assert sum((total - mean) ** 2 for total in totals) / len(totals) == pytest.approx(exact, rel=0.08)
    assert return_variance(model, 1, "uniform", exact=False)["x"] == pytest.approx(exact)


def test_a_sample_pays_a_real_reward():
    assert {episode.total_reward for episode in simulate(PULL, episodes=40)} == {0, 10}


def test_td_by_hand():
    episodes = [walk(*"CDE", "right exit"), walk(*"CBCDE", "right exit")]
    result = last(td(Replay(episodes), 1, step_size="1/10", initial="1/2", exact=True))
    assert texts(result.values, "CDEB") == EXPECT["walk-td-by-hand"]["V"]


def test_first_and_every_visit():
    replay = Replay([[("s", "a", 1, "s"), ("s", "a", 1, "s"), ("s", "a", 1, "end")]])
    first, every = (last(monte_carlo(replay, 1, every_visit=each, exact=True)).values["s"] for each in (False, True))
    assert {"first_visit": str(first), "every_visit": str(every)} == EXPECT["visits"]


def test_batch():
    episodes = [[("A", "go", 0, "B"), ("B", "go", 0, "end")], *[[("B", "go", 1, "end")]] * 6, [("B", "go", 0, "end")]]
    expect = EXPECT["batch"]
    assert texts(last(monte_carlo(Replay(episodes), 1, exact=True)).values, "AB") == expect["monte_carlo"]
    assert texts(evaluate(counted_model(episodes), 1, None).values, "AB") == expect["td"]
    replayed = last(td(Replay(episodes), 1, episodes=8000, step_size=0.01)).values
    assert [replayed["A"], replayed["B"]] == pytest.approx([0.75, 0.75], abs=0.01)


def test_cliff():
    model, expect = load("cliff"), EXPECT["cliff"]
    optimum, best = solve(model), best_epsilon_greedy(model, 1, "1/10")
    exploring = evaluate(model, 1, epsilon_greedy_policy(model, optimum.q, "1/10"))
    assert str(optimum.values["s0"]) == expect["optimum"]
    assert exploring.values["s0"] == pytest.approx(float(expect["epsilon_greedy_on_optimal_Q"]), abs=1e-8)
    assert best.values["s0"] == pytest.approx(float(expect["best_epsilon_greedy"]), abs=1e-8)
    assert str(evaluate(model, 1, best.greedy).values["s0"]) == expect["its_greedy_route"]
    assert policy_loss(model, 1, best.greedy)["s0"] == 2
    assert policy_loss(model, 1, "up")["s0"] == math.inf


@pytest.mark.parametrize("epsilon", [Fraction(0), Fraction(3, 10), Fraction(1)])
@pytest.mark.parametrize("seed", range(3))
def test_no_epsilon_greedy_policy_beats_the_best(seed, epsilon):
    model = random_model(seed)

    def soft(state, chosen):
        actions = model.actions(state)
        return {action: epsilon / len(actions) + (1 - epsilon) * (action == chosen) for action in actions}

    choices = product(*map(model.actions, "xyz"))
    values = [true_value(model, model.gamma, dict(zip("xyz", map(soft, "xyz", each), strict=True))) for each in choices]
    best = best_epsilon_greedy(model, None, epsilon)
    assert dict(best.values) == {state: max(value[state] for value in values) for state in model.states}
    assert dict(best.q) == dict(evaluate(model, None, best.policy).q)


@pytest.mark.parametrize("learner", [q_learning, sarsa, expected_sarsa])
def test_one_update(learner):
    # Three episodes bring Q to the given figures: a step of 1/2 from 0 leaves half of the reward.
    before = [[("s", "a", 4, "end")], [("t", "first", 8, "end")], [("t", "second", 0, "end")]]
    settings = {"step_size": "1/2", "epsilon": "1/5", "exact": True}
    expect = EXPECT["one-update"]

    def after(episode):
        return str(last(learner(Replay([*before, episode]), "1/2", **settings)).q["s"]["a"])

    assert after([("s", "a", 1, "t"), ("t", "second", 0, "end")]) == expect[learner.__name__]
    assert after([("s", "a", 1, "end")]) == expect["if_the_move_ended_the_episode"]
    if learner is not sarsa:
        assert after([("s", "a", 1, "t")]) == expect[learner.__name__]
