"""The algorithms lab, driven as a page drives it."""

import json
from fractions import Fraction

import pytest

from bellmanlab.labs.downloads import exact_data
from bellmanlab.labs.operations import LabRequest
from bellmanlab.worker.dispatch import perform
from tests.engine.support import FIGURES, figures
from tests.support.labs import OTHER_MODELS, Driver, model_file, read_all

ACTIONS = ["gather", "travel", "harvest", "return"]


def fields(settings=None, model="camp-mine", **more):
    return {
        "operation": "lab.view",
        "lab": "algorithms",
        "model": model_file(model),
        "settings": settings,
        "language": "en",
        **more,
    }


def tables(view, settings):
    """Every row of each table in the view, exactly."""
    return [
        exact_data(table)["rows"] for table in LabRequest.read(fields(settings, view=view), {}).serialised()[1].tables
    ]


def words(rich):
    return "".join(run if isinstance(run, str) else run["tex"] for run in rich)


def blocks(view, settings):
    return read_all(perform(fields(settings, view=view), {})["blocks"])


def headline(view, settings):
    return words(blocks(view, settings)[0]["text"])


def verdicts(view, settings):
    return [check["passed"] for block in blocks(view, settings) for check in block.get("checks", ())]


def record(settings):
    return json.loads(perform(fields(settings, operation="lab.download", format="json"), {})["text"])


def settings_of(given):
    named = {"gamma": given["gamma"], "budget": given.get("B", 1), "mu": given.get("mu", {}).get("camp", "1/2")}
    return named | {f"first.{state}": action for state, action in given.get("policy", {}).items()}


@figures("pi-")
def test_policy_iteration(given, expect):
    _, summary, *rounds, systems = tables("improvement", settings_of(given))
    assert str(len(summary)) == str(len(rounds)) == expect["evaluations"]
    for k, (rows, wanted) in enumerate(zip(rounds, expect["rounds"], strict=True)):
        assert summary[k][1:4] == [" / ".join(wanted["policy"].values()), *wanted["V"].values()]
        assert {row[1]: row[2] for row in rows} == wanted["Q"]
        assert [row[2:4] + row[-1:] for row in systems[2 * k : 2 * k + 2]] == [
            [*line, wanted["det"]] for line in wanted["matrix"]
        ]
        for state, action, _, _, advantage, change in (row for row in rows if row[-1]):
            new = wanted["next"][state]
            assert (action, advantage) == (wanted["policy"][state], "0")
            assert next(row[4] for row in rows if row[:2] == [state, new]) == wanted["advantage"][state]
            assert change.startswith(f"{action}, kept" if new == action else f"{action} → {new}")


def test_floats_keep_the_tie_and_show_the_gain_needed():
    summary = tables("improvement", {"gamma": "5/8", "first.mine": "harvest", "arithmetic": "float"})[1]
    assert [row[1] for row in summary] == ["gather / harvest"]
    assert summary[0][-1] == pytest.approx(64 * 2**-52 * 112 / 15, abs=0, rel=1e-9)


@figures("truncated-")
def test_truncated_evaluation(given, expect):
    assert tables("truncated", settings_of(given) | {"rounds": expect["first_certified"]})[0] == [
        [
            int(row["sweeps"]),
            *row["other_minus_current"].values(),
            *(row[key] for key in ("threshold", "certified", "delta", "e", "true_error")),
            *row["V"].values(),
        ]
        for row in expect["rows"]
    ]


@figures("corners-0", "corners-1-", "corners-5", "corners-4", "corners-9")
def test_crossings(given, expect):
    for row, pair in zip(tables("crossings", settings_of(given))[0], expect["pairs"], strict=True):
        assert (row[0], row[-1]) == (" × ".join(pair["pair"]), pair["det"])
        assert row[1] in {None: ["parallel"], False: ["infeasible"], True: ["feasible", "optimal"]}[pair["feasible"]]
        if pair["V"]:
            assert row[2:-1] == [*pair["V"].values(), pair["objective"], *pair["slack"].values()]


@figures("optimal-face-0", "optimal-face-1", "optimal-face-5", "optimal-face-4", "optimal-face-9")
def test_the_plane_names_the_optimal_face(given, expect):
    shape = "one corner" if expect["unique"] else "ray" if expect["interval"][1] == "oo" else "segment"
    text = headline("plane", settings_of(given))
    assert shape in text
    assert expect["unique"] or expect["free_state"] in text


def test_the_drawn_region_has_the_feasible_crossings_as_corners():
    chart = LabRequest.read(fields(), {}).bound_lab.run({}).views["plane"].final_blocks()[1]
    region = next(list(map(list, mark.points)) for mark in chart.marks if str(mark.name) == "Feasible region")
    for pair in FIGURES["corners-4-5"]["expect"]["pairs"]:
        point = pytest.approx([float(Fraction(value)) for value in pair["V"].values()])
        assert (point in region) == pair["feasible"]


