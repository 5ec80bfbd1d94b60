"""What callers label is read by its labels, and results answer to their own keys."""

import gymnasium
import pandas as pd
import pytest

import bellmanlab
from bellmanlab import InputError, evaluate, finite_horizon, from_functions, learning, load, solve

CAMP = load("camp-mine")


def test_a_series_of_values_is_read_by_its_labels_unless_it_has_none():
    # One step before (0, 10): travelling gives -2 + 10, and harvesting 4 + 3/5 of 10.
    for final in (pd.Series({"mine": 10, "camp": 0}), pd.Series([0, 10])):
        assert dict(finite_horizon(CAMP, 1, 1, final=final).values) == {"camp": 8, "mine": 10}


@pytest.mark.parametrize("features", [pd.Series({"mine": 2, "camp": 1}), pd.DataFrame({"x": {"mine": 2, "camp": 1}})])
def test_features_are_read_by_their_labels(features):
    policy = {"camp": "travel", "mine": "harvest"}
    assert list(learning.expected_update(CAMP, "4/5", policy, features).fixed_point) == [6]


def test_dead_ends_are_the_callers_own_states():
    moves = {(0, 0): {"out": (0, 1), "in": (1, 1)}, (1, 1): {"stay": (1, 1)}, (0, 1): {}}
    model = from_functions((0, 0), moves.get, lambda state, action: [(moves[state][action], 1, -1)])
    dead, endless = solve(model, 1).dead_ends, evaluate(model, 1, {(0, 0): "out", (1, 1): "stay"}).endless
    assert list(dead) == list(endless) == [(1, 1)]
    for found in (dead, endless):
        assert ((1, 1) in found, "(1, 1)" in found, (0, 0) in found) == (True, True, False)
    assert endless["(1, 1)"] is endless[1, 1]


def test_a_learned_action_goes_straight_to_its_environment():
    environment = gymnasium.make("FrozenLake-v1")
    *_, last = learning.q_learning(environment, 0.9, episodes=3, seed=1)
    observation, _ = environment.reset(seed=0)
    assert environment.action_space.contains(last.policy[observation])
    assert list(last.q[observation]) == [0, 1, 2, 3]


@pytest.mark.parametrize("name", ["count_policies", "optimal_ranges", "scan_discounts", "to_csv", "to_toml"])
def test_a_name_is_not_a_model(name):
    with pytest.raises(InputError, match="not a model"):
        getattr(bellmanlab, name)("camp-mine")


@pytest.mark.parametrize(
    "call",
    [
        lambda: solve(CAMP, progress=1),
        lambda: list(bellmanlab.value_iteration(CAMP, rounds=1, order=3)),
        lambda: learning.Replay(3),
        lambda: learning.expected_update(CAMP, "4/5", "uniform", 3),
        lambda: CAMP.with_rewards(3),
    ],
)
def test_a_number_in_place_of_something_else_is_refused(call):
    with pytest.raises(InputError):
        call()


def test_a_state_or_action_called_none_is_not_taken_for_a_default():
    model = bellmanlab.from_functions(
        0, lambda state: {0: ["go", None], 1: ["go"], None: []}[state], lambda state, _: [(None if state else 1, 1, 5)]
    )
    assert bellmanlab.solve_lp(model, "1/2").objective == 7.5
    assert model.with_details(start=None).start is None
    assert next(bellmanlab.policy_iteration(model, "1/2")).policy[0] == "go"
