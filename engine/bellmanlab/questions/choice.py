"""A question that is answered by choosing an option."""

from collections.abc import Sequence
from dataclasses import dataclass

from bellmanlab.questions.premise import QuestionRequest, disagreement
from bellmanlab.questions.values import canonical, matching
from bellmanlab.questions.verdict import UNSURE, Verdict, VerdictReply


@dataclass(frozen=True)
class ChoiceKey:
    right: int  # the index of the right option

    def mark(self, given: str) -> Verdict:
        """Mark the index of the chosen option, or `unsure`."""
        if given == UNSURE:
            return Verdict("unsure")
        return Verdict("right" if int(given) == self.right else "wrong", int(given))


@dataclass(frozen=True, kw_only=True)
class ChoiceRequest(QuestionRequest):
    """`answer` and `keys` are expressions. The build found the values `expected` for the keys, and `right` to match."""

    answer: str
    keys: Sequence[str] = ()
    expected: Sequence[str] = ()
    right: int = 0


def choice(request: ChoiceRequest) -> VerdictReply:
    answer, keys = request.value(request.answer), [request.value(key) for key in request.keys]
    if matching(answer, keys) != [request.right] or list(map(canonical, keys)) != list(request.expected):
        raise disagreement()
    return request.reply(ChoiceKey(request.right).mark(request.given), answer) | {"right": request.right}
