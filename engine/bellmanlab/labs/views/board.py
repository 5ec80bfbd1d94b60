"""A grid world as a board: a heat map with values and arrows to tap, or a still picture."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display, authored
from bellmanlab.labs.numerals import Real, number_text
from bellmanlab.labs.views.block import Block, Data, Reason, Serialiser, Tapped
from bellmanlab.labs.views.diagram import Diagram
from bellmanlab.labs.views.shapes import Drawing
from bellmanlab.labs.views.table import Rows, Table
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP
from bellmanlab.text import Text

if TYPE_CHECKING:
    from bellmanlab.model.grid import Grid

MAX_SIDE = 100
MAX_LABELLED_SIDE = 20  # a larger board is drawn on a canvas, and a tile's value is read by tapping it
TILE = 98  # the side of a tile in a picture
DIRECTIONS = {"up": -1j, "down": 1j, "left": -1, "right": 1}  # in the order of a grid's actions, and of an arrow's bits
ROLES = {"#": Text("wall"), "S": Text("start"), "G": Text("goal"), "P": Text("pit"), "C": Text("cliff")}


def grid_of(model: MDP) -> "Grid":
    if model.grid is None:
        raise InputError(Text("This model has no map."), Text("Use a model with a [grid], such as gridworld."))
    return model.grid


def tile_text(value: Any, display: Display, digits: int) -> str:
    """As the value is written everywhere else if that fits a tile, and otherwise rounded further."""
    text = display.plain(value)
    if isinstance(value, Fraction | float) and len(text) > 2 * digits:
        return number_text(value, True, max(digits, min(6, len(str(abs(int(value)))))))
    return text


@dataclass(frozen=True)
class Board(Block):
    """`chosen` gives the arrows. `tap(row, column)` explains a tile or changes the settings. A value may be None."""

    model: MDP
    caption: Text | str = ""
    _: KW_ONLY
    values: Mapping[str, Any] | None = None
    chosen: Mapping[str, Collection[str]] | None = None
    flows: Mapping[str, Mapping[str, Real]] | None = None
    agent: str | None = None
    path: Sequence[str] = ()
    act: Callable[[str, str], Tapped] | None = None
    tap: Callable[[int, int], Tapped] | None = None

    def data(self, serialiser: Serialiser) -> Data:
        grid = grid_of(self.model)
        if max(grid.height, grid.width) > MAX_SIDE:
            return Reason(Text("A board of more than @side by @side is not drawn.", side=MAX_SIDE)).data(serialiser)
        symbols = np.array([list(row) for row in grid.rows])
        open_cells = (symbols != "#")[::-1]

        def by_tile(by_state: Array) -> list[int]:
            tiles = np.zeros(symbols.shape, dtype=int)
            tiles[open_cells] = by_state[: open_cells.sum()]
            return list(tiles[::-1].ravel().tolist())

        heat, ends = self._heat()
        caption, tap = authored(self.caption), self.tap
        data: Data = {
            "kind": "board",
            "caption": serialiser.rich(caption),
            "label": serialiser.display.plain(caption) or serialiser.display.plain(Text("Board")),
            "rows": list(grid.rows),
            "heat": by_tile(heat),
            "arrows": by_tile(self._arrows()),
            "ends": [tile_text(end, serialiser.display, 3) for end in ends],
            "tap": tap and serialiser.taps(symbols.size, lambda tile: tap(*divmod(tile, grid.width))),
        }
        if max(grid.height, grid.width) <= MAX_LABELLED_SIDE:
            data["tiles"] = [
                self._tile(grid, row, column, serialiser.display) for row, column in np.ndindex(symbols.shape)
            ]
        return data

    def tables(self) -> list[Table]:
        states = self.model.states

        def row(index: int) -> list[object]:
            state = states[index]
            arrows = self.chosen.get(state, ()) if self.chosen else ()
            return [state, self.values.get(state) if self.values else None, arrows]

        return [Table([Text("State"), Text("Value"), Text("Arrows")], Rows(len(states), row), self.caption)]

    def _heat(self) -> tuple[Array, list[float]]:
        """From −100 to 100 for each state, and the least and greatest value."""
        floats = np.array([(self.values or {}).get(state) for state in self.model.states], dtype=float)
        shown = ~self.model.is_terminal & np.isfinite(floats)
        if not shown.any() or not floats[shown].any():
            return np.zeros(len(floats)), []
        low, high = float(floats[shown].min()), float(floats[shown].max())
        # Values of one sign are measured from near the smallest, or a large board would be all of one shade.
        apart = np.where(shown, floats - 0.8 * min(max(low, 0), high), 0)
        return np.round(100 * apart / np.abs(apart).max()), [low, high]

    def _arrows(self) -> Array:
        chosen = [(self.chosen or {}).get(state, ()) for state in self.model.states]
        return np.array([sum(1 << bit for bit, way in enumerate(DIRECTIONS) if way in each) for each in chosen])

    def _tile(self, grid: "Grid", row: int, column: int, display: Display) -> Data:
        state, role = grid.state_at(row, column), ROLES.get(grid.rows[row][column])
        words: list[object] = [part for part in (state, role) if part]
        tile: Data = {"state": state, "name": display.plain(state or ""), "role": display.plain(role or "")}
        if state and self.values and state in self.values:
            value = self.values[state]
            words.append(Text("no finite value") if value is None else value)
            tile |= {"text": tile_text(value, display, 3), "brief": tile_text(value, display, 2).lstrip("≈")}
            tile["endless"] = value is None
        if state and self.chosen:
            words += self.chosen.get(state, ())
        return tile | {"label": display.plain(words)}


@dataclass(frozen=True)
class BoardPicture(Block):
    """A board for a lesson's text. `chosen` gives each state's action, or several."""

    model: MDP
    caption: Text | str = ""
    values: Mapping[str, object] = field(default_factory=dict)
    chosen: Mapping[str, Collection[str]] = field(default_factory=dict)

    def data(self, serialiser: Serialiser) -> Data:
        grid, drawing, display = grid_of(self.model), Drawing(), serialiser.display
        if max(grid.height, grid.width) > MAX_LABELLED_SIDE:
            words = Text("A board of more than @side by @side is not drawn.", side=MAX_LABELLED_SIDE)
            return Reason(words).data(serialiser)
        for row, column in np.ndindex(grid.height, grid.width):
            centre, symbol = complex(column, row) * TILE, grid.rows[row][column]
            drawing.square(centre, TILE - 4, f"tile {ROLES.get(symbol, 'floor')}")
            if state := grid.state_at(row, column):
                self._state(drawing, display, centre, state, ROLES.get(symbol))
        caption = authored(self.caption)
        label = display.plain(caption) or display.plain(Text("Board"))
        return {"kind": "diagram", "caption": serialiser.rich(caption), "label": label, **drawing.data()}

    def _state(self, drawing: Drawing, display: Display, centre: complex, state: str, role: Text | None) -> None:
        if state in self.values:
            drawing.words(centre - 11j, display.plain(state), "detail")
            drawing.words(centre + 8j, tile_text(self.values[state], display, 3), "name")
        else:
            drawing.words(centre - (8j if role else 0), display.plain(state), "name")
            if role:
                drawing.words(centre + 10j, display.plain(role), "detail")
        actions = self.chosen.get(state, ())
        for action in [actions] if isinstance(actions, str) else actions:
            if way := DIRECTIONS.get(action):
                base = centre + way * (TILE / 2 - 14)
                drawing.polygon([base + 9 * way, base + 6j * way, base - 6j * way], "tile-arrow")


def picture(model: MDP, caption: Text | str = "", **details: Any) -> Block:
    """A `Board` for a grid model, and a `Diagram` for any other.

    Args:
        model: The model to draw.
        caption: The words beneath the picture.
        **details: What both take: `values`, `chosen`, `flows`, `agent` and `act`.
    """
    return Board(model, caption, **details) if model.grid else Diagram(model, caption, **details)
