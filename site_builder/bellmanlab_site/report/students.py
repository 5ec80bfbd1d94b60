"""Who handed in what. A repeated hand-in, even from another browser, is one student."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bellmanlab.questions.variants import plain_number
from bellmanlab_site.report.class_list import ClassList
from bellmanlab_site.report.records import HandIn
from bellmanlab_site.report.rules import Entry


@dataclass(eq=False)
class Student:
    """One student, and the answers in all their records.

    Attributes:
        number: As the class list has it, or else as typed, in the form of `plain_number`. It may be empty.
        name: Likewise.
        names: Each name that their records give.
        owners: Each number that their records give, or else each reader's id. Their variants follow from these.
        identifiers: The ids of their records' readers and answers.
    """

    number: str
    name: str
    names: dict[str, str] = field(default_factory=dict)
    owners: set[str] = field(default_factory=set)
    sources: list[str] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)
    identifiers: set[str] = field(default_factory=set)

    @property
    def label(self) -> str:
        """A platform puts the student's name in the file's path."""
        return " ".join(filter(None, (self.number, self.name))) or self.sources[0]

    def absorb(self, other: "Student") -> None:
        if bool(self.number) == bool(other.number):
            self.owners |= other.owners
        elif other.number:
            self.number, self.owners = other.number, other.owners
        self.name = self.name or other.name
        self.names |= other.names
        self.sources += other.sources
        self.identifiers |= other.identifiers
        for entry in other.entries.values():  # A later export may have added the key to an entry of format 1.
            if entry.id not in self.entries or entry.key:
                self.entries[entry.id] = entry


def folded(name: str) -> str:
    return "".join(name.casefold().split())


def student_in(hand_in: HandIn, class_list: ClassList | None) -> Student:
    reader, entries = hand_in.record.reader, {entry.id: entry for entry in hand_in.record.entries}
    typed, name = plain_number(reader.student), " ".join(reader.name.split())
    listed = class_list.find(typed) if class_list else None
    names = {folded(name): name} if name else {}
    number, name = (listed.number, listed.name or name) if listed else (typed, name)
    return Student(number, name, names, {typed or reader.id}, [hand_in.source], entries, {reader.id, *entries})


def by_number(students: Iterable[Student]) -> Iterator[Student]:
    """One student for each number, and then those who gave none."""
    numbered: dict[str, Student] = {}
    others = []
    for student in students:
        if not student.number:
            others.append(student)
        elif (first := numbered.setdefault(student.number, student)) is not student:
            first.absorb(student)
    yield from numbered.values()
    yield from others


def students_of(hand_ins: Iterable[HandIn], class_list: ClassList | None = None) -> list[Student]:
    """The students behind some records, sorted by number and name.

    Records with one number are one student's. One with no number joins those with which it shares a reader's id or an
    answer's, unless they give different names.
    """
    students: dict[Student, None] = {}
    holders: dict[str, dict[str, Student]] = {}  # identifier -> name -> student
    for student in by_number(student_in(each, class_list) for each in hand_ins):
        for identifier in [] if student.number else sorted(student.identifiers):
            by_name, name = holders.get(identifier, {}), next(iter(student.names), "")
            earlier = (by_name.get(name) or by_name.get("")) if name else next(iter(by_name.values()), None)
            if earlier in students and earlier is not None and not (earlier.number and student.number):
                del students[earlier]
                earlier.absorb(student)
                student = earlier
        students[student] = None
        for identifier in student.identifiers:
            by_name = holders.setdefault(identifier, {})
            by_name.pop("", None)
            by_name |= dict.fromkeys(student.names or [""], student)
    return sorted(students, key=lambda each: each.label)


def groups_by(keys: Iterable[tuple[str, Student]]) -> list[list[Student]]:
    """The groups of several students who have a key in common."""
    holders: dict[str, list[Student]] = {}
    for key, student in keys:
        holders.setdefault(key, []).append(student)
    return [list(group) for group in dict.fromkeys(tuple(each) for each in holders.values() if len(each) > 1)]


def sharing_answers(students: Iterable[Student]) -> list[list[Student]]:
    """Several students with the very same answers: one who retyped their number, or a record that was passed on."""
    return groups_by((identifier, student) for student in students for identifier in student.entries)


def sharing_names(students: Iterable[Student]) -> list[list[Student]]:
    """Namesakes whom no number tells apart: perhaps one student with two browsers."""
    groups = groups_by((name, student) for student in students for name in student.names)
    return [group for group in groups if not all(student.number for student in group)]
