"""Environments with masks and arrays, policies for them, the caller's own simulators, and models with costs."""

from collections import defaultdict
from functools import partial
from random import Random
from statistics import fmean

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Discrete, MultiDiscrete, Tuple

from bellmanlab import MDP, InputError, learning
from bellmanlab.learning import Replay, counted_model, monte_carlo, q_learning, reinforce, simulate, td
from bellmanlab.learning.source import Simulator
from bellmanlab.learning.sources import as_source
from tests.learning.support import CONTROL, PREDICTION, last, random_model


class Masked(gymnasium.Env):
    """Two moves. Each state forbids one of three actions, which would pay best; the others cost 1 + their number."""

    observation_space, action_space = Discrete(2), Discrete(3)

    def __init__(self, masks=([0, 1, 1], [1, 0, 1]), strict=True):
        self.masks, self.strict = masks, strict

    def reset(self, seed=None, options=None):
        self.state = 0
        return 0, {"action_mask": np.array(self.masks[0], np.int8)}

    def step(self, action):
        legal, self.state = self.masks[self.state][action], self.state + 1
        assert legal or not self.strict
        return 1, -1 - action if legal else 0, self.state == 2, False, {"action_mask": self.masks[1]}


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("learner", CONTROL)
def test_an_illegal_action_is_neither_taken_nor_valued(learner, exact):
    result = last(learner(Masked(), 1, episodes=200, step_size="1/n", epsilon="1/5", exact=exact))
    assert (dict(result.policy), result.values[1], result.q[0][0]) == ({0: 1, 1: 0}, -1, -np.inf)
    assert result.values[0] == pytest.approx(-3.1, abs=0.2)  # It is −3, or −3.2 with the cost of exploring.


def test_masks_hold_under_defaults_in_a_replay_and_on_resuming():
    first = last(learning.sarsa(Masked(), 1, episodes=200))
    replayed = last(q_learning(Replay(simulate(Masked(), "uniform", episodes=100)), 1))
    resumed = next(q_learning(Masked(), 1, initial=first, max_steps=1))
    assert [dict(each.policy) for each in (first, replayed, resumed)] == [{0: 1, 1: 0}] * 3


def test_policies_that_we_make_keep_to_legal_actions():
    assert last(monte_carlo(Masked(), 1, "uniform")).values[0] == pytest.approx(-2.5 - 2, abs=0.1)
    assert next(simulate(Masked())).total_reward == -3
    assert set(last(reinforce(Masked(), 1, episodes=20)).policy[0]) == {1, 2}


def test_masks_can_be_ignored_and_a_kept_result_knows_only_those_that_it_met():
    assert last(q_learning(Masked(strict=False), 1, episodes=50, action_mask=False)).values[0] == 0
    first, *_, later = q_learning(gymnasium.make("Taxi-v4"), 1, episodes=5, max_steps=1)
    assert 0 < np.isinf(first.q.array).sum() < np.isinf(later.q.array).sum()


@pytest.mark.parametrize(
    ("masks", "message"),
    [(([0, 0, 0],), "allows nothing in “0”"), (([1, 1],), "does not fit"), (([1, 2, 1],), "does not fit")],
)
def test_a_bad_mask_is_named(masks, message):
    with pytest.raises(InputError, match=message):
        next(q_learning(Masked(masks), 1))


def test_a_mask_must_follow_from_the_observation():
    run = q_learning(environment := Masked(), 1)
    next(run)
    environment.masks = [1, 1, 0], [1, 0, 1]
    with pytest.raises(InputError, match="“0” has come with two different action masks"):
        next(run)


class Doubling(gymnasium.Env):
    """Pays the last part of twice the action: for a tuple, that would be the last part itself."""

    observation_space = MultiDiscrete([2, 2])

    def __init__(self, nested=False, info=None):
        self.nested, self.info = nested, info or {}
        self.action_space = Tuple([Discrete(1), MultiDiscrete([2, 3])]) if nested else MultiDiscrete([2, 3])

    def reset(self, seed=None, options=None):
        return np.array([1, 0]), self.info

    def step(self, action):
        return np.array([0, 0]), ((action[1] if self.nested else action) * 2)[-1], True, False, {}


@pytest.mark.parametrize("nested", [False, True])
def test_arrays_go_in_and_out_as_arrays(nested):
    environment = Doubling(nested)
    result = last(q_learning(environment, 1, episodes=100, step_size=1))
    state, _ = environment.reset()
    action = result.policy[state]
    assert result.values[state] == result.q[state][action] == environment.step(action)[1] == 4
    assert next(simulate(environment, result.policy)).total_reward == 4


def test_each_part_of_an_action_has_its_own_mask():
    environment = Doubling(info={"action_mask": (np.array([0, 1]), np.array([1, 1, 0]))})
    assert last(q_learning(environment, 1, episodes=100)).policy[1, 0].tolist() == [1, 1]


