"""Pack what a course needs in the browser, and prove there that its widgets work."""

import ast
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bellmanlab.errors import InputError
from bellmanlab_site.course.code import CourseCode, named_files
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.needs import BrowserNeeds, Rehearsal, Reply, UsesPython
from bellmanlab_site.runtime.cache import Files
from bellmanlab_site.runtime.extras import Extras, gather_extras, imports
from bellmanlab_site.runtime.packs import SITE_PACKAGES
from bellmanlab_site.runtime.rehearsal import rehearse
from bellmanlab_site.runtime.web import web_files

HINT = "The browser has NumPy and the standard library, but not SciPy, SymPy or your disk."
Placed = tuple[Rehearsal, Lesson]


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


def course_needs(course: Course) -> list[BrowserNeeds]:
    return [needs for lesson in course.lessons for needs in lesson_needs(lesson)]


def extras_for(needs: Iterable[BrowserNeeds], code: CourseCode) -> Extras:
    """The course's files that these widgets use, and whether they need more of the library than the core has."""
    roots, named = set[str](), Files()
    for each in needs:
        roots.update(each.modules)
        for source in each.sources:
            with suppress(SyntaxError):  # A reader may be asked to mend one.
                roots |= {name.split(".")[0] for name, _ in imports(ast.parse(source.strip()))} & code.modules.keys()
                named |= named_files(code.folder, source.strip())
    extras = gather_extras(roots, code.modules, code.wheels, str(code.folder.root))
    return replace(extras, files=extras.files | {f"/course/{name}": content for name, content in named.items()})


def course_extras(course: Course) -> Extras:
    """What every page that uses the engine loads."""
    extras = extras_for((each for each in course_needs(course) if not each.runs_readers_code), course.code)
    catalogues = {
        f"/course/catalogues/{language}.json": json.dumps(catalogue, ensure_ascii=False).encode()
        for language, catalogue in course.catalogues.items()
    }
    return replace(extras, files=extras.files | catalogues)


def code_pack(course: Course, common: Extras, with_secrets: bool = False) -> bytes:
    """What readers' code needs beyond the `common` pack. With its secrets, it is for the author's machine only."""
    needs = [each for each in course_needs(course) if each.runs_readers_code]
    secrets = [each.secret for each in needs if each.secret and with_secrets]
    files = extras_for(needs + secrets, course.code).files
    files |= {f"{SITE_PACKAGES}/{path}": content for path, content in course.code.wheels.items()}
    return Extras({path: files[path] for path in files.keys() - common.files.keys()}, not common.library).packed()


def marking_pieces(course: Course, common: Extras | None = None) -> Files:
    """The pieces with which `ask_browsers_python` can mark any of the course's programs. Never publish them."""
    common = common or course_extras(course)
    return {"course": common.packed(), "code": code_pack(course, common, with_secrets=True)}


def course_rehearsals(course: Course) -> Iterator[Placed]:
    """Every widget's rehearsals, except those that an earlier translation of the lesson has too."""
    for versions in course.translations.values():
        first_asker: dict[str, Lesson] = {}
        for lesson in versions.values():
            for rehearsal in (each for needs in lesson_needs(lesson) for each in needs.rehearsals):
                request = {"model": lesson.model, "language": "en", **rehearsal.request}
                if first_asker.setdefault(json.dumps(request | {"language": None}), lesson) is lesson:
                    yield replace(rehearsal, request=request), lesson


def check_reply(rehearsal: Rehearsal, reply: Reply) -> None:
    if "problems" in reply:
        cause = "".join(run for run in reply["problems"][0]["cause"] if isinstance(run, str))
        raise InputError(f"this fails in the browser: {cause}", HINT)
    if rehearsal.check:
        rehearsal.check(reply)


def check_replies(rehearsals: Sequence[Placed], replies: Sequence[Reply]) -> None:
    problems: dict[tuple[str, int], InputError] = {}
    for (rehearsal, lesson), reply in zip(rehearsals, replies, strict=True):
        try:
            check_reply(rehearsal, reply)
        except InputError as problem:
            problems.setdefault((lesson.path, rehearsal.line), problem.at(lesson.path, rehearsal.line))
    if problems:
        raise ExceptionGroup("the course fails in the browser", list(problems.values()))


def requests_of(rehearsals: Sequence[Placed]) -> list[Reply]:
    return [dict(rehearsal.request) for rehearsal, _ in rehearsals]


def rehearse_engine(rehearsals: Sequence[Placed], common: Extras) -> Extras:
    """The pack with which these pass: `common`, or else that with the rest of the library."""
    replies = rehearse(requests_of(rehearsals), {"course": common.packed()})
    if any("problems" in reply for reply in replies) and not common.library:
        # Something may have been imported late, where no import statement shows it.
        return rehearse_engine(rehearsals, replace(common, library=True))
    check_replies(rehearsals, replies)
    return common


def browser_files(course: Course, rehearsed: bool = True) -> Files:
    """The pieces that this course adds to the runtime, by name. There are none if no page of it runs Python.

    Args:
        course: The course, read without problems.
        rehearsed: Whether to run its widgets in the browser's Python first, and raise what goes wrong there.
    """
    needs = course_needs(course)
    if not needs and not course.settings.studio:
        return {}
    rehearsals = list(course_rehearsals(course)) if rehearsed else []
    of_code = [each for each in rehearsals if each[0].request["operation"].startswith("code.")]
    of_engine = [each for each in rehearsals if not each[0].request["operation"].startswith("code.")]
    common = rehearse_engine(of_engine, course_extras(course))
    if not any(each.runs_readers_code for each in needs):
        return {"course": common.packed()}
    pieces, check = marking_pieces(course, common), partial(check_replies, of_code)
    check(rehearse(requests_of(of_code), pieces, before_keeping=check))
    return {"course": common.packed(), "code": code_pack(course, common), "editor": web_files()["editor.js"]}
