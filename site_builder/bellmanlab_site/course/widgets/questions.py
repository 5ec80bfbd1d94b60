"""Predictions and exercises, once they have been read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar

from bellmanlab.labs.display import Rich
from bellmanlab.questions.identity import Identity
from bellmanlab.questions.verdict import Verdict
from bellmanlab_site.course.anchors import Anchor, Tokens
from bellmanlab_site.course.claims import Claim
from bellmanlab_site.course.needs import BrowserNeeds


@dataclass(frozen=True)
class Option:
    """An option of a choice, or a typical mistake."""

    key: str
    label: Tokens
    feedback: Tokens
    line: int
    value: Rich = field(default_factory=list)  # a typical mistake's, for the teacher


@dataclass(kw_only=True, eq=False)
class Question:
    """A prediction, or one part of one variant of an exercise. Each kind, in `course/kinds/`, has a subclass.

    Attributes:
        kind: Names its template in `templates/kinds/`, and its answer box in `web/gate/kinds.ts`.
        is_long: Whether an answer has many lines, which the report then keeps apart.
        options: What a verdict's `option` points into. The page shows that option's feedback.
        request: Has the engine mark the answer that the page adds as `given`. In a hand-in it is published and may
            hold no secret. With no request, an answer is only saved.
        needs: What that request needs in the browser. It is published too.
        key_sources: The Python from which keys come. In a hand-in, the modules and files that it names stay private.
        claim: Its expressions without their wording, which all translations must share.
        written_answer: The answer, for the teacher.
    """

    kind: ClassVar[str]
    is_long: ClassVar[bool] = False

    text: Tokens
    identity: Identity
    options: list[Option] = field(default_factory=list)
    request: dict[str, Any] | None = None
    needs: BrowserNeeds = field(default_factory=BrowserNeeds)
    key_sources: list[str] = field(default_factory=list)
    claim: object = None
    written_answer: Rich = field(default_factory=list)

    # The rest is the same for every kind, and `read_question` fills it in.
    id: str = ""
    line: int = 0
    hand_in: bool = False
    revision: str = ""
    points: Fraction = Fraction(0)
    premise: dict[str, str] | None = None  # a prediction's settings for the lab
    wording: str = ""  # how a record of format 1 would name it as it is worded now
    earlier: dict[str, Identity] = field(default_factory=dict)  # what each wording in such a record stood for

    def mark(self, answer: str) -> Verdict:
        """Mark an answer for the report. A kind that must run in Pyodide has `Kind.mark_all` instead."""
        raise NotImplementedError

    def advice(self, option: int) -> Tokens:
        """What is said of an option. A typical mistake is never offered, so its label is part of that."""
        return self.options[option].label + self.options[option].feedback

    def as_claim(self) -> Claim:
        value = (self.kind, self.claim, self.revision, self.points, self.premise)
        return Claim(f"the question `{self.id}`", value, self.line)


def joint_needs(needs: list[BrowserNeeds]) -> BrowserNeeds:
    return BrowserNeeds(
        [rehearsal for each in needs for rehearsal in each.rehearsals],
        {module for each in needs for module in each.modules},
        {source for each in needs for source in each.sources},
    )


@dataclass(frozen=True)
class Prediction:
    anchor: Anchor
    question: Question
    private_files: dict[str, bytes]  # the attachments of a hand-in's feedback

    def browser_needs(self) -> BrowserNeeds:
        return self.question.needs

    def claims(self) -> Iterator[Claim]:
        yield self.question.as_claim()


@dataclass(frozen=True)
class Variant:
    """An exercise as one student meets it.

    Attributes:
        parameters: Its names and their values, as a record keeps them.
        shown: The names whose values stand in its open text. The others may give the answer away.
    """

    text: Tokens
    parts: list[Question]
    hints: list[Tokens]
    solution: Tokens
    parameters: dict[str, str]
    shown: set[str]


@dataclass(frozen=True)
class Exercise:
    anchor: Anchor
    variants: list[Variant]  # one, if it does not vary
    variants_claim: str  # the expression that lists them, without its wording
    after: list[str]  # the predictions that its solution waits for
    hand_in: bool
    private_files: dict[str, bytes]  # the attachments of a hand-in's feedback and solution

    @property
    def parts(self) -> list[Question]:
        """Those of the first variant. Every variant has the same ids, kinds and points."""
        return self.variants[0].parts

    @property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))

    def recorded_parameters(self) -> list[dict[str, str]]:
        """For each variant, what a record notes with an answer. A hand-in notes only what the student can see."""
        if not self.hand_in:
            return [variant.parameters for variant in self.variants]
        shown = [{name: text for name, text in each.parameters.items() if name in each.shown} for each in self.variants]
        if len({str(each) for each in shown}) == len(shown):
            return shown
        return [each | {"#": str(place)} for place, each in enumerate(shown)]

    def browser_needs(self) -> BrowserNeeds:
        return joint_needs([part.needs for variant in self.variants for part in variant.parts])

    def claims(self) -> Iterator[Claim]:
        yield from (part.as_claim() for part in self.parts)
        if self.variants_claim:
            yield Claim(f"`:variants:` of `{self.anchor.id}`", self.variants_claim, self.anchor.line)
