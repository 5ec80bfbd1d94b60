"""Answers as readers type them, against keys as authors write them."""

from fractions import Fraction

import pytest

from bellmanlab import load, solve
from bellmanlab.errors import InputError
from bellmanlab.labs import lab
from bellmanlab.labs.bound import BoundLab
from bellmanlab.questions.marking import matching, verdict

NAMES = [{"go left": "向 左"}]


@pytest.mark.parametrize(
    ("typed", "answer", "correct"),
    [
        ("1/3", 1 / 3, True),
        ("0.333", 1 / 3, False),
        ("0.1234567", 0.1234567, True),
        ("1½", Fraction(3, 2), True),
        ("1½", Fraction(11, 2), False),
        ("（1，½）", [1, 0.5], True),
        ("Go left", {"go left"}, True),
        ("go left", ("go left",), True),
        ("向 左", {"go left"}, True),
        ("up, go left", {"go left", "up"}, True),
        ("right up", {"up", "right"}, True),
        ("up", {"up", "right"}, False),
        ("[]", [], True),
        ("gather / harvest", ["gather", "harvest"], True),
        ("21/13, +∞", [Fraction(21, 13), float("inf")], True),
        ("负无穷", -float("inf"), True),
        ("正无穷大", -float("inf"), False),
    ],
)
def test_marks_what_was_meant(typed, answer, correct):
    assert verdict(typed, answer, [], Fraction(0), NAMES)["correct"] is correct


def test_a_power_is_not_read_as_more_digits():
    with pytest.raises(InputError):
        verdict("10²", 102, [], Fraction(0), [])


def test_a_key_may_be_written_as_a_division():
    assert matching(Fraction(90, 11), [8.18, 90 / 11]) == [1]
    assert verdict("1/3", 1, [2 / 3, 1 / 3], Fraction(0), [])["mistake"] == 1


def test_a_default_may_be_written_as_a_division():
    @lab
    def rare(gamma: Fraction = 2 / 3, chance: float = 1 / 3000):
        return []

    assert BoundLab(rare, None).arguments({}) == {"gamma": Fraction(2, 3), "chance": 1 / 3000}


def test_tied_actions_may_come_in_any_order():
    tied, alone = (solve(load("camp-mine"), gamma).optimal_actions["camp"] for gamma in ("5/8", "1/2"))
    assert verdict("travel, gather", tied, [], Fraction(0), [])["correct"]
    assert verdict("travel", tied, ["gather", "travel"], Fraction(0), [])["mistake"] == 1
    assert matching(tied, ["gather", ("travel", "gather")]) == [1]
    assert matching(alone, ["gather", {"travel", "gather"}]) == [0]
