"""Which question, variant and option a stored answer belongs to."""

from dataclasses import dataclass, field
from functools import cached_property

from bellmanlab.questions.verdict import UNSURE
from bellmanlab_site.course.anchors import Anchor
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.widgets.questions import Exercise, Question
from bellmanlab_site.report.rules import Asked, Entry, EntryKind, Version, answers_version, fits_variant


@dataclass(eq=False)
class Item:
    """A prediction or a part of an exercise, in all its variants.

    Attributes:
        exercise: That it is a part of, unless it is a prediction.
    """

    lesson: Lesson
    anchor: Anchor
    variants: list[Question]
    exercise: Exercise | None
    _places: dict[object, int | None] = field(default_factory=dict)

    @property
    def question(self) -> Question:
        """The first variant, which has the id, the kind and the points of all."""
        return self.variants[0]

    @property
    def label(self) -> str:
        return f"{self.lesson.name}: {self.question.id}"

    @cached_property
    def asked(self) -> Asked:
        return Asked(self.question.kind.name, self.question.revision, self.lesson.hand_in)

    @cached_property
    def versions(self) -> list[Version]:
        """Each variant with its key and all its values, which the page of a hand-in does not have."""
        listed = [each.parameters for each in self.exercise.variants] if self.exercise else [{}]
        return [
            Version(each.secret.identity.key, each.secret.identity.options, values, place)
            for place, (each, values) in enumerate(zip(self.variants, listed, strict=True))
        ]

    def match(self, entry: Entry) -> tuple[int, str] | None:
        """The first variant that an entry answers, and its answer as that variant would mark it, if there is one."""
        kind: EntryKind = "attempt" if self.exercise else "prediction"
        # Searching a thousand variants for every student is slow, and only these fields bear on the result.
        about = (entry.kind, entry.revision, entry.key, entry.wording, entry.option, str(entry.variant))
        if (seen := (*about, entry.answer == UNSURE)) not in self._places:
            answered = (each.place for each in self.versions if answers_version(entry, kind, self.asked, each))
            self._places[seen] = next(answered, None)
        if (place := self._places[seen]) is None:
            return None
        return place, str(
            self.variants[place].secret.identity.options.index(entry.option)
        ) if entry.option else entry.answer

    def could_be(self, place: int, entry: Entry) -> bool:
        """Whether the values that an entry notes are those of this variant."""
        return fits_variant(entry, self.versions[place])


def items_of(course: Course, language: str, names: list[str]) -> dict[tuple[str, str], Item]:
    """The questions of these lessons, by lesson and id, in the order of the page."""
    items = {}
    for name in names:
        lesson = course.nearest_version(name, language)
        asked: list[tuple[Anchor, list[Question], Exercise | None]]
        asked = [(each.anchor, [each.question], None) for each in lesson.predictions]
        for exercise in lesson.exercises:
            parts = zip(*(variant.parts for variant in exercise.variants), strict=True)
            asked += [(exercise.anchor, list(variants), exercise) for variants in parts]
        for anchor, variants, exercise_of in sorted(asked, key=lambda each: each[0].line):
            items[name, variants[0].id] = Item(lesson, anchor, variants, exercise_of)
    return items
