"""A question that is answered by typing a number, a name, or a list or set of them."""

from dataclasses import asdict, replace
from fractions import Fraction

from bellmanlab.errors import InputError
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import parse_number
from bellmanlab.questions.identity import identify
from bellmanlab.questions.typed import TypedKey, as_typed, items_of
from bellmanlab.questions.values import canonical
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.directives.inline import written
from bellmanlab_site.course.normal_form import normalised
from bellmanlab_site.course.questions.answer_1 import answer_1
from bellmanlab_site.course.questions.kinds.choice import EXACTLY, rounding_in
from bellmanlab_site.course.questions.source import Source, marked_by
from bellmanlab_site.course.widgets.questions import Kind, Marking, Option, Public, Secret
from bellmanlab_site.markdown.directives import Directive

KIND = Kind("typed", flag="typed", options=("answer", "within", "exact"))


def tolerance_of(directive: Directive) -> Fraction | None:
    if within := directive.options.get("within"):
        if "exact" in directive.options:
            raise InputError("`:exact:` and `:within:` contradict each other", "Keep one.")
        if (tolerance := parse_number(within)) < 0:
            raise InputError("`:within:` cannot be negative", "Write it like `:within: 0.01`.")
        return tolerance
    return Fraction(0) if "exact" in directive.options else None


def size_of(form: object) -> object:
    return len(form) if isinstance(form, tuple) else "set" if isinstance(form, frozenset) else "one"


def check_key(key: TypedKey, answer: object, options: list[Option], line: int) -> None:
    size = size_of(key.form)
    if not key.within and (rounded := rounding_in(answer)):
        raise InputError(f"no reader will type the float {rounded}", f"{EXACTLY} Or add `:within: 0.01`.", line=line)
    for mistake, option in zip(key.mistake_forms, options, strict=True):
        if size_of(mistake) != size:
            hint = "Give its key the answer's form. To start ordinary text with a bracket, write `&#91;`."
            raise InputError("no reader can type this typical mistake", hint, line=option.line)
        if key.agrees(items_of(mistake), key.form):
            hint = "Correct its key; or, to offer these as options, add `:choices:`."
            raise InputError("this typical mistake equals the answer", hint, line=option.line)


def read(source: Source, context: CompileContext) -> tuple[Public, Secret]:
    text, options = source.text_and_options(context, offered=False)
    expression, line = source.answer
    answer = context.expressions.key(expression, line)
    mistakes = [context.expressions.key(option.key, option.line) for option in options]
    within, own_model = tolerance_of(source.directive), context.expressions.variant.names.get("model")
    key = TypedKey.of(
        answer, mistakes, within, context.request().model, own_model if isinstance(own_model, MDP) else None
    )
    check_key(key, answer, options, line)
    sources = [expression, source.evidence or "", *(option.key for option in options)]
    fields = {
        "answer": expression,
        "keys": sources[2:],
        "expected": [canonical(as_typed(value)) for value in (answer, *mistakes)],
        "within": "" if within is None else str(within),
        "evidence": source.evidence,
    }
    return Public(text, marking=Marking({"operation": "question.readable", "shape": asdict(key.shape)})), Secret(
        identify(as_typed(answer)),
        key,
        marked_by("question.typed", fields, sources, context),
        [
            replace(option, value=written(value, context, option.line))
            for option, value in zip(options, mistakes, strict=True)
        ],
        written_answer=written(answer, context, line),
        sources=sources,
        claim=(list(map(normalised, sources)), within),
        answer_1=answer_1(key.form),
    )
