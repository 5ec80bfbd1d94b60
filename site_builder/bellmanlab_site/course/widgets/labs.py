"""Labs, reveals and computed figures."""

from dataclasses import dataclass, field
from typing import Any

from bellmanlab.labs.display import Rich
from bellmanlab.labs.replies import Menus
from bellmanlab.labs.views.heights import height_of
from bellmanlab.labs.views.markup import Node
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
    menus: Menus | None = None  # its tabs and presets, to draw before Python has started

    def browser_needs(self) -> BrowserNeeds:
        if not (module := self.spec["module"]):
            return BrowserNeeds()
        return BrowserNeeds([Rehearsal(request, self.anchor.line) for request in self.requests], [module.split(".")[0]])


@dataclass
class Explore(LabUse):
    """One view of a lab, as a figure in the text. Its reveal is its caption, and `still` its first state."""

    still: list[Node] = field(default_factory=list)
    has_frames: bool = False  # it draws as it goes, and its still picture is its last frame

    @property
    def room(self) -> list[float]:
        """About how many rems it is high on a phone and in the full column, to keep free while it has no picture."""
        return [sum(height_of(block, width) for block in self.still) for width in (19, 39)]


@dataclass(frozen=True)
class Shown:
    """Blocks computed at build time, as trees of elements."""

    blocks: list[Node]
