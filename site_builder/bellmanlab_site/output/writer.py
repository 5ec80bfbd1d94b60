"""What templates call to write one page: its words, its formulas and its sealed parts."""

import base64
import json
import re
from dataclasses import dataclass

from markupsafe import Markup

from bellmanlab.labs.display import Rich
from bellmanlab.text import BLANK
from bellmanlab_site.course.anchors import Anchor, Tokens
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.widgets.questions import Exercise, Question
from bellmanlab_site.markdown.parser import PARSER
from bellmanlab_site.output.renderer import RENDERER
from bellmanlab_site.output.target import Target
from bellmanlab_site.output.templates import TEMPLATES
from bellmanlab_site.runtime.packs import compress
from bellmanlab_site.runtime.typesetter import Formula

ANNOTATION = re.compile(r"<annotation .*?</annotation>|</?semantics>| xmlns=\"[^\"]*MathML\"", re.DOTALL)


@dataclass(frozen=True)
class Writer:
    """Writes one page for one target. Templates reach everything else through it."""

    course: Course
    language: str
    target: Target
    lesson: Lesson | None = None

    def t(self, template: str, **values: object) -> str:
        words = self.course.catalogues[self.language].get(template, template)
        return BLANK.sub(lambda blank: str(values.get(blank[1], blank[0])), words)

    def html(self, tokens: Tokens) -> Markup:
        return Markup(RENDERER.render(tokens, PARSER.options, {"writer": self}))

    def maths(self, formula: Formula) -> Markup:
        assert self.lesson
        html = self.lesson.typeset.result()[formula]["html"]
        if self.target.kind == "unscripted":  # MathML alone is a tenth of the size, and this copy is not compressed.
            html = ANNOTATION.sub("", html[html.index("<math") : html.index("</math>") + len("</math>")])
        return Markup(html)

    def rich(self, runs: Rich) -> Markup:
        return Markup().join(
            run if isinstance(run, str) else self.maths(Formula(run["tex"], run["display"])) for run in runs
        )

    def seal(self, contents: object) -> str:
        """Unreadable in the page source and to search, until the page opens it. Not a secret."""
        if self.target.kind == "unscripted":
            return ""
        return base64.b64encode(compress(json.dumps(contents, ensure_ascii=False), 6)).decode()

    def identity(self, question: Question, name: str) -> dict[str, object]:
        """A question of the lesson `name`, as the reader's record knows it."""
        wordings = self.course.wordings(name, question.id)
        return {"page": name, "id": question.id, "wording": question.wording, "wordings": wordings}

    def progress(self, lesson: Lesson) -> dict[str, object]:
        return {
            "predictions": [self.identity(each.question, lesson.name) for each in lesson.predictions],
            "exercises": [
                [self.identity(part, lesson.name) for part in each.parts] for each in lesson.exercises if each.parts
            ],
        }

    def help(self, exercise: Exercise) -> str:
        return self.seal(
            {"hints": [self.html(hint) for hint in exercise.hints], "solution": self.html(exercise.solution)}
        )

    def feedback(self, question: Question, place: int) -> Markup:
        """What is said of an option. A typical mistake is never offered, so its label is part of that."""
        option = question.options[place]
        return self.html(option.feedback if question.is_choice else option.label + option.feedback)

    def key(self, question: Question) -> str:
        feedback = [self.feedback(question, place) for place in range(len(question.options))]
        return self.seal({"request": question.request, "feedback": feedback, "premise": question.premise})

    def name_of(self, anchor: Anchor) -> str:
        return str(TEMPLATES.get_template("widgets/text.html").module.name_of(self, anchor))  # type: ignore[attr-defined]
