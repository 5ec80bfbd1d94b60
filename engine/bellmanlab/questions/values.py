"""When two answers are equal, and the one text that stands for all equal answers."""

import json
import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction

from bellmanlab.labs.controls import as_meant
from bellmanlab.labs.display import native
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import fraction_text
from bellmanlab.model.views import Tied


class Truth(Enum):
    """Stands for `True` and `False`, which Python would take to equal 1 and 0."""

    NO = False
    YES = True


def comparable(value: object) -> object:
    """One form for equal answers: 0.8 is 4/5, a list is a tuple, and tied actions are a set."""
    match value := as_meant(native(value)):
        case bool():
            return Truth(value)
        case int():
            return Fraction(value)
        case float():
            return Fraction(repr(value)) if math.isfinite(value) else value
        case Set() | Tied():
            return frozenset(map(comparable, value))
        case Mapping():
            return {key: comparable(item) for key, item in value.items()}
        case list() | tuple():
            return tuple(map(comparable, value))
    return value


def shaped_like(answer: object, key: object) -> object:
    """Beside tied actions, a name or a list of names is a set of them."""
    if isinstance(answer, Tied) and isinstance(key, str | list | tuple):
        return {key} if isinstance(key, str) else set(key)
    return key


def matching(answer: object, keys: Sequence[object]) -> list[int]:
    """The places of the keys that equal the answer. A set as the key matches those items in any order."""
    forms, answer = [comparable(shaped_like(answer, key)) for key in keys], comparable(answer)
    return [
        place
        for place, key in enumerate(forms)
        if key == (frozenset(answer) if isinstance(key, frozenset) and isinstance(answer, tuple) else answer)
    ]


def canonical(value: object) -> str:
    """A value as text that is the same on every machine. Stored answers depend on it, so it must never change.

    A float keeps eight significant digits, since its last ones differ between machines.
    """
    match value := as_meant(native(value)):
        case None | bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case int() | Fraction():
            return fraction_text(Fraction(value))
        case float():
            return fraction_text(Fraction(f"{round(value, 12):.8g}")) if math.isfinite(value) else str(value)
        case Set() | Tied():
            return "{" + ", ".join(sorted(map(canonical, value))) + "}"
        case Mapping():
            return "{" + ", ".join(sorted(f"{canonical(key)}: {canonical(item)}" for key, item in value.items())) + "}"
        case list() | tuple() | range():
            return "[" + ", ".join(map(canonical, value)) + "]"
        case MDP():
            pairs = ((state, action) for state in value.states for action in value.actions(state))
            return canonical([value.gamma, {pair: value.outcomes(*pair) for pair in pairs}, *["cost"] * value.minimise])
        case _ if is_dataclass(value):
            return canonical({each.name: getattr(value, each.name) for each in fields(value) if each.compare})
    text = str(value)
    return type(value).__name__ if " at 0x" in text else text  # An address differs from run to run.
