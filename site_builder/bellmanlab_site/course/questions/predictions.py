"""The `predict` directive."""

import json
from fractions import Fraction

from bellmanlab.errors import InputError
from bellmanlab.questions.verdict import UNSURE
from bellmanlab.worker.dispatch import perform
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.questions.context import QuestionContext
from bellmanlab_site.course.questions.kinds.kind import Source
from bellmanlab_site.course.questions.reader import check_options, points_of, read_question, required_id
from bellmanlab_site.course.widgets.questions import Prediction
from bellmanlab_site.markdown.directives import Directive


def read_premise(directive: Directive) -> dict[str, str] | None:
    if "premise" not in directive.options:
        return None
    pairs = [setting.partition("=") for setting in directive.options["premise"].split()]
    if not all(equals for _, equals, _ in pairs):
        hint = "Write them like `gamma=4/5 view=rounds`."
        raise InputError("a premise is a list of settings", hint, line=directive.line_of("premise"))
    return {name: value for name, _, value in pairs}


def read_prediction(directive: Directive, outer: CompileContext) -> Prediction:
    context = QuestionContext.within(outer)
    check_options(directive, ("evidence", "premise", "title"), context)
    title = context.phrase(directive.options.get("title", ""), directive.line_of("title"))
    anchor = context.anchor(required_id(directive), "predict", directive.line, title)
    if evidence := directive.options.get("evidence"):
        context.value_with({}, evidence, directive.line_of("evidence"))
    question = read_question(anchor.id, Source(directive, directive.body), context, [])
    question.premise, question.points = read_premise(directive), points_of(directive) or Fraction(0)
    if question.request and not context.hand_in:
        with context.running("the evidence", directive.line_of("evidence")), context.in_course():
            sent = {"model": context.lesson.model, "language": context.lesson.language, "given": UNSURE}
            json.dumps(perform(question.request | sent, context.catalogue))
    context.lesson.predictions.append(prediction := Prediction(anchor, question, context.private_files))
    return prediction


DIRECTIVES = {"predict": read_prediction}
