"""Predictions and exercises."""

from dataclasses import dataclass
from typing import Any

from bellmanlab.labs.display import Rich
from bellmanlab_site.course.anchors import Anchor, Tokens


@dataclass(frozen=True)
class Option:
    key: str
    label: Tokens
    feedback: Tokens
    line: int


@dataclass
class Question:
    """A prediction, or one part of an exercise. The options of a typed question are its typical mistakes."""

    id: str
    line: int
    text: Tokens
    options: list[Option]
    request: dict[str, Any]  # asks the engine to mark it
    answer: object
    keys: list[object]  # the options' values
    written_answer: Rich
    right: int | None  # the matching option, if it is a choice
    wording: str
    premise: dict[str, str] | None = None

    @property
    def is_choice(self) -> bool:
        return bool(self.request["operation"] == "question.choice")


@dataclass(frozen=True)
class Prediction:
    anchor: Anchor
    question: Question


@dataclass(frozen=True)
class Exercise:
    anchor: Anchor
    text: Tokens
    parts: list[Question]
    hints: list[Tokens]
    solution: Tokens
    after: list[str]  # the predictions that its solution waits for
