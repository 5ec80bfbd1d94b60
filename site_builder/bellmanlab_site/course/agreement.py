"""The translations of a lesson must ask the same questions, run the same labs and state the same figures."""

from collections.abc import Iterator

from bellmanlab.errors import InputError
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.normal_form import normalised

HINT = "Make both languages the same here. Only the wording may differ."


def claims(lesson: Lesson) -> dict[str, tuple[object, int]]:
    """What must agree, by its description, with the line on which it stands."""
    found: dict[str, tuple[object, int]] = {"the model": (lesson.model, 1)}
    for question in lesson.questions:
        request = question.request
        expressions = [normalised(each) for each in (request["answer"], request["evidence"], *request["keys"])]
        found[f"the question `{question.id}`"] = (
            (expressions, request["within"], question.is_choice, question.premise),
            question.line,
        )
    for number, use in enumerate(lesson.labs, 1):
        found[f"lab {number}"] = (use.spec["lab"], use.request["settings"], use.spec["view"]), use.anchor.line
    for number, (after, line) in enumerate(lesson.gates, 1):
        found[f"what lab, reveal or exercise {number} waits for"] = sorted(after), line
    return found | {f"the figure `{expression}`": (None, line) for expression, line in lesson.figures.items()}


def disagreements(first: Lesson, other: Lesson) -> Iterator[InputError]:
    ours, theirs = claims(first), claims(other)
    for lesson, own, counterpart, others in ((first, ours, other, theirs), (other, theirs, first, ours)):
        for what, (claim, line) in own.items():
            if what not in others:
                yield InputError(f"{what} is not in {counterpart.path}", HINT, path=lesson.path, line=line)
            elif lesson is other and claim != others[what][0]:
                yield InputError(
                    f"{what} differs from {counterpart.path}:{others[what][1]}", HINT, path=lesson.path, line=line
                )
