"""What a teacher should know before trusting the marks. Nothing is left out of them without a line here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bellmanlab.labs.display import Joined
from bellmanlab.text import Text
from bellmanlab_site.report.class_list import ClassList
from bellmanlab_site.report.format_1 import is_format_1
from bellmanlab_site.report.marking import Answer, Reason, Script
from bellmanlab_site.report.records import Skipped
from bellmanlab_site.report.students import Student, sharing_answers, sharing_names


class Notice(NamedTuple):
    heading: Text
    lines: Sequence[object]


def labels(groups: list[list[Student]]) -> list[str]:
    return ["; ".join(student.label for student in group) for group in groups]


def about_students(students: Sequence[Student], class_list: ClassList | None, for_marks: bool) -> Iterator[Notice]:
    if class_list:
        numbers = {student.number for student in students}
        missing = [" ".join(each).strip() for each in class_list.students if each.number not in numbers]
        yield Notice(Text("On the class list, with no record"), missing)
        unlisted = [each.label for each in students if each.number and not class_list.find(each.number)]
        yield Notice(Text("Not on the class list, and so not in marks.csv"), unlisted)
    if for_marks:
        yield Notice(
            Text("With no student number, and so not in marks.csv"),
            [each.label for each in students if not each.number],
        )
    yield Notice(Text("Different students with the same record, counted apart"), labels(sharing_answers(students)))
    namesakes = ["; ".join(f"{each.label} ({each.sources[0]})" for each in group) for group in sharing_names(students)]
    yield Notice(
        Text("The same name on unrelated records, counted apart: perhaps one student with two browsers"), namesakes
    )
    renamed = [f"{each.number}: {'; '.join(each.names.values())}" for each in students if len(each.names) > 1]
    yield Notice(Text("One student number under different names, counted as one"), renamed)
    repeats = [f"{each.label}: {'; '.join(each.sources)}" for each in students if len(each.sources) > 1]
    yield Notice(Text("Repeated hand-ins, each counted once"), repeats)


def is_foreign(answer: Answer, student: Student) -> bool:
    """Whether a hand-in's answer is to a variant that this student would not be given."""
    item = answer.item
    if len(item.variants) == 1 or not answer.entry.was_handed_in:
        return False
    return not item.is_own(answer.entry, student.owners)


def with_questions(student: Student, answers: list[Answer]) -> list[str]:
    names = dict.fromkeys(f"{each.item.lesson.name}: {each.item.anchor.id}" for each in answers)
    return [f"{student.label} ({', '.join(names)})"] if names else []


def left_out(scripts: Sequence[Script], reason: Reason, format_1: bool | None = None) -> list[object]:
    counts = Counter(
        (entry.page, entry.question)
        for script in scripts
        for entry, why in script.left_out
        if why == reason and format_1 in (None, is_format_1(entry))
    )
    return [f"{page}: {question} ({count})" for (page, question), count in sorted(counts.items())]


def about_answers(scripts: Sequence[Script]) -> Iterator[Notice]:
    counted = [answer for script in scripts for answer in script.counted.values()]
    handed_in = {each.item.lesson.name for each in counted if each.entry.was_handed_in or each.item.lesson.hand_in}
    foreign, practised, unread = [], [], Counter[str]()
    for script in scripts:
        answers = script.counted.values()
        foreign += with_questions(script.student, [each for each in answers if is_foreign(each, script.student)])
        unsaved = [each for each in answers if each.item.lesson.name in handed_in and not each.entry.was_handed_in]
        practised += with_questions(script.student, unsaved)
        texts = (item for item in script.counted if item.question.kind.is_read_by_hand and item not in script.by_hand)
        unread.update(item.label for item in texts)
    yield Notice(Text("Answers to a variant that is not the student's own, marked all the same"), foreign)
    yield Notice(Text("Answers to a hand-in that were given with its solutions open, marked all the same"), practised)
    waiting = [f"{name} ({count})" for name, count in unread.items()]
    yield Notice(Text("Free text, which earns no points until you give them in to-read.csv"), waiting)
    late = ((script.student, sum(why == "late" for _, why in script.left_out)) for script in scripts)
    yield Notice(
        Text("Left out: answers given after the deadline"), [f"{each.label} ({count})" for each, count in late if count]
    )
    changed = Text("Left out: answers from before a question's answer, options, variants or revision changed")
    yield Notice(changed, left_out(scripts, "changed", format_1=False))
    reworded = Text(
        "Left out: answers of format 1 to other words. “bellmanlab keep-answers --from OLD_COURSE” brings them back"
    )
    yield Notice(reworded, left_out(scripts, "changed", format_1=True))
    unreadable = Counter(
        item.label
        for script in scripts
        for item, last in {answer.item: answer for answer in script.answers}.items()
        if last.verdict.result == "unreadable"
    )
    yield Notice(
        Text("Left out: last answers that cannot be read"), [f"{name} ({count})" for name, count in unreadable.items()]
    )
    yield Notice(Text("Left out: answers to questions that the course no longer has"), left_out(scripts, "removed"))


def about_files(skipped: Sequence[Skipped]) -> list[Notice]:
    lines = [Joined([each.source, each.reason], ": ") for each in skipped]
    return [Notice(Text("Files that were skipped"), lines)] if lines else []


def notices_of(scripts: Sequence[Script], class_list: ClassList | None) -> list[Notice]:
    students = [script.student for script in scripts]
    for_marks = bool(class_list) or any(each.number for each in students)
    for_marks |= any(item.lesson.hand_in for script in scripts for item in script.counted)
    notices = [*about_students(students, class_list, for_marks), *about_answers(scripts)]
    return [notice for notice in notices if notice.lines]
