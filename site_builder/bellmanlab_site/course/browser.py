"""Pack what a course needs in the browser, and prove there that its questions and its own labs work."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab_site.course.code import named_files
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.runtime.extras import Extras, gather_extras
from bellmanlab_site.runtime.rehearsal import rehearse

HINT = "The browser has NumPy and the standard library, but not SciPy, SymPy or your disk."


def course_extras(course: Course) -> Extras:
    roots = {module for lesson in course.lessons for each in lesson.questions for module in each.request["modules"]}
    roots |= {use.spec["module"] for lesson in course.lessons for use in lesson.labs if use.spec["module"]}
    extras = gather_extras(roots, course.code.modules, course.code.wheels, str(course.code.folder.root))
    catalogues = {
        f"/course/catalogues/{language}.json": json.dumps(catalogue, ensure_ascii=False).encode()
        for language, catalogue in course.catalogues.items()
    }
    named = {
        f"/course/{name}": content
        for request in (question.request for lesson in course.lessons for question in lesson.questions)
        for source in (request["answer"], request["evidence"], *request["keys"])
        for name, content in named_files(course.code.folder, source.strip()).items()
    }
    return replace(extras, files=extras.files | catalogues | named)


def own_requests(course: Course) -> Iterator[tuple[dict[str, Any], Lesson, int, int | None]]:
    """Each request that runs the author's code, with its place and the option that it must find right."""
    for lesson in (next(iter(versions.values())) for versions in course.translations.values()):
        for question in lesson.questions:
            request = question.request | {
                "model": lesson.model,
                "language": lesson.language,
                "operation": "question.choice",
            }
            yield request, lesson, question.line, question.right
        for use in lesson.labs:
            yield from ((request, lesson, use.anchor.line, None) for request in use.requests if use.spec["module"])


def rehearsed_pack(course: Course) -> bytes:
    extras, cases = course_extras(course), list(own_requests(course))
    requests = [request for request, *_ in cases]
    replies = rehearse(requests, extras.packed()) if requests else []
    if any("problems" in reply for reply in replies) and extras != extras.widest():
        extras = extras.widest()  # Something imported late, where no import statement of the course shows it.
        replies = rehearse(requests, extras.packed())
    problems = {}
    for (_, lesson, line, right), reply in zip(cases, replies, strict=True):
        if "problems" in reply:
            cause = "".join(run for run in reply["problems"][0]["cause"] if isinstance(run, str))
            problems[lesson.path, line] = InputError(
                f"this fails in the browser: {cause}", HINT, path=lesson.path, line=line
            )
        elif right is not None and reply["matching"] != [right]:
            hint = "An answer must not depend on chance, the clock or the machine."
            problems[lesson.path, line] = InputError(
                "the browser computes another answer", hint, path=lesson.path, line=line
            )
    if problems:
        raise ExceptionGroup("the course fails in the browser", list(problems.values()))
    return extras.packed()
