from decimal import Decimal
from fractions import Fraction
from itertools import count
from math import ceil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bellmanlab import MDP, InputError, fraction_text, parse_number
from bellmanlab.model.numbers import decimal_or_fraction, simplest_between
from tests.engine.support import seeded


@pytest.mark.parametrize(
    ("meaning", "spellings"),
    [
        ("4/5", [0.8, "0.8", " .8 ", "4/5", "4 / 5", "80%", "８０％", "４／５", "8e-1", "+0.8", "⅘", Decimal("0.8")]),
        ("4/5", [np.float64(0.8), np.float32(0.8), Fraction(4, 5), "0 4/5"]),
        ("-2", [-2, "−2", "－２", "–2", "-2.", "-4/2", "4/-2", np.int64(-2)]),
        ("3/2", ["1½", "1 1/2"]),
    ],
)
def test_spellings(meaning, spellings):
    assert [parse_number(spelling) for spelling in spellings] == [Fraction(meaning)] * len(spellings)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        *[(text, "not a number") for text in ("abc", "1,5", "10²", "1 000", "1_0", "--1", "1/2/3", "0x10", "inf")],
        *[(value, "not a number") for value in (float("nan"), float("inf"), True, None, [1], 1j)],
        ("", "missing"),
        ("1/0", "divides by zero"),
        *[(text, "size must be between") for text in ("1e999999999", "1e-999999999", "1e201", "1/1e-300")],
        ("1" * 5000, "at most 2000 digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(written, message):
    with pytest.raises(InputError, match=message):
        parse_number(written)


@seeded
@given(st.fractions(-(10**9), 10**9) | st.decimals(-100, 100, places=6).map(Fraction))
def test_text_reads_back(number):
    assert fraction_text(number) == str(number)
    assert Fraction(decimal_or_fraction(number)) == parse_number(decimal_or_fraction(number)) == number


def chances(*written):
    targets = [str(index) for index in range(len(written))]
    model = MDP.from_outcomes([("s", "a", *pair, 0) for pair in zip(targets, written, strict=True)], targets)
    return " ".join(str(outcome.probability) for outcome in model.outcomes("s", "a")), bool(model.notes)


def test_rounding_at_nine_digits_is_undone_and_reported():
    assert chances(*["0.333333333"] * 3) == ("1/3 1/3 1/3", True)
    assert chances("0.5", *["0.166666667"] * 3) == ("1/2 1/6 1/6 1/6", True)
    assert chances(*[1 / 7] * 7) == (" ".join(["1/7"] * 7), True)
    assert chances(0.9, 1 - 0.9) == ("9/10 1/10", True)
    assert chances("0.12345679", *["0.438271605"] * 2) == (
        "12345679/100000000 87654321/200000000 87654321/200000000",
        False,
    )


def test_fractions_that_were_printed_with_five_digits_are_restored():
    assert chances(*["0.33333"] * 3) == ("1/3 1/3 1/3", True)
    assert chances("0.142857", "0.285714", "0.285714", "0.285714") == ("1/7 2/7 2/7 2/7", True)


def test_other_small_misses_are_scaled_exactly():
    assert chances("0.5", "0.500001") == ("500000/1000001 500001/1000001", True)
    assert chances(0.9, 0.1, 1 - 0.9 - 0.1) == ("9/10 1/10", True)


@pytest.mark.parametrize("written", [["0.33"] * 3, ["0.3333"] * 3, ["0.5", "0.5001"], [0.5, 0.4999]])
def test_larger_misses_are_refused(written):
    with pytest.raises(InputError, match="not 1"):
        chances(*written)


@seeded
@given(st.fractions(0, 3, max_denominator=200), st.fractions(0, 1, max_denominator=200))
def test_the_simplest_fraction_has_the_least_denominator(low, width):
    least = next(d for d in count(1) if ceil(low * d) <= (low + width) * d)
    assert simplest_between(low, low + width) == Fraction(ceil(low * least), least)
