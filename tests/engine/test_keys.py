"""States and actions keep the caller's own values and types, from each reader to each result and export."""

import pickle
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import gymnasium
import numpy as np
import pandas as pd
import pytest

import bellmanlab as bl
from bellmanlab.labs import Diagram
from bellmanlab.labs.request import model_from
from bellmanlab.model.formatting import format_fraction

COLUMNS = ["state", "action", "next_state", "probability", "reward"]
ROWS = [(0, 0, 0, 1, -1), (0, 1, 1, 1, 1), (1, 1, 2, 1, 7)]  # Going on is worth 1 + 7, and then 7.
FRAME = pd.DataFrame([*ROWS, (2, None, None, None, None)], columns=COLUMNS)
P, R = [[[1, 0, 0], [0, 1, 0]], [[0, 0, 0], [0, 0, 1]], [[0, 0, 1], [0, 0, 0]]], [[-1, 1], [0, 7], [0, 0]]
READERS = {
    "rows": lambda: bl.MDP.from_outcomes(ROWS, [2]),
    "NumPy's rows": lambda: bl.MDP.from_outcomes(np.array(ROWS), ["2"], states=range(3)),
    "frame": lambda: bl.MDP.from_outcomes(FRAME),
    "arrays": lambda: bl.from_arrays(P, R, axes="sat", terminal=[2]),
    "named arrays": lambda: bl.from_arrays(P, R, axes="sat", terminal=[2], states=np.arange(3), actions=[0, 1]),
    "pairs": lambda: bl.from_pairs(np.eye(3), [-1, 1, 7], [0, 0, 1], [0.0, 1.0, 1.0], terminal=[2]),
    "table of Gymnasium's": lambda: bl.from_gymnasium(
        {0: {0: [(1, 0, -1, False)], 1: [(1, np.int64(1), 1, False)]}, 1: {1: [(1, 2, 7, False)]}, 2: {}}
    ),
    "TOML": lambda: bl.read_model(bl.to_toml(bl.MDP.from_outcomes(ROWS, [2])), "m.toml"),
}


@pytest.mark.parametrize("reader", READERS)
def test_numbers_come_back_as_numbers(reader):
    solution = bl.solve(READERS[reader](), 1)
    assert repr(dict(solution.policy)) == "{0: 1, 1: 1}"
    assert (solution.values["0"], list(solution.q[0])) == (8, [0, 1])
    assert FRAME["state"].map(solution.values.to_pandas()).tolist() == [8, 8, 7, 0]


def test_every_result_has_the_callers_keys():
    model = READERS["rows"]()
    flow = bl.solve_budget(model, "1/2", {0: 5}, start=1)
    assert (flow.unvisited, flow.free_states, flow.limits, flow.spent) == ((0,), (0,), {0: 5}, {0: 0})
    assert flow.prices[0] == flow.prices["0"] == 0
    assert bl.check_flow(model, "1/2", flow.priced_values, flow.flow.to_pandas(), start=1, budgets=flow.limits)
    assert bl.check_optimal(model, 1, [8, 6, 0])["inequalities"].fails_in == (1,)
    assert bl.evaluate(model, 1, 0).endless[0].loop == 0
    assert bl.policy_formulas(model, 1).q[1] == {1: 7}
    assert bl.markov_chain(model, 1).transient == (0, 1)
    assert dict(bl.epsilon_greedy_policy(model, bl.solve(model, 1).q.to_pandas(), 0)) == {0: 1, 1: 1}
    assert Diagram(model, chosen=bl.solve(model, 1).optimal_actions).chosen == {"0": ["1"], "1": ["1"]}


def test_a_page_goes_by_names_as_its_stored_answers_do():
    text = "outcomes = [[0, 1, 0, 1, 2]]"
    assert dict(bl.solve(model_from(text, "m.toml"), 0).policy) == {"0": "1"}


@pytest.mark.parametrize(("first", "second"), [(0.0, 1.0), (0.5, 1.0), (False, True), ((0, "a"), (1, "b")), ("0", "1")])
def test_other_types_are_kept_too(first, second):
    frame = pd.DataFrame([(first, second, second, 1, 3), (second, None, None, None, None)], columns=COLUMNS)
    assert repr(list(bl.solve(bl.MDP.from_outcomes(frame), 1).values)) == repr([first, second])


