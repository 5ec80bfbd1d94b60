"""What all blocks share: cells, taps, and the serialiser that numbers them for the page."""

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display, Rich, native
from bellmanlab.labs.numerals import exact_text, written
from bellmanlab.text import Text

if TYPE_CHECKING:
    from bellmanlab.labs.views.table import Table

Data = dict[str, Any]
Tone = Literal["plain", "good", "bad", "quiet", "strong"]


class Block:
    """One part of a view."""

    def data(self, serialiser: "Serialiser") -> Data:
        """JSON for the drawer that its `kind` names."""
        raise TypeError(f"{type(self).__name__} does not say how it is drawn")

    def tables(self) -> list["Table"]:
        """The block's numbers, for downloads and for readers who cannot see the picture."""
        return []


def keep(block: object, name: str) -> None:
    """A block may be drawn again and again, so an iterator in it becomes a list, and a mapping its pairs."""
    items = getattr(block, name)
    if isinstance(items, Mapping | Iterator | ItemsView | ValuesView):
        object.__setattr__(block, name, list(items.items() if isinstance(items, Mapping) else items))


@dataclass(frozen=True)
class Change:
    """What a tap returns to change the lab's settings instead of explaining something."""

    settings: Mapping[str, object]


Tapped = Iterable[Block] | Change


@dataclass(frozen=True)
class Cell:
    """A value with emphasis, or with working that is computed and shown when the reader taps it."""

    value: object
    explain: Callable[[], Tapped] | None = None
    tone: Tone = "plain"


@dataclass(frozen=True)
class NotApplicable:
    """Stands in for a value that does not exist, with the reason. Downloads hold it as null or an empty cell."""

    reason: Text | str


@dataclass(frozen=True)
class Digits(Block):
    """Every digit of a value that is shown rounded."""

    value: Fraction | int

    def data(self, serialiser: "Serialiser") -> Data:
        return {"kind": "digits", "text": exact_text(self.value)}


@dataclass(frozen=True)
class Reason(Block):
    words: Text | str

    def data(self, serialiser: "Serialiser") -> Data:
        return {"kind": "note", "tone": "quiet", "text": serialiser.rich(self.words)}


@dataclass
class Serialiser:
    """Turns blocks into data. Taps and tables are numbered in drawing order, so a request can name them again."""

    display: Display
    pages: Mapping[str, int | None] = field(default_factory=dict)  # table number -> page, or None if folded
    interactive: bool = True
    tables: list["Table"] = field(default_factory=list)
    _taps: list[tuple[range, Callable[[int], Tapped]]] = field(default_factory=list)

    def blocks(self, blocks: Iterable[object]) -> list[Data]:
        drawn = []
        for block in blocks:
            if not isinstance(block, Block):
                raise InputError(f"a lab gave a {type(block).__name__}", "Give blocks such as Table, Chart or Note.")
            drawn.append(block.data(self))
        return drawn

    def rich(self, value: object) -> Rich:
        return self.display.rich(value)

    def taps(self, count: int, respond: Callable[[int], Tapped]) -> int | None:
        """Reserve consecutive tap numbers and return the first. `respond` receives the offset of the one tapped."""
        if not self.interactive:
            return None
        first = self._taps[-1][0].stop if self._taps else 0
        self._taps.append((range(first, first + count), respond))
        return first

    def tapped(self, number: int) -> Tapped:
        return next((respond(number - taps.start) for taps, respond in self._taps if number in taps), [])

    def cell(self, content: object) -> Data:
        cell = content if isinstance(content, Cell) else Cell(content)
        value = native(cell.value)
        extra: list[Block] = []
        if isinstance(value, NotApplicable):
            extra, value = [Reason(value.reason)], Text("n/a")
        elif isinstance(value, Fraction | int) and written(value, self.display.decimals)[1]:
            extra = [Digits(value)]

        def respond(_: int) -> Tapped:
            result = cell.explain() if cell.explain else []
            return result if isinstance(result, Change) else [*result, *extra]

        data: Data = {"text": self.rich(value)}
        if cell.tone != "plain":
            data["tone"] = cell.tone
        if (cell.explain or extra) and self.interactive:
            data["tap"] = self.taps(1, respond)
        return data
