"""A chart's marks laid out on its two scales, with the axes round them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from bellmanlab.labs.display import Display
from bellmanlab.labs.views.handles import Scales
from bellmanlab.labs.views.marks import Bars, Label, Rule, Series
from bellmanlab.labs.views.markup import Node, node, percent
from bellmanlab.labs.views.plot import STYLES, Spot, area_text, classes_of, fixed_shapes, inside, stretched_shapes
from bellmanlab.labs.views.scales import NameScale
from bellmanlab.labs.views.shapes import shortened, text_ems

# A plot on the narrowest phone, in ems and in digits. What fits there fits everywhere.
NARROW_WIDTH, NARROW_HEIGHT, NARROW_DIGITS = 21, 14, 38
ASPECT = 0.62  # height over width, as the stylesheet has it


def placed(across: float | None, up: float | None) -> str:
    sides = {"left": across, "bottom": up}
    return ";".join(f"{side}:{percent(share)}" for side, share in sides.items() if share is not None)


@dataclass
class ChartLayout:
    """Collects the layers of one plot. Later marks lie over earlier ones, and words over all."""

    scales: Scales
    display: Display
    square: bool
    _stretched: list[Node] = field(default_factory=list)
    _fixed: list[Node] = field(default_factory=list)
    _overlay: list[Node] = field(default_factory=list)
    _taken: list[tuple[float, float, float]] = field(default_factory=list)  # each label's left, right and bottom

    def spot(self, x: Any, y: Any) -> Spot | None:
        across, up = self._across(x), self.scales[1].share(y)
        return None if across is None or up is None else (across, up)

    def _across(self, x: Any) -> float | None:
        is_name = isinstance(self.scales[0], NameScale) and x is not None
        return self.scales[0].share(self.display.plain(x) if is_name else x)

    def add_series(self, series: Series, style: int) -> None:
        rows = [[self.spot(point[0], y) for y in point[1:]] for point in series.points]
        self._stretched += stretched_shapes(series, style, rows)
        self._fixed += fixed_shapes(series, style, [row[0] for row in rows], 1 if self.square else ASPECT)

    def add_bars(self, groups: Sequence[tuple[Bars, int]]) -> None:
        """Several series of bars share each slot, side by side."""
        tops = [[spot for point in bars.points if (spot := self.spot(*point))] for bars, _ in groups]
        centres = sorted({across for spots in tops for across, _ in spots})
        slot = min((right - left for left, right in pairwise(centres)), default=0.5)
        if isinstance(self.scales[0], NameScale):
            slot = 1 / max(len(self.scales[0].places), 2)
        width, base = 0.8 * slot / max(len(groups), 1), self.scales[1].share(0) or 0.0
        for place, ((bars, style), spots) in enumerate(zip(groups, tops, strict=True)):
            outline = ""
            for across, up in spots:
                left = across - 0.4 * slot + place * width
                outline += area_text([(left, base), (left, up), (left + width, up), (left + width, base)])
            self._stretched.append(node("path", classes_of(bars, style), d=outline))

    def add_rule(self, rule: Rule) -> None:
        across, up = self._across(rule.x), self.scales[1].share(rule.y)
        classes = "rule named" if rule.label else "rule"
        if across is not None and inside((across, 0)):
            self._fixed.insert(0, node("line", classes, x1=percent(across), x2=percent(across), y1=0, y2="100%"))
            self._add_words(rule.label, (across, 1), None)
        elif up is not None and inside((0, up)):
            self._fixed.insert(0, node("line", classes, x1=0, x2="100%", y1=percent(1 - up), y2=percent(1 - up)))
            self._add_words(rule.label, (1, up), None)

    def add_label(self, label: Label) -> None:
        if (spot := self.spot(label.x, label.y)) and inside(spot):
            self._add_words(label.text, spot, label.style)

    def add_handle(self, label: object, across: float | None, up: float | None, style: int | None) -> None:
        shape = "upright" if up is None else "level" if across is None else "point"
        paint = "" if style is None else f"style-{style % STYLES}"
        self._overlay.append(node("div", f"handle {shape} {paint}", style=placed(across, up)))
        self._add_words(label, (1 if across is None else across, 1 if up is None else up), style, f"of-{shape}")

    def _add_words(self, words: object, spot: Spot, style: int | None, classes: str = "") -> None:
        """At the first corner of the spot where they stay within the plot and clear of other words."""
        if not (text := self.display.plain(words)):
            return
        ems = 1.15 * text_ems(text) + 1.2 if classes else text_ems(text) + 0.6  # A handle's are bold, and stand off.
        width, height = ems / NARROW_WIDTH, 1.3 / NARROW_HEIGHT
        sides = {"right": spot[0], "left": spot[0] - width}
        levels = {"above": spot[1], "below": spot[1] - height}

        def cost(corner: tuple[str, str]) -> float:
            left, bottom = sides[corner[0]], levels[corner[1]]
            overlaps = sum(a < left + width and left < b and abs(low - bottom) < height for a, b, low in self._taken)
            return overlaps + 20 * max(0, -left, left + width - 1) + (bottom < 0) + (bottom + height > 1) / 2

        side, level = min(((side, level) for level in levels for side in sides), key=cost)
        self._taken.append((sides[side], sides[side] + width, levels[level]))
        paint = "" if style is None else f"style-{style % STYLES}"
        runs = self.display.rich(words)
        self._overlay.append(node("span", f"words {side} {level} {classes} {paint}", *runs, style=placed(*spot)))

    def plot(self, label: str) -> Node:
        """The finished plot. To a screen reader it is one image, called `label`; its table holds the numbers."""
        across, up = self.scales[0].ticks(NARROW_DIGITS), self.scales[1].ticks()
        longest = max((text_ems(shortened(text)) for _, text in across), default=0)
        has_names = isinstance(self.scales[0], NameScale) or bool(self.scales[0].named)
        slanted = has_names and (longest + 0.4) * len(across) > NARROW_WIDTH
        axes = []
        for share, text in up:
            height = percent(1 - share)
            axes.append(node("line", "grid", x1=0, x2="100%", y1=height, y2=height))
            axes.append(node("text", "tick up", text, x="-0.5em", y=height))
        for share, text in across:
            if self.square:  # a plane, in which both coordinates are read off
                axes.append(node("line", "grid", x1=percent(share), x2=percent(share), y1=0, y2="100%"))
            tick = node("text", "tick slanted" if slanted else "tick across", shortened(text), y="1.3em")
            axes.append(node("svg", "", node("line", "notch", y2="0.3em"), tick, x=percent(share), y="100%"))
        lines = node("svg", "stretched", *self._stretched, viewBox="0 0 1000 1000", preserveAspectRatio="none")
        picture = node(
            "svg", "", node("g", "", *axes), lines, node("g", "", *self._fixed), role="img", aria_label=label
        )
        left = max([2, *(text_ems(text) + 0.7 for _, text in up), 0.7 * longest - 1 if slanted else 0])
        margins = f"--left:{left:.1f}em;--below:{1.8 + (0.7 * longest if slanted else 0):.1f}em"
        # Handles come first, so that each keeps its element while labels come and go.
        overlay = sorted(self._overlay, key=lambda each: each[0] != "div")
        return node("div", "plot", picture, *overlay, style=margins)
