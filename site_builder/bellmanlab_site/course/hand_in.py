"""What a lesson that is handed in keeps out of everything that students get."""

import ast
from collections.abc import Iterable, Iterator

from bellmanlab.errors import InputError
from bellmanlab_site.course.code import CourseCode, named_files
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.widgets.questions import Exercise, Prediction
from bellmanlab_site.runtime.cache import Files
from bellmanlab_site.runtime.extras import imports


def private_attachments(course: Course) -> Files:
    """The images and linked files of hand-ins' feedback and solutions."""
    holders: list[Prediction | Exercise] = []
    for lesson in course.lessons:
        holders += [*lesson.predictions, *lesson.exercises]
    return {name: content for holder in holders for name, content in holder.private_files.items()}


def key_sources(lesson: Lesson) -> dict[str, int]:
    """The Python from which a lesson's keys come, with the line of its question."""
    variants = (variant for exercise in lesson.exercises for variant in exercise.variants)
    questions = [*lesson.questions, *(part for variant in variants for part in variant.parts)]
    sources = {source.strip(): question.line for question in questions for source in question.key_sources if source}
    return sources | {each.variants_claim: each.anchor.line for each in lesson.exercises if each.variants_claim}


def files_behind(source: str, code: CourseCode) -> set[str]:
    """The course's files that some Python uses: modules, what those import, and the data files that any names."""
    tree = ast.parse(source)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    waiting = (names | {name.split(".")[0] for name, _ in imports(tree)}) & code.modules.keys()
    files, seen = set(named_files(code.folder, source)), set[str]()
    while waiting:
        seen.add(module := waiting.pop())
        files |= code.modules[module].keys()
        trees = (ast.parse(content) for path, content in code.modules[module].items() if path.endswith(".py"))
        waiting |= ({name.split(".")[0] for each in trees for name, _ in imports(each)} & code.modules.keys()) - seen
    return files


def leaks(course: Course, packed: Iterable[str]) -> Iterator[InputError]:
    """Each file that a hand-in's keys come from, and that is published all the same.

    Args:
        course: The course.
        packed: The paths of the files that go to the browser's Python.
    """
    published = {path.removeprefix("/course/") for path in packed}
    hint = (
        "Move what computes the keys into a module of its own, which uses none that a lab or a practice question uses."
    )
    for lesson in (each for each in course.lessons if each.hand_in):
        model = {name for name in published if lesson.model and name.endswith(lesson.model["name"])}  # It is no secret.
        for source, line in key_sources(lesson).items():
            for name in sorted(files_behind(source, course.code) & published - model):
                cause = f"`{name}` is sent to students' browsers, and could give away this hand-in's key"
                yield InputError(cause, hint, path=lesson.path, line=line)


def refuse_leaks(course: Course, packed: Iterable[str]) -> None:
    """Raise `leaks` as one group."""
    if problems := {str(problem): problem for problem in leaks(course, packed)}:
        raise ExceptionGroup("a hand-in's keys would be published", list(problems.values()))
