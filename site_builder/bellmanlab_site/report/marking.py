"""Mark every answer again, whatever its record claims, and pick the one that counts for each question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Literal

from bellmanlab.questions.verdict import UNSURE, Verdict
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.widgets.questions import Question
from bellmanlab_site.report.matching import Item, Match, Mismatch, by_any_name
from bellmanlab_site.report.programs import mark_programs
from bellmanlab_site.report.rules import Entry
from bellmanlab_site.report.students import Student

Reason = Literal["removed", "changed", "late"]


@dataclass(slots=True)
class Answer:
    """An entry that answers a question as it is asked now. `text` is what was typed, or the option's present place."""

    entry: Entry
    item: Item
    variant: int
    text: str
    unless_right: Mismatch | None = None
    verdict: Verdict = field(default=Verdict("unsure"))

    @property
    def question(self) -> Question:
        return self.item.variants[self.variant]


@dataclass(eq=False)
class Script:
    """One student's work.

    Attributes:
        answers: Oldest first.
        left_out: The entries that count for nothing, and why.
        counted: For each question, the answer that earns its points.
        by_hand: The points and the comment that the teacher has given, in place of the verdict's.
    """

    student: Student
    answers: list[Answer] = field(default_factory=list)
    left_out: list[tuple[Entry, Reason]] = field(default_factory=list)
    counted: dict[Item, Answer] = field(default_factory=dict)
    by_hand: dict[Item, tuple[Fraction, str]] = field(default_factory=dict)

    def points(self, item: Item) -> Fraction:
        if item in self.by_hand:
            return self.by_hand[item][0]
        is_right = item in self.counted and self.counted[item].verdict.result == "right"
        return item.question.points if is_right else Fraction(0)

    def total(self, lesson: str | None = None) -> Fraction:
        items = (item for item in self.counted if lesson in (None, item.lesson.name))
        return sum(map(self.points, items), Fraction(0))


def script_of(
    student: Student, items: Mapping[tuple[str, str], Item], ignored: set[str], due: datetime | None
) -> Script:
    script = Script(student)
    for entry in sorted(student.entries.values(), key=lambda each: (each.at, each.id)):
        if not (item := items.get((entry.page, entry.question))):
            if entry.page in ignored:
                continue
            script.left_out.append((entry, "removed"))
        elif not isinstance(match := item.match(entry, student.owners), Match):
            script.left_out.append((entry, "changed"))
        elif due and entry.at > due:
            script.left_out.append((entry, "late"))
        else:
            script.answers.append(Answer(entry, item, *match))
    return script


def mark_answers(course: Course, answers: Iterable[Answer]) -> None:
    """Each distinct answer is marked once, and all programs in one batch."""
    alike: dict[Question, dict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for answer in answers:
        if not answer.entry.withdrawn and (answer.item.exercise or answer.text != UNSURE):
            alike[answer.question][answer.text].append(answer)
    verdicts = {
        question: list(map(key.mark, texts)) for question, texts in alike.items() if (key := question.secret.key)
    }
    programs = {question: texts for question, texts in alike.items() if question.kind.is_program}
    batch = [(next(iter(texts.values()))[0].item.lesson, question, list(texts)) for question, texts in programs.items()]
    verdicts |= zip(programs, mark_programs(course, batch), strict=True)
    for question, texts in alike.items():
        for same, verdict in zip(texts.values(), verdicts[question], strict=True):
            for answer in same:
                answer.verdict = verdict


def mark_class(
    course: Course,
    students: Iterable[Student],
    items: Mapping[tuple[str, str], Item],
    ignored: set[str],
    due: datetime | None,
) -> list[Script]:
    """Mark a class's work.

    Args:
        course: The course.
        students: Those who handed in.
        items: The questions to mark, by lesson and id.
        ignored: The lessons that the teacher has not asked about.
        due: Answers given after this are left out.
    """
    named = by_any_name(items.values())
    scripts = [script_of(student, named, ignored, due) for student in students]
    mark_answers(course, (answer for script in scripts for answer in script.answers))
    for script in scripts:
        readable: dict[Item, list[Answer]] = defaultdict(list)
        for answer in script.answers:
            if answer.unless_right and answer.verdict.result != "right":
                script.left_out.append((answer.entry, "changed"))
            elif answer.verdict.result != "unreadable":  # which costs no attempt
                readable[answer.item].append(answer)
        handed_in = {answer.item.lesson.name for answer in script.answers if answer.entry.was_handed_in}
        for item, answers in readable.items():
            entry = item.counted((each.entry for each in answers), script.student.owners, item.lesson.name in handed_in)
            if entry:
                script.counted[item] = next(each for each in answers if each.entry is entry)
    return scripts
