"""The bellman lab, driven as a page drives it."""

import json
from fractions import Fraction

import pytest

from bellmanlab.labs.downloads import exact_data
from bellmanlab.labs.operations import LabRequest
from bellmanlab.model.starters import starter_paths
from bellmanlab.worker.dispatch import perform, respond
from tests.engine.support import FIGURES, figures
from tests.support.labs import read, read_all, runs

ACTIONS = ["gather", "travel", "harvest", "return"]


def fields(settings=None, model="camp-mine", **more):
    source = {"name": f"{model}.toml", "text": starter_paths()[model].read_text(encoding="utf-8")}
    return {"operation": "lab.view", "lab": "bellman", "model": source, "settings": settings, "language": "en", **more}


def tables(view, settings):
    """Every row of each table in the view, exactly."""
    return [
        exact_data(table)["rows"] for table in LabRequest.read(fields(settings, view=view), {}).serialised()[1].tables
    ]


def words(rich):
    return "".join(run if isinstance(run, str) else run["tex"] for run in rich)


def headline(view, settings, model="camp-mine"):
    return words(runs(perform(fields(settings, model, view=view), {})["blocks"][0]))


def starting(values):
    return {f"v0.{state}": value for state, value in values.items()}


def check_row(settings, k, row):
    rounds = tables("rounds", settings)[1][k]
    assert rounds[1:9] == [*row["V"].values(), *(row["Q"][action] for action in ACTIONS), *row["TV"].values()]
    assert rounds[-2:] == [row["residual"], row["error_bound"]]
    assert tables("error", settings)[0][k][1::3] == [row["error"], row["error_bound"]]
    policy = " / ".join(row["greedy"].values())
    assert tables("loss", settings)[0][k][1:] == [policy, row["policy_loss"], row["span"], row["loss_bound"]]
    if row["lower"]:
        ends = [table[k][-2:] for table in tables("envelope", settings)[:2]]
        assert ends == [[row["lower"][state], row["upper"][state]] for state in row["V"]]


@figures("iterate-")
def test_every_round(given, expect):
    settings = {"gamma": given["gamma"], "rounds": given["steps"], **starting(given["V0"])}
    assert len(tables("rounds", settings)[1]) == len(expect["rows"])
    for k, row in enumerate(expect["rows"]):
        check_row(settings, k, row)


@figures("certificate-ten", "certificate-optimum", "small-residual")
def test_one_guess(given, expect):
    check_row({"gamma": given["gamma"], "rounds": 0, **starting(given["V"])}, 0, expect)


@figures("first-round-")
def test_milestones(given, expect):
    rows = tables("milestones", {"gamma": given["gamma"], "tolerance": given["tolerance"]})[0]
    assert [str(row[1]) for row in rows] == [
        expect[key] for key in ("greedy_optimal", "loss_bound", "error", "error_bound")
    ]


@figures("common-offset")
def test_offset(given, expect):
    rows = tables("offset", {"gamma": given["gamma"], "offset": given["offset"], "rounds": 4})[0]
    for row, known in zip(rows, expect["rows"], strict=True):
        gap, span = known["difference"]["camp"], known["span"]
        assert row[1:8] == [gap, gap, gap, known["residual"], known["shifted_residual"], span, span]
        assert row[8] == row[9] == " / ".join(known["greedy"].values())


@figures("perturb-")
def test_faulty_updates(given, expect):
    opposed = given["e_even"]["camp"] != given["e_even"]["mine"]
    pattern = "constant" if given["e_even"] == given["e_odd"] else "alternating" if opposed else "alternating-common"
    settings = {"gamma": given["gamma"], "epsilon": given["epsilon"], "pattern": pattern, "rounds": 3}
    measures, path, *limit = tables("perturbed", settings)
    assert [row[1:3] for row in path] == [list(values.values()) for values in expect["W"]]
    assert [row[4:] for row in path] == [
        list(pair) for pair in zip(expect["distance"], expect["distance_bound"], strict=True)
    ]
    assert Fraction(measures[1][1]) == max(map(Fraction, expect["W"][1].values()))
    if expect["limit"] is None:
        assert not limit
        return
    assert all(Fraction(row[3]) <= Fraction(row[4]) for row in measures)
    phases = [expect["limit"][phase] for phase in (["even"] if pattern == "constant" else ["even", "odd"])]
    known = [
        [state, *(phase[key][state] for key in ("W", "offset", "d", "greedy"))]
        for phase in phases
        for state in phase["W"]
    ]
    assert [row[1:] for row in limit[0]] == known


