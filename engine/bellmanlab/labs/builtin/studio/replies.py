"""What the engine answers to the Studio's editor."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from bellmanlab.labs.replies import FileReply

from .drafts import Draft


class Starter(FileReply):
    title: str


class StartersReply(TypedDict):
    starters: list[Starter]


class DraftReply(TypedDict):
    """A file as its editor shows it. Text that was typed also comes back as a file, with a `name` for its format."""

    draft: Draft
    name: NotRequired[str]
    text: NotRequired[str]


class Reading(TypedDict):
    """The line of each row or setting in a file, and the rows whose probabilities do not add up."""

    lines: Sequence[int | None] | Mapping[str, int]
    unbalanced: list[int]


class WriteReply(TypedDict):
    text: str
    reading: Reading
    notice: str


class PasteReply(TypedDict, total=False):
    source: FileReply
    cells: list[list[str]]
    areRows: bool
