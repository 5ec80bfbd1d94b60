"""A question that is answered by choosing an option."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass

from bellmanlab.errors import InputError
from bellmanlab.labs.controls import as_meant, is_rounded
from bellmanlab.labs.display import Display, native
from bellmanlab.questions.choice import mark_choice
from bellmanlab.questions.identity import identify
from bellmanlab.questions.values import canonical, matching
from bellmanlab.questions.verdict import Verdict
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.directives.inline import written
from bellmanlab_site.course.normal_form import normalised
from bellmanlab_site.course.questions.context import QuestionContext
from bellmanlab_site.course.questions.kinds.kind import Kind, Source
from bellmanlab_site.course.widgets.questions import Option, Question
from bellmanlab_site.markdown.parser import plain_text

EXACTLY = 'Compute it exactly, with numbers like `Fraction("0.9")`.'
VERDICTS = {"correct", "incorrect", "wrong"}
YES_OR_NO = re.compile(r"(?i)(yes|no|true|false|correct|incorrect|wrong)\b|[是否对错不能会有没正]")


@dataclass(kw_only=True, eq=False)
class Choice(Question):
    kind = "choice"

    right: int  # the place of the right option
    right_key: object

    def mark(self, answer: str) -> Verdict:
        return mark_choice(answer, self.right)

    def advice(self, option: int) -> Tokens:
        return self.options[option].feedback


def rounding_in(answer: object) -> object:
    """A float in the answer that no key or reader will match, such as 1 / (1 - 0.9)."""
    value = native(answer)
    items = (
        value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple | Set) else [value]
    )
    return next((item for item in items if is_rounded(as_meant(item))), None)


def right_option(answer: object, keys: list[object], options: list[Option], line: int, context: QuestionContext) -> int:
    if len(options) < 2:
        raise InputError("a question needs at least two options", "List them like `- [5] Five`.", line=line)
    for option in options:
        if not option.label[0].content:
            raise InputError("this option has no words", "Write them after the key: `- [5] Five`.", line=option.line)
    with context.running("comparing the keys with the answer", line):
        found = matching(answer, keys)
    shown = Display().plain(answer)
    if not found and (rounded := rounding_in(answer)):
        raise InputError(f"no option's key equals the answer, which holds the float {rounded}", EXACTLY, line=line)
    if not found:
        raise InputError(
            f"no option's key equals the answer, which is {shown}", "Correct the key or the answer.", line=line
        )
    if len(found) > 1:
        cause = (
            f"the options on lines {options[found[0]].line} and {options[found[1]].line} both equal the answer, {shown}"
        )
        raise InputError(cause, "Exactly one key must match.", line=options[found[1]].line)
    return found[0]


def check_distinct(values: list[str], options: list[Option], context: QuestionContext) -> None:
    """Two wrong options may share a key, such as `[False]`, but not by accident in one variant, nor in a hand-in."""
    first: dict[str, Option] = {}
    for value, option in zip(values, options, strict=True):
        twin = first.setdefault(value, option)
        if twin is not option and (context.hand_in or (context.variants and twin.key != option.key)):
            cause = f"the options on lines {twin.line} and {option.line} have the same key"
            raise InputError(cause, "Give each option a key that says what the option says.", line=option.line)


def check_neutral(keys: list[object], options: list[Option]) -> None:
    """A hand-in ships a digest of each key, and a short key can be guessed. So none may mean "right" or "wrong"."""
    for key, option in zip(keys, options, strict=True):
        is_verdict = str(key).lower() in VERDICTS or isinstance(key, bool)
        if is_verdict and not YES_OR_NO.match(plain_text(option.label).strip()):
            hint = 'Give it a key that says what the option says, like `["travel"]`, or start it with Yes or No.'
            raise InputError("in a hand-in, this key could give the answer away", hint, line=option.line)


def read_choice(source: Source, context: QuestionContext) -> Choice:
    text, options = source.text_and_options(context, offered=True)
    expression, line = source.answer
    answer = context.key(expression, line)
    keys = [context.key(option.key, option.line) for option in options]
    right = right_option(answer, keys, options, line, context)
    check_distinct(expected := list(map(canonical, keys)), options, context)
    if context.hand_in:
        check_neutral(keys, options)
    sources = [expression, source.evidence or "", *(option.key for option in options)]
    question = Choice(
        text=text,
        options=options,
        identity=identify(keys[right], keys),
        key_sources=sources,
        claim=list(map(normalised, sources)),
        written_answer=written(answer, context, line),
        right=right,
        right_key=keys[right],
    )
    if not context.hand_in:
        question.request = {
            "operation": "question.choice",
            "answer": expression,
            "keys": [option.key for option in options],
            "expected": expected,
            "right": right,
            "evidence": source.evidence,
            **context.premise(*sources),
        }
        question.needs = context.needs_of(question.request | {"given": "0"}, sources, source.directive.line)
    return question


KIND = Kind(Choice, read_choice, flag="choices", options=("answer",))