def test_tuples_survive_a_toml_file():
    model = bl.MDP.from_outcomes([((0, "a"), (1, 0), (1, "b"), 1, 3)], [(1, "b")], start=(0, "a"), gamma=1)
    solution = bl.solve(bl.read_model(bl.to_toml(model), "m.toml"))
    assert (dict(solution.policy), solution.start_value) == ({(0, "a"): (1, 0)}, 3)


def test_a_terminal_state_is_found_by_its_own_number_before_its_place():
    assert bl.from_arrays(P, R, axes="sat", states=[2, 1, 0], terminal=[0]).is_terminal.tolist() == [False, False, True]


def test_the_csv_that_pandas_writes_reads_like_its_frame():
    text = FRAME.to_csv(index=False)
    assert "0,1.0,1.0" in text
    solution = bl.solve(bl.read_model(text, "m.csv"), 1)
    assert (solution.values[0], solution.policy[0]) == (8, "1")
    apart = ",".join(COLUMNS) + "\n1,a,1.0,1,5\n1.0,,,,\n"
    assert bl.read_model(apart, "m.csv").states == ("1", "1.0")


def test_a_solved_policy_acts_in_its_environment():
    env = gymnasium.make("CliffWalking-v1")
    policy = bl.solve(bl.from_gymnasium(env), 1).policy
    state, ended = env.reset()[0], []
    for _ in range(13):  # one up, eleven along the cliff, and one down
        state, _, done, _, _ = env.step(policy[state])
        ended.append(done)
    assert ended == [False] * 12 + [True]


def step(start, target, reward):
    return bl.from_functions(start, lambda s: ["go"] * (s == start), lambda s, a: [(target, 1, reward)])


def test_periods_are_matched_by_equal_states():
    assert bl.finite_horizon([step(0, 1.0, 1), step(1, 2, 10)], 1).values[0] == 11
    from_file = bl.read_model(bl.to_csv(step((1, 1), 2, 10)), "m.csv")
    assert bl.finite_horizon([step(0, (1, 1), 1), from_file], 1).values[0] == 11


def test_a_state_that_the_next_period_does_not_know_is_refused():
    with pytest.raises(bl.InputError, match="“wron”, which period 1 does not have"):
        bl.finite_horizon([step("new", "wron", 1), step("worn", "sold", 10)], 1)


class Stock(NamedTuple):
    shelf: int
    store: int


def test_tuple_states_have_a_multi_index_that_reads_back():
    cells = [Stock(shelf, store) for shelf in (0, 1) for store in (0, 1)]
    model = bl.from_functions(cells, lambda s: ["keep"], lambda s, a: [(s, 1, 2 * s.shelf + s.store)])
    solution = bl.solve(model, "1/2")
    series = solution.values.to_pandas()
    assert series.unstack("store").to_numpy().tolist() == [[0, 2], [4, 6]]
    assert bl.check_optimal(model, "1/2", series[::-1], solution.policy.to_pandas())


def test_results_take_part_in_arithmetic_and_formatting():
    camp = bl.load("camp-mine")
    best = bl.solve(camp)  # 90/11 and 140/11
    assert np.exp(best.values) == pytest.approx([np.exp(90 / 11), np.exp(140 / 11)])
    assert -best.values == {"camp": Fraction(-90, 11), "mine": Fraction(-140, 11)}
    assert 11 * best.values - pd.Series({"mine": 40, "camp": 0}) == {"camp": 90, "mine": 100}
    assert (best.values - np.array([8, 12])).max() == pytest.approx(8 / 11)
    assert abs(1 - best.values**2 / best.values / best.values) == {"camp": 0, "mine": 0}
    assert (best.q - best.values)["camp"] == {"gather": Fraction(-7, 11), "travel": 0}
    assert np.asarray(-best.q).min(axis=1) == pytest.approx([-90 / 11, -140 / 11])
    assert f"{best.values['camp']:.3f} {2 * best.q['mine']['harvest']:>8.1f}" == "8.182     25.5"
    assert f"{best.values:.2f}" == "{'camp': 8.18, 'mine': 12.73}"


@pytest.mark.parametrize(
    ("number", "spec", "text"),
    [
        ("-1/8", ".2f", "-0.12"),
        ("1234567/2", "+,.1f", "+617,283.5"),
        ("1/3", ".25f", "0." + "3" * 25),
        ("1/3", "f", "0.333333"),
        ("1/3", ".1%", "33.3%"),
        ("1000/3", ".2e", "3.33e+02"),
        ("1/3", ">5", "  1/3"),
        ("1/3", "", "1/3"),
    ],
)
def test_fractions_are_formatted_as_later_pythons_do(number, spec, text):
    assert format_fraction(Fraction(number), spec) == text