STICK = {(total, dealer, ace): 0 for total in range(4, 22) for dealer in range(1, 11) for ace in (0, 1)}


def test_a_policy_is_needed_only_where_the_environment_goes():
    """Sticking on everything loses about 0.18 a hand, with a standard deviation of about 0.96."""
    episodes = simulate(gymnasium.make("Blackjack-v1"), STICK, episodes=1500)
    assert fmean(episode.total_reward for episode in episodes) == pytest.approx(-0.18, abs=0.075)


@pytest.mark.parametrize("policy", [STICK, lambda hand: STICK[hand], defaultdict(int)])
def test_such_a_policy_may_be_a_target_or_a_function(policy):
    values = last(learning.off_policy_td(gymnasium.make("Blackjack-v1"), 1, policy, episodes=100)).values
    assert min(values.values()) < 0


@pytest.mark.parametrize(
    ("policy", "message"),
    [({0: 1}, "no action for “1”"), ({0: 1, 1: 7}, "“1” has no action “7”"), ({0: 1, 5: 0}, "no state “5”")],
)
def test_a_gap_or_a_slip_in_a_policy_is_named(policy, message):
    with pytest.raises(InputError, match=message):
        next(simulate(Masked(), policy))


class Countdown:
    """Take 1 or 2 from a pile of 3. Taking 2 pays 5 or 0 with even odds, and taking 1 pays 1."""

    states = range(4)

    def initial(self, rng):
        return 3

    def actions(self, state):
        return [taken for taken in (1, 2) if taken <= state]

    def step(self, state, action, rng):
        return state - action, 1 if action == 1 else rng.choice([0, 5])


def test_the_callers_own_simulator():
    result = last(q_learning(Countdown(), 1, episodes=5000))
    assert (result.values[3], result.policy[2], result.q[1]) == (pytest.approx(3.5, abs=0.3), 2, {1: pytest.approx(1)})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"states": None}, "needs to know every state"),
        ({"states": [[0]]}, "must be hashable"),
        ({"initial": lambda rng: 4}, "`initial` gave the state 4"),
        ({"step": lambda *_: 0}, "`step` gave 0"),
        ({"step": lambda *_: (0, None)}, "paid a reward of None"),
    ],
)
def test_a_slip_in_a_simulator_is_named(change, message):
    vars(simulator := Countdown()).update(change)
    with pytest.raises(InputError, match=message):
        next(q_learning(simulator, 1))


def test_a_models_episodes_are_those_of_its_three_methods():
    source = as_source(random_model(0))
    for seed in range(10):
        plain = Simulator.episode(source, lambda state: 1, Random(seed), [])
        assert list(source.episode(lambda state: 1, Random(seed), [])) == list(plain)


LINEAR = partial(learning.linear_td, policy="uniform", features={"x": 1, "y": 2, "z": -1})
OFF_POLICY = [partial(each, policy=None) for each in (learning.off_policy_td, learning.off_policy_monte_carlo)]


@pytest.mark.parametrize("learner", [*CONTROL, *PREDICTION, *OFF_POLICY, LINEAR, reinforce])
def test_a_model_of_costs_gives_the_run_of_its_negation(learner):
    model, sign = random_model(0), 1 if learner is reinforce else -1  # A policy's weights are not amounts.

    def run(source, initial):
        return last(
            learner(source, None, episodes=10, initial=last(learner(source, None, episodes=20, initial=initial)))
        )

    rewards, costs = run(model, 2), run(model.negated, 2 * sign)
    assert costs.transitions == [move._replace(reward=-move.reward) for move in rewards.transitions]
    assert (costs.total_cost, costs.discounted_return(0.5)) == (-rewards.total_reward, -rewards.discounted_return(0.5))
    for name, factor in [("values", -1), ("q", -1), ("policy", 1), ("weights", sign), ("gradient", -1)]:
        if hasattr(rewards, name):
            assert np.array_equal(np.asarray(getattr(costs, name)), factor * np.asarray(getattr(rewards, name))), name


def test_the_cheaper_action_is_learned_from_a_model_and_from_its_recordings():
    model = MDP.from_outcomes([("s", "dear", "end", 1, 5), ("s", "cheap", "end", 1, 2)], ["end"], minimise=True)
    episodes = list(simulate(model, "uniform", episodes=20))
    for source in (model, Replay(episodes), counted_model(episodes)):
        result = last(q_learning(source, 1, episodes=20, step_size=1))
        assert (result.q["s"], result.policy["s"], result.values["s"]) == ({"dear": 5, "cheap": 2}, "cheap", 2)
    assert repr(next(td(model, 1))) == "<Episode 1: 1 steps, total cost 5>"
