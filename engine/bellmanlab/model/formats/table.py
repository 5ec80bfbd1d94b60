"""The model table, as spreadsheets and people save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np

from bellmanlab.errors import InputError
from bellmanlab.model.builder import FIELDS, Builder
from bellmanlab.model.mdp import MDP
from bellmanlab.model.names import folded
from bellmanlab.model.numbers import Written, parse_number, plain_symbols
from bellmanlab.text import Text

# A spreadsheet keeps a cell as text if it starts with an apostrophe. These are the cells that need one.
NEEDS_APOSTROPHE = re.compile(r"'*(?:[-=+@]|[0-9]+[-/][0-9])")

_DELIMITERS = ",;\t，"
_INVISIBLE = re.compile("[\\u200b\\u2060\\ufeff]")  # they come along when text is copied from a web page
_MISSING_IN_R = ["NA"] * 4
_HEADER_WITHIN = 50  # rows
_SPELLINGS = (
    ("state", "currentstate", "状态", "当前状态", "狀態"),
    ("action", "动作", "行动", "動作", "行動"),
    ("nextstate", "下一状态", "下一个状态", "下一狀態", "下一個狀態"),
    ("probability", "prob", "transitionprobability", "概率", "转移概率", "機率"),
    ("reward", "奖励", "即时奖励", "回报", "收益", "獎勵"),
)
_FIELD_OF = {spelling: field for field, spellings in zip(FIELDS, _SPELLINGS, strict=True) for spelling in spellings}
_DECIMAL_COMMA = r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?\s*%?"
_DATE = (
    r"(?i)\d{1,4}([-/.])\d{1,2}\1\d{1,4}(?:[ T].*)?|\d{1,2}-\d{1,2}|.*\d\s*月.*"
    r"|(?=.*\d)[-\d./ ]*(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*[-\d./, ]*"
)


def read_table(text: str) -> MDP:
    text = text if text.isascii() else _INVISIBLE.sub("", text)
    delimiter, header_line, header = find_header(text)
    places = _find_columns(header, header_line)
    numbers = _Numbers(text, delimiter, header_line, places[3:])
    builder = Builder([place + 1 for place in places], numbers.parse)
    has_apostrophes = "'" in text
    named = {place for place, name in enumerate(header) if name or not place}  # pandas and R number rows first
    unnamed = [place for place in range(len(header)) if place not in named]
    lines: dict[str, int] = {}  # where each state first acts
    for line, cells in table_rows(text, delimiter, header_line):
        if len(cells) != len(header) or unnamed:
            _check_no_stray_cell(cells, named, line)
            cells += [""] * (len(header) - len(cells))
        fields = [cells[place] for place in places]
        if has_apostrophes:
            fields = [field[1:] if field[:1] == "'" and NEEDS_APOSTROPHE.match(field) else field for field in fields]
        state, action, target, chance, reward = fields
        if (action or target or chance or reward) and fields[1:] != _MISSING_IN_R:
            builder.add(state, action, target, chance, reward, line)
            lines.setdefault(state, line)
        elif state:
            builder.add_terminal(state, line)
    model = builder.build()
    unused = [
        Text("The column “@name” is not used.", name=header[at]) for at in sorted(named - set(places)) if header[at]
    ]
    return replace(model, notes=(*model.notes, *unused, *list(_likely_slips(model, lines))[:5]))


def _likely_slips(model: MDP, lines: dict[str, int]) -> Iterator[Text]:
    """A mistyped state, or a remark below the table, makes a valid model with one more state that nothing leads to."""
    reached = np.zeros(len(model.states), dtype=bool)
    reached[model.next_state[model.next_state != model.row_state[model.outcome_row]]] = True
    spellings: dict[str, int] = {}
    for index, state in enumerate(model.states):
        other = spellings.setdefault(" ".join(plain_symbols(state).casefold().rstrip(".。").split()), index)
        if other != index and not (reached[index] and reached[other]):
            _refuse_split_state(model, model.states[other], state, lines)
            yield Text("“@state” and “@other” are read as two states.", state=model.states[other], other=state)
        elif not reached[index] and state in model.terminal:
            yield Text("“@state” is read as a terminal state, but nothing leads to it.", state=state)


def _refuse_split_state(model: MDP, first: str, second: str, lines: dict[str, int]) -> None:
    """A slip that moves an action to a state that no row leads to would change the answer, so a note is not enough."""
    for slip, meant in ((second, first), (first, second)):
        is_named = (model.next_state == model.index(slip)).any()
        if not is_named and meant not in model.terminal and not set(model.actions(slip)) & set(model.actions(meant)):
            cause = Text("“@state” looks like a slip for “@other”: no row leads to it.", state=slip, other=meant)
            hint = Text("Spell them alike, or give them clearly different names.")
            raise InputError(cause, hint, line=lines.get(slip))


def table_rows(text: str, delimiter: str, after: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each row past the line `after`, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if line > after:
                if reader.line_num > line and any(_swallows_row(cell, delimiter) for cell in cells):
                    raise csv.Error
                yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        cause = Text("A cell that starts in this row does not end.")
        raise InputError(cause, Text("Look for a quotation mark that is not closed."), line=line) from None


def _swallows_row(cell: str, delimiter: str) -> bool:
    """A stray quotation mark makes one cell of the rows below it."""
    rows = (line.split(delimiter) for line in cell.split("\n")[1:])
    is_cut_off = cell.endswith("\n") and cell.count(delimiter) > 3
    return is_cut_off or any(len(row) > 4 and sum(bool(re.match(r"\W?\d", each)) for each in row) > 1 for row in rows)


def find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter and row that name the most columns."""
    head = text[:100_000]
    candidates = [
        (len({_FIELD_OF.get(folded(cell)) for cell in cells} - {None}), -line, delimiter, cells)
        for delimiter in _DELIMITERS
        for line, cells in islice(table_rows(head, delimiter), _HEADER_WITHIN)
    ]
    found, line, delimiter, cells = max(candidates, key=lambda candidate: candidate[:2], default=(0, 0, "", []))
    if found < 2:
        hint = Text("Start the table with this row: @names", names=",".join(FIELDS))
        raise InputError(Text("The table has no header."), hint, line=1)
    return delimiter, -line, cells


