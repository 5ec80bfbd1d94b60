"""The lessons' built-in labs draw on other models than the lessons', and at odd settings.

Building our course runs every view at every preset and premise on the lessons' own models, so this does not.
"""

import json
import re

import pytest

from bellmanlab.labs.operations import LabRequest
from bellmanlab.model.starters import starter_paths
from tests.support.labs import OTHER_MODELS, Driver, read
from tests.support.lessons import katex

MOST_TAPS = 7  # in one view, spread over all that it has
UNFOLDED = {str(table): 0 for table in range(9)}
BRIEF = {"grid": {"tolerance": 1}, "bellman": {"rounds": 2, "tolerance": 10}, "algorithms": {"rounds": 2}}
TAPPED = {
    "grid": {"steps", "optimum", "edit"},
    "bellman": {"rounds", "error", "envelope", "offset", "perturbed", "policies"},
    "algorithms": {"rounds", "improvement", "truncated", "flow", "budget"},
}
ODD_SETTINGS = [{"gamma": 0}, {"gamma": 1}, {"rounds": 0}, {"arithmetic": "float"}, {"epsilon": 0, "v0": 7}]
ODD_BOARD = {"gamma": 1, "slip": 1, "rule": "repeat"}
SETTINGS = [
    *(("grid", model, settings) for model in ("gridworld", "aima-4x3") for settings in ({}, ODD_BOARD)),
    *(("bellman", model, settings) for model in ("camp-mine", "puterman", "gridworld") for settings in ODD_SETTINGS),
    *(("algorithms", model, {}) for model in ("camp-mine", "gridworld", "ending.csv", "same-names.csv")),
    *(
        ("algorithms", model, {"budget": 150}) for model in ("machine-replacement", "one-state.csv")
    ),  # so it is feasible
]
PRESETS = [
    ("grid", "aima-4x3"),
    *(("bellman", model) for model in starter_paths() if model != "camp-mine"),
    *(("algorithms", model) for model in ("gridworld", "machine-replacement", *OTHER_MODELS)),
]


@pytest.fixture(scope="module")
def tex_errors():
    with katex() as errors:
        yield errors


def draw(lab, view, settings, pages):
    """Check that a view draws and begins by explaining itself, and return its serialiser and its blocks as JSON."""
    request = LabRequest.read(lab.request | {"view": view, "settings": settings, "pages": pages}, {})
    name, serialiser, blocks = request.serialised()
    first = next(block for block in map(read, blocks) if block["kind"] != "buttons")
    assert (name, first["kind"]) == (view, "note")
    assert first["text"]
    data = json.dumps(blocks, allow_nan=False)
    assert "@" not in data
    return serialiser, data


@pytest.mark.parametrize(("name", "model", "settings"), SETTINGS, ids=str)
def test_every_view_explains_itself_and_its_taps_answer(name, model, settings):
    lab, settings, tapped = Driver(name, model), BRIEF[name] | settings, set()
    for view in LabRequest.read(lab.request, {}).bound_lab.run(settings).views:
        serialiser, _ = draw(lab, view, settings, UNFOLDED)
        last = serialiser.taps(0, list) - 1
        for tap in {last * share // (MOST_TAPS - 1) for share in range(MOST_TAPS)} if last >= 0 else ():
            answer = serialiser.tapped(tap)
            assert hasattr(answer, "settings") or json.dumps(serialiser.blocks(answer), allow_nan=False) != "[]"
            tapped.add(view)
    assert tapped >= TAPPED[name]


@pytest.mark.parametrize(("name", "model"), PRESETS)
def test_every_preset_opens_its_view_and_its_formulas_can_be_typeset(name, model, tex_errors):
    lab = Driver(name, model)
    presets = LabRequest.read(lab.request, {}).bound_lab.presets()
    assert len(presets) >= 10
    drawn = "".join(draw(lab, preset.view, preset.settings | BRIEF[name], {})[1] for preset in presets)
    formulas = set(map(json.loads, re.findall(r'"tex": (".*?(?<!\\)")', drawn)))
    assert formulas
    assert len(tex_errors([*formulas, r"\unknown"])) == 1, "only the formula that was added to be refused"
