"""The engine's trees of elements as fixed HTML: for print, for readers without scripts, and until Python has started.

The page makes its DOM from the same trees, so nothing moves when a figure comes to life.
"""

from collections.abc import Callable
from html import escape

from bellmanlab.labs.display import FormulaRun
from bellmanlab.labs.views.markup import EXTRAS, Child, Node, classes_on, extras_on, inner

# A still picture leaves out what only serves input, so that no keyboard, screen reader or script takes it for live.
INPUT_ATTRIBUTES = {
    EXTRAS, "tabindex", "name", "autocomplete", "spellcheck", "aria-expanded", "aria-disabled", "aria-description",
    "data-key", "data-state", "data-table", "data-to-page", "data-settings", "data-repeat",
}  # fmt: skip


def without_input(element: Node) -> tuple[str, dict[str, str]]:
    """Return an element's tag and attributes. A field or a lab's button is disabled, and what is tapped is text."""
    tag, given = element[:2]
    attributes = {name: str(value) for name, value in given.items() if name not in INPUT_ATTRIBUTES}
    if tag in ("input", "select") or "data-settings" in given:
        attributes["disabled"] = ""
    elif tag == "button":
        tag = "span"
        del attributes["type"]
        attributes.pop("data-tap", None)
        for child in inner(element):
            if "unseen" in classes_on(child):  # A tile's words stay one item for a screen reader.
                attributes |= {"role": "img", "aria-label": str(child[-1])}
    elif tag == "label":
        attributes["aria-hidden"] = "true"  # Its field has the same words.
    elif given.get("role") == "button":
        del attributes["role"]
    return tag, attributes


def still_html(part: Child | None, maths: Callable[[FormulaRun], str]) -> str:
    """Write one part of a tree, with `maths` to typeset its formulas."""
    if part is None or isinstance(part, str):
        return escape(part or "")
    if isinstance(part, dict):
        return maths(part)
    if "still" in (extras := extras_on(part)):
        return still_html(extras["still"], maths)
    tag, attributes = without_input(part)
    opening = "".join([f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in attributes.items()), ">"])
    if tag == "input":
        return opening
    return "".join([opening, *(still_html(child, maths) for child in part[2:]), f"</{tag}>"])
