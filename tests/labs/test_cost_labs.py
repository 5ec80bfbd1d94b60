"""The Studio and the built-in labs, on a model of costs and on the same model with negative rewards."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

import bellmanlab
from bellmanlab import read_model, solve, to_toml
from bellmanlab.labs import cost_wording
from bellmanlab.model import wording
from bellmanlab.text import BLANK
from bellmanlab.worker.dispatch import perform
from bellmanlab_site.course.catalogues import built_in_catalogue
from bellmanlab_site.course.extraction import keys_in
from tests.support.costs import MACHINE, REWARD_WORDS, TRIP, negated_json, table_of
from tests.support.labs import descendants, runs

CHINESE = built_in_catalogue("zh")
SHORT = {"rounds": 3, "episodes": 4, "runs": 2, "moves": 9}
SHORT |= {f"learn.{name}": value for name, value in SHORT.items()}
MAX_TAPS = 12


def ask(operation, lab, rows, heading, language="en", **fields):
    model = {"name": "m.csv", "text": table_of(rows, heading)}
    request = {"operation": operation, "lab": lab, "model": model, "language": language, **fields}
    reply = perform(request, CHINESE if language == "zh" else {})
    assert "problems" not in reply
    return reply


def words(node):
    return " ".join(run if isinstance(run, str) else run["tex"] for run in runs(node))


def views_of(lab, rows, heading, gamma, language="en"):
    """Each view's blocks with every table open, and then the blocks that its first taps open."""
    settings = SHORT | {"gamma": gamma, "epsilon": 0 if lab == "bellman" else "1/5"}
    settings["offset"] = 5 if heading == "cost" else -5
    common = {"language": language, "settings": settings, "pages": {str(number): 0 for number in range(12)}}
    for tab in ask("lab.view", lab, rows, heading, **common)["views"]:
        blocks = ask("lab.view", lab, rows, heading, view=tab["name"], **common)["blocks"]
        taps = [int(each[1]["data-tap"]) for block in blocks for each in descendants(block) if "data-tap" in each[1]]
        taps = [] if tab["name"] == "envelope" else taps  # Its two ends change places.
        for tap in taps[:: len(taps) // MAX_TAPS + 1]:
            blocks += ask("lab.tap", lab, rows, heading, view=tab["name"], tap=tap, **common).get("blocks", [])
        yield tab["name"], [["title", {}, *tab["title"]], *blocks]


def sizes(blocks):
    """The numbers in sentences, facts and tables, without their signs. A chart's ticks are left out."""
    parts = [each for block in blocks for each in descendants(block) if each[0] in ("p", "dd", "td", "li")]
    text = re.sub(r"(?:[Aa]bove|[Bb]elow) 0", "", " ".join(map(words, parts)))
    return sorted(re.findall(r"\d+(?:[./]\d+)?|∞|infty", text))


LABS = ["studio", "bellman", "algorithms", "learning"]
CASES = [pytest.param(MACHINE, "4/5", id="machine"), pytest.param(TRIP, "1", id="trip")]


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.parametrize(("rows", "gamma"), CASES)
def test_every_view_has_the_same_figures_and_never_says_reward(lab, rows, gamma):
    rewards = dict(views_of(lab, rows, "reward", gamma))
    for name, blocks in views_of(lab, rows, "cost", gamma):
        assert sizes(blocks) == sizes(rewards[name]), name
        assert not re.search(rf"{REWARD_WORDS.pattern}|\\max|\br = |E\[R\]", " ".join(map(words, blocks))), name
    assert any(map(sizes, rewards.values()))


@pytest.mark.parametrize("lab", LABS)
def test_nor_does_it_in_chinese_or_in_a_control(lab):
    for name, blocks in views_of(lab, MACHINE, "cost", "4/5", "zh"):
        assert not REWARD_WORDS.findall(" ".join(map(words, blocks))), name
    for language in ("en", "zh"):
        controls = ask("lab.controls", lab, MACHINE, "cost", language)
        assert not REWARD_WORDS.findall(json.dumps(controls, ensure_ascii=False))


def test_the_studio_shows_costs_with_their_own_signs():
    views = {name: " ".join(map(words, blocks)) for name, blocks in views_of("studio", MACHINE, "cost", "4/5")}
    assert all(figure in views["solution"] for figure in ("25/3", "35/3", "c = 5"))  # as in tests/engine/test_costs.py
    assert "Average cost" in views["average"]
    for name in ("solution", "rounds", "improvement", "flow", "recovered"):
        text = re.sub(r"Advantage.*", "", views[name])  # An action may be worse than the policy's own.
        assert not re.search(r"[-−]\d|-\\frac", text), name


@pytest.mark.parametrize("lab", ["studio", "bellman", "algorithms"])
def test_the_saved_runs_agree(lab):
    def saved(heading, offset):
        settings = SHORT | {"gamma": "4/5", "epsilon": 0, "offset": offset}
        run = json.loads(ask("lab.download", lab, MACHINE, heading, format="json", settings=settings)["text"])
        return {key: part for key, part in run.items() if key != "parameters"}

    assert saved("cost", 5) == negated_json(saved("reward", -5)) | {"minimise": True}


def test_the_studios_exports_minimise(capsys):
    def exported(kind):
        fields = {"format": kind, "view": "budget", "settings": {"gamma": "4/5"}}
        return ask("studio.export", "studio", MACHINE, "cost", **fields)["text"]

    for kind in ("csv", "toml"):
        assert solve(read_model(exported(kind), f"m.{kind}"), "4/5").values["good"] == Fraction(25, 3)
    exec(exported("py"), {})
    assert "good\t25/3\trun" in (printed := capsys.readouterr().out)
    assert "| Cost |" in exported("md")
    assert not REWARD_WORDS.findall(printed + exported("md"))


@pytest.mark.parametrize("name", ["m.csv", "m.toml"])
def test_a_model_still_minimises_after_it_is_edited(name):
    text = table_of(MACHINE, "cost")
    text = text if name == "m.csv" else to_toml(read_model(text, "m.csv"))
    draft = perform({"operation": "studio.draft", "source": {"name": name, "text": text}}, {})["draft"]
    assert (draft["columns"][-1], draft["minimise"]) == ("cost", True)
    draft["rows"][2][4] = "1/2"  # Servicing for ever now costs 1/2 ÷ (1 − 4/5).
    edited = perform({"operation": "studio.written", "name": name, "draft": draft}, {})["text"]
    assert solve(read_model(edited, name), "4/5").values["good"] == Fraction(5, 2)
    rows = {"name": name, "text": "a,go,a,1,2\n"}
    typed = perform({"operation": "studio.draft", "source": rows, "typed": True, "minimise": True}, {})
    assert read_model(typed["text"], typed["name"]).minimise


def test_each_wording_for_costs_replaces_a_sentence_that_is_in_use():
    for key, text in (wording.FOR_COSTS | cost_wording.FOR_COSTS).items():
        assert set(BLANK.findall(key)) == set(BLANK.findall(text.template))
    modules = (each for each in Path(bellmanlab.__file__).parent.rglob("*.py") if "wording" not in each.name)
    elsewhere = (key for module in modules for key in keys_in(module.read_bytes()))
    assert {*wording.FOR_COSTS, *cost_wording.FOR_COSTS} <= set(elsewhere)