@figures("evaluate-")
def test_policies(given, expect):
    name = " / ".join(given["policy"].values())
    *_, summary, systems = tables("policies", {"gamma": given["gamma"]})
    values = [*expect["V"].values(), *(expect["Q"][action] for action in ACTIONS)] if expect["V"] else [None] * 6
    assert [name, expect["optimal"], *values] in summary
    assert [[*row[2:4], row[5]] for row in systems if row[0] == name] == [
        [*row, expect["det"]] for row in expect["matrix"]
    ]


def test_the_action_gap_and_the_mark():
    tie = FIGURES["switch-point"]["expect"]["gamma"]
    gaps, changes = tables("gap", {})
    assert changes == [[tie, "camp", "gather", "travel"]]
    assert [tie, "0", "19/5"] in gaps
    assert ["1/2", "6/7", "23/7"] in gaps
    assert [mark["text"] for mark in perform(fields(), {})["marks"]["gamma"]] == [tie]


@pytest.mark.parametrize(
    ("settings", "notes"),
    [
        ({"gamma": "5/8"}, ["tie in camp: gather = travel. The tie is at V^*, which these rounds only approach"]),
        ({"gamma": "5/8", "v0.camp": "8/3", "v0.mine": "112/15"}, ["tie in camp: gather = travel."]),
        ({"gamma": "0.626"}, []),
    ],
)
def test_the_opening_view_names_a_tie(settings, notes):
    _, *shown = (
        words(block["text"]) for block in read_all(perform(fields(settings), {})["blocks"]) if block["kind"] == "note"
    )
    assert [note in text for note, text in zip(notes, shown, strict=True)] == [True] * len(notes)
    assert any("only approach" in text for text in shown) == (len(settings) == 1 and bool(notes))


def preset(label):
    (found,) = (each for each in perform(fields(), {})["presets"] if each["label"] == label)
    return found["view"], found["settings"]


def test_presets_show_what_they_promise():
    assert tables(*preset("A tie at 5/8"))[1][0][9] == "gather = travel"
    assert tables(*preset("Small residual, large error"))[0] == [[0, "1", "1", "1/100", "1"]]
    assert [row[1] for row in tables(*preset("Just past the tie"))[0][:2]] == [7, 5]
    assert "the residual reads 0, yet the true error is" in headline(*preset("The floating-point floor"))


def test_a_tap_shows_the_arithmetic():
    request = fields({"rounds": 1}, view="rounds", pages={"1": 0})
    cell = read(perform(request, {})["blocks"][-1])["rows"][1][5]
    note, diagram = read_all(perform(request | {"operation": "lab.tap", "tap": cell["tap"]}, {})["blocks"])
    assert words(note["text"]).endswith(r"\frac{2}{5}\cdot 1 + \frac{3}{5}\cdot 4\text{)}  = {\frac{156}{25}}")
    assert diagram["kind"] == "diagram"


def test_floating_point_is_limited_and_labelled():
    for gamma in ("0.999", "1"):
        assert "allow for rounding" in json.dumps(perform(fields({"gamma": gamma, "arithmetic": "float"}), {}))
    (problem,) = respond(fields({"gamma": "0.9999", "arithmetic": "float"}), {})["problems"]
    assert (problem["field"], words(problem["cause"])) == (
        "gamma",
        "Floating point takes a discount up to 0.999, or 1.",
    )
    assert "allow for rounding" not in json.dumps(perform(fields({"gamma": "0.9999"}), {}))


def test_a_run_that_would_take_minutes_is_refused():
    (problem,) = respond(fields({"gamma": "0." + "9" * 17, "rounds": 1000}, "sutton-barto"), {})["problems"]
    assert problem["field"] == "rounds"


def test_fewer_rounds_after_more():
    assert [len(tables("rounds", {"rounds": rounds})[1]) for rounds in (30, 4, 31)] == [31, 5, 32]


def test_the_download_holds_the_whole_run():
    record = json.loads(perform(fields({"rounds": 5}, operation="lab.download", format="json"), {})["text"])
    for row, known in zip(record["rounds"], FIGURES["iterate-4-5-from-0-0"]["expect"]["rows"], strict=True):
        assert all(row[key] == known[key] for key in known.keys() - {"k", "Q"})
    assert record["parameters"]["gamma"] == "4/5"
    assert record["optimum"] == FIGURES["optimum-4-5"]["expect"]["V"]
    assert record["perturbed_limit"][0]["W"] == FIGURES["perturb-constant-4-5"]["expect"]["limit"]["even"]["W"]
    assert record["first_rounds"]["error"] == {"earliest": 24, "latest": 24}
    assert record["policy_changes"][0]["low"] == "5/8"


def test_the_csv_holds_the_rounds_in_decimals():
    text = perform(fields(operation="lab.download", format="csv", table=1), {})["text"]
    assert text.splitlines()[3].startswith("2,1.8,6.24,")
