"""A question that is answered with a formula in γ."""

import re
from dataclasses import dataclass, replace

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Rich
from bellmanlab.questions.formula import as_formula, mark_formula
from bellmanlab.questions.identity import identify
from bellmanlab.questions.rational import GAMMA, RationalFunction
from bellmanlab.questions.verdict import Verdict
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.directives.inline import register_formulas
from bellmanlab_site.course.normal_form import normalised
from bellmanlab_site.course.questions.source import Source
from bellmanlab_site.course.widgets.questions import Kind, Marking, Public, Secret

KIND = Kind("formula", flag="formula", options=("answer",))


@dataclass(frozen=True)
class FormulaKey:
    answer: RationalFunction
    mistakes: list[RationalFunction]

    def mark(self, given: str) -> Verdict:
        return mark_formula(given, self.answer, self.mistakes)


def written(formula: RationalFunction, context: CompileContext, line: int) -> Rich:
    sides = [re.sub(r"\^(\d+)", r"^{\1}", side.strip("()")) for side in str(formula).split("/")]
    tex = r"\dfrac{{{}}}{{{}}}".format(*sides) if len(sides) == 2 else sides[0]
    runs: Rich = [{"tex": tex.replace("γ", r"\gamma "), "display": False}]
    register_formulas(runs, context, line)
    return runs


def formula_key(expression: str, line: int, context: CompileContext) -> RationalFunction:
    value = context.expressions.key(expression, line, gamma=GAMMA)
    try:
        return as_formula(value)
    except InputError as problem:
        hint = "Write a ratio of polynomials in `gamma`, like `2 / (1 - gamma)`."
        raise InputError(f"`{value}` is no formula in γ: {problem.cause}", hint, line=line) from None


def read(source: Source, context: CompileContext) -> tuple[Public, Secret]:
    if source.evidence is not None:
        raise InputError("a prediction cannot be a formula", "Ask for it in an exercise.")
    text, options = source.text_and_options(context, offered=False)
    expression, line = source.answer
    key = formula_key(expression, line, context)
    mistakes = [formula_key(option.key, option.line, context) for option in options]
    if key in mistakes:
        place = options[mistakes.index(key)].line
        raise InputError("this typical mistake equals the answer", "Correct its key.", line=place)
    sources = [expression, *(option.key for option in options)]
    request = {"operation": "question.formula"}
    return Public(text, marking=Marking(request)), Secret(
        identify(str(key)),
        FormulaKey(key, mistakes),
        Marking(request | {"key": str(key), "mistakes": list(map(str, mistakes))}),
        [
            replace(option, value=written(value, context, option.line))
            for option, value in zip(options, mistakes, strict=True)
        ],
        written_answer=written(key, context, line),
        sources=sources,
        claim=list(map(normalised, sources)),
    )
