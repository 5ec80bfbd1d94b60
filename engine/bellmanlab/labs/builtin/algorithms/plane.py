"""The value programme of two states as a picture, with the paths that both iterations take across it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import SupportsFloat

from bellmanlab import Policy, value_plane
from bellmanlab.analysis.plane import Face, Plane
from bellmanlab.labs import Axis, Block, Chart, Facts, Line, Note, Points, Region, Text
from bellmanlab.labs.builtin.algorithms.crossings import crossings_table
from bellmanlab.labs.builtin.algorithms.improvement import improvement_rounds
from bellmanlab.labs.builtin.algorithms.problem import Problem, pair_name
from bellmanlab.labs.builtin.algorithms.refusals import explained, undiscounted
from bellmanlab.labs.parts.iteration import Iteration, charted
from bellmanlab.labs.views.chart import Series

THIN_ABOVE = 0.98

FAR = 10  # a crossing this many times further out than the paths would squeeze them into a dot
LINE_STYLES = (2, 3, 5, 1)  # 4 is kept for the objective and the optimum

Spot = tuple[float, float]


def spot(pair: Sequence[SupportsFloat]) -> Spot:
    return float(pair[0]), float(pair[1])


def apart(one: Spot, other: Spot) -> float:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


@dataclass(frozen=True)
class Window:
    across: Spot
    up: Spot

    @classmethod
    def around(cls, spots: Sequence[Spot]) -> "Window":
        xs, ys = zip(*spots, strict=True)
        size = max(max(xs) - min(xs), max(ys) - min(ys), 1e-6 * max(map(abs, xs + ys))) or 1
        return cls((min(xs) - size / 8, max(xs) + size / 8), (min(ys) - size / 8, max(ys) + size / 5))

    @property
    def corners(self) -> list[Spot]:
        (left, right), (low, high) = self.across, self.up
        return [(left, low), (right, low), (right, high), (left, high)]

    def holds(self, point: Spot) -> bool:
        return self.across[0] <= point[0] <= self.across[1] and self.up[0] <= point[1] <= self.up[1]


def cut(polygon: list[Spot], normal: Spot, level: float) -> tuple[list[Spot], list[Spot]]:
    """The part of a convex polygon where normal · V ≥ level, and the two ends of the cut."""
    kept, ends = [], []
    for here, there in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        near, far = (normal[0] * x + normal[1] * y - level for x, y in (here, there))
        if near >= 0:
            kept.append(here)
        if (near >= 0) != (far >= 0):
            share = near / (near - far)
            ends.append((here[0] + share * (there[0] - here[0]), here[1] + share * (there[1] - here[1])))
            kept.append(ends[-1])
    return kept, ends


def window_for(plane: Plane, face: Face, paths: list[Spot], zoom: bool) -> Window:
    corner, end = spot(face.corner), spot(face.end or face.corner)
    crossings = [spot(each.point) for each in plane.crossings if each.point]
    if zoom:
        reach = 1.5 * min((apart(each, corner) for each in crossings if each != corner), default=1)
        return Window.around([(corner[0] - reach, corner[1] - reach), (corner[0] + reach, corner[1] + reach)])
    reach = FAR * max(1, *(apart(each, corner) for each in paths))
    near = [each for each in [*crossings, end] if apart(each, corner) <= reach]
    beyond = max(apart(each, corner) for each in [*near, *paths]) / 3
    return Window.around([*paths, *near, (corner[0] + beyond, corner[1] + beyond)])


def constraints(problem: Problem, plane: Plane, window: Window) -> list[Series]:
    """Each half-plane is tinted, so that the region they share is the darkest."""
    feasible = window.corners
    tints: list[Series] = []
    lines: list[Series] = []
    for place, half in enumerate(plane.half_planes):
        side, ends = cut(window.corners, spot(half.normal), float(half.reward))
        feasible, _ = cut(feasible, spot(half.normal), float(half.reward))
        tints.append(Region("", side, style=0, faint=True))
        name, style = pair_name(problem.model, half.state, half.action), LINE_STYLES[place % len(LINE_STYLES)]
        lines.append(Line(name, ends, style=style, dashed=True))
    return [*tints, Region(Text("Feasible region"), feasible, style=0), *lines]


def optimum(face: Face, window: Window) -> list[Series]:
    corner = spot(face.corner)
    point = Points(Text("$V^*$"), [corner], large=True, style=4)
    if face.unique:
        return [point]
    ray, length = spot(face.ray or (0, 0)), apart(*window.corners[::2])
    end = spot(face.end) if face.end else (corner[0] + length * ray[0], corner[1] + length * ray[1])
    segment = Line(Text("Optimal points"), [corner, end], style=4, dashed=False)
    return [segment, Points("", [end], large=True, hollow=True, style=4), point]


def headline(problem: Problem, face: Face) -> Text:
    if face.unique:
        return Text(
            r"Lowering $\mu^\top V$ across the feasible region ends at one corner: $V^* = (@v)$.", v=face.corner
        )
    axis = 0 if (face.ray[0] if face.ray else face.end and face.end[0] != face.corner[0]) else 1
    blanks = {"s": problem.model.states[axis], "low": face.corner[axis]}
    if face.end:
        return Text(
            r"A whole segment is optimal: $@low \le V(@s) \le @high$. Only its lower end is $V^*$.",
            high=face.end[axis],
            **blanks,
        )
    return Text(r"A whole ray is optimal: $V(@s) \ge @low$. Only its lower end is $V^*$.", **blanks)


@explained
def plane_view(problem: Problem, run: Iteration, policy: Policy, zoom: bool = False) -> list[Block]:
    if problem.gamma == 1:
        return undiscounted(problem.model)
    model, plane = problem.model, value_plane(problem.model, problem.gamma, problem.start)
    face = plane.face
    assert face
    by_values = [spot(step.v.tolist()) for step in charted(run.steps)]
    by_policies = [spot(each.v.tolist()) for each in improvement_rounds(model, problem.gamma, policy, run.exact)]
    window = window_for(plane, face, by_values + by_policies, zoom)
    met = {spot(each.point): each.feasible for each in plane.crossings if each.point}
    level = cut(window.corners, spot(plane.weights), float(face.objective))[1]
    marks = [
        *constraints(problem, plane, window),
        Line(Text(r"$\mu^\top V = @least$", least=face.objective), level, style=4, faint=True),
        Line(Text("Value iteration"), by_values, style=0, dots=True),
        Line(Text("Policy iteration"), by_policies, style=1, dashed=False),
        Points(Text("Infeasible crossing"), [at for at in met if not met[at]], style=1, hollow=True),
        Points(Text("Feasible crossing"), [at for at in met if met[at]], style=1),
        *optimum(face, window),
    ]
    across, up = (Text("$V(@s)$", s=state) for state in model.states)
    outside = sum(not window.holds(at) for at in met)
    caption = Text("Crossings outside the picture: @count. The table has them all.", count=outside) if outside else ""
    table = crossings_table(problem, plane)
    thin = Text(r"Near $\gamma = 1$ the lines are nearly parallel, and the region is a sliver. Read the table instead.")
    facts = [(Text("Least objective"), face.objective), (Text("Only one optimum"), face.unique)]
    return [
        Note(headline(problem, face)),
        Chart(marks, Axis(across, ends=window.across), Axis(up, ends=window.up), caption, table, square=True),
        Facts(facts),
        *([Note(thin, "quiet")] if problem.gamma > THIN_ABOVE else []),
    ]
