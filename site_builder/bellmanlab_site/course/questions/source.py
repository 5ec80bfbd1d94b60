"""What a kind of question is given to read."""

from dataclasses import dataclass, field, replace
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.context import CompileContext, swapped
from bellmanlab_site.course.questions.options import split_options
from bellmanlab_site.course.widgets.questions import Marking, Option, Uses
from bellmanlab_site.markdown.directives import Directive


@dataclass(frozen=True)
class Source:
    """One question as the author wrote it.

    Attributes:
        directive: The `predict`, `exercise` or `part`, for its options.
        body: Its text, not yet read, without the directives in `children`.
        children: The directives directly inside it that its kind names, such as `starter`. They are not yet read.
        solution: Its own solution, or else its exercise's. It is for looking at: the exercise reads it.
    """

    directive: Directive
    body: Tokens
    children: list[Directive] = field(default_factory=list)
    solution: Tokens = field(default_factory=list)

    @property
    def evidence(self) -> str | None:
        """A prediction's `:evidence:`, which may be empty. An exercise shows none."""
        return self.directive.options.get("evidence", "") if self.directive.name == "predict" else None

    @property
    def answer(self) -> tuple[str, int]:
        """The `:answer:` expression and its line."""
        if not (expression := self.directive.options.get("answer")):
            raise InputError(f"`{self.directive.name}` needs an `:answer:`", "Give the expression that computes it.")
        return expression, self.directive.line_of("answer")

    def text_and_options(self, context: CompileContext, offered: bool) -> tuple[Tokens, list[Option]]:
        """Read the text, and the list that ends it: options that are `offered`, or else typical mistakes."""
        text, options = split_options(self.body, offered)
        context.read(text)
        # An answer names its option by the key, so the options' figures are no part of what it says it saw.
        with swapped(context.expressions, variant=replace(context.expressions.variant, figures={})):
            for option in options:
                (context.read if offered else context.read_secret)(option.label)
                context.read_secret(option.feedback)
        return text, options


def marked_by(operation: str, fields: dict[str, Any], expressions: list[str], context: CompileContext) -> Marking:
    """Make the request of a kind whose keys the browser computes again from the author's expressions."""
    request = {"operation": operation, **fields, **context.expressions.premise(*expressions)}
    sources = [each for each in (context.expressions.variant.source, *expressions) if each]
    return Marking(request, Uses(request["modules"], sources))
