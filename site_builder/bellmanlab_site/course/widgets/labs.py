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

    def browser_needs(self) -> BrowserNeeds:
        if not (module := self.spec["module"]):
            return BrowserNeeds()
        return BrowserNeeds([Rehearsal(request, self.anchor.line) for request in self.requests], [module])


@dataclass
class Explore(LabUse):
    """One view of a lab, as a figure in the text. Its reveal is its caption."""


@dataclass(frozen=True)
class Shown:
    """Blocks computed at build time, as the engine's view data."""

    blocks: list[dict[str, Any]]