def _find_columns(header: list[str], line: int) -> list[int]:
    fields = [_FIELD_OF.get(folded(cell)) for cell in header]
    hint = Text("Start the table with this row: @names", names=",".join(FIELDS))
    for field in FIELDS:
        if field not in fields:
            raise InputError(Text("The column “@name” is missing.", name=field), hint, line=line)
        if fields.count(field) > 1:
            raise InputError(Text("The column “@name” appears twice.", name=field), hint, line=line)
    return [fields.index(field) for field in FIELDS]


def _check_no_stray_cell(cells: list[str], named: set[int], line: int) -> None:
    for place, cell in enumerate(cells):
        if cell and place not in named:
            raise InputError(
                Text("“@text” is in a column that has no heading.", text=cell[:60]),
                Text("A comma inside a name or a number splits it in two. Write 0.5, or put the cell in quotes."),
                line=line,
                column=place + 1,
            )


class _Numbers:
    """Reads a table's numbers. Whether `1,250` is above or below 2 is settled by the other cells, or not at all."""

    def __init__(self, text: str, delimiter: str, header_line: int, places: list[int]) -> None:
        self._cells = (
            plain_symbols(cells[place])
            for _, cells in table_rows(text, delimiter, header_line)
            for place in places
            if place < len(cells)
        )
        self._marks: set[str] | None = None

    def _decimal_marks(self) -> set[str]:
        if self._marks is None:
            sure = (re.fullmatch(r"[-+]?\d*([.,])\d+\s*%?", cell) for cell in set(self._cells) if not _grouped(cell))
            self._marks = {match[1] for match in sure if match}
        return self._marks

    def parse(self, written: Written) -> Fraction:
        text = plain_symbols(str(written))
        mark = _grouped(text)
        if (mark == "," and self._decimal_marks() != {","}) or (mark == "." and "," in self._decimal_marks()):
            raise InputError(
                Text("“@text” is ambiguous: “@mark” may mark decimals or thousands.", text=text, mark=mark),
                Text("Write numbers with no thousands separator, and with one kind of decimal mark."),
            )
        try:
            return parse_number(text.replace(",", ".") if re.fullmatch(_DECIMAL_COMMA, text) else text)
        except InputError:
            if len(text) < 40 and re.fullmatch(_DATE, text):
                raise InputError(
                    Text("“@text” is a date. A spreadsheet has probably made it from a fraction.", text=written),
                    Text("Format the column as text and type the fraction again, or write a decimal."),
                ) from None
            raise


def _grouped(text: str) -> str | None:
    """The mark in a number that could be a thousands separator."""
    match = re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}", text)
    return match[1] if match else None
