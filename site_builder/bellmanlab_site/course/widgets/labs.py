"""Labs, reveals and computed figures."""

from dataclasses import dataclass, field
from typing import Any

from bellmanlab.labs.display import Rich
from bellmanlab_site.course.anchors import Anchor, Tokens
from bellmanlab_site.course.needs import BrowserNeeds, Rehearsal


@dataclass(frozen=True)
class Reveal:
    title: Tokens
    body: Tokens
    after: list[str]


@dataclass
class LabUse:
    anchor: Anchor
    request: dict[str, Any]  # names the lab and its starting settings
    title: Rich
    spec: dict[str, Any]
    reveal: Reveal
    requests: list[dict[str, Any]] = field(default_factory=list)  # that reach all of it
    premises: list[str] = field(default_factory=list)  # the predictions whose premise it can load
    menus: dict[str, Any] = field(default_factory=dict)  # its tabs and presets, to draw before Python has started

    def browser_needs(self) -> BrowserNeeds:
        if not (module := self.spec["module"]):
            return BrowserNeeds()
        return BrowserNeeds([Rehearsal(request, self.anchor.line) for request in self.requests], [module.split(".")[0]])


@dataclass
class Explore(LabUse):
    """One view of a lab, as a figure in the text. Its reveal is its caption, and `still` its first state."""

    still: list[dict[str, Any]] = field(default_factory=list)
    has_frames: bool = False  # it draws as it goes, and its still picture is its last frame

    @property
    def room(self) -> list[float]:
        """About how many rems it is high on a phone and in the full column, to keep free while it has no picture."""
        return [sum(height_of(block, width) for block in self.still) for width in (19, 39)]


def height_of(block: dict[str, Any], width: float) -> float:
    """A guess, in rems, from the sizes in the stylesheet."""
    match block["kind"]:
        case "chart":
            is_square = "square" in block["picture"][1]["class"]
            return 9 + (min(width - 3, 23) if is_square else min(max(0.62 * (width - 3), 11.5), 17))
        case "board":
            return 2.5 + len(block["rows"]) * min(6.5, width / len(block["rows"][0]))
        case "columns":
            beside = block["narrow"] or width > 16 * len(block["columns"])
            share = width / len(block["columns"]) if beside else width
            heights = [sum(height_of(each, share) for each in column) for column in block["columns"]]
            return max(heights) if beside else sum(heights)
        case "table":
            return 4 + 1.7 * len(block.get("rows", ()))
        case "checks":
            return 3.3 * len(block["checks"])
        case "diagram":
            return 13
    return 1 + 60 / width


@dataclass(frozen=True)
class Shown:
    """Blocks computed at build time, as the engine's view data."""

    blocks: list[dict[str, Any]]
