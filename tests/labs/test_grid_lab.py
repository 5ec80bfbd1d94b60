"""The grid lab and its board, driven as a page drives them, against the reference figures."""

from fractions import Fraction

import pytest

from bellmanlab import Grid, solve
from bellmanlab.labs import Board
from bellmanlab.labs.display import Display
from bellmanlab.labs.views.block import Serialiser
from bellmanlab.worker.dispatch import respond
from tests.engine.support import FIGURES, figures
from tests.support.labs import Driver, read

lab = Driver("grid", "gridworld")


def last(**settings):
    return lab.run(**settings)["steps"][-1]


def tiles(board):
    return {tile["state"]: tile for tile in board["tiles"]}


def press(label, **settings):
    buttons = [each for block in lab.blocks("buttons", **settings) for each in block["buttons"]]
    button = next(each for each in buttons if each["label"] == [label])
    return button["settings"] if button["enabled"] else None


@figures("grid-uniform-sweeps")
def test_each_sweep(given, expect):
    assert [stage["V"] for stage in lab.run(steps="s" * (len(expect["V"]) - 1))["steps"]] == expect["V"]


def test_q_values_and_ties_after_one_sweep():
    stage, expect = last(steps="s"), FIGURES["grid-q-after-one-sweep"]["expect"]
    assert (stage["Q"], stage["greedy"]) == (expect["Q"], expect["greedy"])


def test_sweeps_in_place():
    assert last(steps="s", order="forward")["V"] == FIGURES["grid-uniform-sweep-in-place"]["expect"]["V"]
    assert last(steps="v", order="backward")["V"] == FIGURES["grid-in-place-order"]["expect"]["one_sweep_s8_to_s0"]


@figures("grid-uniform-value")
def test_exact_evaluation(given, expect):
    stage = last(gamma=given["gamma"], steps="e")
    assert (stage["V"], stage["Q"]["s4"], stage["greedy"]) == (expect["V"], expect["Q_s4"], expect["greedy"])


@figures("grid-value-iteration")
def test_value_iteration(given, expect):
    stages = lab.run(steps="vvvvv")["steps"]
    assert [stage["V"] for stage in stages] == expect["V"]
    assert [stage["change"] for stage in stages[1:]] == expect["change"]


def test_steps_after_value_sweeps_act_on_the_greedy_policy_on_screen():
    best = FIGURES["grid-optimum-9-10"]["expect"]["V"]
    assert [last(steps="vvvv" + step)["V"] for step in "est"] == [best] * 3


@figures("grid-pi-from")
def test_play_runs_policy_iteration_to_its_end(given, expect):
    settings = {"policy": given["policy"].removeprefix("all-"), "steps": ""}
    while change := press("Play", **settings):
        settings |= change
    assert settings["steps"] == "ei" * int(expect["evaluations"])
    improved = lab.run(**settings)["steps"][2::2]
    assert [{"V": stage["V"], "next": stage["policy"]} for stage in improved] == expect["rounds"]


@figures("grid-evaluation-stopping")
def test_stopping(given, expect):
    for tolerance, sweeps, bound in zip(given["thresholds"], expect["sweeps"], expect["error_bounds"], strict=True):
        assert last(steps="t", tolerance=tolerance)["backups"] == 8 * int(sweeps)
        facts = lab.facts(view="stopping", tolerance=tolerance)
        assert facts[0] == sweeps
        assert Fraction(facts[3].replace("−", "-")) == Fraction(bound)


@figures("grid-optimum-0", "grid-optimum-1", "grid-optimum-9", "grid-goal-rule", "grid-step-reward")
def test_optimum(given, expect):
    settings = {"gamma": given["gamma"], "step": given["step_reward"], "rule": given["goal_rule"]}
    best = lab.run(**settings)["optimum"]
    assert best["V"].items() >= expect["V"].items()
    assert best["optimal_actions"].items() >= expect.get("optimal_actions", {}).items()
    if "optimal_policy_count" in expect and given["gamma"] != "1":
        assert lab.facts(view="optimum", **settings)[0] == expect["optimal_policy_count"]


def test_the_race_counts_backups():
    # 44 sweeps, an improvement, 5 sweeps and an improvement that changes nothing; against 4 sweeps and 1 to confirm.
    rows = [[cell["text"][0] for cell in row[1:]] for row in lab.blocks("table", view="race")[0]["rows"]]
    assert rows == [["51", "5"], ["408", "40"], [str(46 * 32 + 5 * 8), "160"], ["1", "0"]]


