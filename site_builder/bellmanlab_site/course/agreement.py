"""The translations of a lesson must ask the same questions, run the same labs and state the same figures."""

from collections import Counter
from collections.abc import Iterator

from bellmanlab.errors import InputError
from bellmanlab_site.course.claims import Claim, MakesClaims
from bellmanlab_site.course.lesson import Lesson

HINT = "Make both languages the same here. Only the wording may differ."


def lesson_claims(lesson: Lesson) -> Iterator[Claim]:
    yield Claim("the model", lesson.model, 1)
    yield Claim("`hand_in`", lesson.hand_in, 1)
    for widget in lesson.widgets:
        if isinstance(widget, MakesClaims):
            yield from widget.claims()
    for number, use in enumerate(lesson.labs, 1):
        shows = use.spec["lab"], use.request["settings"], use.spec["view"], use.spec["shown"]
        yield Claim(f"lab or figure {number}", shows, use.anchor.line)
    for number, (after, line) in enumerate(lesson.gates, 1):
        yield Claim(f"what lab, reveal or exercise {number} waits for", sorted(after), line)
    yield from (Claim(f"the figure `{expression}`", None, line) for expression, line in lesson.figures.items())


def claims(lesson: Lesson) -> dict[str, Claim]:
    """What must agree, by a description that is unique in the lesson."""
    seen: Counter[str] = Counter()
    found = {}
    for claim in lesson_claims(lesson):
        seen[claim.what] += 1
        found[claim.what + (f" (number {seen[claim.what]})" if seen[claim.what] > 1 else "")] = claim
    return found


def disagreements(first: Lesson, other: Lesson) -> Iterator[InputError]:
    ours, theirs = claims(first), claims(other)
    for lesson, own, counterpart, others in ((first, ours, other, theirs), (other, theirs, first, ours)):
        for what, (_, value, line) in own.items():
            if what not in others:
                yield InputError(f"{what} is not in {counterpart.path}", HINT, path=lesson.path, line=line)
            elif lesson is other and value != others[what].value:
                yield InputError(
                    f"{what} differs from {counterpart.path}:{others[what].line}", HINT, path=lesson.path, line=line
                )
