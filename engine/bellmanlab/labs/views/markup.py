"""Pictures as trees of HTML and SVG elements. The build writes a tree as text and the page as DOM, so they agree."""

from typing import Any

Node = list[Any]  # [tag, attributes, *children]; a child is a node, plain text or a formula


def node(tag: str, classes: str = "", *children: object, **attributes: object) -> Node:
    """An element. In an attribute's name `_` stands for `-`. Empty children, and attributes of None, are left out."""
    texts = {name.replace("_", "-"): str(value) for name, value in attributes.items() if value is not None}
    return [tag, {"class": classes.strip(), **texts} if classes else texts, *filter(None, children)]


def percent(share: float) -> str:
    return f"{100 * share:.2f}%"
