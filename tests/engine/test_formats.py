"""Models as programs hold them: functions, DataFrames, workbooks, other toolboxes' arrays, Gymnasium and Storm."""

import datetime
import itertools
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from pathlib import Path

import gymnasium
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.sparse
import stormpy
from gymnasium.envs.toy_text import FrozenLakeEnv

from bellmanlab import MDP, InputError, from_arrays, from_gymnasium, load, solve
from bellmanlab.errors import TooLargeError
from bellmanlab.model.formats.arrays import from_pairs
from bellmanlab.model.formats.functions import from_functions
from bellmanlab.model.formats.storm import from_storm
from tests.engine.support import contents

COLUMNS = ["state", "action", "next_state", "probability", "reward"]
ROWS = [("hall", "rest", "hall", 1, 0), ("hall", "leave", "hall", 0.25, -1), ("hall", "leave", "outside", 0.75, 3)]
HALL = {"hall": {"rest": (("hall", 1, 0),), "leave": (("hall", 0.25, -1), ("outside", 0.75, 3))}, "outside": {}}
PUTERMAN = [Fraction(-60, 7), Fraction(-20)]  # his example 6.2.1, at γ = 0.95


def test_the_gambler_from_functions():
    def outcomes(capital, stake):
        yield capital + stake, 0.4, int(capital + stake == 8)
        yield capital - stake, 0.6, 0

    solution = solve(from_functions(3, lambda capital: range(1, min(capital, 8 - capital) + 1), outcomes), 1)
    assert solution.start_value == solution.values[3] == Fraction(32, 125)
    assert solution.optimal_actions[3] == (1, 3) and solution.policy[4] == 4
    assert list(solution.values) == list(range(9)) and np.asarray(solution.values)[4] == 0.4


@dataclass(frozen=True)
class Place:
    x: int


class Way(Enum):
    ON = 1


def test_any_hashable_value_finds_its_own_result():
    path = [1, "1", (1,), "(1,)", None, "", frozenset({1}), Place(1), Way.ON, 2.5, b"1", Fraction(1, 3), "end"]
    after = dict(itertools.pairwise(path))
    model = from_functions(1, lambda s: [after[s]] if s in after else None, lambda _, action: [(action, 1, 1)])
    solution = solve(model, 1)
    assert solution.values == {state: len(path) - 1 - place for place, state in enumerate(path)}
    assert solution.policy == after and all(solution.q[s][a] == solution.values[s] for s, a in after.items())
    assert len(set(model.states)) == len(path) and "Place(x=1)" in repr(solution)


def test_what_cannot_happen_is_not_explored():
    model = from_functions([0, 1], lambda _: "g", lambda n, _: [(n - 1, n / 2, 0), (n + 1, 1 - n / 2, 0)])
    assert model.state_keys == (0, 1, 2) and model.start == {"0": 0.5, "1": 0.5}


@pytest.mark.parametrize(
    ("start", "step", "limit"),
    [(0, lambda n: n + 1, 2000), ((), lambda seen: (*seen, 0), 100_000), (1, lambda n: n << 64, 100_000)],
    ids=["count", "history", "power"],
)
def test_an_endless_model_is_refused_early(start, step, limit):
    calls = itertools.count()
    with pytest.raises(TooLargeError, match="may have no end"):
        from_functions(start, lambda _: ["go"], lambda s, _: [(step(s), 1, next(calls))], max_states=limit)
    assert next(calls) < 6000


def test_beliefs_whose_fractions_keep_growing_are_refused_early():
    calls = itertools.count()

    def listen(belief, _):
        heard = (17 * belief + 3 * (1 - belief)) / 20
        return [(17 * belief / 20 / heard, heard, next(calls)), (3 * belief / 20 / (1 - heard), 1 - heard, 0)]

    with pytest.raises(TooLargeError, match="may have no end"):
        from_functions(Fraction(1, 2), lambda _: ["listen"], listen)
    assert next(calls) < 6000


