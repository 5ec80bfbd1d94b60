"""Blocks as a newcomer fills them."""

from bellmanlab import load, solve
from bellmanlab.labs import (
    Button,
    Buttons,
    Chart,
    Check,
    Checks,
    Diagram,
    Facts,
    Joined,
    Line,
    Note,
    Rounded,
    SideBySide,
    Table,
)
from bellmanlab.labs.display import Display
from bellmanlab.labs.views.block import Serialiser


def test_iterators_and_mappings_can_be_drawn_twice():
    values = {"a": 1, "b": 2}
    blocks = [Chart(iter([Line("y", enumerate([5, 7]))])), Table(["k", "v"], values.items()), Facts(values)]
    for _ in range(2):
        chart, table, facts = Serialiser(Display()).blocks(blocks)
        assert chart["series"][0]["points"] == [[0, 5], [1, 7]]
        assert table["rows"][1] == [{"text": ["b"]}, {"text": ["2"]}]
        assert facts["pairs"][1] == [["b"], {"text": ["2"]}]


def test_no_block_is_emptied_by_being_drawn():
    note, check, button = Note(Joined(iter("ab"))), Check("c", True), Button("b", {})
    blocks = [note, Checks(iter([check])), Buttons(iter([button])), SideBySide(iter([iter([note])]))]
    first, second = (Serialiser(Display()).blocks(blocks) for _ in range(2))
    assert first == second
    assert "".join(second[3]["columns"][0][0]["text"]) == "a, b"


def test_rounding_keeps_every_whole_digit():
    assert Display().plain(Rounded(10**30 + 7)) == "1" + "0" * 29 + "7.00"


def test_a_diagram_takes_a_policy():
    model = load("aima-4x3")
    policy = solve(model).policy
    drawn = [
        Diagram(model, chosen=each).data(Serialiser(Display())) for each in (policy, {s: [policy[s]] for s in policy})
    ]
    assert drawn[0] == drawn[1]