@figures("budget-0-", "budget-1-5-", "budget-5-8-", "budget-4-5-", "budget-999-")
def test_budgets(given, expect):
    settings = settings_of(given)
    _, actions, balance = tables("budget", settings)
    assert [row[1:4] for row in actions] == [[a, expect["x"][a], expect["slack_at_lowest_price"][a]] for a in ACTIONS]
    assert [row[2:] for row in balance] == [[z, z, expect["V_at_lowest_price"][s]] for s, z in expect["z"].items()]
    assert verdicts("budget", settings) + verdicts("recovered", settings) == [True] * 8
    assert {row[2] for row in tables("candidates", settings)[-1] if row[3] == "optimal"} == {expect["J"]}
    if expect["travel_probability"] is not None:
        assert str(tables("recovered", settings)[0][1][2]) == expect["travel_probability"]


def test_the_lottery_is_told_from_the_coin():
    expect = FIGURES["mixture-versus-probability-b-1"]["expect"]
    notes = " ".join(words(block["text"]) for block in blocks("recovered", {}) if block["kind"] == "note")
    assert f"weight {expect['mixture_weight']}" in notes
    assert f"probability {expect['travel_probability']}" in notes


def test_journeys_overspend_singly_and_keep_the_budget_on_average():
    spent = [row[1] for seed in range(10) for row in tables("journeys", {"seed": seed})[0]]
    assert sum(spent) / len(spent) == pytest.approx(1, abs=0.03)
    assert max(spent) > 2
    assert tables("journeys", {"seed": 1}) == tables("journeys", {"seed": 1}) != tables("journeys", {"seed": 2})


@pytest.mark.parametrize(
    ("numbers", "holds", "says"),
    [
        ("5 140/13 3/2 1 5/2 0 21/13", "11111", "Proved"),
        ("90/11 140/11 3/2 1 5/2 0 0", "11110", "Both sides are feasible"),
        ("5 6 9/2 0 0 1/2 0", "01111", "equal, but"),
        ("90/11 140/11 0 35/22 75/22 0 0", "11101", "equal, but"),
        ("5 140/13 2 1 5/2 0 21/13", "10110", "Not a proof"),
        ("100 100 3/2 1 5/2 0 -1", "11010", "Not a proof"),
    ],
)
def test_the_form_judges_each_condition(numbers, holds, says):
    keys = ["v1", "v2", "x1", "x2", "x3", "x4", "price"]
    settings = {f"own.{key}": number for key, number in zip(keys, numbers.split(), strict=True)}
    assert verdicts("verdict", settings) == [digit == "1" for digit in holds]
    assert says in headline("verdict", settings)


def test_an_infeasible_budget_offers_the_least():
    note, buttons = blocks("budget", {"limit": "harvest", "budget": -1})
    assert "least feasible budget is 0" in words(note["text"])
    assert buttons["buttons"][0]["settings"] == {"budget": "0"}
    assert record({"budget": -1})["budget"] == {"least_feasible": "0"}


def test_only_value_iteration_remains_at_one():
    first, *others = (view["name"] for view in perform(fields({"gamma": 1}), {})["views"])
    assert len(tables(first, {"gamma": 1})[1]) == 13
    assert all("only finite value iteration" in headline(view, {"gamma": 1}) for view in others)


def test_the_slider_reaches_and_snaps_to_the_kink():
    reply, kink = perform(fields({"gamma": "999/1000"}), {}), FIGURES["budget-curve-999-1000"]["expect"]["kink"]
    assert [mark["text"] for mark in reply["marks"]["budget"]] == [kink]
    assert reply["sliderEnds"]["budget"] > Fraction(kink)


@pytest.mark.parametrize("model", ["camp-mine", "gridworld", "machine-replacement", *OTHER_MODELS])
def test_the_download_is_certified_and_its_solvers_agree(model):
    saved = json.loads(perform(fields({}, model, operation="lab.download", format="json"), {})["text"])
    assert all(saved["lp"]["certificate"]["holds"].values())
    assert saved["lp"]["values"] == saved["policy_iteration"][-1]["values"]


@pytest.mark.parametrize(
    ("model", "flow"),
    [
        ("aima-4x3", "the best flow earns"),
        ("two-corners", "the best flow earns"),
        ("frozen-lake", "every loop to lose"),
    ],
)
def test_a_model_that_ends_keeps_its_views_at_one(model, flow):
    lab = Driver("algorithms", model)
    said = {view["name"]: lab.blocks("note", view=view["name"], gamma=1) for view in lab.ask("view", gamma=1)["views"]}
    assert flow in words(said["flow"][0]["text"])
    assert "no action beats" in words(said["improvement"][0]["text"])
    assert (lab.run(gamma=1)["lp"] is None) == (model == "frozen-lake")


@figures("budget-4-5-half-b-0", "budget-4-5-half-b-35-22", "budget-0-mine-b-1", "budget-999-1000-half-b-1000250")
def test_the_download_has_the_interval_of_prices(given, expect):
    ends = record(settings_of(given))["budget"]["price_interval"]
    assert [end or "oo" for end in ends] == expect["price_interval"]


def test_a_state_that_is_never_visited_is_named():
    assert "Never visited: mine" in words(blocks("recovered", {"budget": 0, "mu": 1})[1]["text"])


def test_a_grids_flow_is_drawn_on_its_board():
    assert len(Driver("algorithms", "gridworld").blocks("board", view="flow")) == 1
