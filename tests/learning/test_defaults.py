"""With no setting but a time limit, the learners of Q come near optima that are known apart from the engine."""

from functools import cache
from itertools import islice

import gymnasium
import pytest

from bellmanlab import MDP, evaluate, from_gymnasium
from bellmanlab.learning import monte_carlo_control, q_learning, sarsa
from tests.learning.support import last


@cache
def model_of(name):
    return from_gymnasium(gymnasium.make(name))


@pytest.mark.parametrize(
    ("learner", "name", "max_steps", "optimum", "allowed"),
    [
        (q_learning, "Taxi-v4", 200, 6.33, 0.2),
        (q_learning, "FrozenLake8x8-v1", 200, 0.415, 0.02),
        (sarsa, "FrozenLake-v1", 100, 0.542, 0.02),
        (sarsa, "CliffWalking-v1", None, -(1 - 0.99**13) / 0.01, 1e-6),
    ],
)
def test_toy_text(learner, name, max_steps, optimum, allowed):
    model = model_of(name)
    values = evaluate(model, 0.99, last(learner(model, 0.99, max_steps=max_steps)).policy, exact=False).values
    assert sum(share * values[state] for state, share in model.start.items()) == pytest.approx(optimum, abs=allowed)


@pytest.mark.parametrize("learner", [q_learning, sarsa])
def test_a_rare_disaster_does_not_hide_the_best_arm(learner):
    arms = [("risky", "0.95", 10), ("risky", "0.05", -100), ("safe", 1, 0), ("safe too", 1, "-0.01")]
    model = MDP.from_outcomes([("s", arm, "end", probability, reward) for arm, probability, reward in arms], ["end"])
    assert last(learner(model, 1)).policy["s"] == "risky"  # Its mean is 4.5.


def test_with_no_discount_q_learning_does_not_settle_on_a_loop():
    """In the top row, going up is safe and gets nowhere. The best policy reaches the goal 14 times in 17."""
    lake = model_of("FrozenLake-v1")
    assert evaluate(lake, 1, last(q_learning(lake, 1, max_steps=100)).policy).values[0] == pytest.approx(14 / 17)


def test_a_run_with_no_end_learns_too():
    model = model_of("CliffWalking-v1")
    assert last(islice(q_learning(model, 1, episodes=None), 1000)).values[36] == pytest.approx(-13, abs=0.01)


def test_monte_carlo_control_leaves_a_loop_within_an_episode():
    # Waiting looks best at first, and nothing is tried at random. Only the return of the loop itself can say otherwise.
    model = MDP.from_outcomes([("s", "wait", "s", 1, -1), ("s", "go", "end", 1, -5)], ["end"])
    learned = last(monte_carlo_control(model, 1, episodes=1, epsilon=0, initial={"s": {"wait": 0, "go": -5}}))
    assert (learned.steps, learned.cut_short, learned.policy["s"]) == (1001, False, "go")
