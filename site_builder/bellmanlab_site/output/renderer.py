"""A lesson's tokens as HTML. The page's `Writer` is in the environment."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from bellmanlab_site.markdown.parser import plain_text
from bellmanlab_site.output.templates import TEMPLATES

if TYPE_CHECKING:
    from bellmanlab_site.output.writer import Writer

CLOSING_PUNCTUATION = re.compile(r"[,.;:!?)，。；：！？、）”]*")


def closing_punctuation(tokens: Sequence[Token], index: int) -> str:
    """What follows the formula at this index, if it is one, and must not start a line of its own."""
    formula, following = tokens[index].meta.get("formula"), tokens[index + 1 : index + 2]
    if not formula or formula.display or "anchor" in tokens[index].meta or not following or following[0].type != "text":
        return ""
    return CLOSING_PUNCTUATION.findall(following[0].content)[0] or ""


class LessonRenderer(RendererHTML):
    """A method named for a token type renders it."""

    def directive(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        widget = tokens[index].meta["widget"]
        area = type(widget).__module__.rpartition(".")[2]
        macro = getattr(TEMPLATES.get_template(f"widgets/{area}.html").module, type(widget).__name__)
        return str(macro(env["writer"], widget))

    def math(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        formula, anchor = tokens[index].meta["formula"], tokens[index].meta.get("anchor")
        html = env["writer"].maths(formula)
        if anchor:
            numbered = Markup('<span class="equation" id="{}">{}<span class="number">({})</span></span>')
            return str(numbered.format(anchor.id, html, anchor.number))
        if closing := closing_punctuation(tokens, index):
            return str(Markup('<span class="unbroken">{}<span>{}</span></span>').format(html, closing))
        return str(html)

    def text(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return escapeHtml(tokens[index].content.removeprefix(closing_punctuation(tokens, index - 1) if index else ""))

    escaped = text

    def figure(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        return str(env["writer"].rich(tokens[index].meta["runs"]))

    def reference(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        writer, meta = env["writer"], tokens[index].meta
        anchor = meta["anchor"]
        words = (
            Markup(writer.name_of(anchor))
            if anchor.number
            else plain_text(anchor.title) or Markup(writer.name_of(anchor))
        )
        return self._opening("a", self._destination(meta, writer)) + f"{escape(words)}</a>"

    def link_open(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        token, writer = tokens[index], env["writer"]
        attributes = dict(token.attrs)
        if "attachment" in token.meta:
            attributes |= {"href": "#", "download": token.meta["file"]}
            attributes |= writer.target.attachment("href", token.meta["attachment"])
        elif "page" in token.meta:
            del attributes["href"]
            attributes |= self._destination(token.meta, writer)
        else:
            attributes |= {"target": "_blank", "rel": "noopener noreferrer"}  # It would replace a platform's frame.
        return self._opening("a", attributes)

    def image(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        token = tokens[index]
        attributes = {**token.attrs, **token.meta.get("size", {}), "alt": plain_text(token.children or ())}
        if "attachment" in token.meta:
            del attributes["src"]
            attributes |= env["writer"].target.attachment("src", token.meta["attachment"])
        return self._opening("img", attributes)

    def softbreak(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return "" if tokens[index].hidden else "\n"

    def fence(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        token = tokens[index]
        try:
            code = highlight(
                token.content, get_lexer_by_name((token.info.split() or ["text"])[0]), HtmlFormatter(nowrap=True)
            )
        except ClassNotFound:
            code = escape(token.content)
        return f"<pre><code>{code}</code></pre>\n"

    def table_open(self, *_: Any) -> str:
        return '<div class="scroller"><table>\n'

    def table_close(self, *_: Any) -> str:
        return "</table></div>\n"

    def footnote_ref(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        number, repeat = tokens[index].meta["id"] + 1, tokens[index].meta.get("subId", 0)
        attributes = self._within(f"footnote:{number}", env["writer"]) | {"id": f"cited:{number}:{repeat}"}
        return f"<sup>{self._opening('a', attributes)}[{number}]</a></sup>"

    def footnote_anchor(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        meta, writer = tokens[index].meta, env["writer"]
        attributes = self._within(f"cited:{meta['id'] + 1}:{meta['subId']}", writer)
        return " " + self._opening("a", attributes | {"aria-label": writer.t("Back to the text")}) + "↩</a>"

    def footnote_block_open(self, *_: Any) -> str:
        return '<ol class="footnotes">\n'

    def footnote_block_close(self, *_: Any) -> str:
        return "</ol>\n"

    def footnote_open(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return f'<li id="footnote:{tokens[index].meta["id"] + 1}">'

    def footnote_close(self, *_: Any) -> str:
        return "</li>\n"

    def _opening(self, tag: str, attributes: dict[str, Any]) -> str:
        return f"<{tag}{self.renderAttrs(Token('', tag, 1, attributes))}>"

    def _within(self, anchor: str, writer: "Writer") -> dict[str, str]:
        assert writer.lesson
        return {"href": writer.target.href(writer.lesson.page, anchor), "data-anchor": anchor}

    def _destination(self, meta: dict[str, Any], writer: "Writer") -> dict[str, str]:
        anchor, query = meta["anchor"].id if meta["anchor"] else "", meta.get("query", "")
        name = meta["page"].partition("/")[2]
        if name not in writer.course.translations and name not in writer.course.own_pages:
            return {}  # A file of one lesson keeps the words of a link to another.
        if anchor and not query and meta["lesson"] is writer.lesson:
            return self._within(anchor, writer)
        return {"href": writer.target.href(meta["page"], anchor, query)}


RENDERER = LessonRenderer()
