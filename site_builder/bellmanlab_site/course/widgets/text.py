"""Parts of the running text."""

from dataclasses import dataclass

from bellmanlab_site.course.anchors import Anchor, Tokens


@dataclass(frozen=True)
class Statement:
    """A note, definition, theorem or proof."""

    anchor: Anchor
    body: Tokens
