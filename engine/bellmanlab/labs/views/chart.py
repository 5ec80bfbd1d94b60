"""Charts. Points stay exact until they are drawn, so that a chart's table holds the true values."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bellmanlab.errors import InputError
from bellmanlab.labs.display import authored
from bellmanlab.labs.views.block import Block, Data, Serialiser, keep
from bellmanlab.labs.views.marks import Axis, Band, Bars, Line, Mark, Points, Rule
from bellmanlab.labs.views.marks import Series as Series
from bellmanlab.labs.views.table import Rows, Table
from bellmanlab.text import Text


@dataclass(frozen=True)
class Chart(Block):
    """Its table is folded beneath it: the one given, or else one made from the named series."""

    marks: Sequence[Mark]
    x: Axis | Text | str = field(default_factory=Axis)
    y: Axis | Text | str = field(default_factory=Axis)
    caption: Text | str = ""
    table: Table | None = None
    square: bool = False

    def __post_init__(self) -> None:
        keep(self, "marks")

    @property
    def _axes(self) -> list[Axis]:
        return [axis if isinstance(axis, Axis) else Axis(axis) for axis in (self.x, self.y)]

    def data(self, serialiser: Serialiser) -> Data:
        x, y = self._axes
        series = [mark for mark in self.marks if isinstance(mark, Series)]
        rules = [
            {"x": x.position(rule.x), "y": y.position(rule.y), "label": serialiser.display.plain(rule.label)}
            for rule in self.marks
            if isinstance(rule, Rule)
        ]
        return {
            "kind": "chart",
            "caption": serialiser.rich(authored(self.caption)),
            "square": self.square,
            "x": axis_data(x, serialiser),
            "y": axis_data(y, serialiser),
            "series": [series_data(each, place, x, y, serialiser) for place, each in enumerate(series)],
            "rules": rules,
            "table": self.tables()[0].data(serialiser),
        }

    def tables(self) -> list[Table]:
        table = self.table or self._series_table()
        return [Table(table.columns, table.rows, table.caption, table.focus, folded=True)]

    def _series_table(self) -> Table:
        x, y = (authored(axis.label or fallback) for axis, fallback in zip(self._axes, "xy", strict=True))
        named = [mark for mark in self.marks if isinstance(mark, Series) and mark.name]
        xs = [[point[0] for point in series.points] for series in named]
        if not named or any(each != xs[0] for each in xs):
            rows = [(each.name, point[0], value) for each in named for point in each.points for value in point[1:]]
            return Table([Text("Series"), x, y], rows)
        columns: list[object] = [x]
        for each in named:
            ends = [Text("@name, lower", name=each.name), Text("@name, upper", name=each.name)]
            columns += ends if isinstance(each, Band) else [each.name]
        return Table(columns, Rows(len(xs[0]), lambda k: [xs[0][k], *(y for s in named for y in s.points[k][1:])]))


def axis_data(axis: Axis, serialiser: Serialiser) -> Data:
    ends = axis.ends and [axis.position(end) for end in axis.ends]
    return {"label": serialiser.rich(authored(axis.label)), "log": axis.log, "ends": ends, "whole": axis.whole}


def series_data(series: Series, place: int, x: Axis, y: Axis, serialiser: Serialiser) -> Data:
    if not isinstance(series, Bars) and any(isinstance(point[0], str | Text) for point in series.points):
        raise InputError("only `Bars` can stand on names", "Give each point a number for x, or draw Bars.")
    across = serialiser.display.plain if isinstance(series, Bars) else x.position
    data: Data = {
        "shape": type(series).__name__.lower(),
        "name": serialiser.rich(series.name) if series.name else None,
        "style": place if series.style is None else series.style,
        "faint": series.faint,
        "points": [[across(point[0]), *map(y.position, point[1:])] for point in series.points],
    }
    if isinstance(series, Line):
        data |= {"dots": series.dots, "dashed": series.dashed}
    if isinstance(series, Points):
        data |= {"hollow": series.hollow, "large": series.large}
    return data
