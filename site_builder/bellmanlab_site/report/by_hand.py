"""Free text, laid out in a table in which the teacher gives points, and that table read back."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bellmanlab.errors import InputError
from bellmanlab.model.numbers import parse_number
from bellmanlab_site.report.marking import Script
from bellmanlab_site.report.matching import Item
from bellmanlab_site.report.sheets import Row, rounded
from bellmanlab_site.report.tables import heading, read_rows
from bellmanlab_site.report.tally import Tally

COLUMNS = ("student", "lesson", "question", "answer", "out_of", "points", "comment", "answer_id")
ID_MARK = "#"  # so that no spreadsheet takes an id for a number


def to_read_rows(tallies: Sequence[Tally]) -> Iterator[Row]:
    yield COLUMNS
    for tally in tallies:
        item = tally.item
        for script, answer in tally.to_read:
            points, comment = script.by_hand.get(item, (None, ""))
            about = [
                script.student.label,
                item.lesson.name,
                item.question.id,
                answer.text,
                rounded(item.question.points),
            ]
            yield [*about, points, comment, ID_MARK + answer.entry.id]


def give_points(row: Mapping[str, str], holders: Sequence[tuple[Script, Item]]) -> None:
    points = parse_number(row["points"].replace(",", "."))
    if len(holders) > 1:  # Several students handed in the same record, and this row is about one of them.
        holders = [each for each in holders if each[0].student.label == row.get("student")]
    for script, item in holders:
        if not 0 <= points <= max(item.question.points, rounded(item.question.points)):
            raise InputError(f"this answer earns from 0 to {item.question.points} points", "Correct the points.")
        script.by_hand[item] = points, row.get("comment", "")


def read_points(path: Path, scripts: Sequence[Script], encoding: str) -> None:
    """Take the points in a filled-in copy of to-read.csv. They belong to one answer, and lapse if it is replaced."""
    holders: dict[str, list[tuple[Script, Item]]] = {}
    for script in scripts:
        for item, answer in script.counted.items():
            holders.setdefault(ID_MARK + answer.entry.id, []).append((script, item))
    line = 1
    try:
        (line, top), *rows = read_rows(path, encoding) or [(1, [])]
        headings = list(map(heading, top))
        if not {"points", "answerid"} <= set(headings):
            raise InputError(
                "there are no columns `points` and `answer_id`", "Fill in a copy of the report's to-read.csv."
            )
        for line, cells in rows:  # noqa: B007 (the handler below reads `line`)
            if (row := dict(zip(headings, cells, strict=False))).get("points"):
                give_points(row, holders.get(row.get("answerid", ""), []))
    except InputError as problem:
        raise problem.at(str(path), line) from None
