"""Figures in the text, as the builder writes and checks them."""

import json
import re

import pytest

from tests.support.courses import pages, problems_of, unsealed
from tests.support.figures import FIGURES, LABS


def figure_html(page, label):
    return re.search(rf'<bl-explore id="{label}".*?</bl-explore>', page, re.DOTALL)[0]


def lesson(text, model="camp-mine"):
    return {"drawn.py": LABS, "a.md": f"---\nmodel: {model}\n---\n{text}"}


def test_an_open_figure_has_a_still_picture_and_a_gated_one_has_nothing(write_course):
    folder = write_course(FIGURES)
    page = pages(folder)["en/figures"]
    still = figure_html(page, "line")
    assert all(part in still for part in ('class="line style-0"', 'value="4/5"', "An open caption"))
    assert "data-handle" not in still
    assert "Scale" not in still
    assert ">3</p>" in figure_html(page, "frames")
    gated = figure_html(page, "gated")
    assert not re.search("ecret|3/7|6/7", re.sub(r'data-sealed="[^"]*"', "", gated))
    assert not re.search("Secret double|6/7", json.dumps(unsealed(gated)))
    assert "6/7" in figure_html(pages(folder, teacher=True)["en/figures"], "gated")


def test_a_premise_goes_to_the_first_figure_that_has_its_settings(write_course):
    text = ":::{predict} q\n:answer: 1\n:premise: x=4\nWhich?\n- [1] One\n- [2] Two\n:::\n"
    text += "".join(f":::{{explore}} {lab}\n:label: f{k}\n:::\n" for k, lab in enumerate(["switch", "plane", "plane"]))
    page = pages(write_course(lesson(text)))["en/a"]
    assert ['data-premises="[]"' in figure_html(page, f"f{k}") for k in range(3)] == [True, False, True]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (":controls: gama", "a.md:5: the lab has no control `gama`"),
        (":view: curv", "a.md:5: the lab has no view `curv`"),
        (":gamma: 2", "a.md:5: the setting `gamma`: Enter at most 1."),
        (":after: nothing", "a.md:5: there is no prediction `nothing`"),
    ],
)
def test_a_mistake_in_a_figure_is_placed(write_course, options, problem):
    [found] = problems_of(write_course(lesson(f":::{{explore}} switch\n{options}\n:::")))
    assert found.startswith(problem)


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ('Chart([Handle("h", Drag("q"))])', "a `Drag` names `q`, which is no `Number` control"),
        ('Chart([Handle("h", 1, 2)])', "a `Handle` follows no control"),
        ('Chart([Line("l", [1, 2])])', "each point of a `Line` must be (x, y)"),
        ('Buttons([Button("b", {"q": 1})])', "a `Button` names `q`, which is no control"),
        ('Diagram(model, act=lambda *_: Change({"q": 1}))', "a `Change` names `q`, which is no control"),
        ('Diagram(model, agent="cmap")', "“cmap”"),
    ],
)
def test_a_mistake_in_a_lab_is_named(write_course, block, cause):
    files = lesson(":::{explore} bad\n:::")
    files["drawn.py"] += f"@lab\ndef bad(model, p: int = 1):\n    return {block}\n"
    [found] = problems_of(write_course(files))
    assert cause in found


def test_show_draws_charts_and_boards(write_course):
    text = ':::{show} [Chart([Line("y", [(0, 1), (1, 37)])]), Board(model, values={"s0": 41}, agent="s4")]\n:::'
    page = pages(write_course(lesson(text, "gridworld")))["en/a"]
    assert re.search(r"<details.*<td>37</td>", page, re.DOTALL)
    assert 'aria-label="s0, 41"' in page
    assert (page.count('class="cell"'), page.count('class="agent"')) == (9, 1)


def test_a_model_shows_each_random_reward(write_course):
    files = lesson(":::{model}\n:show: table\n:::", "m.csv")
    files["m.csv"] = "state,action,next_state,probability,reward\na,bet,a,1/2,0\na,bet,a,1/2,10\n"
    rows = re.findall(r"<td>bet</td>(.*?)</tr>", pages(write_course(files))["en/a"])
    assert [re.findall("<td>(.*?)</td>", row) for row in rows] == [["0", "a", "1/2"], ["10", "a", "1/2"]]
