"""What marking an answer gives, whatever the kind of question."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display, Joined, Rich
from bellmanlab.labs.views.markup import Node

Result = Literal["right", "wrong", "unreadable", "unsure", "saved"]
UNSURE = "unsure"


class VerdictReply(TypedDict):
    """A verdict as the page receives it. A prediction's has `evidence`, and a choice's has the `right` option."""

    result: Result
    option: int | None
    remark: Rich
    evidence: NotRequired[list[Node]]
    right: NotRequired[int]


@dataclass(frozen=True)
class Verdict:
    """An answer that is `unreadable` costs no attempt. One that is `saved` could be read, and was not marked.

    Attributes:
        result: The verdict itself.
        option: The place of the option that was chosen, or of the typical mistake that was made.
        given: A wrong answer in few words, the same however it was typed. The report counts answers by it.
        remark: What else the reader is told, as a `Text` or anything else that a `Display` can show.
    """

    result: Result
    option: int | None = None
    given: str = ""
    remark: object = ""

    @classmethod
    def unreadable(cls, problem: InputError) -> "Verdict":
        return cls("unreadable", remark=Joined(filter(None, [problem.cause, problem.hint]), " "))

    def as_json(self, display: Display) -> VerdictReply:
        remark = display.rich(self.remark) if self.remark else []
        return {"result": self.result, "option": self.option, "remark": remark}
