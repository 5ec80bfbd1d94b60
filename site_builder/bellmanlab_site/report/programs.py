"""Mark a class's programs again. They run only in the browser's Python, under a Deno that has no permissions."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.questions.verdict import Verdict
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.widgets.questions import Question
from bellmanlab_site.runtime.rehearsal import Reply, ask_browsers_python
from bellmanlab_site.verify.packing import marking_packs

Batch = Sequence[tuple[Lesson, Question, Sequence[str]]]  # each question with its distinct answers


def verdict_of(reply: Reply, function: str) -> Verdict:
    """Programs that first fail in the same way get the same `given`, so that the report can count them."""
    if reply.get("correct"):
        return Verdict("right")
    if "problems" in reply:
        return Verdict("wrong", given="?", remark="".join(map(str, reply["problems"][0]["cause"])))
    if failure := reply.get("failure"):
        place = f"{failure['line']}: " if failure["line"] else ""
        words = f"{place}{failure['advice']} {failure['message']}".strip()
        return Verdict("wrong", reply["mistake"], failure["kind"] if failure["message"] else failure["advice"], words)
    call = f"{function}({reply['call']})"
    failed = f"#{reply['case'] + 1} {call} ≠ {reply['expected']}"
    return Verdict("wrong", reply["mistake"], failed, f"{call} = {reply['returned']}")


def mark_programs(course: Course, batch: Batch) -> list[list[Verdict]]:
    """Each question's reference is marked first, so that a broken exercise does not fail a whole class."""
    requests: list[dict[str, Any]] = []
    for lesson, question, programs in batch:
        exercise = {"model": lesson.model, "language": lesson.language, **(question.secret.marking.request or {})}
        requests += [exercise | {"program": each} for each in (exercise["reference"], *programs)]
    replies = zip(requests, ask_browsers_python(requests, marking_packs(course).pieces()) if batch else [], strict=True)
    verdicts = []
    for lesson, question, programs in batch:
        if not next(replies)[1].get("correct"):
            cause, hint = "the reference does not pass its own exercise", "Run `bellmanlab check` to see why."
            raise InputError(cause, hint, path=lesson.path, line=question.line)
        verdicts.append([verdict_of(reply, request["function"]) for request, reply in islice(replies, len(programs))])
    return verdicts
