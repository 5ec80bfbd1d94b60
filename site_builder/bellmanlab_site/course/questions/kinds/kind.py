"""What a kind of question provides, and what it is given to read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bellmanlab.errors import InputError
from bellmanlab.questions.verdict import Verdict
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.questions.context import QuestionContext
from bellmanlab_site.course.questions.options import split_options
from bellmanlab_site.course.widgets.questions import Option, Question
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

    def text_and_options(self, context: QuestionContext, offered: bool) -> tuple[Tokens, list[Option]]:
        """Read the text, and the list that ends it: options that are `offered`, or else typical mistakes."""
        text, options = split_options(self.body, offered)
        context.read(text)
        for option in options:
            (context.read if offered else context.read_secret)(option.label)
            context.read_secret(option.feedback)
        return text, options


Batch = Sequence[tuple[Lesson, Question, Sequence[str]]]  # each question with its distinct answers


def mark_one_by_one(_: Course, batch: Batch) -> list[list[Verdict]]:
    return [[question.mark(answer) for answer in answers] for _, question, answers in batch]


@dataclass(frozen=True)
class Kind:
    """A kind of question.

    Attributes:
        question: Its subclass of `Question`.
        read: Reads one. It runs once for each variant.
        flag: The option by which an author asks for this kind.
        options: The other options that it takes.
        children: The directives that may stand directly inside it.
        mark_all: Marks all of a class's answers to questions of this kind, for the report, with the course's
            modules importable. It returns a verdict for each answer of each question, in the batch's order.
    """

    question: type[Question]
    read: Callable[[Source, QuestionContext], Question]
    flag: str
    options: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    mark_all: Callable[[Course, Batch], list[list[Verdict]]] = mark_one_by_one