@pytest.mark.parametrize(
    ("actions", "outcomes", "message"),
    [
        (["go"], [(0, 0.5, 0)], "“go” in “0” add up to 0.5"),
        (["go"], [(0, 1)], r"outcomes\(0, 'go'\) gave \(0, 1\)"),
        (["go"], (0, 1, 0), "not an outcome"),
        (["go"], [([0], 1, 0)], "a tuple, not a list"),
        (["go"], None, "gave None"),
        (["go"], [], "no outcome that can happen"),
        (["go"], [(0, 1, float("nan"))], "“go” in “0”: “nan” is not a number"),
        (["go"], [(0, 1.5, 0), (1, -0.5, 0)], "is negative"),
        (["go"], [(0, 1, 0), (0, "-1/2", 0)], "is negative"),
        (["go"], itertools.repeat((0, 0.5, 0)), "may have no end"),
        ([["go"]], [], "cannot be a state or an action"),
        (3, [], r"actions\(0\) gave 3"),
        ([], [], "no outcomes"),
    ],
)
def test_mistakes_in_functions(actions, outcomes, message):
    with pytest.raises(InputError, match=message):
        from_functions(0, lambda _: actions, lambda *_: outcomes)


def test_dataframes():
    frame = pd.DataFrame([*ROWS, ("outside", *[None] * 4)], columns=COLUMNS)
    renamed = frame[COLUMNS[::-1]].rename(columns={"next_state": "Next state"}).assign(note="x")
    for each in (frame, renamed, frame.set_index(["state", "action"]), frame.convert_dtypes()):
        assert contents(MDP.from_outcomes(each)) == HALL
    for rows in (pd.DataFrame(ROWS), frame[:3].to_numpy(), frame[:3].to_dict("records")):
        assert contents(MDP.from_outcomes(rows, ["outside"])) == HALL
    numbered = pd.DataFrame([(0, 0, 1, 1, 5), (1, *[None] * 4)], columns=COLUMNS)
    assert solve(MDP.from_outcomes(numbered), 1).values == {0: 5, 1: 0}
    assert solve(MDP.from_outcomes(numbered[:1].to_numpy(), [1.0]), 1).values[0] == 5
    with pytest.raises(InputError, match="“reward” is missing"):
        MDP.from_outcomes(frame.drop(columns="reward"))


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if name == "merged":
            sheet.merge_cells("A2:A4")
    book.save(folder / "m.xlsx")
    return folder / "m.xlsx"


def test_workbooks(tmp_path):
    table = [COLUMNS, *ROWS, ["outside"]]
    offset = [["My model"], [], *([None, *row] for row in table)]
    for sheets in ({"model": table}, {"about": [["Read me"]], "model": offset}, {"merged": table}):
        assert contents(load(workbook(tmp_path, **sheets))) == HALL
    thirds = [COLUMNS, *((1, "go", 1, 1 / 3, 1.125 * k) for k in range(3))]
    both = workbook(tmp_path, a=table, b=thirds)
    assert load(both, sheet="b").outcomes(1, "go")[1] == ("1", Fraction(1, 3), 1.125)
    with pytest.raises(InputError, match="More than one sheet holds a model: a, b"):
        load(both)
    with pytest.raises(InputError, match=r"m\.xlsx:3: .* is a date"):
        load(workbook(tmp_path, a=[[], COLUMNS, ["a", "go", "a", datetime.date(2027, 1, 4), 0]]))
    both.write_text("state,action")
    with pytest.raises(InputError, match=r"m\.xlsx:1: The file is not a workbook"):
        load(both)


def test_a_sheet_of_costs_is_the_model_unless_another_has_rewards(tmp_path):
    costs, rewards = [[*COLUMNS[:4], "Cost"], ["a", "go", "a", 1, 7]], [COLUMNS, ["a", "go", "a", 1, 2]]
    alone = load(workbook(tmp_path, costs=costs))
    assert (alone.minimise, alone.expected_cost("a", "go")) == (True, 7)
    beside = load(workbook(tmp_path, costs=costs, rewards=rewards))
    assert (beside.minimise, beside.expected_reward("a", "go")) == (False, 2)


