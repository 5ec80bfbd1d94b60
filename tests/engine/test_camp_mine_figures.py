"""The two-state model against figures that were computed without the engine."""

from fractions import Fraction

import numpy as np
import pytest

from bellmanlab import (
    MDP,
    InputError,
    bellman_step,
    evaluate,
    evaluation_sweeps,
    load,
    policy_iteration,
    solve,
    value_iteration,
)
from bellmanlab.arithmetic.linear import solve_linear
from tests.engine.support import FIGURES, figures, plain

MODEL = load("camp-mine")


def by_action(q):
    return {action: value for state in q for action, value in q[state].items()}


def step_row(step):
    gamma = step.operator.discount
    best = solve(MODEL, gamma).values if gamma < 1 else None
    return plain(
        {
            "V": step.values,
            "Q": by_action(step.q),
            "TV": step.tv,
            "error": best and step.distance(best),
            "policy_loss": best and evaluate(MODEL, gamma, step.greedy).distance(best),
        }
        | {
            name: getattr(step, name)
            for name in ("d", "residual", "span", "greedy", "error_bound", "lower", "upper", "loss_bound")
        }
    )


def system(evaluation):
    finite = not evaluation.endless
    return {
        "matrix": evaluation.matrix,
        "det": evaluation.determinant,
        "V": evaluation.values if finite else None,
        "Q": by_action(evaluation.q) if finite else None,
    }


def inverse(gamma, policy):
    rows = [dict(enumerate(row)) for row in evaluate(MODEL, gamma, policy).matrix]
    return np.array([solve_linear(rows, unit) for unit in ([1, 0], [0, 1])]).T


def test_the_starter_is_the_model():
    for action, expect in FIGURES["model"]["expect"].items():
        state = expect["state"]
        chances = {"camp": 0, "mine": 0} | MODEL.next_states(state, action)
        assert plain({"state": state, "reward": MODEL.expected_reward(state, action), "next": chances}) == expect


@figures("optimum-")
def test_optimum(given, expect):
    solution = solve(MODEL, given["gamma"])
    assert solution.certified
    assert plain([solution.values, by_action(solution.q)]) == [expect["V"], expect["Q"]]
    assert plain(solution.optimal_actions) == expect["optimal_actions"]
    floats = solve(MODEL, given["gamma"], exact=False)
    assert plain(floats.optimal_actions) == expect["optimal_actions"]
    for state, value in expect["V"].items():
        assert abs(Fraction(floats.values[state]) - Fraction(value)) <= floats.error_bound <= 1e-6


@figures("evaluate-")
def test_evaluation(given, expect):
    evaluation = evaluate(MODEL, given["gamma"], given["policy"])
    optimal = None if evaluation.endless else not any(evaluation.advantage.values())
    assert plain(system(evaluation) | {"optimal": optimal}) == expect


@figures("iterate-")
def test_value_iteration(given, expect):
    steps = value_iteration(MODEL, given["gamma"], initial=given["V0"], rounds=int(given["steps"]))
    assert [step_row(step) | {"k": str(step.k)} for step in steps] == expect["rows"]


@figures("certificate-", "small-residual-large-error")
def test_bounds_for_a_guess(given, expect):
    assert step_row(bellman_step(MODEL, given["gamma"], given["V"])) == expect


@figures("pi-")
def test_policy_iteration(given, expect):
    rounds = [
        plain(system(each) | {"policy": each.policy, "advantage": each.advantage, "next": each.improved})
        for each in policy_iteration(MODEL, given["gamma"], given["policy"])
    ]
    assert rounds == expect["rounds"]


@figures("truncated-")
def test_truncated_evaluation(given, expect):
    gamma, policy = given["gamma"], given["policy"]
    sweeps = list(evaluation_sweeps(MODEL, gamma, policy, initial=given["V0"], rounds=20))
    for row in expect["rows"]:
        sweep = sweeps[int(row["sweeps"])]
        others = {s: gain for s in MODEL.states for action, gain in sweep.gains[s].items() if action != policy[s]}
        assert row == plain(
            {
                "sweeps": sweep.k,
                "V": sweep.values,
                "delta": sweep.residual,
                "e": sweep.error_bound,
                "true_error": sweep.distance(evaluate(MODEL, gamma, policy).values),
                "threshold": sweep.threshold,
                "other_minus_current": others,
                "certified": any(sweep.proven.values()),
            }
        )
    assert next(sweep.k for sweep in sweeps if any(sweep.proven.values())) == int(expect["first_certified"])


@figures("truncation-threshold")
def test_threshold_from_a_residual(given, expect):
    loops = [MDP.from_outcomes([("s", "a", "s", 1, delta)]) for delta in given["deltas"]]
    assert [str(next(evaluation_sweeps(m, given["gamma"], None)).threshold) for m in loops] == expect["thresholds"]


@figures("contraction-pair")
def test_contraction(given, expect):
    steps = {name: bellman_step(MODEL, given["gamma"], given[name]) for name in "UVW"}
    assert {f"T{name}": plain(step.tv) for name, step in steps.items()}.items() <= expect.items()
    after = bellman_step(MODEL, given["gamma"], steps["U"].tv)
    for name in "VW":
        assert str(after.distance(steps[name].tv) / steps["U"].distance(steps[name].values)) == expect[f"ratio_U{name}"]


@figures("improvement-identity")
def test_improvement_identity(given, expect):
    old, new = (evaluate(MODEL, given["gamma"], given[which]) for which in ("old", "new"))
    assert plain(inverse(given["gamma"], given["new"]).tolist()) == expect["inverse"]
    assert plain(old.advantage) == expect["advantage"]
    assert plain({state: new.values[state] - old.values[state] for state in MODEL.states}) == expect["gain"]


@figures("condition-numbers")
def test_condition_numbers(given, expect):
    for name in expect.keys() - {"bound"}:
        policy = dict(zip(MODEL.states, name.split("-"), strict=True))
        both = np.array(evaluate(MODEL, given["gamma"], policy).matrix), inverse(given["gamma"], policy)
        assert np.prod([abs(matrix).sum(axis=1).max() for matrix in both]) == Fraction(expect[name])


@figures("undiscounted-growth")
def test_growth_at_discount_one(given, expect):
    step = bellman_step(MODEL, given["gamma"], expect["h"])
    assert plain([step.tv, step.extremes]) == [expect["Th"], [expect["gain"]] * 2]
    with pytest.raises(InputError, match="through “camp” for ever, gaining"):
        solve(MODEL, given["gamma"])


@figures("single-state-undiscounted")
def test_one_state_at_discount_one(given, expect):
    loops = [MDP.from_outcomes([("s", "a", "s", 1, reward)]) for reward in given["rewards"]]
    assert [str(bellman_step(model, given["gamma"], given["V"]).tv["s"]) for model in loops] == expect["TV"]
