"""Each action's probabilities must add up to 1. Rounding at nine or more digits is undone, and reported."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array, Column
from bellmanlab.model.numbers import decimal_or_fraction, decimal_places, short_text
from bellmanlab.text import Text

ROUNDING_DIGITS = 9
DATE_SERIALS = range(36526, 73051)  # how spreadsheets number the days of this century
FLOAT_STEP = Fraction(1, 2**52)


class RowPlace(NamedTuple):
    state: str
    action: str
    line: int | None = None


class Balanced(NamedTuple):
    probability: Column
    notes: tuple[Text, ...]
    inexact: InputError | None


def balance(first: Array, probability: Column, place: Callable[[int], RowPlace]) -> Balanced:
    """Rows that only floats would take to add up to 1, as computed ones do, leave the model fit for floats alone."""
    miss = np.abs(np.add.reduceat(probability.floats, first[:-1]) - 1)
    visible = miss > (np.diff(first) + 1) * float(FLOAT_STEP)
    restored: dict[int, tuple[Fraction, ...]] = {}

    def restore(rows: Array) -> InputError | None:
        for row in rows.tolist():
            written = tuple(probability.fractions(first[row], first[row + 1]))
            if sum(written) != 1:
                meant = unrounded(written)
                if meant is None:
                    return _unbalanced(written, place(row), visible=bool(visible[row]))
                restored[row] = meant
        return None

    if error := restore(np.flatnonzero(visible)):
        raise error
    # Computed floats show themselves in the first rows, which saves reading millions of them as decimals.
    inexact = restore(np.arange(min(len(miss), 16)))
    if inexact is None:
        weights, scale = probability.over_common_denominators(first)
        inexact = restore(np.flatnonzero((np.add.reduceat(weights, first[:-1]) != scale) & ~visible))
    if not restored or (inexact and not visible.any()):
        return Balanced(probability, (), inexact)
    changes = {int(first[row]) + i: number for row, meant in restored.items() for i, number in enumerate(meant)}
    example = min(restored)
    note = Text(
        "Rounded probabilities were read as the simplest fractions, such as @fractions for “@action” in “@state”. "
        "Actions affected: @count.",
        fractions=", ".join(short_text(number) for number in restored[example][:6]),
        action=place(example).action,
        state=place(example).state,
        count=len(restored),
    )
    return Balanced(probability.replace(changes), (note,), inexact)


@lru_cache(maxsize=1024)
def unrounded(written: tuple[Fraction, ...], digits: int = ROUNDING_DIGITS) -> tuple[Fraction, ...] | None:
    places = [decimal_places(number) or 0 for number in written]
    if max(places) < digits:
        return None
    # Shorter decimals are exact, unless they have only lost a last 0.
    for shortest in (digits, digits - 1):
        meant = tuple(
            _simplest_near(number, max(count, digits)) if count >= max(shortest, 1) else number
            for number, count in zip(written, places, strict=True)
        )
        if sum(meant) == 1:
            return meant
    return None


def _simplest_near(number: Fraction, places: int) -> Fraction:
    # A float prints more digits than its arithmetic kept: (1 − 1/3)/2 ends in …337.
    radius = max(Fraction(1, 2 * 10**places), min(FLOAT_STEP, number / 10**ROUNDING_DIGITS))
    return _simplest_within(number - radius, number + radius)


def _simplest_within(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in [low, high], for 0 ≤ low, by continued fractions."""
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while ceil(low) > high:
        whole = int(low)
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        low, high = 1 / (high - whole), 1 / (low - whole)
    return Fraction(ceil(low) * top + last_top, ceil(low) * bottom + last_bottom)


def _unbalanced(written: tuple[Fraction, ...], place: RowPlace, *, visible: bool) -> InputError:
    total = sum(written, Fraction(0))
    text = decimal_or_fraction(total)
    cause = Text(
        "The probabilities of “@action” in “@state” add up to @total, not 1.",
        action=place.action,
        state=place.state,
        total=text if len(text) <= 40 else short_text(total),
    )
    if not visible:
        hint = Text("That is close enough for floats (--float, or exact=False). An exact answer needs exact fractions.")
    elif guess := unrounded(written, 2):
        hint = Text("If you mean @fractions, write the fractions.", fractions=", ".join(map(short_text, guess[:12])))
    elif any(number.denominator == 1 and int(number) in DATE_SERIALS for number in written):
        hint = Text("A spreadsheet has probably made a fraction into a date, and saved the date as a count of days.")
    elif total == 100:
        hint = Text("Write a percentage with its sign, like 40%.")
    else:
        hint = Text("Look for a missing, repeated or mistyped outcome.")
    return InputError(cause, hint, line=place.line)
