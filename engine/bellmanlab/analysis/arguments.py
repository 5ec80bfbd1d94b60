"""Checks of the arguments that the analyses and the learners share. Each takes the argument's name, for its message."""

from fractions import Fraction

import numpy as np

from bellmanlab.errors import InputError
from bellmanlab.model.numbers import Written, parse_number, short_text
from bellmanlab.text import Text


def share(value: Written, name: str) -> Fraction:
    """The argument as a fraction, which must be from 0 to 1."""
    number = parse_number(value)
    if not 0 <= number <= 1:
        cause = Text("“@name” must be between 0 and 1, not @value.", name=name, value=short_text(number))
        raise InputError(cause, Text("Write it like 0.9 or 9/10."))
    return number


def check_flags(**flags: object) -> None:
    """Refuse anything but True and False."""
    for name, flag in flags.items():
        if not isinstance(flag, bool | np.bool_):
            raise InputError(f"`{name}` must be True or False, not {flag!r:.80}.", f"Write `{name}=True`, or False.")


def check_function(given: object, name: str) -> None:
    """Refuse what cannot be called."""
    if not callable(given):
        raise InputError(f"`{name}` must be a function, not {given!r:.80}.", "Give one that takes one argument.")
