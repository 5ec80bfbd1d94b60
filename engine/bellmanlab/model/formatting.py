"""Format specifications for fractions, as in `f"{value:.3f}"`, which Python itself has only from 3.12.

Exact results are plain fractions, and so is whatever a caller computes from them. A subclass would miss the latter,
so on 3.11 `Fraction` is given the method. It changes nothing but calls that would raise a `TypeError`.
"""

import re
from decimal import Decimal
from fractions import Fraction


def format_fraction(number: Fraction, spec: str) -> str:
    """Return the fraction formatted like a float. To a fixed number of places it is rounded exactly."""
    if not spec.endswith(tuple("eEfFgG%")):
        return format(str(number), spec)
    if spec[-1] not in "fF":
        return format(float(number), spec)
    places = int(found[1]) if (found := re.search(r"\.(\d+).$", spec)) else 6
    digits = Decimal(round(abs(number) * 10**places)).as_tuple().digits
    return format(Decimal((number < 0, digits, -places)), spec)


def allow_format_specifications() -> None:
    """Give `Fraction` the method that it lacks in Python 3.11."""
    if "__format__" not in vars(Fraction):
        Fraction.__format__ = format_fraction  # type: ignore[method-assign, assignment]
