"""What a widget's translations must share. `course/agreement.py` compares them."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, runtime_checkable


class Claim(NamedTuple):
    """`what` names it in a message, such as "the question `tie`". Several with one name are compared in order."""

    what: str
    value: object
    line: int


@runtime_checkable
class MakesClaims(Protocol):
    """A widget with something in it that may not differ between languages."""

    def claims(self) -> Iterable[Claim]: ...
