"""An argument of the wrong type gets an `InputError`, from the learners and from the analyses beside them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import bellmanlab
from bellmanlab import InputError, epsilon_greedy_policy, fraction_text, learning, load, policy_loss, solve

MODEL = load("camp-mine")
SHORT = {"episodes": 1, "max_steps": 2}
RULES = {"actions": lambda state: ["stay"], "outcomes": lambda state, action: [(state, 1, 1)]}
OFF_POLICY = partial(learning.off_policy_monte_carlo, MODEL, None, "uniform", **SHORT)
ARGUMENTS = [
    (partial(bellmanlab.Grid, ["SG"]), "goal_rule"),
    (partial(bellmanlab.budget_curve, MODEL), "name"),
    (partial(bellmanlab.budget_curve, MODEL, name="travel"), "progress"),
    (partial(solve, MODEL, 1), "must_arrive"),
    (partial(bellmanlab.drift_bound, "1/2", 1), "k"),
    (partial(bellmanlab.error_pattern, MODEL, epsilon=1), "pattern"),
    (partial(bellmanlab.error_pattern, pattern="constant", epsilon=1), "model"),
    (partial(bellmanlab.first_rounds, tolerance=1), "model"),
    (partial(bellmanlab.from_functions, 0, **RULES), "max_states"),
    (partial(bellmanlab.scan_discounts, MODEL), "report"),
    (partial(epsilon_greedy_policy, MODEL, epsilon=0), "q"),
    (partial(fraction_text), "number"),
    (partial(policy_loss, MODEL, None, "uniform"), "optimum"),
    (partial(learning.Replay), "episodes"),
    (partial(learning.counted_model), "episodes"),
    (partial(learning.monte_carlo, MODEL, None, "uniform", **SHORT), "every_visit"),
    (partial(learning.monte_carlo_control, MODEL, **SHORT), "every_visit"),
    (partial(learning.q_learning, MODEL, **SHORT), "action_mask"),
    (partial(learning.q_learning, MODEL, **SHORT), "exact"),
    (partial(learning.q_learning, MODEL, **SHORT), "trace_decay"),
    (partial(learning.q_learning, MODEL, **SHORT), "watch"),
    (partial(learning.reinforce, MODEL, **SHORT), "baseline"),
    (partial(learning.reinforce, MODEL, **SHORT), "exact"),
    (OFF_POLICY, "every_visit"),
    (OFF_POLICY, "weighted"),
    (partial(OFF_POLICY, weighted=True), "step_size"),
]


@pytest.mark.parametrize(("call", "name"), ARGUMENTS, ids=[f"{call.func.__name__} {name}" for call, name in ARGUMENTS])
def test_a_wrong_type_is_explained(call, name):
    def run(wrong):
        result = call(**{name: wrong})
        return next(result) if isinstance(result, Iterator) else result

    for wrong in (object(), np.array([1, 2]), "no", [1, 2], {"camp": 1}):
        with pytest.raises(InputError):
            run(wrong)


def test_written_action_values_are_compared_as_numbers():
    q = {"camp": {"gather": "9", "travel": "10"}, "mine": {"harvest": "1/2", "return": 0.5}}
    policy = epsilon_greedy_policy(MODEL, q, 0)
    assert policy.probabilities("camp") == {"travel": 1}
    assert policy.probabilities("mine") == {"harvest": Fraction(1, 2), "return": Fraction(1, 2)}


@pytest.mark.parametrize("optimum", [solve(MODEL, "1/2"), solve(load("gridworld"), "4/5")], ids=["discount", "model"])
def test_a_loss_is_not_measured_from_another_problems_optimum(optimum):
    with pytest.raises(InputError, match="this model at this discount"):
        policy_loss(MODEL, "4/5", "uniform", optimum=optimum)


def test_any_number_can_be_written_as_a_fraction():
    assert [fraction_text(each) for each in (0.25, "50%", np.int64(3))] == ["1/4", "1/2", "3"]


def test_many_start_states_are_each_hashed_a_few_times():
    hashed = []

    class State:
        def __hash__(self):
            hashed.append(self)
            return id(self)

    bellmanlab.from_functions([State() for _ in range(300)], **RULES)
    assert len(hashed) < 300 * 50
