"""Mark a class's programs again. They run only in the browser's Python, under a Deno that has no permissions."""

from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.questions.verdict import Verdict
from bellmanlab_site.course.browser import marking_pieces
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.needs import Reply
from bellmanlab_site.course.questions.kinds.kind import Batch
from bellmanlab_site.runtime.rehearsal import ask_browsers_python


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
        exercise = {"model": lesson.model, "language": lesson.language, **vars(question)["exercise"]}
        requests += [exercise | {"program": each} for each in (exercise["reference"], *programs) if programs]
    replies = iter(ask_browsers_python(requests, marking_pieces(course)) if requests else [])
    verdicts = []
    for lesson, question, programs in batch:
        if programs and not next(replies).get("correct"):
            cause, hint = "the reference does not pass its own exercise", "Run `bellmanlab check` to see why."
            raise InputError(cause, hint, path=lesson.path, line=question.line)
        verdicts.append([verdict_of(next(replies), vars(question)["exercise"]["function"]) for _ in programs])
    return verdicts
