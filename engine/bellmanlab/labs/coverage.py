"""Requests that between them reach all of a lab, for checking it and for finding what it imports."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bellmanlab.labs.operations import LabRequest


def covering_requests(
    lab: Mapping[str, Any], further: Iterable[Mapping[str, object]] = (), only_view: str | None = None
) -> Iterator[dict[str, Any]]:
    """Every view at the lab's own settings, at each preset and at any further settings; then a tap and a download.

    A figure shows `only_view`, and has no presets.
    """
    bound_lab = LabRequest.read(lab, {}).bound_lab
    start = bound_lab.expanded(lab.get("settings") or {})
    if only_view:
        for changes in [{}, *further]:
            yield {**lab, "operation": "lab.view", "settings": start | bound_lab.expanded(changes), "view": only_view}
        yield {**lab, "operation": "lab.tap", "view": only_view, "tap": 0}
        return
    for changes in [{}, *(preset.settings for preset in bound_lab.presets()), *further]:
        settings = start | bound_lab.expanded(changes)
        for view in bound_lab.run(settings).views:
            yield {**lab, "operation": "lab.view", "settings": settings, "view": view}
    yield {**lab, "operation": "lab.tap", "tap": 0}
    yield {**lab, "operation": "lab.download", "format": "json"}
