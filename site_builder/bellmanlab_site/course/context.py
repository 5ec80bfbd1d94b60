"""The state of reading one lesson, which the readers of its parts share."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, chdir, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display
from bellmanlab.labs.request import Request
from bellmanlab.questions.expressions import evaluate, names_in
from bellmanlab_site.course.anchors import Anchor, Tokens
from bellmanlab_site.course.book.notebook import Notebook, Output
from bellmanlab_site.course.book.tex import Macros
from bellmanlab_site.course.catalogues import Catalogue
from bellmanlab_site.course.code import CourseCode, named_files
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.normal_form import normalised
from bellmanlab_site.course.settings import Settings
from bellmanlab_site.markdown.directives import Directive
from bellmanlab_site.markdown.parser import parse_line
from bellmanlab_site.runtime.typesetter import Formula

THEOREMS = (
    *("definition", "theorem", "lemma", "proposition", "corollary", "example", "algorithm", "assumption", "axiom"),
    *("conjecture", "criterion", "observation", "property", "remark", "notation"),
)
QUESTIONS = ("predict", "part")
NUMBERED = {*THEOREMS, "equation", "predict", "exercise", "figure", "table", "listing"}


@dataclass
class CompileContext:
    lesson: Lesson
    code: CourseCode
    catalogue: Catalogue
    known: dict[str, Any]  # results so far, which every lesson and language shares
    walk: Callable[["CompileContext", Tokens], None]
    settings: Settings = field(default_factory=Settings)
    lesson_files: Collection[str] = ()
    reads_drafts: bool = True
    gated: bool = False
    searched: bool = True
    notebook: Notebook = field(default_factory=Notebook)  # empty, unless the lesson is one
    outputs: dict[int, list[Output]] = field(default_factory=dict)  # of its code cells, by line
    labelled_cells: dict[str, int] = field(default_factory=dict)  # their lines
    substitutions: dict[str, str] = field(default_factory=dict)
    macros: Macros = field(default_factory=dict)  # those that it has defined so far
    at_end: list[Callable[[], None]] = field(default_factory=list)  # to run once the whole lesson is read
    counts: Counter[str] = field(default_factory=Counter)

    def request(self) -> Request:
        """What every request from this lesson's page shares: its model and its language."""
        return Request(model_file=self.lesson.model, language=self.lesson.language, catalogue=self.catalogue)

    @property
    def display(self) -> Display:
        return self.request().display

    def report(self, line: int, cause: str, hint: str) -> None:
        self.lesson.problems.append(InputError(cause, hint, path=self.lesson.path, line=line))

    def note(self, line: int, words: str) -> None:
        """Tell the author of something that is no mistake."""
        self.lesson.notes.append(self.lesson.note(line, words))

    def places(self, path: str) -> tuple[str, ...]:
        """What a path may name: a file beside the lesson, or else one from the top of the course, as after a `/`."""
        path = path.replace("\\", "/")
        beside = [] if path.startswith("/") else [posixpath.join(posixpath.dirname(self.lesson.file), path)]
        return tuple(dict.fromkeys(map(posixpath.normpath, [*beside, path.lstrip("/")])))

    def find(self, path: str) -> str:
        """The file that a path in this lesson names, from the course's folder. The lesson now depends on it."""
        places = self.places(path)
        self.lesson.files_used.update(places)
        return next(filter(self.code.folder.has, places), places[0])

    def allow_options(self, directive: Directive, allowed: Collection[str]) -> None:
        for name in directive.options.keys() - set(allowed):
            self.report(directive.line_of(name), f"`{directive.name}` has no option `{name}`", nearest(name, allowed))

    @contextmanager
    def noting(self, line: int) -> Iterator[None]:
        """Note a problem and carry on after the block, so that one run reports them all."""
        try:
            yield
        except InputError as problem:
            self.lesson.problems.append(problem.at(self.lesson.path, line))

    @contextmanager
    def running(self, doing: str, line: int) -> Iterator[None]:
        """Whatever the author's Python raises becomes a problem with a place."""
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self.code.blame(error, doing).at(self.lesson.path, line) from None

    def in_course(self) -> AbstractContextManager[None]:
        """An expression names files from the course's folder, as it does in the browser."""
        return chdir(self.code.folder.root)

    def once(self, key: object, compute: Callable[[], Any]) -> Any:
        name = json.dumps([key, hash(json.dumps(self.lesson.model))])
        if name not in self.known:
            self.known[name] = compute()
        return self.known[name]

    def value(self, expression: str, line: int) -> Any:
        def compute() -> object:
            with self.in_course():
                result = evaluate(expression, self.request().model, self.code.modules)
            return list(result) if isinstance(result, Iterator) else result

        with self.running(f"`{expression.strip()}`", line):
            files = named_files(self.code.folder, expression.strip())
            self.lesson.files_used |= files.keys()
            return self.once([expression, hash(tuple(files.values()))], compute)

    def figure(self, expression: str, line: int) -> Any:
        self.lesson.figures.setdefault(normalised(expression), line)
        return self.value(expression, line)

    def modules_in(self, *expressions: str) -> list[str]:
        return sorted(self.code.modules.keys() & {name for each in expressions if each for name in names_in(each)})

    def formula(self, tex: str, display: bool, line: int) -> Formula:
        self.lesson.formulas.setdefault(formula := Formula(tex, display), []).append(line)
        return formula

    def _register(self, label: str, anchor: Anchor) -> Anchor:
        """Keep an anchor under its label, with another id in the page if a heading or an equation has that one."""
        lesson = self.lesson
        is_equation = anchor.kind == "equation"
        same_label = [each for each in lesson.labels.get(label, ()) if (each.kind == "equation") == is_equation]
        if earlier := lesson.anchors.get(label):
            if same_label or anchor.kind in QUESTIONS:  # Stored answers name a question by its id.
                cause = f"the id `{label}` is already used on line {(same_label or [earlier])[0].line}"
                self.report(anchor.line, cause, "Give each its own id.")
                return anchor
            anchor = replace(anchor, id=f"{'equation' if is_equation else 'target'}:{label}")
        lesson.labels.setdefault(label, []).append(anchor)
        return anchor

    def anchor(
        self, name: str, kind: str, line: int, title: Tokens | None = None, number: int | str | None = None
    ) -> Anchor:
        """Number and register something that can be linked to.

        Args:
            name: Its label. If this is empty, it takes an id from its kind.
            kind: Such as "theorem". Each kind is numbered by itself.
            line: Where it stands.
            title: What a reference shows if it has no number.
            number: A number of the author's own, or "" for none.
        """
        counter = kind if number is None else f"{kind}-own"
        self.counts[counter] += 1
        if number is None and kind == "equation" and re.fullmatch(r"\d[\d.-]*[a-z]?", name):  # as the prose cites it
            number = name
        elif number is None and kind in NUMBERED:
            number = self.counts[kind]
        anchor = Anchor(name or f"{counter}:{self.counts[counter]}", kind, line, number or None, title or [])
        anchor = self._register(name, anchor) if name else anchor
        self.lesson.anchors.setdefault(anchor.id, anchor)
        return anchor

    def alias(self, name: str, anchor: Anchor, line: int) -> Anchor:
        """A further label for something, which shows the same title and number."""
        if name == anchor.id and name in self.lesson.labels:
            return replace(anchor, id="")
        alias = self._register(name, replace(anchor, id=name, line=line))
        self.lesson.anchors.setdefault(alias.id, Anchor(alias.id, "target", line))
        return alias

    def read(self, tokens: Tokens, gated: bool = False, searched: bool = True) -> Tokens:
        """Read some tokens. Gated text is sealed in the page; it and text that is not `searched` stay out of search."""
        outer = self.gated, self.searched
        self.gated, self.searched = self.gated or gated, self.searched and searched
        try:
            self.walk(self, tokens)
        finally:
            self.gated, self.searched = outer
        return tokens

    def phrase(self, source: str, line: int) -> Tokens:
        return self.read(parse_line(source, line)) if source else []
