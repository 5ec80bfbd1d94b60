"""The part of a request that all questions share: the author's expressions, from which the browser computes the key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs.request import Request
from bellmanlab.labs.views.block import Block, Serialiser
from bellmanlab.labs.views.simple import Facts, Note
from bellmanlab.questions.expressions import evaluate
from bellmanlab.questions.variants import Names, variants_of
from bellmanlab.questions.verdict import Verdict, VerdictReply
from bellmanlab.text import Text


@dataclass(frozen=True, kw_only=True)
class QuestionRequest(Request):
    """A request to mark one answer.

    Attributes:
        given: What the reader typed, or the place of the option that they chose.
        modules: The course's modules that the expressions mention.
        variants: The exercise's `:variants:` expression, if it has one.
        variant: The place of the reader's variant among those.
        evidence: For a prediction, the expression to show with the verdict. If it is empty, the answer is shown.
    """

    given: str = ""
    modules: Sequence[str] = ()
    variants: str = ""
    variant: int = 0
    evidence: str | None = None

    @cached_property
    def names(self) -> Names:
        """The values of the reader's variant."""
        return variants_of(self.variants, self.model, tuple(self.modules))[self.variant] if self.variants else {}

    def value(self, source: str) -> Any:
        return evaluate(source, self.model, self.modules, self.names)

    def reply(self, verdict: Verdict, answer: object) -> VerdictReply:
        """The verdict for the page, with a prediction's evidence."""
        reply = verdict.as_json(self.display)
        if self.evidence is not None and verdict.result != "unreadable":
            blocks = evidence_blocks(self.value(self.evidence) if self.evidence else answer)
            reply["evidence"] = Serialiser(self.display, interactive=False).blocks(blocks)
        return reply


def evidence_blocks(evidence: object) -> list[Block]:
    if isinstance(evidence, Block):
        return [evidence]
    if isinstance(evidence, Mapping):
        return [Facts(list(evidence.items()))]
    if isinstance(evidence, list | tuple) and evidence and all(isinstance(item, Block) for item in evidence):
        return list(evidence)
    return [Note(evidence if isinstance(evidence, Text) else Text("The engine computes: @answer", answer=evidence))]


def disagreement() -> InputError:
    """Raised in place of a verdict when a key is not the build's. The build's own rehearsal meets it first."""
    return InputError(
        Text("The browser computes another key than the build did, so the answer cannot be marked."),
        Text("A key must not depend on chance, the clock or the machine. NumPy's integers have 32 bits in a browser."),
    )
