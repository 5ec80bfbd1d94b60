"""Pack what a course needs in the browser, and prove there that its widgets work."""

import ast
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bellmanlab.errors import InputError
from bellmanlab_site.course.code import named_files
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.needs import BrowserNeeds, Rehearsal, Reply, UsesPython
from bellmanlab_site.runtime.cache import Files
from bellmanlab_site.runtime.extras import Extras, gather_extras, imports
from bellmanlab_site.runtime.rehearsal import rehearse

HINT = "The browser has NumPy and the standard library, but not SciPy, SymPy or your disk."


def check_choice(right: int | None, reply: Reply) -> None:
    if right is not None and reply["matching"] != [right]:
        hint = "An answer must not depend on chance, the clock or the machine."
        raise InputError("the browser computes another answer", hint)


def lesson_needs(lesson: Lesson) -> Iterator[BrowserNeeds]:
    for widget in lesson.widgets:
        kind = type(widget).__name__
        if isinstance(widget, UsesPython):
            yield widget.browser_needs()
        elif kind in ("Prediction", "Exercise"):
            for question in widget.parts if kind == "Exercise" else [widget.question]:
                request = question.request | {"operation": "question.choice"}
                rehearsal = Rehearsal(request, question.line, partial(check_choice, question.right))
                sources = [request["answer"], request["evidence"], *request["keys"]]
                yield BrowserNeeds([rehearsal], request["modules"], sources)


def course_extras(course: Course) -> Extras:
    """The course's own files for the browser, and whether they need more of the library than the core has."""
    code, needs = course.code, [each for lesson in course.lessons for each in lesson_needs(lesson)]
    sources = {source.strip() for each in needs for source in each.sources}
    imported = {name.split(".")[0] for source in sources for name, _ in imports(ast.parse(source))}
    roots = {module for each in needs for module in each.modules} | (imported & code.modules.keys())
    extras = gather_extras(roots, code.modules, code.wheels, str(code.folder.root))
    catalogues = {
        f"/course/catalogues/{language}.json": json.dumps(catalogue, ensure_ascii=False).encode()
        for language, catalogue in course.catalogues.items()
    }
    named = {
        f"/course/{name}": content for source in sources for name, content in named_files(code.folder, source).items()
    }
    return replace(extras, files=extras.files | catalogues | named)


def course_rehearsals(course: Course) -> list[tuple[Rehearsal, Lesson]]:
    """Every widget's rehearsals, except those that an earlier translation of the lesson has too."""
    found: list[tuple[Rehearsal, Lesson]] = []
    for versions in course.translations.values():
        first_asker: dict[str, Lesson] = {}
        for lesson in versions.values():
            for rehearsal in (each for needs in lesson_needs(lesson) for each in needs.rehearsals):
                request = {"model": lesson.model, "language": lesson.language, **rehearsal.request}
                if first_asker.setdefault(json.dumps(request | {"language": None}), lesson) is lesson:
                    found.append((replace(rehearsal, request=request), lesson))
    return found


def check_reply(rehearsal: Rehearsal, reply: Reply) -> None:
    if "problems" in reply:
        cause = "".join(run for run in reply["problems"][0]["cause"] if isinstance(run, str))
        raise InputError(f"this fails in the browser: {cause}", HINT)
    if rehearsal.check:
        rehearsal.check(reply)


def needs_python(lesson: Lesson) -> bool:
    """Whether the page should start the engine as it opens. Readers' code runs in a Python of its own."""
    return any(not needs.runs_readers_code for needs in lesson_needs(lesson))


def browser_files(course: Course) -> Files:
    """The pieces that this course adds to the runtime, by name. There are none if no page of it runs Python."""
    if not course.settings.studio and not any(needs for lesson in course.lessons for needs in lesson_needs(lesson)):
        return {}
    return {"course": rehearsed_pack(course)}


def rehearsed_pack(course: Course) -> bytes:
    """The course's pack for the browser, once every rehearsal has passed with it."""
    extras, rehearsals = course_extras(course), course_rehearsals(course)
    requests = [rehearsal.request for rehearsal, _ in rehearsals]
    replies = rehearse(requests, extras.packed()) if requests else []
    if any("problems" in reply for reply in replies) and not extras.library:
        extras = replace(extras, library=True)  # Something imported late, where no import statement shows it.
        replies = rehearse(requests, extras.packed())
    problems = {}
    for (rehearsal, lesson), reply in zip(rehearsals, replies, strict=True):
        try:
            check_reply(rehearsal, reply)
        except InputError as problem:
            problems[lesson.path, rehearsal.line] = problem.at(lesson.path, rehearsal.line)
    if problems:
        raise ExceptionGroup("the course fails in the browser", list(problems.values()))
    return extras.packed()
