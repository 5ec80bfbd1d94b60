"""The names that lessons and questions once had, under which students' answers still count."""

from collections.abc import Iterable, Iterator

from bellmanlab.errors import InputError
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.markdown.directives import Directive


def former_ids(directive: Directive) -> list[str]:
    """Return the ids in a directive's `:was:`, oldest first."""
    return directive.options.get("was", "").replace(",", " ").split()


def former_part_ids(part: Directive, number: int, exercise_ids: list[str]) -> list[str]:
    """Return the whole ids that a part has had. `exercise_ids` are those of its exercise, the present one included.

    A part's `:was:` may name another part of the same exercise, a part of any exercise, or a whole exercise.
    """
    written = former_ids(part)
    short = [part.argument or str(number), *(each for each in written if each not in exercise_ids and "." not in each)]
    return [*written, *(f"{exercise}.{each}" for exercise in exercise_ids for each in short)]


def clashing_names(lessons: Iterable[Lesson]) -> Iterator[InputError]:
    """Yield a problem for each question that would take another's answers."""
    asked = [(lesson, question) for lesson in lessons for question in lesson.questions]
    holders = {question.names[0]: question.names[0] for _, question in asked}
    for lesson, question in asked:
        for name in question.names[1:]:
            if (holder := holders.setdefault(name, question.names[0])) != question.names[0]:
                cause = f"answers to `{name[1]}` in `{name[0]}` would also count for `{holder[1]}` in `{holder[0]}`"
                hint = "Give an old name to one question only. For a part, write the whole id, like `exercise.part`."
                yield InputError(cause, hint, path=lesson.path, line=question.line)
