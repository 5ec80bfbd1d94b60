"""Blocks as a newcomer fills them."""

import math
from fractions import Fraction

import pytest

from bellmanlab.labs import (
    Button,
    Buttons,
    Cell,
    Chart,
    Check,
    Checks,
    Facts,
    Frame,
    Joined,
    Line,
    Note,
    Rounded,
    Run,
    SideBySide,
    Table,
    View,
    lab,
)
from bellmanlab.labs.bound import BoundLab
from bellmanlab.labs.display import Display
from bellmanlab.labs.views.block import Serialiser
from tests.support.labs import elements, read, runs


def test_iterators_and_mappings_can_be_drawn_twice():
    values = {"a": 1, "b": 2}
    blocks = [Chart(iter([Line("y", enumerate([5, 7]))])), Table(["k", "v"], values.items()), Facts(values)]
    for _ in range(2):
        chart, table, facts = Serialiser(Display()).blocks(blocks)
        assert elements(chart, "line")[0][1]["d"] == "M0.0 1000.0L1000.0 0.0"
        assert read(table)["rows"][1] == [{"text": ["b"]}, {"text": ["2"]}]
        assert read(facts)["pairs"][1] == [["b"], {"text": ["2"]}]


def test_no_block_is_emptied_by_being_drawn():
    note, check, button = Note(Joined(iter("ab"))), Check("c", True), Button("b", {})
    blocks = [note, Checks(iter([check])), Buttons(iter([button])), SideBySide(iter([iter([note])]))]
    first, second = (Serialiser(Display()).blocks(blocks) for _ in range(2))
    assert first == second
    assert runs(second[3]) == ["a, b"]


def test_rounding_keeps_every_whole_digit():
    assert Display().plain(Rounded(10**30 + 7)) == "1" + "0" * 29 + "7.00"


def test_a_column_has_one_form_of_number():
    rows = [(Fraction(1, 4), Fraction(12678, 3125), [Fraction(1, 2)]), (2, Cell(Fraction(134244, 15625)), [0.25])]
    serialiser = Serialiser(Display())
    table = read(Table(["short", "mixed", "nested"], rows).data(serialiser))
    texts = [["".join(cell["text"]) for cell in row] for row in table["rows"]]
    assert texts == [["1/4", "4.05696", "0.5"], ["2", "≈8.59162", "0.25"]]
    [digits] = serialiser.blocks(serialiser.tapped(table["rows"][1][1]["tap"]))
    assert runs(digits) == ["Exact value", " 134244/15625"]


def test_a_view_shows_only_its_controls():
    @lab
    def two(a: int = 1, b: int = 2):
        return Run({"all": View("", list), "some": View("", list, controls=["b"])})

    bound = BoundLab(two, None)
    assert [bound.fields_shown(*each) for each in bound.run({}).views.items()] == [["a", "b"], ["b"]]


def test_frames_go_on_where_they_stopped_and_only_shown_ones_are_drawn():
    drawn = []

    @lab
    def counting(last: int = 5):
        for k in range(last + 1):
            yield Frame(lambda k=k: drawn.append(k) or Note(k))

    bound = BoundLab(counting, None)
    shown = [bound.playback({}, "result", seconds).blocks[0].text for seconds in (0, 1e-12, 0, math.inf)]
    assert (shown, drawn) == ([0, 1, 1, 5], [0, 1, 5])
    assert bound.playback({}, "result", 0).finished


def test_frames_that_fail_are_never_taken_for_finished():
    @lab
    def failing():
        yield Frame([])
        raise ZeroDivisionError

    bound = BoundLab(failing, None)
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            bound.playback({}, "result", math.inf)