def test_a_printed_result_says_that_probabilities_were_scaled():
    model = bl.from_arrays([[0.61234, 0.38765], [0, 1]], [1, 0], axes="sat")
    results = bl.solve(model, 0.9), bl.finite_horizon(model, 1, 2), bl.evaluate_average(model, None)
    for result in results:
        assert "were scaled" in str(result)
        assert "were scaled" in result._repr_html_()


class Plain:
    def __init__(self, level):
        self.level = level


@dataclass(frozen=True)
class Tank:
    level: float


def fill(level, amount):
    return min(level + amount, 0.7)


@pytest.mark.parametrize(
    ("start", "actions", "move", "message"),
    [
        (0, [0.2, 0.3], fill, "0.6 and 0.6000000000000001 differ only by rounding"),
        (Tank(0), [0.2, 0.3], lambda s, a: Tank(fill(s.level, a)), "differ only by rounding"),
        ((1, 9), [0.1 + 0.2 - 0.3, 0], lambda s, a: (a, 9), r"\(0, 9\) differ only by rounding"),
        (0.0, [0.1, -0.1], lambda s, a: s + a, "differ only by rounding"),
        (Plain(0), [1], lambda s, a: Plain(1 - s.level), "Each new Plain is a new state"),
        (0, "go", lambda s, a: s, r"gave the text 'go'.*\n.*\['go'\]"),
    ],
)
def test_a_slip_in_the_functions_is_named(start, actions, move, message):
    with pytest.raises(bl.InputError, match=message):
        bl.from_functions(start, lambda s: actions, lambda s, a: [(move(s, a), 1, 0)])


def test_small_numbers_and_fixed_objects_are_no_slips():
    halving = bl.from_functions(1.0, lambda s: ["halve"] * (s > 1e-30), lambda s, a: [(s / 2, 1, 1)])
    assert bl.solve(halving, 1).values[1.0] == 100
    one, other = Plain(0), Plain(0)
    assert bl.solve(step(one, other, 4), 1).values[one] == 4


def test_results_join_a_table_by_its_column_of_states():
    solution = bl.solve(bl.MDP.from_outcomes([(5, "go", 3, 1, 1), (3, "stop", 0, 1, 7)], [0]), 1)
    table = pd.DataFrame({"state": [3, 5]})
    joined = table.join(solution.values.to_pandas(), on="state").join(solution.policy.to_pandas(), on="state")
    assert joined.to_dict("list") == {"state": [3, 5], "value": [7, 8], "policy": ["stop", "go"]}


def test_a_tuple_finds_its_state_after_a_round_trip_through_a_table():
    model = bl.MDP.from_outcomes([((0, 1), "go", (1, 1), 1, 4)], [(1, 1)])
    assert bl.solve(bl.read_model(bl.to_csv(model), "m.csv"), 1).values[0, 1] == 4
    with pytest.raises(bl.InputError, match="for each action"):
        model.with_details(costs={"wear": {(0, 1): 1}})


@pytest.mark.parametrize("states", [("b", "a", "end"), (2, 0, 1), ((1, 0), (0, 1), (0, 0))])
def test_pandas_reads_a_result_as_it_reads_a_dictionary(states):
    first, second, end = states
    rows = [(first, 7, end, 1, 0), (first, 5, second, 1, 1), (second, 7, end, 1, 2)]
    solution = bl.solve(bl.MDP.from_outcomes(rows, [end]), 1)
    table = pd.DataFrame({"state": states[::-1]}, pd.Index(states[::-1]))

    def uses(policy, values, q):
        yield pd.DataFrame({"p": policy, "v": values})
        yield pd.DataFrame({"p": policy, "v": values}, table.index)
        yield pd.DataFrame({"p": policy, "state": table["state"]})
        yield pd.DataFrame([values, values])
        yield pd.DataFrame(q)
        yield pd.Series(policy).to_frame()
        yield table.assign(p=policy, v=values, mapped=table["state"].map(policy))

    plain = {first: 5, second: 7}, {first: Fraction(3), second: Fraction(2), end: Fraction(0)}
    q = {first: {7: Fraction(0), 5: Fraction(3)}, second: {7: Fraction(2)}}
    for found, expected in zip(uses(solution.policy, solution.values, solution.q), uses(*plain, q), strict=True):
        pd.testing.assert_frame_equal(found, expected)
    assert np.asarray(solution.policy).tolist() == [1, 0, -1]
    assert pickle.loads(pickle.dumps(solution.policy)) == plain[0]
