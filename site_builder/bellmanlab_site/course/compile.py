"""Read one lesson from top to bottom."""

import re
from collections.abc import Callable
from importlib import import_module
from itertools import count
from pathlib import Path, PurePosixPath

from markdown_it.token import Token

from bellmanlab.errors import InputError, no_model
from bellmanlab.labs.requests import model_from
from bellmanlab.model.starters import starter_paths
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.front_matter import FrontMatter, read_front_matter
from bellmanlab_site.course.gated import check_gates
from bellmanlab_site.course.inline import INLINE_READERS
from bellmanlab_site.course.lesson import Section
from bellmanlab_site.course.names import slug
from bellmanlab_site.course.widgets.text import Statement
from bellmanlab_site.markdown.directives import Directive
from bellmanlab_site.markdown.parser import inline_tokens, parse, parse_line, plain_text, stray_syntax

STATEMENTS = ("note", "definition", "theorem", "lemma", "proposition", "corollary", "example", "proof")
NEVER_GATED = {"predict", "exercise", "lab", "reveal"}  # the page looks for these as it starts
LOOSE_FRONT_MATTER = re.compile(r"\s*---\s+(title|summary|model):")
OWN_ANCHOR = re.compile(r"\s*\{#([^\s{}]+)\}$")


def read_statement(directive: Directive, context: CompileContext) -> Statement:
    context.allow_options(directive, ["label", "name"])
    label = directive.options.get("label") or directive.options.get("name", "")
    anchor = context.anchor(label, directive.name, directive.line, context.phrase(directive.argument, directive.line))
    return Statement(anchor, context.read(directive.body))


DIRECTIVES: dict[str, Callable[[Directive, CompileContext], object]] = {
    **{
        name: reader
        for file in sorted(Path(__file__).parent.glob("*.py"))
        if file.stem != "compile" and "\nDIRECTIVES" in file.read_text(encoding="utf-8")
        for name, reader in import_module(f"{__package__}.{file.stem}").DIRECTIVES.items()
    },
    **dict.fromkeys(STATEMENTS, read_statement),
}


def read_directive(directive: Directive, context: CompileContext) -> object:
    if directive.name == "code-cell" and ("live" in directive.options or context.lesson.live):
        directive.name = "live-cell"
    name = directive.name
    context.counts[f"{name} directive"] += 1
    if name in ("part", "hint", "solution"):
        raise InputError(f"`{name}` belongs directly inside an `exercise`", "Give the exercise's fences more colons.")
    if name not in DIRECTIVES:
        raise InputError(f"unknown directive `{name}`", nearest(name, [*DIRECTIVES, "part", "hint", "solution"]))
    if context.gated and name in NEVER_GATED:
        raise InputError(f"`{name}` cannot stand inside gated text", "Move it out, and use `:after:` to make it wait.")
    return DIRECTIVES[name](directive, context)


def read_heading(opening: Token, heading: Token, context: CompileContext, line: int) -> None:
    words = heading.children or []
    if words and (own := OWN_ANCHOR.search(words[-1].content)) and words[-1].type == "text":
        name, words[-1].content = own[1], words[-1].content[: own.start()]
    else:
        names = (slug(words) + (f"-{number}" if number > 1 else "") for number in count(1))
        name = next(name for name in names if name not in context.lesson.anchors)
    opening.attrs["id"] = name
    context.anchor(name, "gated heading" if context.gated else opening.tag, line, [heading])
    if not context.gated:
        context.lesson.sections.append(Section(name, plain_text([heading])))


def walk(context: CompileContext, tokens: Tokens) -> None:
    lesson, line = context.lesson, 1
    for place, block in enumerate(tokens):
        line = block.map[0] + 1 if block.map else line
        for token, at in [(block, line), *inline_tokens(block, line)]:
            lesson.problems += [problem.at(lesson.path) for problem in stray_syntax(token, at)]
            if token.type in INLINE_READERS:
                with context.noting(at):
                    INLINE_READERS[token.type](token, context, at)
        if block.type == "directive":
            with context.noting(line):
                block.meta["widget"] = read_directive(block.meta["directive"], context)
                lesson.widgets.append(block.meta["widget"])
        elif block.type == "inline" and place and tokens[place - 1].type == "heading_open":
            read_heading(tokens[place - 1], block, context, line)
        elif block.type in ("inline", "fence") and not context.gated:
            lesson.sections[-1].text.append(plain_text([block]))


def read_model_source(name: str, context: CompileContext) -> dict[str, str]:
    """A file in the course, or else a starter model."""
    folder, starters = context.code.folder, starter_paths()
    context.lesson.files_used.add(name)
    if name in starters and not folder.has(name):
        return {"name": starters[name].name, "text": starters[name].read_text(encoding="utf-8")}
    if not PurePosixPath(name).suffix and not folder.has(name):
        raise InputError(f"there is no model `{name}`", nearest(name, [*starters, *folder.names("*.[ct][so][vm]*")]))
    source = {"name": PurePosixPath(name).name, "text": folder.read_text(name)}
    try:
        model_from(source["text"], source["name"])
    except InputError as problem:
        problem.path = folder.shown(name)
        raise problem.at(line=1) from None
    return source


def picture_tokens(picture: str, line: int) -> Tokens:
    """An image, or else the `show` directive for an expression."""
    if re.search(r"\.(png|jpe?g|gif|svg|webp|avif)$", picture, re.IGNORECASE):
        return parse_line(f"![](<{picture}>)", line)
    return [Token("directive", "", 0, map=[line - 1, line], meta={"directive": Directive("show", picture, line)})]


def compile_lesson(source: str, context: CompileContext) -> None:
    """Fill in `reading.lesson`. What is wrong goes into its `problems`."""
    lesson = context.lesson
    tokens, problems = parse(source)
    lesson.problems += [problem.at(lesson.path) for problem in problems]
    matter = FrontMatter()
    if tokens and tokens[0].type == "front_matter":
        text = tokens.pop(0).content
        with context.noting(1):
            matter = read_front_matter(text)
        if matter.model:
            with context.noting(matter.line_of("model")):
                lesson.model = read_model_source(matter.model, context)
    elif LOOSE_FRONT_MATTER.match(source):
        context.report(1, "this front matter would be read as text", "Start it on line 1, and close it with `---`.")
    lesson.draft, lesson.hand_in = matter.draft, matter.hand_in
    lesson.live, lesson.numbered = matter.live, matter.numbered
    lesson.sections.append(Section("", ""))
    if matter.picture:
        lesson.picture = context.read(picture_tokens(matter.picture, matter.line_of("picture")))
    lesson.tokens = context.read(tokens)
    lesson.title, lesson.summary = matter.title, matter.summary
    if tokens and tokens[0].tag == "h1" and lesson.title in ("", plain_text(tokens[1:2])):
        lesson.title, lesson.title_tokens, lesson.tokens = plain_text(tokens[1:2]), tokens[:3], tokens[3:]
    lesson.title = lesson.sections[0].heading = lesson.title or lesson.name
    check_gates(context)
    for finish in context.at_end:
        with context.noting(1):
            finish()
    if lesson.model is None and matter.model:
        drop_follow_on_errors(context)


def drop_follow_on_errors(context: CompileContext) -> None:
    """A model that could not be read is one problem, not one for each figure that needed it."""
    real = [problem for problem in context.lesson.problems if problem.hint != no_model().hint]
    context.lesson.problems = real or context.lesson.problems[:1]
