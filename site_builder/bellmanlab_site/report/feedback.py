"""A page for each student, which the teacher can send: their answers, the verdicts, and what to learn from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from markupsafe import Markup

from bellmanlab.labs.display import Display
from bellmanlab.questions.variants import own_variant
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.output.target import Target
from bellmanlab_site.output.templates import TEMPLATES
from bellmanlab_site.output.writer import Writer
from bellmanlab_site.report.marking import Answer, Script
from bellmanlab_site.report.matching import Item


def collected_hand_ins(scripts: Sequence[Script]) -> set[str]:
    """The hand-ins that most of the class has answered. A few may have begun the next, which must stay secret."""
    begun = (
        name for script in scripts for name in {item.lesson.name for item in script.counted if item.lesson.hand_in}
    )
    return {name for name, count in Counter(begun).items() if 2 * count > len(scripts)}


@dataclass
class FeedbackPages:
    """`hand_ins` are those whose verdicts and solutions may be given away. The others appear on no page."""

    course: Course
    language: str
    target: Target
    items: Sequence[Item]
    hand_ins: set[str]
    _html: dict[int, Markup] = field(default_factory=dict)

    def writer(self, lesson: Lesson | None = None) -> Writer:
        return Writer(self.course, self.language, self.target, lesson)

    def html(self, lesson: Lesson, tokens: Tokens) -> Markup:
        """Each text of the course is rendered once for the whole class."""
        if tokens and id(tokens[0]) not in self._html:
            self._html[id(tokens[0])] = self.writer(lesson).html(tokens)
        return self._html[id(tokens[0])] if tokens else Markup()

    def heading(self, item: Item) -> Markup:
        if id(item) not in self._html:
            name = Markup(self.writer(item.lesson).name_of(item.anchor))
            self._html[id(item)] = name + " " + self.html(item.lesson, item.anchor.title)
        return self._html[id(item)]

    def shown(self, script: Script) -> list[tuple[Item, int, Answer | None]]:
        """All of a hand-in, and what was answered of practice, each with the student's variant."""
        # A part with no answer is shown in the variant in which the exercise's other parts were answered.
        answered = {(item.lesson.name, item.anchor.id): answer.variant for item, answer in script.counted.items()}
        shown = []
        for item in self.items:
            lesson, answer = item.lesson, script.counted.get(item)
            if lesson.name in self.hand_ins if lesson.hand_in else answer:
                own = own_variant(min(script.student.owners), lesson.name, item.anchor.id, len(item.variants))
                shown.append(
                    (item, answer.variant if answer else answered.get((lesson.name, item.anchor.id), own), answer)
                )
        return shown

    def page(self, script: Script) -> bytes:
        shown = self.shown(script)
        page = TEMPLATES.get_template("feedback.html").render(
            pages=self,
            t=self.writer().t,
            display=Display(self.course.catalogues[self.language]),
            script=script,
            shown=shown,
            earned=sum((script.points(item) for item, _, _ in shown), Fraction(0)),
            possible=sum((item.question.points for item, _, _ in shown), Fraction(0)),
        )
        return page.encode()
