"""A question that is answered in the student's own words, such as a proof. The teacher reads it in the report."""

from dataclasses import dataclass

from bellmanlab.errors import InputError
from bellmanlab.questions.identity import identify
from bellmanlab.questions.verdict import Verdict
from bellmanlab_site.course.questions.context import QuestionContext
from bellmanlab_site.course.questions.kinds.kind import Kind, Source
from bellmanlab_site.course.widgets.questions import Question


@dataclass(kw_only=True, eq=False)
class FreeText(Question):
    kind = "free_text"
    is_long = True

    def mark(self, answer: str) -> Verdict:
        return Verdict("saved")


def read_free_text(source: Source, context: QuestionContext) -> FreeText:
    if source.evidence is not None:
        raise InputError("a prediction cannot be free text", "Ask for it in an exercise.")
    text, options = source.text_and_options(context, offered=False)
    if options:
        hint = "Move it into the solution. To start ordinary text with a bracket, write `&#91;`."
        raise InputError("free text has no typical mistakes", hint, line=options[0].line)
    return FreeText(text=text, identity=identify(None))


KIND = Kind(FreeText, read_free_text, flag="free-text")
