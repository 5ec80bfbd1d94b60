"""A block's tree as the build writes it, for print and for readers without scripts."""

import re
from fractions import Fraction
from html.parser import HTMLParser

import pytest

from bellmanlab import Grid, load
from bellmanlab.labs import (
    Board,
    Button,
    Buttons,
    Cell,
    Chart,
    Check,
    Checks,
    Choice,
    Diagram,
    Facts,
    Line,
    Note,
    Number,
    SideBySide,
    Switch,
    Table,
    Text,
    Words,
)
from bellmanlab.labs.display import Display
from bellmanlab.labs.views.block import Serialiser
from bellmanlab.labs.views.fields import control_data
from bellmanlab_site.output.still import still_html
from tests.support.labs import runs

MARKUP = """<img src=x onerror="go()">&amp;'"""


def written(tree):
    return still_html(tree, lambda formula: f"[{formula['tex']}]")


def parsed(tree):
    """The elements, as tags with their attributes, and the text that a browser would find in a still picture."""
    parser, found, text = HTMLParser(), [], []
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.handle_data = text.append
    parser.feed(written(tree))
    return found, "".join(text)


def drawn(block):
    return block.data(Serialiser(Display()))


def row(control, value):
    return control_data(control, "field", value, Display())["row"]


@pytest.mark.parametrize(
    "tree",
    [
        drawn(Note(MARKUP)),
        drawn(Facts([(MARKUP, MARKUP)])),
        drawn(Checks([Check(MARKUP, True, MARKUP)])),
        drawn(Buttons([Button(MARKUP, {"field": MARKUP})])),
        drawn(SideBySide([[Table([MARKUP], [[MARKUP]], MARKUP)]])),
        drawn(Board(Grid((".G",)).to_mdp(), MARKUP, {"s0": MARKUP})),
        drawn(Chart([Line("", [(0, 1)])], caption=MARKUP)),
        row(Words(MARKUP, help=MARKUP), MARKUP),
        row(Choice("", [MARKUP]), MARKUP),
    ],
)
def test_text_stays_text(tree):
    found, text = parsed(tree)
    assert MARKUP in text
    assert [tag for tag, attributes in found if tag == "img" or "onerror" in attributes] == []


@pytest.mark.parametrize(
    "tree",
    [
        drawn(Table(["n"], [[Cell(k, list)] for k in range(40)])),
        drawn(Table(["n"], [[1]], folded=True)),
        drawn(Buttons([Button("Play", {"n": 1}, repeat=True)])),
        drawn(Board(load("gridworld"), agent="s4", act=print, tap=print)),
        drawn(Diagram(load("camp-mine"), act=print)),
        row(Number("n", 0, 9), "3"),
        row(Switch("s"), "on"),
        row(Choice("c", ["a", "b"]), "b"),
    ],
)
def test_nothing_in_a_still_picture_takes_input(tree):
    for tag, attributes in parsed(tree)[0]:
        assert ("disabled" in attributes) == (tag in ("button", "input", "select"))
        assert not attributes.keys() & {"tabindex", "name"}
        assert attributes.get("role") != "button"


def test_a_still_control_shows_its_value():
    assert 'value="3/4"' in written(row(Number("n", 0, 9), "3/4"))
    assert ["checked" in written(row(Switch("s"), value)) for value in ("True", "off")] == [True, False]
    assert re.findall(r'selected="">(\w+)', written(row(Choice("c", {"a": "First", "b": "Last"}), "b"))) == ["Last"]


def test_a_board_on_a_canvas_has_a_note_for_its_still_picture():
    board = drawn(Board(Grid(("." * 21,)).to_mdp(), "Wide"))
    assert (runs(board), parsed(board)[1]) == (["Wide"], "A board of more than 20 by 20 is not drawn.")


def test_punctuation_stays_with_the_formula_before_it():
    note = written(drawn(Note(Text("If $x$, then $@y$ too", y=Fraction(2)))))
    assert 'If <span class="unbroken">[x]<span>,</span></span> then [{2}] too' in note


@pytest.mark.parametrize("tap", [None, print])
def test_each_still_tile_is_spoken_as_one_image(tap):
    found, _ = parsed(drawn(Board(Grid(("SG",)).to_mdp(), values={"s0": 3}, chosen={"s0": "right"}, tap=tap)))
    assert [each["aria-label"] for _, each in found if each.get("role") == "img"] == ["s0, start, 3, right", "s1, goal"]
