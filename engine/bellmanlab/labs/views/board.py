"""A grid world as a board: a heat map with values, arrows, an agent and its route."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display, authored, native
from bellmanlab.labs.numerals import Real, number_text
from bellmanlab.labs.views.block import Block, Data, Reason, Serialiser, Tapped
from bellmanlab.labs.views.scales import drawable
from bellmanlab.labs.views.table import Rows, Table
from bellmanlab.labs.views.tiling import DIRECTIONS, MAX_SIDE, Tiling, direction_of, no_map, tiling_of
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP
from bellmanlab.model.views import ActionSets, ByState
from bellmanlab.text import Text

MAX_LABELLED_SIDE = 20  # a larger board is drawn on a canvas, and a tile's value is read by tapping it
MAX_ROOMY_SIDE = 6  # on a wider board a phone has no room for ≈, so one remark stands for them all
MAX_TILE_TEXT = 6
ROLES = {"#": Text("wall"), "S": Text("start"), "G": Text("goal"), "P": Text("pit"), "C": Text("cliff")}
BITS = {direction: 1 << place for place, direction in enumerate(DIRECTIONS)}


def tile_text(value: Any, display: Display, digits: int) -> str:
    """As the value is written everywhere else if that fits a tile, and otherwise rounded further."""
    text = display.plain(value)
    if isinstance(value, Fraction | float) and len(text) > 2 * digits and abs(value) != math.inf:
        return number_text(value, True, max(digits, min(6, len(str(abs(int(value)))))))
    return text


def actions_in(chosen: Mapping[str, Collection[str]], state: str) -> Collection[str]:
    actions = chosen.get(state) or ()
    return [actions] if isinstance(actions, str) else actions  # A policy gives one by its name.


def name_states(block: Any) -> None:
    """Key a picture's details by the names of states and actions, where the author has used the model's own keys.

    A state or action that the model lacks is refused, since it would silently leave the picture empty.
    """
    model: MDP = block.model

    def name(state: Any) -> str:
        return model.states[model.index(state)]

    def names(actions: Any) -> list[str]:
        is_one = isinstance(actions, Hashable) and model.find_action(actions) is not None
        several = isinstance(actions, Iterable) and not isinstance(actions, str) and not is_one
        return [model.action_name(each) for each in (actions if several else [actions]) if each is not None]

    def weights(flows: Mapping[Any, Real]) -> dict[str, Real]:
        return {model.action_name(action): flow for action, flow in flows.items()}

    readers: dict[str, Callable[[Any], object]] = {"values": native, "chosen": names, "flows": weights}
    for field, read in readers.items():
        given = getattr(block, field)
        # A solver's results are read only where they are shown, unless their actions have to be named.
        if not (isinstance(given, ByState) or (isinstance(given, ActionSets) and model.own_actions is None)):
            if not isinstance(given, Mapping | None):
                raise InputError(f"`{field}` must be a mapping from states", "Write `dict(zip(model.states, …))`.")
            object.__setattr__(block, field, {name(state): read(entry) for state, entry in (given or {}).items()})
    if block.agent is not None:
        object.__setattr__(block, "agent", name(block.agent))


@dataclass(frozen=True)
class Board(Block):
    """A grid model's board. Each mapping is from states, and may leave some out.

    Attributes:
        model: A model with a map, or with states that are named by row and column.
        caption: The words beneath it.
        values: The number on each tile, which also shades it. None means that it has no finite value.
        chosen: The arrows: one action, or several.
        flows: A weight for each action, which sets the size of its arrow.
        agent: The state in which the agent stands.
        path: States to join with a line.
        act: Called with the state and action that the reader taps. With an agent, only its actions can be tapped.
        tap: Called with the row and column of the tile that the reader taps.
    """

    model: MDP
    caption: Text | str = ""
    values: Mapping[str, Any] | None = None
    chosen: Mapping[str, Collection[str]] | None = None
    _: KW_ONLY
    flows: Mapping[str, Mapping[str, Real]] | None = None
    agent: str | None = None
    path: Sequence[str] = ()
    act: Callable[[str, str], Tapped] | None = None
    tap: Callable[[int, int], Tapped] | None = None

    def __post_init__(self) -> None:
        name_states(self)
        object.__setattr__(self, "path", [self.model.states[self.model.index(state)] for state in self.path])

    def data(self, serialiser: Serialiser) -> Data:
        if (tiling := tiling_of(self.model)) is None:
            raise no_map()
        height, width = len(tiling.rows), len(tiling.rows[0])
        if max(height, width) > MAX_SIDE:
            return Reason(Text("A board of more than @side by @side is not drawn.", side=MAX_SIDE)).data(serialiser)
        states = [tiling.state_at(row, column) for row in range(height) for column in range(width)]
        tile_of = {state: tile for tile, state in enumerate(states) if state}
        # A tile with no state takes the 0 that is appended to each array.
        indices = [self.model.state_index[state] if state else -1 for state in states]
        heat, ends = self._heat()
        display, caption, tap = serialiser.display, authored(self.caption), self.tap
        data: Data = {
            "kind": "board",
            "caption": serialiser.rich(caption),
            "label": display.plain(caption) or display.plain(Text("Board")),
            "rows": list(tiling.rows),
            "heat": np.append(heat, 0).astype(int)[indices].tolist(),
            "arrows": np.append(self._arrows(), 0).astype(int)[indices].tolist(),
            "acting": bool(self.act and serialiser.interactive),
            "agent": tile_of.get(self.agent or ""),
            "path": [tile_of[state] for state in self.path if state in tile_of],
            "tap": serialiser.taps(len(states), lambda tile: tap(*divmod(tile, width))) if tap else None,
        }
        if max(height, width) <= MAX_LABELLED_SIDE:
            data["tiles"] = self._tiles(tiling, states, serialiser)
            data["lengths"] = [max(len(tile.get(form, "")) for tile in data["tiles"]) for form in ("text", "brief")]
            is_rounded = any(
                "≈" in tile.get("text", "") or tile.get("text") != tile.get("brief") for tile in data["tiles"]
            )
            data["remark"] = display.plain(Text("Rounded to fit.")) if is_rounded and width > MAX_ROOMY_SIDE else ""
        elif ends:
            low, high = (tile_text(end, display, 3) for end in ends)
            data["remark"] = display.plain(Text("Values run from @low to @high.", low=low, high=high))
        return data

    def tables(self) -> list[Table]:
        states = self.model.states

        def row(index: int) -> list[object]:
            state = states[index]
            return [state, self.values.get(state) if self.values else None, self._actions(state)]

        return [Table([Text("State"), Text("Value"), Text("Arrows")], Rows(len(states), row), self.caption)]

    def _actions(self, state: str) -> Collection[str]:
        if self.flows and not self.chosen:
            return [action for action, flow in self.flows.get(state, {}).items() if flow > 0]
        return actions_in(self.chosen or {}, state)

    def _heat(self) -> tuple[Array, list[float]]:
        """From −100 to 100 for each state, and the least and greatest value."""
        if isinstance(self.values, ByState):
            floats = self.values.array.astype(float)
        else:
            values = (native((self.values or {}).get(state)) for state in self.model.states)
            floats = np.array([drawable(each, False) if isinstance(each, Real) else None for each in values], float)
        shown = ~self.model.is_terminal & np.isfinite(floats)
        if not shown.any() or not floats[shown].any():
            return np.zeros(len(floats)), []
        low, high = float(floats[shown].min()), float(floats[shown].max())
        # Values of one sign are measured from near the smallest, or a large board would be all of one shade.
        apart = np.where(shown, floats - 0.8 * min(max(low, 0), high), 0)
        return np.round(100 * apart / np.abs(apart).max()), [low, high]

    def _arrows(self) -> Array:
        """For each state, a bit for each direction that it has an arrow in."""
        bits = {action: BITS.get(direction_of(action) or "", 0) for action in self.model.action_names}
        if isinstance(self.chosen, ActionSets):
            by_row = np.array([*bits.values(), 0])[self.model.row_action] * self.chosen.array
            return np.add.reduceat(by_row, self.model.first_row[:-1])
        return np.array([sum(bits.get(action, 0) for action in set(self._actions(s))) for s in self.model.states])

    @cached_property
    def _largest_flow(self) -> Real:
        return max((flow for flows in (self.flows or {}).values() for flow in flows.values()), default=0)

    def _tiles(self, tiling: Tiling, states: list[str | None], serialiser: Serialiser) -> list[Data]:
        display = serialiser.display
        values = {
            state: native(self.values[state]) for state in states if state and self.values and state in self.values
        }
        # If one fraction does not fit its tile, all are written as decimals.
        fit = all(len(display.plain(each)) <= MAX_TILE_TEXT for each in values.values() if isinstance(each, Fraction))
        on_tiles = display.for_column(values.values()) if fit else replace(display, decimals=True)
        tiles, is_crowded = [], len(tiling.rows[0]) > MAX_ROOMY_SIDE
        for state, symbol in zip(states, "".join(tiling.rows), strict=True):
            role = ROLES.get(symbol)
            words: list[object] = [part for part in (state, role) if part]
            tile: Data = {"state": state, "name": display.plain(state or ""), "role": display.plain(role or "")}
            if state in values:
                value = values[state]
                words.append(Text("no finite value") if value is None else value)
                brief = tile_text(value, on_tiles, 2).lstrip("≈" if is_crowded else "")
                tile |= {"text": tile_text(value, on_tiles, 3), "brief": brief, "endless": value is None}
            if state:
                words += [*self._actions(state), *([Text("the agent is here")] if state == self.agent else [])]
                tile |= self._sizes(state) | self._acts(state, serialiser)
            tiles.append(tile | {"label": display.plain(words)})
        return tiles

    def _sizes(self, state: str) -> Data:
        """An arrow's area grows with its flow."""
        if not self.flows or self._largest_flow <= 0:
            return {}
        shares = {
            action: max(0.0, float(flow / self._largest_flow)) for action, flow in self.flows.get(state, {}).items()
        }
        return {
            "sizes": {way: round(0.6 + 1.3 * share**0.5, 2) for a, share in shares.items() if (way := direction_of(a))}
        }

    def _acts(self, state: str, serialiser: Serialiser) -> Data:
        act, display = self.act, serialiser.display
        if not act or not serialiser.interactive or self.agent not in (None, state):
            return {}
        actions = self.model.actions(state)
        first = serialiser.taps(len(actions), lambda place: act(state, actions[place])) or 0
        return {
            "acts": [
                {
                    "tap": first + place,
                    "way": direction_of(action) or "other",
                    "name": display.plain(action),
                    "label": display.plain(Text("@action in @state", action=action, state=state)),
                }
                for place, action in enumerate(actions)
            ]
        }
