"""What the engine answers when a page asks it to run or judge a reader's code."""

from typing import NotRequired, TypedDict

from bellmanlab.labs.display import Rich
from bellmanlab.labs.views.markup import Node
from bellmanlab.programs.failures import Failure


class OutputPart(TypedDict, total=False):
    """Either text that a cell printed, or blocks that it displayed."""

    text: str
    blocks: list[Node]


class CellReply(TypedDict):
    """What a cell showed. If it raised an error, `cell` is the one that the line of the `failure` is in."""

    output: list[OutputPart]
    failure: NotRequired[Failure]
    cell: NotRequired[int]


class CasesReply(TypedDict):
    cases: list[str]


class OutcomeData(TypedDict, total=False):
    """What one call `printed`, with its encoded `value` or its `failure`."""

    value: object
    failure: Failure
    printed: str


class RunReply(OutcomeData):
    """Each case's outcome. A program that cannot be loaded has none, and a `failure` of its own."""

    outcomes: list[OutcomeData]


class Counterexample(TypedDict, total=False):
    """The first case that a program fails, and what went wrong there."""

    case: int
    call: str
    arguments: list[list[str]]
    models: list[Node]
    expected: str
    manyAreRight: bool
    printed: str
    failure: Failure | None
    returned: str
    remark: Rich
    blocks: list[Node]


class Judgement(Counterexample):
    """How many cases a program has `passed`. `mistake` is the place of the typical mistake that it behaves like.

    It is `undecided` if the device gave out before the program had failed any case.
    """

    correct: bool
    passed: int
    total: int
    mistake: NotRequired[int | None]
    undecided: NotRequired[bool]
