"""The list that ends a question: its options or typical mistakes, each with a `[key]`, words and feedback."""

import re

from markdown_it.tree import SyntaxTreeNode

from bellmanlab.errors import InputError
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.widgets.questions import Option
from bellmanlab_site.markdown.maths import FORMULA


def line_of(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def is_keyed_list(node: SyntaxTreeNode) -> bool:
    return node.type.endswith("_list") and any("key" in item.meta for item in node.children)


def read_option(item: SyntaxTreeNode) -> Option:
    line = line_of(item)
    if "key" not in item.meta:
        raise InputError("this option has no [key]", "Start it with a value in brackets, like `- [5] Five`.", line=line)
    first, *rest = item.children
    label = first.children[0].to_tokens()
    if re.search(r"\n\s*[>＞》]", FORMULA.sub("", label[0].content)):
        hint = "Start it with a plain `>`, right under its option's `[`."
        raise InputError("this feedback would be printed in the open", hint, line=line)
    blocks = [block for node in rest for block in (node.children if node.type == "blockquote" else [node])]
    feedback = [token for block in blocks for token in block.to_tokens()]
    for token in feedback:
        token.hidden = False  # In a tight list, paragraphs lose their tags.
    return Option(item.meta["key"], label, feedback, line)


def split_options(body: Tokens) -> tuple[Tokens, list[Option]]:
    """A question's text, and its options."""
    blocks = SyntaxTreeNode(body).children
    first = next((place for place, node in enumerate(blocks) if is_keyed_list(node)), len(blocks))
    if stray := next((node for node in blocks[first:] if not is_keyed_list(node)), None):
        hint = "Indent feedback as far as its option's `[`. Put the question's own text above the options."
        raise InputError("this belongs to no option, and would be printed in the open", hint, line=line_of(stray))
    text = [token for node in blocks[:first] for token in node.to_tokens()]
    return text, [read_option(item) for node in blocks[first:] for item in node.children]
