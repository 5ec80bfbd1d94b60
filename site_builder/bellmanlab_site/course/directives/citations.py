"""Citations. Each lesson ends with the works that it cites, so that it can be read by itself."""

import re
from functools import lru_cache
from typing import Any

from markdown_it.token import Token

from bellmanlab.errors import InputError
from bellmanlab_site.course.book.bibliography import entries_in, work_of
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.folder import CourseFolder, nearest
from bellmanlab_site.course.widgets.text import Bibliography
from bellmanlab_site.markdown.directives import Directive

KEY = re.compile(r"(?:\{(?P<before>[^{}]*)\})?\s*(?P<key>[^\s{},]+)\s*(?:\{(?P<after>[^{}]*)\})?")


def entries(context: CompileContext) -> dict[str, Any]:
    """The entries of the files that the course names, or else of all its .bib files."""
    names = context.settings.bibliography or context.folder.walk((".bib",))
    return entries_of(context.folder, tuple((name, context.folder.inputs.ask("content", name)) for name in names))


@lru_cache(maxsize=2)
def entries_of(folder: CourseFolder, files: tuple[tuple[str, object], ...]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, _ in reversed(files):
        try:
            found |= entries_in(folder.read_text(name))
        except InputError as problem:
            raise problem.at(folder.shown(name), 1) from None
    return found


def read_citation(token: Token, role: str, context: CompileContext) -> None:
    known, cited = entries(context), []
    for found in KEY.finditer(token.content):
        if (key := found["key"].lower()) not in known:
            hint = nearest(key, known) if known else "Add a .bib file that has it, or remove the citation."
            raise InputError(f"the bibliography has no entry `{found['key']}`", hint)
        work = context.lesson.cited.get(key) or work_of(known[key])
        if not context.gated:
            context.lesson.cited[key] = work
        cited.append((found["before"] or "", work, found["after"] or ""))
    token.type = "citation"
    token.meta |= {"cited": cited, "form": role.partition(":")[2].removeprefix("c").removesuffix("s") or "p"}
    token.meta["plain"] = "; ".join(f"{', '.join(work.cited_authors)} {work.year}" for _, work, _ in cited)


def read_mention(token: Token, context: CompileContext, line: int) -> None:
    """`@key` cites a work if there is one of that name."""
    if token.content[1:].lower() in entries(context):
        token.content = token.content[1:]
        read_citation(token, "cite:t", context)
    else:
        token.type = "literal"


def read_bibliography(directive: Directive, context: CompileContext) -> Bibliography | None:
    """It lists what the whole course cites, unless it has a filter, which mostly asks for this lesson's own."""
    if context.lesson.lists_works:
        return None
    context.lesson.lists_works = True
    listed = entries(context) if "all" in directive.options else {}
    context.lesson.cited |= {key: work_of(entry) for key, entry in listed.items()}
    return Bibliography(whole_course="filter" not in directive.options and directive.name == "bibliography")


DIRECTIVES = {"bibliography": read_bibliography, "footbibliography": read_bibliography}