def test_a_tile_shows_the_values_that_its_backup_read():
    first = lab.blocks("board")[0]["tap"]
    working = lab.ask("tap", steps="s", order="forward", tap=first + 7)["blocks"]  # s1, which reads the new s0
    results = [note["text"][-1]["tex"].rpartition("=")[2].replace("{-}", "-") for note in working[1:6]]
    assert results == [" {-1}", " {-1}", r" {-\frac{19}{10}}", " {-1}", r" {-\frac{49}{40}}"]


def test_undiscounted_policy_that_never_arrives():
    settings = {"gamma": "1", "policy": "up", "steps": "eie"}
    stage = last(**settings)
    assert {state: value for state, value in stage["V"].items() if value} == {"s2": "9", "s5": "10", "s8": "0"}
    assert "losing without bound" in stage["endless"]["s4"]
    assert tiles(lab.blocks("board", **settings)[0])["s0"]["endless"]
    assert press("Improve", **settings) is None
    assert press("Back", **settings) == {"steps": ""}


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"map": "..G-WS.-.W."}, "From “s0” no policy is sure to arrive"), ({"step": "1"}, "gaining without bound")],
)
def test_undiscounted_board_with_no_optimum(settings, reason):
    assert reason in lab.run(gamma="1", tolerance=10, **settings)["optimum"]["refused"]


def test_long_runs_go_on_in_floats_and_say_so():
    settings = {"gamma": "0.999", "policy": "down", "steps": "t"}
    assert last(**settings)["V"]["s0"] == pytest.approx(-(1 - 0.999**1000) / 0.001)
    notes = str(lab.blocks("note", **settings))
    assert "allow for rounding" in notes
    assert "which is not below" in notes


def test_editing():
    walled = lab.ask("tap", view="edit", tap=5)["settings"]
    assert walled == {"map": "..G-.SW-..."}
    assert lab.run(**walled)["optimum"]["V"]["s2"] == "229/50"  # now four moves away, as s0 is
    assert lab.ask("tap", view="edit", tap=5, **walled)["settings"] == {"map": "..G-.S.-..."}
    assert press("+ Row", view="edit") == {"map": "..G-.S.-...-..."}
    assert press("− Column", view="edit", map=".G") is None
    assert "blocks" in lab.ask("tap", view="edit", tap=0, map=".G")


@pytest.mark.parametrize("settings", [{"steps": "sx"}, {"steps": "s" * 501}, {"map": "..-."}, {"map": "." * 901}])
def test_damaged_links_are_refused(settings):
    reply = respond(lab.request | {"operation": "lab.view", "settings": settings}, {})
    assert [problem["field"] for problem in reply["problems"]] == list(settings)


def test_a_model_with_no_map_is_refused():
    reply = respond(Driver("grid", "camp-mine").request | {"operation": "lab.view"}, {})
    assert reply["problems"][0]["cause"] == ["This model has no map."]


def test_board_data_runs_from_the_top_left_and_skips_walls():
    model = Grid(("#G", "S.")).to_mdp()
    best = solve(model, "1/2")
    data = read(Board(model, values=best.values, chosen=best.optimal_actions).data(Serialiser(Display())))
    assert [tile["label"] for tile in data["tiles"]] == ["wall", "s3, goal, 0", "s0, start, 4, right", "s1, 10, up"]
    assert [tile["arrows"] for tile in data["tiles"]] == [[], [], ["right"], ["up"]]
    heat = [tile["heat"] for tile in data["tiles"]]
    assert 0 == heat[0] < heat[2] < heat[3] == 1


@pytest.mark.parametrize(("side", "kind"), [(100, "board"), (101, "note")])
def test_large_boards_have_no_labels(side, kind):
    data = read(Board(Grid(("." * side,) * side).to_mdp()).data(Serialiser(Display())))
    assert data["kind"] == kind
    assert not data.get("tiles")


@pytest.mark.parametrize(
    ("settings", "optimal"),
    [
        ({"steps": "vvvvv"}, "yes"),
        ({"steps": "e"}, "no"),
        ({"gamma": 1, "step": 0, "steps": "e"}, "yes"),  # A random walk is sure to reach the goal, and pays nothing.
        ({"gamma": 1, "step": 0, "policy": "left", "steps": "e"}, "no"),  # Every move ties, but it never arrives.
    ],
)
def test_the_policy_on_show_is_the_one_that_is_judged(settings, optimal):
    assert lab.facts(**settings)[-1] == optimal


def test_a_walled_in_cell_leaves_the_others_their_values():
    (board,) = lab.blocks("board", view="optimum", gamma=1, map="..G-WS.-.W.")
    assert (tiles(board)["s0"]["endless"], tiles(board)["s4"]["text"], tiles(board)["s5"]["text"]) == (True, "9", "10")
