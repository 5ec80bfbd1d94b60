"""Results by name, policies as people write them, and tables for notebooks."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import bellmanlab
from bellmanlab import (
    MDP,
    InputError,
    as_policy,
    evaluate,
    finite_horizon,
    from_arrays,
    load,
    read_model,
    solve,
    to_toml,
    value_iteration,
)
from tests.engine.support import contents

MODEL = load("camp-mine")


def test_every_public_name_exists():
    assert all(getattr(bellmanlab, name) is not None for name in bellmanlab.__all__)
    assert not hasattr(bellmanlab, "solver")


def test_views_are_mappings_of_plain_numbers():
    values = solve(MODEL, exact=False).values
    assert type(values["camp"]) is float and list(values) == ["camp", "mine"]
    assert values.get("town") is None and "town" not in values
    with pytest.raises(KeyError, match="Did you mean “camp”"):
        values["Camp"]
    with pytest.raises(InputError, match="“s8” is terminal"):
        solve(load("gridworld")).policy["s8"]


def test_a_solution_can_cross_to_another_process():
    assert pickle.loads(pickle.dumps(solve(MODEL))).values["camp"] == Fraction(90, 11)


def test_random_policies():
    policy = as_policy(MODEL, {"camp": {"gather": "3/5", "travel": 0.4}, "mine": {"harvest": 1, "return": 0}})
    assert policy == {"camp": {"gather": Fraction(3, 5), "travel": Fraction(2, 5)}, "mine": "harvest"}
    assert sum(evaluate(MODEL, None, policy).values.values()) / 2 == Fraction(19, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate(MODEL, None, {"camp": "travel"}), "no action for “mine”"),
        (lambda: evaluate(MODEL, None, {"camp": "harvest"}), "“camp” has no action “harvest”"),
        (lambda: evaluate(MODEL, None, {"camp": {"travel": 0.5}}), "add up to 1/2"),
        (lambda: evaluate(MODEL, None, "unifrom"), "Did you mean “uniform”"),
        (lambda: value_iteration(MODEL, initial=[1]), "1 values for 2 states"),
        (lambda: value_iteration(MODEL, rounds=-1), "not a number of steps"),
        (lambda: finite_horizon(MODEL, 1, 10**9, exact=False), "at most 100000"),
        (lambda: finite_horizon(MODEL, 0.999, 9000, exact=True), "use floats"),
        (lambda: solve(MODEL, "1.01"), "between 0 and 1"),
        (lambda: solve(MODEL, tolerance=0), "above 0"),
        (lambda: solve(MODEL.with_details(gamma=None)), "no discount"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_names_stay_text_in_notebooks_and_terminals():
    name = "<b>\x1b[2J"
    model = MDP.from_outcomes([(name, name, name, 1, 1)], title=name, gamma=0.5)
    for shown in (
        model,
        solve(model),
        next(value_iteration(model)),
        evaluate(model, 1, None),
        finite_horizon(model, 1, 2),
    ):
        assert "<b>" not in shown._repr_html_() and "&lt;b&gt;" in shown._repr_html_()
    assert "\x1b" not in repr(solve(model))


def test_long_results_are_cut_short():
    model = MDP.from_outcomes([(state, "a", state, 1, 1) for state in range(500)], gamma=0.5)
    assert solve(model)._repr_html_().count("<tr>") < 70 and len(repr(solve(model).values)) < 1000


P, R = np.array([[[0.5, 0.5], [0, 1]], [[0.2, 0.8], [1, 0]]]), np.array([[5, 10], [-1, 2.0]])
ARRAYS = from_arrays(P, R, axes="sat")


def policy_value(chances):
    return np.linalg.solve(np.eye(2) - 0.9 * np.einsum("sa,sat->st", chances, P), (chances * R).sum(axis=1))


@pytest.mark.parametrize("exact", [True, False])
def test_numpy_and_pandas_get_the_answer(exact):
    v = policy_value(np.array([[0, 1], [0, 1]]))
    solution, q = solve(ARRAYS, 0.9, exact=exact), R + 0.9 * P @ v
    assert np.allclose(solution.values, v) and np.asarray(solution.values).dtype == float
    assert np.asarray(solution.policy).tolist() == solution.policy.array.tolist() == q.argmax(axis=1).tolist() == [1, 1]
    assert np.allclose(solution.q, q) and np.allclose(solution.q.to_pandas(), q)
    assert np.allclose(pd.Series(solution.values).astype(float), v)
    assert solution.q[0][1] == solution.q["0"]["1"] == pytest.approx(q[0, 1])
    np.asarray(solution.values)[:] = 0
    assert solution.values[0] == pytest.approx(v[0])


def test_arrays_mark_what_is_not_available():
    rows = [("a", "stay", "a", 1, 0), ("a", "go", "b", 1, 1), ("b", "go", "end", 1, 2)]
    solution = solve(MDP.from_outcomes(rows, ["end"]), 0.5)
    assert np.asarray(solution.q).tolist() == [[1, 2], [-np.inf, 2], [-np.inf, -np.inf]]
    assert np.asarray(solution.policy).tolist() == [1, 1, -1]
    assert np.asarray(solution.optimal_actions).tolist() == [[False, True], [False, True], [False, False]]
    assert solution.q.to_pandas().loc["a", "go"] == 2
    assert solution.policy.to_pandas().to_dict() == {"a": "go", "b": "go", "end": None}
    for form in (np.asarray, lambda policy: policy.matrix, lambda policy: policy.to_pandas()):
        assert as_policy(solution.model, form(solution.policy)) == {"a": "go", "b": "go"}


def test_the_callers_own_keys():
    model = MDP.from_outcomes([((0, 1), (1, 0), tuple(np.arange(2)), 1, 1)], start=(0, 1), costs={"c": {(1, 0): 2}})
    solution = solve(model, 0.9)
    assert solution.values == {(0, 1): 10} and solution.policy[0, 1] == (1, 0) and solution.values["(0, 1)"] == 10
    assert model.costs == {"c": {("(0, 1)", "(1, 0)"): 2}} and solution.start_value == 10
    assert ARRAYS.with_details(costs={"c": {0: 1}}).costs == {"c": {("0", "0"): 1, ("1", "0"): 1}}
    assert ARRAYS.with_details(costs={"c": R}).costs["c"]["1", "0"] == -1


def test_computed_policies_and_starts_are_scaled():
    logit = np.exp(R) / np.exp(R).sum(axis=1, keepdims=True)
    for given in (logit, logit.tolist(), pd.DataFrame(logit), {s: dict(enumerate(logit[s])) for s in (0, 1)}):
        assert np.allclose(evaluate(ARRAYS, 0.9, given).values, policy_value(logit), rtol=1e-12)
    assert "largest change was 9.9e-06" in str(as_policy(ARRAYS, logit * (1 + 1e-5)).notes[0])
    started = ARRAYS.with_details(start=np.array([0.123456, 0.876543]))
    assert started.start == {"0": Fraction(123456, 999999), "1": Fraction(876543, 999999)} and started.notes


def test_numbers_that_may_be_actions_or_indices():
    model = MDP.from_outcomes([("s", 1, "s", 1, 0), ("s", 0, "s", 1, 0), ("s", 5, "s", 1, 0)])
    assert [as_policy(model, each)["s"] for each in ([0], np.array([5]), np.array([2]))] == [0, 5, 5]
    with pytest.raises(InputError, match="actions, or their indices"):
        as_policy(model, np.array([0]))


@pytest.mark.parametrize(
    "policy",
    [
        np.ones((2, 3)) / 3,
        np.ones((3, 2)) / 2,
        np.ones((2, 2, 2)),
        [0, 2],
        [[1, 0], 0],
        [None, None],
        {0: [0]},
        2.5,
        np.full((2, 2), np.nan),
        np.array(7),
        {0: {}},
        {0: 0, "0": 1, 1: 0},
        [[0.5, 0.5], [1]],
        print,
    ],
)
def test_other_policies_get_an_input_error(policy):
    with pytest.raises(InputError):
        as_policy(ARRAYS, policy)


def by_iteration(transitions, rewards, gamma):
    v = np.zeros(len(rewards))
    for _ in range(300):
        v = (rewards + gamma * transitions @ v).max(axis=1)
    return v


def computed_rows():
    draw = np.random.default_rng(0)
    rows = draw.dirichlet(np.ones(6), (6, 2))
    yield "off by 2e-13", rows * (1 + 2e-13)
    yield "a tail cut off", rows * (1 - 1e-5)
    yield "float32", rows.astype(np.float32)
    yield from ((f"{n} digits", np.vectorize(lambda p, n=n: f"{p:.{n}g}")(rows)) for n in (6, 10, 15))
    rows = np.concatenate([draw.dirichlet(np.ones(5), (6, 2)), np.full((6, 2, 1), -2.2e-16)], axis=2)
    yield "negative by rounding", rows


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("rows", [pytest.param(rows, id=name) for name, rows in computed_rows()])
def test_computed_rows_are_scaled(rows, exact):
    rewards, floats = np.arange(12).reshape(6, 2) % 5, rows.astype(str).astype(float).clip(0)
    model = from_arrays(rows, rewards, axes="sat")
    expected = by_iteration(floats / floats.sum(axis=2, keepdims=True), rewards, 0.9)
    assert model.scaled and sum(model.next_states(0, 0).values()) == 1
    assert np.allclose(solve(model, 0.9, exact=exact, tolerance=1e-9).values, expected, rtol=0, atol=2e-9)
    assert contents(read_model(to_toml(model), "m.toml")) == contents(model)
