"""Predictions and exercises. Each key is checked against the engine as it is read."""

import json
from collections.abc import Iterable, Mapping, Set
from typing import Any

from markdown_it.token import Token

from bellmanlab.errors import InputError
from bellmanlab.labs.controls import as_meant, is_rounded
from bellmanlab.labs.display import Display, native
from bellmanlab.labs.downloads import exact_data
from bellmanlab.model.numbers import parse_number
from bellmanlab.questions.marking import agrees, expected_form, matching, shaped_like
from bellmanlab.worker.dispatch import perform
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.gated import awaited
from bellmanlab_site.course.inline import written
from bellmanlab_site.course.options import split_options
from bellmanlab_site.course.widgets.questions import Exercise, Option, Prediction, Question
from bellmanlab_site.markdown.directives import Directive
from bellmanlab_site.markdown.parser import parse_line
from bellmanlab_site.runtime.cache import digest

PART_OPTIONS = ("answer", "within", "choices")
EXACTLY = 'Compute it exactly, with numbers like `Fraction("0.9")`.'


def rounding_in(answer: object) -> object:
    """A float in the answer that no key or reader will match, such as 1 / (1 - 0.9)."""
    value = native(answer)
    items = (
        value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple | Set) else [value]
    )
    return next((item for item in items if is_rounded(as_meant(item))), None)


def right_option(answer: object, keys: list[object], options: list[Option], line: int, context: CompileContext) -> int:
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


def shape_of(form: object) -> object:
    return len(form) if isinstance(form, tuple) else "set" if isinstance(form, frozenset) else "one"


def check_mistakes(answer: object, keys: list[object], options: list[Option], within: str, line: int) -> None:
    form, tolerance = expected_form(answer), parse_number(within or 0)
    if tolerance < 0:
        raise InputError("`:within:` cannot be negative", "Write it like `:within: 0.01`.")
    if not tolerance and (rounded := rounding_in(answer)):
        raise InputError(f"no reader will type the float {rounded}", f"{EXACTLY} Or add `:within: 0.01`.", line=line)
    for key, option in zip(keys, options, strict=True):
        mistake = expected_form(shaped_like(answer, key))
        if shape_of(mistake) != shape_of(form):
            hint = "Give its key the answer's form. To start ordinary text with a bracket, write `&#91;`."
            raise InputError("no reader can type this typical mistake", hint, line=option.line)
        if agrees(mistake, form, tolerance):
            hint = "Correct its key; or, to offer these as options, add `:choices:`."
            raise InputError("this typical mistake equals the answer", hint, line=option.line)


def source_of(tokens: Iterable[Token]) -> str:
    inner = (token.meta["directive"] if token.type == "directive" else token for token in tokens)
    return " ".join(each.content if isinstance(each, Token) else each.argument + source_of(each.body) for each in inner)


def wording_of(tokens: Iterable[Token], answer: object) -> str:
    """Identifies a question as it was asked. Stored answers carry it, so this recipe must never change."""
    return digest("".join(source_of(tokens).split()), json.dumps(exact_data(answer)))


def read_question(
    name: str, directive: Directive, body: Tokens, context: CompileContext, preamble: Iterable[Token] = ()
) -> Question:
    is_choice = directive.name == "predict" or "choices" in directive.options
    text, options = split_options(body)
    context.read(text)
    for option in options:
        context.read(option.label, gated=not is_choice)
        context.read(option.feedback, gated=True)
    if not (expression := directive.options.get("answer")):
        raise InputError(f"`{directive.name}` needs an `:answer:`", "Give the expression that computes it.")
    line = directive.line_of("answer")
    answer = context.value(expression, line)
    keys = [context.value(option.key, option.line) for option in options]
    evidence, within = directive.options.get("evidence", ""), directive.options.get("within", "")
    request: dict[str, Any] = {
        "operation": "question.choice" if is_choice else "question.typed",
        "answer": expression,
        "keys": [option.key for option in options],
        "evidence": evidence,
        "within": within,
    }
    right = right_option(answer, keys, options, line, context) if is_choice else None
    if not is_choice:
        check_mistakes(answer, keys, options, within, line)
    with context.running("the evidence", directive.line_of("evidence")):
        request["modules"] = context.modules_in(expression, evidence, *request["keys"])
        if is_choice:
            with context.in_course():
                json.dumps(perform(context.request(**request).fields, context.catalogue))
    offered = [token for option in options if is_choice for token in option.label]
    wording = wording_of([*preamble, *text, *offered], keys[right] if right is not None else expected_form(answer))
    return Question(
        name, directive.line, text, options, request, answer, keys, written(answer, context, line), right, wording
    )


def required_id(directive: Directive) -> str:
    name = directive.options.get("label") or directive.argument
    if not name or len(name.split()) > 1:
        raise InputError(f"`{directive.name}` needs a one-word id", f"Write `:::{{{directive.name}}} short-name`.")
    return name


def read_prediction(directive: Directive, context: CompileContext) -> Prediction:
    context.allow_options(directive, ("answer", "evidence", "premise", "title"))
    title = context.phrase(directive.options.get("title", ""), directive.line_of("title"))
    anchor = context.anchor(required_id(directive), "predict", directive.line, title)
    question = read_question(anchor.id, directive, directive.body, context)
    if "premise" in directive.options:
        pairs = [setting.partition("=") for setting in directive.options["premise"].split()]
        if not all(equals for _, equals, _ in pairs):
            hint = "Write them like `gamma=4/5 view=rounds`."
            raise InputError("a premise is a list of settings", hint, line=directive.line_of("premise"))
        question.premise = {name: value for name, _, value in pairs}
    context.lesson.predictions.append(prediction := Prediction(anchor, question))
    return prediction


def all_words(directive: Directive) -> Tokens:
    """Of a hint or a solution, which may start on the line of its fence."""
    if not directive.argument:
        return directive.body
    first = parse_line(directive.argument, directive.line)
    return [Token("paragraph_open", "p", 1), *first, Token("paragraph_close", "p", -1), *directive.body]


def read_exercise(directive: Directive, context: CompileContext) -> Exercise:
    context.allow_options(directive, ("title", "label", "after", *PART_OPTIONS))
    name = required_id(directive)
    title = directive.options.get("title") or (directive.argument if "label" in directive.options else "")
    anchor = context.anchor(name, "exercise", directive.line, context.phrase(title, directive.line))
    inner: dict[str, list[Directive]] = {"part": [], "hint": [], "solution": []}
    text = []
    for token in directive.body:
        if token.type == "directive" and (child := token.meta["directive"]).name in inner:
            context.allow_options(child, PART_OPTIONS if child.name == "part" else ())
            inner[child.name].append(child)
        else:
            text.append(token)
    parts = []
    if "answer" in directive.options or any("key" in token.meta for token in text):
        with context.noting(directive.line):
            parts.append(read_question(name, directive, text, context))
        text = []
    context.read(text)
    for number, part in enumerate(inner["part"], 1):
        with context.noting(part.line):
            part_id = context.anchor(f"{name}.{part.argument or number}", "part", part.line).id
            parts.append(read_question(part_id, part, part.body, context, text))
    hints = [context.read(all_words(hint), gated=True) for hint in inner["hint"]]
    solution = context.read([token for each in inner["solution"] for token in all_words(each)], gated=True)
    context.lesson.exercises.append(
        exercise := Exercise(anchor, text, parts, hints, solution, awaited(directive, context))
    )
    return exercise


DIRECTIVES = {"predict": read_prediction, "exercise": read_exercise}
