"""The rules of the record: what an entry is, which variant of a question it answers, and which answer counts.

The page needs them before Python has started, so `web/record/rules.ts` has them too, and both pass the cases in
tests/reference/record-rules.json. A student's own variant is in `bellmanlab.questions.variants`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict

from bellmanlab.questions.verdict import UNSURE

MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)")


def written_in_full(moment: object) -> object:
    """Refuse the other ways of writing a time that pydantic knows, such as a count of seconds."""
    if isinstance(moment, str) and MOMENT.fullmatch(moment):
        return moment
    raise ValueError("not a date, a time and a zone")


EntryKind = Literal["prediction", "attempt"]
OptionalText = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]


class Entry(BaseModel):
    """One answer. The reader's browser also notes whether it was `correct`. That is not trusted, and so not read."""

    model_config = ConfigDict(frozen=True)

    id: str
    kind: EntryKind
    page: str
    question: str
    answer: str
    at: Annotated[AwareDatetime, BeforeValidator(written_in_full)]
    key: OptionalText = ""
    option: OptionalText = ""
    revision: OptionalText = ""
    variant: dict[str, str] | None = None
    wording: OptionalText = ""

    @property
    def was_handed_in(self) -> bool:
        """Whether a hand-in saved this answer, with no key at hand."""
        return not self.key and not self.wording


class Reader(BaseModel):
    id: str
    name: str
    student: OptionalText = ""


@dataclass(frozen=True)
class Version:
    """One variant of a question. Any options, values and place fit one that leaves them out, but no key does."""

    key: str = ""
    options: Sequence[str] | None = None
    variant: Mapping[str, str] | None = None
    place: int | None = None


@dataclass(frozen=True)
class Asked:
    """What the rules need to know of a question, apart from its variants. `kind` is a name such as `choice`."""

    kind: str
    revision: str
    hand_in: bool


def by_time(entry: Entry) -> tuple[datetime, str]:
    """Return the key that sorts entries, oldest first."""
    return entry.at, entry.id


def fits_variant(entry: Entry, version: Version) -> bool:
    """Return whether every value that an entry notes is this variant's. A name that it lacks decides nothing."""
    values = {**(version.variant or {}), **({} if version.place is None else {"#": str(version.place)})}
    return all(values.get(name, value) == value for name, value in (entry.variant or {}).items())


def answers_version(entry: Entry, kind: EntryKind, question: Asked, version: Version) -> bool:
    """Return whether an entry answers one variant of a question, which takes entries of this `kind`, as it is now."""
    same_question = entry.kind == kind and entry.revision == question.revision
    same_key = entry.was_handed_in or (entry.key and entry.key == version.key)
    # What a hand-in saved before it had variants says nothing of them, and answers the first.
    same_variant = fits_variant(entry, version) if entry.variant is not None else entry.key or not version.place
    if entry.option:
        is_offered = question.kind == "choice" and (version.options is None or entry.option in version.options)
    else:
        is_offered = question.kind != "choice" or (kind == "prediction" and entry.answer == UNSURE)
    return bool(same_question and same_key and same_variant and is_offered)


def counted_among(answers: Sequence[Entry], question: Asked) -> Entry:
    """Of a question's readable answers, oldest first, return the one that earns its points."""
    if answers[0].kind == "prediction":
        return answers[0]
    if saved := [each for each in answers if each.was_handed_in]:
        return saved[-1]
    return answers[-1 if question.hand_in or question.kind == "free_text" else 0]
