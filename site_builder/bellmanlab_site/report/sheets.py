"""The report's spreadsheets: the marks, one row for each student, and one file for each student."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from bellmanlab.labs.display import Display
from bellmanlab.labs.downloads import spreadsheet_csv
from bellmanlab.text import Text
from bellmanlab_site.course.widgets.questions import Question
from bellmanlab_site.markdown.parser import plain_text
from bellmanlab_site.report.class_list import ClassList
from bellmanlab_site.report.marking import Script
from bellmanlab_site.report.matching import Item

RESULTS = {
    "right": Text("right", _context="verdict"),
    "wrong": Text("wrong"),
    "unsure": Text("unsure"),
    "unreadable": Text("unreadable"),
    "saved": Text("to be read"),
    "changed": Text("left out: the question has changed"),
    "removed": Text("left out: the question has gone"),
    "late": Text("left out: late"),
}
# Canvas refuses a file that does not start with these. Moodle asks which column is which.
CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")

Row = Sequence[object]


def rounded(points: Fraction) -> Fraction:
    return round(points, 4)


def marks_rows(scripts: Sequence[Script], lessons: Sequence[str], class_list: ClassList | None) -> Iterator[Row]:
    """Moodle gives up the whole import at a number that it does not know, so a class list decides who is in it."""
    own = lessons if len(lessons) > 1 else []
    yield [*CANVAS_COLUMNS, "student_id", "name", *(f"lesson {name}" for name in own), "total"]
    for script in scripts:
        number, name = script.student.number, script.student.name
        if number and (not class_list or class_list.find(number)):
            totals = (rounded(script.total(lesson)) for lesson in (*own, None))
            yield [name or number, "", number, number, "", number, name, *totals]


def class_rows(scripts: Sequence[Script], items: Sequence[Item], words: dict[str, str]) -> Iterator[Row]:
    totals = [
        Text("Predictions made"),
        Text("Predictions right"),
        Text("Exercise parts tried"),
        Text("Exercise parts solved"),
        Text("Points"),
    ]
    places = [(item.lesson.name, item.question.id) for item in items]
    yield [Text("Student"), Text("Student number"), Text("Files"), *totals, *(item.label for item in items)]
    for script in scripts:
        predicted = [answer.verdict.result for item, answer in script.counted.items() if not item.exercise]
        solved = {answer.item for answer in script.answers if answer.item.exercise and answer.verdict.result == "right"}
        counts = [len(predicted), predicted.count("right"), len(script.counted) - len(predicted), len(solved)]
        shown: dict[tuple[str, str], str] = {(entry.page, entry.question): why for entry, why in script.left_out}
        shown |= {(each.entry.page, each.entry.question): each.verdict.result for each in script.counted.values()}
        results = (words.get(shown.get(place, "")) for place in places)
        student = script.student
        yield [
            student.name or student.label,
            student.number,
            "; ".join(student.sources),
            *counts,
            rounded(script.total()),
            *results,
        ]


def file_stems(scripts: Sequence[Script]) -> Iterator[str]:
    """A name for each student's own files, which stays the same when a late record joins the class."""
    taken: set[str] = set()
    for script in scripts:
        student = script.student
        words = student.label if student.name or student.number else student.label.split("/", 1)[-1]
        stem = base = re.sub(r"\W+", "-", words).strip("-")[:50] or "student"
        while stem.casefold() in taken or re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE):
            stem = f"{base}-{len(taken)}" if stem == base else f"{stem}-"
        taken.add(stem.casefold())
        yield stem


def sheets(
    scripts: Sequence[Script], items: Sequence[Item], class_list: ClassList | None, display: Display
) -> Iterator[tuple[str, str]]:
    """Each spreadsheet's name and text."""
    words = {result: display.plain(text) for result, text in RESULTS.items()}

    @cache
    def as_given(question: Question, answer: str) -> str:
        is_option = question.kind.is_chosen and answer.isdecimal()
        return plain_text(question.secret.options[int(answer)].label) if is_option else answer

    answered = {item for script in scripts for item in script.counted if item.question.points}
    lessons = list(dict.fromkeys(item.lesson.name for item in items if item in answered))
    yield "marks.csv", spreadsheet_csv(marks_rows(scripts, lessons, class_list), Display())
    yield "students.csv", spreadsheet_csv(class_rows(scripts, items, words), display)
    heads = [
        Text("Student"),
        Text("Lesson"),
        Text("Question"),
        Text("Variant"),
        Text("Time"),
        Text("Answer"),
        Text("Result"),
    ]
    for script, stem in zip(scripts, file_stems(scripts), strict=True):
        lines = [(each.entry, as_given(each.question, each.text), str(each.verdict.result)) for each in script.answers]
        lines += [(entry, entry.answer, why) for entry, why in script.left_out]
        rows: list[Row] = [heads]
        for entry, answer, result in sorted(lines, key=lambda line: line[0].at):
            variant = "; ".join(f"{name} = {text}" for name, text in (entry.variant or {}).items())
            # In quotation marks, since a spreadsheet would read 5/8 as a date.
            row = [
                entry.page,
                entry.question,
                variant,
                entry.at.isoformat(" ", "seconds"),
                f"“{answer}”",
                words[result],
            ]
            rows.append([script.student.label, *row])
        yield f"students/{stem}.csv", spreadsheet_csv(rows, display)
