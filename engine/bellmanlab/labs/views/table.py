"""Tables, a page at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bellmanlab.errors import InputError
from bellmanlab.labs.display import authored
from bellmanlab.labs.views.block import Block, Data, Serialiser, keep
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
        size = PAGE_ROWS if serialiser.interactive else max(1, len(self.rows))
        home = (self.focus or 0) // size
        page = serialiser.pages.get(str(number), None if self.folded else home)
        if page is None:
            return data | {"foldable": True, "page": home}
        pages = max(1, -(-len(self.rows) // size))
        page = min(max(page, 0), pages - 1)
        shown = range(page * size, min(len(self.rows), (page + 1) * size))
        return data | {
            "foldable": self.folded,
            "page": page,
            "pages": pages,
            "focus": None if self.focus is None else self.focus - shown.start,
            "columns": [serialiser.rich(column) for column in self.columns],
            "rows": [[serialiser.cell(cell) for cell in self._checked(self.rows[index])] for index in shown],
        }

    def tables(self) -> list["Table"]:
        return [self]

    def _checked(self, row: Sequence[object]) -> Sequence[object]:
        if len(row) != len(self.columns):
            raise InputError(f"a table has {len(self.columns)} columns but a row of {len(row)} cells")
        return row
