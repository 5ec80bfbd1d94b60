"""What a chart is made of: axes, series, reference lines, labels and handles."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from bellmanlab.labs.numerals import Real
from bellmanlab.labs.views.block import keep
from bellmanlab.text import Text

Point = Sequence[Any]  # (x, y), or (x, low, high) in a band; None leaves a gap


@dataclass(frozen=True)
class Axis:
    label: Text | str = ""
    log: bool = False
    ends: tuple[Real, Real] | None = None  # marks are clipped to them
    whole: bool = False  # ticks at whole numbers only

    def position(self, value: Any) -> float | str | None:
        """Where a value is drawn, or None if it cannot be."""
        if value is None or isinstance(value, str):
            return value
        try:
            position = float(value)
        except OverflowError:
            return None
        return position if math.isfinite(position) and (position > 0 or not self.log) else None


@dataclass(frozen=True)
class Series:
    """A named series is in the legend and the table. Each `style` (0 to 5) has its own colour, dash and symbol."""

    name: object
    points: Sequence[Point]
    _: KW_ONLY
    style: int | None = None  # by default, its place in the chart
    faint: bool = False

    def __post_init__(self) -> None:
        keep(self, "points")


@dataclass(frozen=True)
class Line(Series):
    dots: bool = False
    dashed: bool | None = None  # by default, as its style has it


@dataclass(frozen=True)
class Points(Series):
    hollow: bool = False
    large: bool = False


@dataclass(frozen=True)
class Bars(Series):
    """Its x values are names."""


@dataclass(frozen=True)
class Band(Series):
    """The area between two curves."""


@dataclass(frozen=True)
class Region(Series):
    """A filled polygon."""


@dataclass(frozen=True)
class Rule:
    """A reference line across the chart, at `x` or at `y`."""

    x: Real | None = None
    y: Real | None = None
    label: object = ""


@dataclass(frozen=True)
class Arrow(Series):
    """A line with a head at its last point."""


@dataclass(frozen=True)
class Label:
    """Words at a point of the chart, in the colour of `style` if that is given."""

    text: object
    x: Real
    y: Real
    _: KW_ONLY
    style: int | None = None


@dataclass(frozen=True)
class Drag:
    """A coordinate of a `Handle` that follows a control.

    Attributes:
        control: The name of a `Number` control, such as `gamma` or `v0.camp`.
        at: The coordinate for a value of the control, where the two are not the same.
    """

    control: str
    at: Callable[[Any], Real] | None = None


@dataclass(frozen=True)
class Handle:
    """Something on a chart that the reader moves by mouse, touch or arrow keys.

    With both coordinates it is a point, and with one a line across the chart. At least one is a `Drag`; the other may
    be a number, or for `x` the name of a bar.
    """

    label: object
    x: Drag | Real | Text | str | None = None
    y: Drag | Real | None = None
    _: KW_ONLY
    style: int | None = None


Mark = Series | Rule | Label | Handle
