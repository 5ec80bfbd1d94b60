"""What stands within a line: formulas, computed figures, references, links and images."""

import re
from fractions import Fraction
from io import BytesIO
from math import isfinite
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

import imagesize
from markdown_it.token import Token

from bellmanlab.errors import InputError
from bellmanlab.labs.controls import as_meant
from bellmanlab.labs.display import Rich, native, tex_as_text
from bellmanlab.labs.numerals import decimal_text
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.lesson import Link
from bellmanlab_site.course.names import split_name
from bellmanlab_site.runtime.cache import digest

ROLES = ("py", "ref", "eq", "numref", "math")
BRACE_OR_STRING = re.compile(r"""[{}]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")
REFERENCE = re.compile(r"\\(?:eq)?ref\{")
SELF_NUMBERING = re.compile(r"\\(?:begin|end)\{(?:equation|align|alignat|gather)(?=\})")  # KaTeX would count apart
# To TeX every % starts a comment. Here only one does that starts or ends its line, or stands apart before words.
PERCENT = re.compile(
    r"(?P<comment>(?:^[ \t]*%|(?<![\d\s])[ \t]+%(?= *[^\W\d]{2})|(?<![\d\\}])%(?=\n)).*)|(?<!\\)%", re.MULTILINE
)
LABEL = re.compile(r"\\label\{([^{}]*)\}")


def sympy_tex(value: object) -> str | None:
    if not type(value).__module__.startswith("sympy"):
        return None
    from sympy import latex

    return str(latex(value))


def float_as_figure(value: object) -> object:
    """A float that is shown short of its digits is a third if it means one, and is otherwise marked as rounded."""
    number = native(value)
    if isinstance(number, float) and isfinite(number) and float(decimal_text(number)) != number:
        meant = as_meant(number)
        return Fraction(meant) if isinstance(meant, float) else meant
    return value


def with_figures(tex: str, context: CompileContext, line: int) -> str:
    """Replace each `\\py{…}` with its value."""
    before, found, rest = tex.partition(r"\py{")
    if not found:
        return tex
    line += before.count("\n")
    depth = 1
    for piece in BRACE_OR_STRING.finditer(rest):
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
        if depth == 0:
            value = float_as_figure(context.figure(rest[: piece.start()], line))
            written = sympy_tex(value) or context.display.tex(value)
            if rest[piece.end() :].lstrip().startswith("^") and not re.fullmatch(r"[\w.]+", written):
                written = rf"\left({written}\right)"
            return f"{before}{{{written}}}{with_figures(rest[piece.end() :], context, line)}"
    raise InputError("`\\py{` is never closed", "Add the closing brace.", line=line)


def read_math(token: Token, context: CompileContext, line: int) -> None:
    tex, names = LABEL.sub("", token.content), [*filter(None, [token.meta.get("label")]), *LABEL.findall(token.content)]
    if REFERENCE.search(tex):
        raise InputError("a TeX reference", "Write {eq}`label` outside the formula.")
    if len(names) + (bool(names) and r"\tag" in tex) > 1:
        raise InputError("a formula takes one number", "Keep one label and no `\\tag`, or split it in two.")
    if names or (SELF_NUMBERING.search(tex) and r"\tag" not in tex):
        token.meta["anchor"] = context.anchor("".join(names), "equation", line)
    tex = with_figures(SELF_NUMBERING.sub(r"\g<0>*", tex), context, line)
    tex = PERCENT.sub(lambda found: "" if found["comment"] else r"\%", tex).strip(" \n")
    token.meta["formula"] = context.formula(tex, token.meta.get("display", False), line)
    token.meta["plain"] = tex_as_text(tex)


def register_formulas(data: object, context: CompileContext, line: int) -> None:
    """Have every formula in some view data typeset with the lesson's own."""
    if isinstance(data, dict) and "tex" in data:
        context.formula(data["tex"], data.get("display", False), line)
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            register_formulas(item, context, line)


def written(value: object, context: CompileContext, line: int) -> Rich:
    tex = sympy_tex(value)
    runs: Rich = [{"tex": tex, "display": False}] if tex else context.display.rich(float_as_figure(value))
    register_formulas(runs, context, line)
    return runs


def read_role(token: Token, context: CompileContext, line: int) -> None:
    match token.meta["name"]:
        case "py":
            value = context.figure(token.content, line)
            token.type = "figure"
            token.meta |= {"runs": written(value, context, line), "plain": context.display.plain(value)}
        case "math":
            token.type = "math"
            read_math(token, context, line)
        case "ref" | "eq" | "numref":
            token.type, token.meta["plain"] = "reference", ""
            context.lesson.links.append(Link(token, line, None, None, token.content.strip()))
        case unknown:
            raise InputError(f"unknown role `{{{unknown}}}`", nearest(unknown, ROLES))


def attach(token: Token, path: str, context: CompileContext) -> None:
    name = path.replace("\\", "/")
    context.lesson.files_used.add(name)
    content = context.code.folder.read_bytes(name)
    file = PurePosixPath(name)
    asset = digest(content) + re.sub(r"[^.\w]", "", file.suffix.lower(), flags=re.ASCII)
    context.lesson.attachments[asset] = content
    token.meta |= {"attachment": asset, "file": file.name}


def read_link(token: Token, context: CompileContext, line: int) -> None:
    address = urlsplit(str(token.attrs["href"]))
    path = unquote(address.path).removeprefix("./")
    if address.scheme or address.netloc:
        return
    if re.fullmatch(r"\w{1,3}", path) and not context.code.folder.has(path):
        raise InputError(f"`[…]({path})` is read as a link", "Put a formula between dollar signs.")
    if path and not path.endswith((".md", ".html")):
        attach(token, path, context)
        return
    name, language = split_name(path.rsplit(".", 1)[0], context.code.folder) if path else (context.lesson.name, None)
    token.meta["query"] = address.query
    context.lesson.links.append(Link(token, line, name, language, unquote(address.fragment)))


def read_image(token: Token, context: CompileContext, line: int) -> None:
    address = urlsplit(str(token.attrs["src"]))
    if address.scheme == "data":
        return
    if address.scheme or address.netloc:
        raise InputError("an image must be a file in the course", "Save it there: pages ask nothing of other sites.")
    attach(token, unquote(address.path), context)
    width, height = imagesize.get(BytesIO(context.lesson.attachments[token.meta["attachment"]]))
    if min(width, height) > 0:  # The page keeps its place free, so that nothing moves when it arrives.
        token.meta["size"] = {"width": round(width), "height": round(height)}


def read_footnote(token: Token, context: CompileContext, line: int) -> None:
    if context.gated:
        raise InputError("a footnote to gated text would be printed in the open", "Move its words into the text.")


INLINE_READERS = {
    "math": read_math,
    "myst_role": read_role,
    "link_open": read_link,
    "image": read_image,
    "footnote_ref": read_footnote,
}
