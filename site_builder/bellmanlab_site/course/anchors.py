"""The places in a lesson that can be linked to."""

from dataclasses import dataclass, field

from markdown_it.token import Token

Tokens = list[Token]


@dataclass(frozen=True)
class Anchor:
    """Something that can be linked to. A reference shows its kind and number, or else its title."""

    id: str
    kind: str
    line: int
    number: int | str | None = None
    title: Tokens = field(default_factory=list)
