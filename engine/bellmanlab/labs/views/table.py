"""Tables, a page at a time."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bellmanlab.errors import InputError
from bellmanlab.labs.display import authored
from bellmanlab.labs.views.block import Block, Cell, Data, Serialiser, keep
from bellmanlab.text import Text

PAGE_ROWS = 15


@dataclass(frozen=True)
class Rows:
    """Rows made on demand, so that only the page on screen is computed."""

    count: int
    row: Callable[[int], Sequence[object]]

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Sequence[object]:
        return self.row(index)

    def __iter__(self) -> Iterator[Sequence[object]]:
        return map(self.row, range(self.count))


@dataclass(frozen=True)
class Table(Block):
    """The first column heads each row. `focus` marks a row and opens its page; a `folded` table is one tap away."""

    columns: Sequence[object]
    rows: Sequence[Sequence[object]] | Rows
    caption: Text | str = ""
    focus: int | None = None
    folded: bool = False

    def __post_init__(self) -> None:
        keep(self, "rows")

    def data(self, serialiser: Serialiser) -> Data:
        number = len(serialiser.tables)
        serialiser.tables.append(self)
        data: Data = {"kind": "table", "number": number, "caption": serialiser.rich(authored(self.caption))}
        if not serialiser.interactive:  # Nobody can ask for more later, so it holds every row.
            whole = self._grid(range(len(self.rows)), serialiser)
            return data | whole | {"still": True, "foldable": self.folded, "page": 0, "pages": 1}
        home = (self.focus or 0) // PAGE_ROWS
        page = serialiser.pages.get(str(number), None if self.folded else home)
        if page is None:
            return data | {"foldable": True, "page": home}
        pages = max(1, math.ceil(len(self.rows) / PAGE_ROWS))
        page = min(max(page, 0), pages - 1)
        shown = range(page * PAGE_ROWS, min(len(self.rows), (page + 1) * PAGE_ROWS))
        return data | self._grid(shown, serialiser) | {"foldable": self.folded, "page": page, "pages": pages}

    def _grid(self, shown: range, serialiser: Serialiser) -> Data:
        rows = [self._checked(self.rows[index]) for index in shown]
        displays = [
            serialiser.display.for_column(cell.value if isinstance(cell, Cell) else cell for cell in column)
            for column in zip(*rows, strict=True)
        ]
        return {
            "focus": None if self.focus is None else self.focus - shown.start,
            "columns": [serialiser.rich(column) for column in self.columns],
            "rows": [list(map(serialiser.cell, row, displays)) for row in rows],
        }

    def tables(self) -> list["Table"]:
        return [self]

    def _checked(self, row: Sequence[object]) -> Sequence[object]:
        if len(row) != len(self.columns):
            raise InputError(f"a table has {len(self.columns)} columns but a row of {len(row)} cells")
        return row
