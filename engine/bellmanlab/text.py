"""Sentences that can be translated before their blanks are filled."""

import re

BLANK = re.compile(r"@([a-z][a-z0-9]*)")


class Text:
    """An English template with `@name` blanks and `$…$` maths: `Text("Round @k has $V = @v$.", k=3, v=value)`.

    The template is its own key in a language's catalogue, so write it as one literal. What fills a blank is data: it
    is never read as markup or TeX.

    Args:
        template: The English.
        _context: Tells apart two meanings of the same English, as in `Text("right", _context="verdict")`.
        values: What fills each blank.
    """

    __slots__ = ("key", "template", "values")

    def __init__(self, template: str, /, _context: object = None, **values: object) -> None:
        self.key = f"{template} ⟨{_context}⟩" if _context else template  # what a catalogue lists
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return BLANK.sub(lambda blank: str(self.values.get(blank[1], blank[0])), self.template)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"
