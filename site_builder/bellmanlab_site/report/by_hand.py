"""The sheet in which the teacher gives points, for free text and for marks in doubt, and that sheet read back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display
from bellmanlab.model.numbers import parse_number
from bellmanlab_site.digest import digest
from bellmanlab_site.report.class_list import comparable
from bellmanlab_site.report.scripts import Given, Place, Script
from bellmanlab_site.report.sheets import ID_MARK, Row, rounded
from bellmanlab_site.report.tables import cell_text, read_filled_sheet

SHEET = "to-read.csv"
COLUMNS = ("student", "lesson", "question", "answer", "out_of", "points", "comment", "answer_id", "doubt")


@dataclass(frozen=True)
class Slot:
    """Something that the teacher can give points to. Those that are not `asked` have a row only once they have."""

    script: Script
    place: Place
    answer: str
    out_of: Fraction | None
    id: str
    asked: bool
    doubt: object = ""


def slots_of(script: Script) -> Iterator[Slot]:
    doubts = {doubt.place: doubt for doubt in script.doubts if doubt.place}
    for place, doubt in doubts.items():
        answer_id = doubt.entry.id if doubt.entry else digest(script.student.label, *place)[:16]
        yield Slot(script, place, doubt.answer, doubt.out_of, ID_MARK + answer_id, True, doubt.cause)
    for item, answer in script.counted.items():
        if item.place not in doubts:
            text, asked = answer.as_given, item.question.kind.is_read_by_hand
            yield Slot(script, item.place, text, item.question.points, ID_MARK + answer.entry.id, asked)


def to_read_rows(scripts: Sequence[Script], places: Sequence[Place], display: Display) -> Iterator[Row]:
    """Yield the headings, and then the rows of one question after another, in the order of `places`."""
    order = {place: index for index, place in enumerate(places)}
    slots = (slot for script in scripts for slot in slots_of(script) if slot.asked or slot.place in script.by_hand)
    yield COLUMNS
    for slot in sorted(slots, key=lambda each: (order.get(each.place, -1), each.place)):
        about = [slot.script.student.label, *slot.place, slot.answer, slot.out_of and rounded(slot.out_of)]
        yield [*about, *slot.script.by_hand.get(slot.place, Given(None, "")), slot.id, display.plain(slot.doubt)]


def first_word(label: str) -> str:
    """Return the student number in a label, whose name changes when a class list is added."""
    return comparable(label.partition(" ")[0])


def contents(student: str, place: Place, answer: str) -> tuple[str, ...]:
    """Return what is the same in two rows about one answer, even if it was saved again with other spacing."""
    return first_word(student), *map(comparable, place), "".join(cell_text(answer).lstrip("'").split())


def give(slot: Slot, row: Mapping[str, str]) -> None:
    points = parse_number(row["points"].replace(",", ".")) if row["points"] else None
    if points is not None and points < 0:
        raise InputError("points cannot be negative", "Correct the points.")
    if points is not None and slot.out_of is not None and points > max(slot.out_of, rounded(slot.out_of)):
        raise InputError(f"this answer earns from 0 to {slot.out_of} points", "Correct the points.")
    given = Given(points, row["comment"])
    if slot.script.by_hand.setdefault(slot.place, given) != given:
        raise InputError("an earlier row gives this answer other points or another comment", "Keep one of the two.")


def read_points(path: Path, scripts: Sequence[Script], encoding: str) -> list[str]:
    """Take the points and comments in a filled-in sheet, and return the rows that fit no answer which counts."""
    by_id: dict[str, list[Slot]] = {}
    by_contents: dict[tuple[str, ...], list[Slot]] = {}
    for slot in (slot for script in scripts for slot in slots_of(script)):
        by_id.setdefault(slot.id, []).append(slot)
        by_contents.setdefault(contents(slot.script.student.label, slot.place, slot.answer), []).append(slot)
    unused = []
    for line, row in read_filled_sheet(path, encoding, SHEET, COLUMNS, ("points", "answer_id")):
        if not (row["points"] or row["comment"]):
            continue
        place = row["lesson"], row["question"]
        slots = by_id.get(row["answer_id"]) or by_contents.get(contents(row["student"], place, row["answer"]), [])
        if len(slots) > 1:  # Several students handed in the same record, and this row is about one of them.
            slots = [each for each in slots if first_word(each.script.student.label) == first_word(row["student"])]
        if len(slots) != 1:
            cells = (row["student"], ": ".join(filter(None, place)), row["points"], row["comment"])
            unused.append(f"{path.name}:{line}: {', '.join(filter(None, cells))}")
            continue
        try:
            give(slots[0], row)
        except InputError as problem:
            raise problem.at(str(path), line) from None
    return unused
