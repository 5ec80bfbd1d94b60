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
from bellmanlab_site.course.hand_in import refuse_leaks
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.needs import BrowserNeeds, CodeNeeds, Rehearsal, Reply, Uses, UsesPython
from bellmanlab_site.runtime.cache import Files
from bellmanlab_site.runtime.extras import Extras, gather_extras, imports
from bellmanlab_site.runtime.packs import SITE_PACKAGES
from bellmanlab_site.runtime.rehearsal import rehearse
from bellmanlab_site.runtime.web import web_files

HINT = "The browser has NumPy and the standard library, but not SciPy, SymPy or your disk."
Placed = tuple[Rehearsal, Lesson]


def lesson_needs(lesson: Lesson) -> Iterator[BrowserNeeds]:
    return (widget.browser_needs() for widget in lesson.widgets if isinstance(widget, UsesPython))


def course_needs(course: Course) -> list[BrowserNeeds]:
    return [needs for lesson in course.lessons for needs in lesson_needs(lesson)]


def code_needs(course: Course) -> list[CodeNeeds]:
    return [each.code for needs in course_needs(course) for each in needs.rehearsals if each.code]


def extras_for(uses: Iterable[Uses], code: CourseCode) -> Extras:
    """The course's files that these use, and whether they need more of the library than the core has."""
    roots, named = set[str](), Files()
    for each in uses:
        roots.update(each.modules)
        for source in each.sources:
            with suppress(SyntaxError):  # A reader may be asked to mend one.
                roots |= {name.split(".")[0] for name, _ in imports(ast.parse(source.strip()))} & code.modules.keys()
                named |= named_files(code.folder, source.strip())
    extras = gather_extras(roots, code.modules, code.wheels, str(code.folder.root))
    return replace(extras, files=extras.files | {f"/course/{name}": content for name, content in named.items()})


def course_extras(course: Course) -> Extras:
    """What every page that uses the engine loads."""
    extras = extras_for((Uses(each.modules, each.sources) for each in course_needs(course)), course.code)
    catalogues = {
        f"/course/catalogues/{language}.json": json.dumps(catalogue, ensure_ascii=False).encode()
        for language, catalogue in course.catalogues.items()
    }
    return replace(extras, files=extras.files | catalogues)


def code_extras(course: Course, common: Extras, with_secrets: bool = False) -> Extras:
    """What readers' code needs beyond the `common` pack. With its secrets, it is for the author's machine only."""
    needs = code_needs(course)
    uses = [each.published for each in needs] + [each.secret for each in needs if with_secrets]
    files = extras_for(uses, course.code).files
    files |= {f"{SITE_PACKAGES}/{path}": content for path, content in course.code.wheels.items()}
    return Extras({path: files[path] for path in files.keys() - common.files.keys()}, not common.library)


def marking_pieces(course: Course, common: Extras | None = None) -> Files:
    """The pieces with which `ask_browsers_python` can mark any of the course's programs. Never publish them."""
    common = common or course_extras(course)
    return {"course": common.packed(), "code": code_extras(course, common, with_secrets=True).packed()}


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
        problem = reply["problems"][0]
        cause, hint = ("".join(run for run in problem[part] if isinstance(run, str)) for part in ("cause", "hint"))
        if rehearsal.explain:
            raise rehearsal.explain(cause, problem.get("line"))
        raise InputError(f"this fails in the browser: {cause}", hint or HINT)
    if rehearsal.check:
        rehearsal.check(reply)


def check_replies(rehearsals: Sequence[Placed], replies: Sequence[Reply]) -> None:
    problems: dict[tuple[str, int], InputError] = {}
    for (rehearsal, lesson), reply in zip(rehearsals, replies, strict=True):
        try:
            check_reply(rehearsal, reply)
        except InputError as problem:
            problems.setdefault((lesson.path, rehearsal.line), lesson.located(problem.at(lesson.path, rehearsal.line)))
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
    if not course_needs(course) and not course.settings.studio:
        return {}
    rehearsals = list(course_rehearsals(course)) if rehearsed else []
    of_code = [each for each in rehearsals if each[0].code]
    of_engine = [each for each in rehearsals if not each[0].code]
    common = rehearse_engine(of_engine, course_extras(course))
    for_code = code_extras(course, common)
    refuse_leaks(course, common.files | for_code.files)
    if not code_needs(course):
        return {"course": common.packed()}
    pieces, check = marking_pieces(course, common), partial(check_replies, of_code)
    check(rehearse(requests_of(of_code), pieces, before_keeping=check))
    return {"course": common.packed(), "code": for_code.packed(), "editor": web_files()["editor.js"]}
