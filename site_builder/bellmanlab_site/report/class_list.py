"""The class list: student numbers and names, as Moodle, Canvas or a registrar's office gives them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bellmanlab.errors import InputError
from bellmanlab.questions.variants import plain_number
from bellmanlab_site.report.tables import Rows, heading, read_rows

# The likeliest first: Canvas has its own `ID` beside the student number.
NUMBER_HEADINGS = (
    *("studentid", "studentnumber", "studentno", "idnumber", "学号", "學號", "sisuserid", "sisloginid"),
    *("matriculationnumber", "username", "用户名", "id", "number"),
)
NAME_HEADINGS = ("name", "fullname", "studentname", "student", "姓名", "学生姓名", "全名")
FIRST_NAME, LAST_NAME = ("firstname", "givenname", "名", "名字"), ("lastname", "surname", "familyname", "姓", "姓氏")
CANVAS_ROWS = ("Points Possible", "Student, Test", "Test Student")  # which its export has among the students
MAX_ROWS_ABOVE_HEADINGS = 20


class Listed(NamedTuple):
    number: str
    name: str


def comparable(number: str) -> str:
    """A spreadsheet drops a number's leading zeros, and so may a student."""
    return plain_number(number).lstrip("0") or plain_number(number)


class ClassList:
    def __init__(self, students: Sequence[Listed]) -> None:
        self.students = students
        self._by_number = {comparable(each.number): each for each in students}

    def find(self, number: str) -> Listed | None:
        return self._by_number.get(comparable(number))


def column(headings: list[str], wanted: Sequence[str]) -> int | None:
    return next((headings.index(name) for name in wanted if name in headings), None)


def listed_rows(rows: Rows) -> Iterator[tuple[int, Listed]]:
    top = next(
        (
            at
            for at, (_, cells) in enumerate(rows[:MAX_ROWS_ABOVE_HEADINGS])
            if {*map(heading, cells)} & {*NUMBER_HEADINGS}
        ),
        None,
    )
    if top is not None:
        headings, rows = list(map(heading, rows[top][1])), rows[top + 1 :]
    elif rows and all(not any(cells[2:]) for _, cells in rows) and re.fullmatch(r"\S*\d\S*", rows[0][1][0]):
        headings = ["studentid", "name"]
    else:
        hint = "Head that column `student_id`, `ID number`, `SIS User ID` or `学号`."
        raise InputError("no column holds student numbers", hint, line=rows[0][0] if rows else 1)
    filled = {at for _, cells in rows for at, cell in enumerate(cells) if cell}
    headings = [name if at in filled else "" for at, name in enumerate(headings)]
    places = [column(headings, wanted) for wanted in (NUMBER_HEADINGS, NAME_HEADINGS, FIRST_NAME, LAST_NAME)]
    for line, cells in rows:
        number, name, first, last = (cells[at] if at is not None and at < len(cells) else "" for at in places)
        is_chinese = re.match("[\u3400-\u9fff]", last)
        name = name or (last + first if is_chinese else f"{first} {last}")
        yield line, Listed(number, " ".join(name.split()))


def checked(rows: Rows) -> Iterator[Listed]:
    lines: dict[str, int] = {}
    for line, student in listed_rows(rows):
        if not re.search(r"\w", student.number + student.name) or student.name in CANVAS_ROWS:
            continue
        if not student.number:
            raise InputError(f"{student.name} has no student number", "Fill it in, or delete the row.", line=line)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.number, re.IGNORECASE):
            hint = "Format that column as text, and enter or export the numbers again."
            raise InputError(f"a spreadsheet has cut this number to {student.number}", hint, line=line)
        if (first := lines.setdefault(comparable(student.number), line)) != line:
            raise InputError(f"the number {student.number} is on line {first} too", "Keep one row.", line=line)
        yield student


def read_class_list(path: Path, encoding: str = "utf-8") -> ClassList:
    """Read a CSV file or a workbook that has a column of student numbers, and perhaps names."""
    try:
        students = list(checked(read_rows(path, encoding)))
        if not students:
            raise InputError("this class list has no students", "Give one row to each, under the headings.", line=1)
    except InputError as problem:
        raise problem.at(str(path)) from None
    return ClassList(students)
