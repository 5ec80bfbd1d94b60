"""The build's proof of a code exercise: the reference passes, the starter fails, and each mistake is told apart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from bellmanlab.errors import InputError
from bellmanlab_site.course.needs import CodeNeeds, Rehearsal, Reply
from bellmanlab_site.course.widgets.questions import Option

HEADROOM = 4  # A right program may take this many times the reference's steps.


class Listing(NamedTuple):
    """A program in a lesson, with the line of the file on which it starts."""

    source: str
    line: int


@dataclass(frozen=True)
class Proof:
    exercise: dict[str, Any]
    line: int
    reference: Listing
    starter: Listing
    mistakes: Sequence[Option]
    needs: CodeNeeds

    def rehearsals(self, published: dict[str, Any]) -> Iterator[Rehearsal]:
        """`published` is the request that the page has. In a hand-in, the reference must pass that one too."""
        yield self.marking(self.exercise, self.reference.source, self.check_reference)
        yield self.marking(self.exercise, self.starter.source, self.check_starter)
        for place, mistake in enumerate(self.mistakes):
            yield self.marking(self.exercise, mistake.key, partial(self.check_mistake, place))
        if published is not self.exercise:
            premise = {name: self.exercise[name] for name in ("variants", "variant")}
            premise["modules"] = sorted({*self.exercise["modules"], *published["modules"]})
            yield self.marking(published | premise, self.reference.source, self.check_reference)

    def marking(self, exercise: dict[str, Any], program: str, check: Callable[[Reply], None]) -> Rehearsal:
        limit = {"program_steps": exercise["steps"] // HEADROOM} if program is self.reference.source else {}
        return Rehearsal(exercise | limit | {"program": program}, self.line, check, self.needs, self.explain)

    def problem(self, cause: str, hint: str, line: int) -> InputError:
        variant = f", in variant {self.exercise['variant'] + 1}" if self.exercise["variants"] else ""
        return InputError(cause + variant, hint, line=line)

    def explain(self, cause: str, line: int | None) -> InputError:
        hint = "Check the reference, `:cases:` and `:check:`. The browser has NumPy and the standard library only."
        at = self.reference.line + line - 1 if line else self.line
        return self.problem(f"this fails in the browser: {cause.removesuffix('.')}", hint, at)

    def check_reference(self, verdict: Reply) -> None:
        if verdict["correct"]:
            return
        if (verdict.get("failure") or {}).get("kind") == "OutOfTime":
            cause = "the reference leaves too little time for a slower program"
            raise self.problem(cause, "Use smaller cases, or raise `:seconds:`.", self.reference.line)
        hint = "Correct it or `:check:`. Its results must not depend on chance, the clock or the machine."
        raise self.problem(f"the reference fails case {verdict.get('case', 0) + 1}", hint, self.reference.line)

    def check_starter(self, verdict: Reply) -> None:
        if verdict["correct"]:
            hint = "Take the answer out of it, or add a case that it fails."
            raise self.problem("the starter already passes every case", hint, self.starter.line)

    def check_mistake(self, place: int, verdict: Reply) -> None:
        line = self.mistakes[place].line
        if verdict["correct"]:
            hint = "Add a case on which it gives another result."
            raise self.problem("no case tells this mistake from the reference", hint, line)
        if "case" not in verdict:
            failure = verdict["failure"]
            cause = f"this mistake cannot be run: {failure['message'] or failure['advice']}"
            raise self.problem(cause, "It must define the function, as the reference does.", line)
        if verdict["mistake"] is None:
            raise self.problem("this mistake differs from run to run", "Take chance and the clock out of it.", line)
        if verdict["mistake"] != place:
            cause = f"no case tells this mistake from that on line {self.mistakes[verdict['mistake']].line}"
            raise self.problem(cause, "Add a case on which they differ, or keep one.", line)
