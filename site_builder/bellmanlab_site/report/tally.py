"""Mark every answer again, and count the first answers to each question."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display, native
from bellmanlab.labs.requests import Request
from bellmanlab.model.numbers import parse_number
from bellmanlab.questions.marking import expected_form, read_typed, verdict
from bellmanlab_site.course.anchors import Anchor
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.widgets.questions import Exercise, Question
from bellmanlab_site.report.records import Entry
from bellmanlab_site.report.students import Student

MAX_SHOWN_LENGTH = 80
MAX_TYPED_BARS = 6


class Mark(NamedTuple):
    """Equal answers have equal marks, however they were typed."""

    result: Literal["right", "wrong", "unsure", "older"]
    option: int | None = None  # the option chosen, or the typical mistake made
    value: str = ""  # otherwise, what was given


@dataclass(eq=False)
class Tally:
    lesson: Lesson
    question: Question
    kind: str
    wordings: set[str]
    first_answers: Counter[Mark] = field(default_factory=Counter)
    older: Counter[tuple[str, str]] = field(default_factory=Counter)  # first answers by earlier wording
    solved: int = 0
    _marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def commonest_mistake(self) -> tuple[Mark, int] | None:
        return next(((mark, count) for mark, count in self.first_answers.most_common() if mark.result == "wrong"), None)

    @property
    def right_first(self) -> int:
        return sum(count for mark, count in self.first_answers.items() if mark.result == "right")

    @property
    def share_right(self) -> float:
        return self.right_first / (self.first_answers.total() or 1)

    @property
    def exercise(self) -> Exercise | None:
        """That this is a part of, unless it is a prediction."""
        return next((each for each in self.lesson.exercises if any(part is self.question for part in each.parts)), None)

    @property
    def anchor(self) -> Anchor:
        return self.exercise.anchor if self.exercise else self.lesson.anchors[self.question.id]

    @property
    def bars(self) -> dict[Mark, int]:
        """Every option, in order; or the right answer and the commonest wrong ones."""
        if self.question.is_choice:
            marks = [self._chosen(str(place)) for place in range(len(self.question.options))]
            marks += [Mark("unsure")] if self.kind == "prediction" else []
        else:
            marks = [Mark("right"), *(mark for mark, _ in self.first_answers.most_common(MAX_TYPED_BARS))]
        return {mark: self.first_answers[mark] for mark in marks}

    def mark(self, entry: Entry) -> Mark:
        if entry.wording not in self.wordings:
            return Mark("older")
        if entry.answer not in self._marks:
            self._marks[entry.answer] = (self._chosen if self.question.is_choice else self._typed)(entry.answer)
        return self._marks[entry.answer]

    def _chosen(self, answer: str) -> Mark:
        if answer in map(str, range(len(self.question.options))):
            return Mark("right" if int(answer) == self.question.right else "wrong", int(answer))
        return Mark("unsure") if answer == "unsure" else Mark("wrong", value=answer[:MAX_SHOWN_LENGTH])

    def _typed(self, answer: str) -> Mark:
        question, model = self.question, Request({"model": self.lesson.model}, {}).model
        names = list(model.names.values()) if model else []
        try:
            found = verdict(
                answer, question.answer, question.keys, parse_number(question.request["within"] or 0), names
            )
        except InputError:
            return Mark("wrong", value=answer[:MAX_SHOWN_LENGTH])
        if found["correct"]:
            return Mark("right")
        mistake = found["mistake"] if isinstance(found["mistake"], int) else None
        given = read_typed(answer, expected_form(question.answer), names) if mistake is None else question.keys[mistake]
        if isinstance(native(question.answer), bool):
            given = not question.answer
        return Mark("wrong", mistake, Display().plain(given)[:MAX_SHOWN_LENGTH])


Marked = list[tuple[Entry, Tally | None, Mark]]  # one student's answers in order; no tally if the question has gone


def tallies_of(course: Course, language: str) -> dict[tuple[str, str], Tally]:
    tallies = {}
    for name in course.translations:
        lesson = course.nearest_version(name, language)
        for place, question in enumerate(lesson.questions):
            kind = "prediction" if place < len(lesson.predictions) else "attempt"
            tallies[name, question.id] = Tally(lesson, question, kind, set(course.wordings(name, question.id)))
    return tallies


def count_student(student: Student, tallies: dict[tuple[str, str], Tally]) -> Marked:
    marked: Marked = []
    answered, solved = set(), set()
    for entry in sorted(student.entries.values(), key=lambda each: (each.at, each.id)):
        tally = tallies.get((entry.page, entry.question))
        mark = tally.mark(entry) if tally else Mark("older")
        asked = (entry.page, entry.question, entry.wording if mark.result == "older" else "")
        if asked in answered and entry.kind == "prediction":
            continue  # Only the first commit counts. An import may have brought a later one.
        marked.append((entry, tally, mark))
        if tally and asked not in answered:
            if mark.result == "older":
                tally.older[entry.wording, entry.answer[:MAX_SHOWN_LENGTH]] += 1
            else:
                tally.first_answers[mark] += 1
        if tally and mark.result == "right" and asked not in solved:
            solved.add(asked)
            tally.solved += 1
        answered.add(asked)
    return marked
