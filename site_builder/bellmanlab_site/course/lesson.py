"""What a lesson is, once it has been read."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeVar

from markdown_it.token import Token

from bellmanlab.errors import InputError
from bellmanlab_site.course.anchors import Anchor, Tokens
from bellmanlab_site.course.widgets.labs import LabUse
from bellmanlab_site.course.widgets.questions import Exercise, Prediction, Question
from bellmanlab_site.runtime.typesetter import Formula, Typeset

Widget = TypeVar("Widget")
HOME, STUDIO, PROGRESS = "index", "studio", "my-progress"


@dataclass(frozen=True)
class Link:
    """A link or a reference, to be resolved once every lesson has been read."""

    token: Token
    line: int
    name: str | None  # of a lesson; None means that a label is looked for in this one and then in the others
    language: str | None
    anchor: str


@dataclass
class Section:
    """Open text under one heading, for search."""

    anchor: str
    heading: str
    text: list[str] = field(default_factory=list)


@dataclass
class Lesson:
    name: str
    language: str
    path: str
    title: str = ""
    title_tokens: Tokens = field(default_factory=list)
    summary: str = ""
    picture: Tokens = field(default_factory=list)  # for its card in the list of lessons
    draft: bool = False
    hand_in: bool = False
    live: bool = False  # readers can edit and run every code cell
    numbered: bool = True
    needs_python: bool = False  # set by whatever in it runs in the browser, besides labs and questions
    model: dict[str, str] | None = None  # a file's name and text
    tokens: Tokens = field(default_factory=list)
    anchors: dict[str, Anchor] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    predictions: list[Prediction] = field(default_factory=list)
    exercises: list[Exercise] = field(default_factory=list)
    widgets: list[object] = field(default_factory=list)  # what each directive became, in order
    labs: list[LabUse] = field(default_factory=list)
    gates: list[tuple[list[str], int]] = field(default_factory=list)  # the predictions awaited, and the line
    figures: dict[str, int] = field(default_factory=dict)  # expression -> line
    formulas: dict[Formula, list[int]] = field(default_factory=dict)
    typeset: Future[Typeset] = field(default_factory=Future)
    links: list[Link] = field(default_factory=list)
    attachments: dict[str, bytes] = field(default_factory=dict)  # images and linked files, by asset name
    files_used: set[str] = field(default_factory=set)
    problems: list[InputError] = field(default_factory=list)

    @property
    def page(self) -> str:
        return f"{self.language}/{self.name}"

    @property
    def questions(self) -> list[Question]:
        return [each.question for each in self.predictions] + [part for each in self.exercises for part in each.parts]

    def each(self, kind: type[Widget]) -> list[Widget]:
        """The lesson's widgets of one kind, in order."""
        return [widget for widget in self.widgets if isinstance(widget, kind)]
