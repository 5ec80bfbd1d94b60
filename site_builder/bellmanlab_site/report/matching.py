"""Which question, variant and option a stored answer belongs to. `web/record/record.ts` applies the same rules."""

from dataclasses import dataclass, field
from functools import cached_property

from bellmanlab.questions.identity import Identity
from bellmanlab.questions.verdict import UNSURE
from bellmanlab_site.course.anchors import Anchor
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.questions.format_1 import earlier_wordings
from bellmanlab_site.course.questions.kinds.choice import Choice
from bellmanlab_site.course.widgets.questions import Exercise, Question
from bellmanlab_site.report.records import Entry


@dataclass(eq=False)
class Item:
    """A prediction or a part of an exercise, in all its variants.

    Attributes:
        exercise: That it is a part of, unless it is a prediction.
        earlier: What each wording in a record of format 1 stood for.
    """

    lesson: Lesson
    anchor: Anchor
    variants: list[Question]
    exercise: Exercise | None
    earlier: dict[str, Identity]
    _places: dict[object, int | None] = field(default_factory=dict)

    @property
    def question(self) -> Question:
        """The first variant, which has the id, the kind and the points of all."""
        return self.variants[0]

    @property
    def label(self) -> str:
        return f"{self.lesson.name}: {self.question.id}"

    @cached_property
    def parameters(self) -> list[dict[str, str]]:
        listed = [each.parameters for each in self.exercise.variants] if self.exercise else [{}]
        return [each | {"#": str(place)} for place, each in enumerate(listed)]

    def match(self, entry: Entry) -> tuple[int, str] | None:
        """The variant that an entry answers, and its answer as that variant would mark it, if it is still asked."""
        key, option = entry.key, entry.option
        if entry.wording and not key:
            if not (asked := self.earlier.get(entry.wording)):
                return None
            key, option = asked.key, {str(at): each for at, each in enumerate(asked.options)}.get(entry.answer, "")
        if entry.revision != self.question.revision or (entry.kind == "attempt") != bool(self.exercise):
            return None
        variant = tuple((entry.variant or {}).items())
        if (key, variant) not in self._places:
            same_key = (place for place, each in enumerate(self.variants) if key in ("", each.identity.key))
            self._places[key, variant] = next((place for place in same_key if self.could_be(place, entry)), None)
        if (place := self._places[key, variant]) is None:
            return None
        options = self.variants[place].identity.options
        if not isinstance(self.question, Choice) or (entry.answer == UNSURE and not self.exercise):
            return None if option else (place, entry.answer)
        return (place, str(options.index(option))) if option in options else None

    def could_be(self, place: int, entry: Entry) -> bool:
        """Whether the parameters that an entry notes are those of this variant."""
        return all(self.parameters[place].get(name, text) == text for name, text in (entry.variant or {}).items())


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
            earlier = earlier_wordings(course, name, variants[0].id)
            items[name, variants[0].id] = Item(lesson, anchor, variants, exercise_of, earlier)
    return items
