"""The state diagram. A small model is drawn whole; a larger one as states only, or as the one action that is lit."""

import cmath
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count

from bellmanlab.labs.display import Display, authored
from bellmanlab.labs.numerals import Real
from bellmanlab.labs.views.block import Block, Data, Reason, Serialiser, Tapped
from bellmanlab.labs.views.shapes import Box, Drawing, unit
from bellmanlab.model.mdp import MDP
from bellmanlab.text import Text

MAX_WHOLE_STATES, MAX_WHOLE_ACTIONS = 5, 10
MAX_STATES = 24
MAX_NAME_LENGTH = 16


def chances(model: MDP, state: str, action: str) -> dict[str, Fraction]:
    return model.next_states(state, action)


@dataclass(frozen=True)
class Diagram(Block):
    """`lit` is one (state, action); `chosen` emphasises a policy's actions; `flows` set the arrows' widths."""

    model: MDP
    caption: Text | str = ""
    lit: tuple[str, str] | None = None
    values: Mapping[str, object] = field(default_factory=dict)
    chosen: Mapping[str, Collection[str]] = field(default_factory=dict)
    flows: Mapping[str, Mapping[str, Real]] = field(default_factory=dict)
    agent: str | None = None
    act: Callable[[str, str], Tapped] | None = None

    def _chosen_in(self, state: str) -> Collection[str]:
        actions = self.chosen.get(state, ())
        return [actions] if isinstance(actions, str) else actions  # A policy gives one by its name.

    def data(self, serialiser: Serialiser) -> Data:
        states, drawing, display = self.model.states, Drawing(), serialiser.display
        if len(states) <= MAX_WHOLE_STATES and sum(len(self.model.actions(s)) for s in states) <= MAX_WHOLE_ACTIONS:
            self._whole(drawing, display)
        elif self.lit and len(chances(self.model, *self.lit)) <= MAX_STATES:
            self._fan(drawing, display, *self.lit)
        elif len(states) <= MAX_STATES:
            self._overview(drawing, display)
        else:
            return Reason(Text("A diagram of more than @count states is not drawn.", count=MAX_STATES)).data(serialiser)
        caption = authored(self.caption)
        label = display.plain(caption) or display.plain(Text("State diagram"))
        return {"kind": "diagram", "caption": serialiser.rich(caption), "label": label, **drawing.data()}

    def _whole(self, drawing: Drawing, display: Display) -> None:
        boxes = self._ring(drawing, display, 150 if len(self.model.states) < 4 else 200)
        placed = list(boxes.values())
        for state, origin in boxes.items():
            for action in self.model.actions(state):
                targets = chances(self.model, state, action)
                others = {target: chance for target, chance in targets.items() if target != state}
                if others:
                    goal = boxes[max(others, key=others.__getitem__)].centre
                    away = -1j * unit(goal - origin.centre)
                    home = (origin.centre + goal) / 2 + 44 * away
                else:
                    away = -1j if len(boxes) < 3 else unit(origin.centre)
                    home = origin.centre + 100 * away
                pill = self._pill(display, state, action, home)
                spots = (replace(pill, centre=home + 8 * step * away) for step in count())
                placed.append(pill := next(spot for spot in spots if not any(spot.crowds(box, 16) for box in placed)))
                self._action(drawing, display, (state, action), origin, pill, boxes)

    def _fan(self, drawing: Drawing, display: Display, state: str, action: str) -> None:
        targets = chances(self.model, state, action)
        origin = self._state(drawing, display, state, 0j)
        pill = self._pill(display, state, action, 0j)
        pill = replace(pill, centre=origin.half.real + pill.half.real + 24)
        right = pill.centre + pill.half.real + 130
        boxes = {
            target: self._state(drawing, display, target, right + 68j * (place - (len(targets) - 1) / 2))
            for place, target in enumerate(targets)
        }
        self._action(drawing, display, (state, action), origin, pill, boxes, straight=True)

    def _overview(self, drawing: Drawing, display: Display) -> None:
        boxes = self._ring(drawing, display, max(130, 14 * len(self.model.states)))
        for state, origin in boxes.items():
            actions = self._chosen_in(state) if state in self.chosen else self.model.actions(state)
            for target in dict.fromkeys(target for action in actions for target in chances(self.model, state, action)):
                if target != state:
                    drawing.link(origin, boxes[target], "link chosen" if self.chosen else "link", 1.2, 24, head=True)

    def _ring(self, drawing: Drawing, display: Display, radius: float) -> dict[str, Box]:
        turn = 2 * cmath.pi / len(self.model.states)
        return {
            state: self._state(drawing, display, state, -cmath.rect(radius, place * turn))
            for place, state in enumerate(self.model.states)
        }

    def _state(self, drawing: Drawing, display: Display, state: str, centre: complex) -> Box:
        value = [display.plain(self.values[state])] if state in self.values else []
        box = Box(centre, (shortened(display.plain(state)), *value), 14 + 11j)
        drawing.box(box, "state terminal" if state in self.model.terminal else "state", 18)
        return box

    def _pill(self, display: Display, state: str, action: str, centre: complex) -> Box:
        if self.flows:
            detail = f"x = {display.plain(self.flows[state][action])}"
        else:
            detail = f"r = {display.plain(self.model.expected_reward(state, action))}"
        tick = "✓ " if action in self._chosen_in(state) else ""
        return Box(centre, (tick + shortened(display.plain(action)), detail.replace("= ≈", "≈ ")), 8 + 3j)

    def _action(
        self,
        drawing: Drawing,
        display: Display,
        pair: tuple[str, str],
        origin: Box,
        pill: Box,
        boxes: Mapping[str, Box],
        straight: bool = False,
    ) -> None:
        state, action = pair
        targets = chances(self.model, state, action)
        emphasis, width = "", 1.4
        if pair == self.lit or action in self._chosen_in(state):
            emphasis, width = "chosen", 2.6
        elif self.lit:
            emphasis = "idle"
        if self.flows:
            largest = max(flow for flows in self.flows.values() for flow in flows.values())
            share = float(self.flows[state][action] / largest) if largest > 0 else 0
            emphasis, width = ("chosen", 1.4 + 6 * share) if share > 0 else ("idle", 1.2)
        drawing.box(pill, f"action {emphasis}", 4)

        def bend(target: str) -> float:
            return 0 if straight else 34 if target == state and state in targets else 14

        drawing.link(origin, pill, f"link {emphasis}", width, bend(state), head=False)
        for target, chance in targets.items():
            label = "" if chance == 1 else display.plain(chance)
            stroke = 1.2 + (width - 1.2) * float(chance) if self.flows else width
            drawing.link(pill, boxes[target], f"link {emphasis}", stroke, bend(target), head=True, label=label)


def shortened(name: str) -> str:
    return name if len(name) <= MAX_NAME_LENGTH else name[: MAX_NAME_LENGTH - 1] + "…"
