"""Requests that between them reach all of a lab, for checking it and for finding what it imports."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bellmanlab.labs.requests import Request


def covering_requests(
    lab: Mapping[str, Any], further: Iterable[Mapping[str, object]] = (), only_view: str | None = None
) -> Iterator[dict[str, Any]]:
    """Every view at the lab's own settings, at each preset and at any further settings; then a tap and a download."""
    bound_lab = Request(lab, {}).bound_lab
    start = bound_lab.expanded(lab.get("settings") or {})
    if only_view:
        for changes in [{}, *further]:
            yield {**lab, "operation": "lab.view", "settings": start | bound_lab.expanded(changes), "view": only_view}
        return
    for changes in [{}, *(preset.settings for preset in bound_lab.presets()), *further]:
        settings = start | bound_lab.expanded(changes)
        yield {**lab, "operation": "lab.view", "settings": settings, "view": None}
        for view in list(bound_lab.run(settings).views)[1:]:
            yield {**lab, "operation": "lab.view", "settings": settings, "view": view}
    yield {**lab, "operation": "lab.tap", "tap": 0}
    yield {**lab, "operation": "lab.download", "format": "json"}