@pytest.mark.parametrize("form", [np.array, scipy.sparse.csr_array, scipy.sparse.lil_matrix])
def test_pairs_in_any_order(form):
    model = from_pairs(form([(0, 1), (0.5, 0.5), (0, 1)]), [-1, 5, 10], [1, 0, 0], [0, 0, 1])
    assert list(solve(model, 0.95).values.values()) == PUTERMAN


@pytest.mark.parametrize(
    ("s_indices", "message"),
    [([0, 0], "one entry for each pair"), ([0, 0, 2], "not that of a state"), ([0, 1, 0], "listed twice")],
)
def test_bad_pairs(s_indices, message):
    with pytest.raises(InputError, match=message):
        from_pairs([(0.5, 0.5), (0, 1), (0, 1)], [5, 10, -1], s_indices, [0, 1, 0])


def test_matlabs_order_and_arrays_of_matrices():
    by_action = np.array([[[0.5, 0.5], [0, 1]], [[0, 1], [0, 0]]])
    paid = np.array([[5, 10], [-1, 0]])
    cells = np.empty((1, 2), object)
    cells[0, 0], cells[0, 1] = by_action[0], scipy.sparse.csc_matrix(by_action[1])
    for transitions, rewards, axes in [
        (by_action.transpose(1, 2, 0), paid, "sta"),
        (by_action.transpose(1, 2, 0), np.repeat(paid[:, None, :], 2, axis=1), "sta"),
        (cells, paid, "sta"),
        (cells[0], paid, "ast"),
    ]:
        assert list(solve(from_arrays(transitions, rewards, axes=axes), 0.95).values.values()) == PUTERMAN


def test_a_gymnasium_table_may_hold_lists():
    assert solve(from_gymnasium({0: [[(1.0, 0, 1, False)]]}), 0.9).values[0] == 10


class WindyLake(FrozenLakeEnv):
    def step(self, action):
        return super().step(action if self.np_random.random() < 0.9 else 0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make("Taxi-v4", fickle_passenger=True),
        lambda: gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda reward: reward - 1),
        lambda: WindyLake(is_slippery=False),
    ],
)
def test_an_environment_with_rules_outside_its_table_is_refused(make):
    with pytest.raises(InputError, match="rules that are not in its table"):
        from_gymnasium(make())


def test_reading_an_environment_does_not_disturb_it():
    used, fresh = gymnasium.make("FrozenLake-v1"), gymnasium.make("FrozenLake-v1")
    used.reset(seed=3), fresh.reset(seed=3)
    from_gymnasium(used)
    assert [used.step(3)[0] for _ in range(20)] == [fresh.step(3)[0] for _ in range(20)]


def storm_model(file, question, numbers=stormpy.Rational):
    program = stormpy.parse_prism_program(str(Path(stormpy.__file__).parent / "examples/files" / file))
    properties = stormpy.parse_properties(question, program)
    built = stormpy.build_model[numbers](program, properties)
    return built, stormpy.model_checking(built, properties[0])


@pytest.mark.parametrize(
    ("file", "question", "options"),
    [
        ("mdp/leader4.nm", 'R{"rounds"}min=? [F "elected"]', {"reward": "rounds", "goal": "elected", "minimise": True}),
        ("mdp/two_dice.nm", 'Pmax=? [F "seven"]', {"goal": "seven"}),
        ("dtmc/die.pm", 'R{"coin_flips"}=? [F "done"]', {"reward": "coin_flips", "goal": ["done"]}),
    ],
)
def test_storms_models_have_storms_values(file, question, options):
    built, answer = storm_model(file, question)
    values = solve(from_storm(built, **options), 1, exact=True).values
    states = range(built.nr_states)
    assert [values[s] for s in states] == [Fraction(str(answer.get_value(s))) for s in states]


def test_storm_in_floats_and_its_mistakes():
    built, _ = storm_model("dtmc/die.pm", 'P=? [F "one"]', float)
    assert solve(from_storm(built, goal="one"), 1).start_value == Fraction(1, 6)
    for call, message in [
        (lambda: from_storm(built, goal="One"), "Did you mean “one”"),
        (lambda: from_storm(built, reward="time"), "no reward model “time”"),
        (lambda: from_storm("die.pm"), "not a sparse model"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
