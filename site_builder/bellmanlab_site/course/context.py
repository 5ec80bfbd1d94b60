"""The state of reading one lesson, which the readers of its parts share."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, chdir, contextmanager
from dataclasses import dataclass, field
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display
from bellmanlab.labs.requests import Request
from bellmanlab.questions.expressions import evaluate, names_in
from bellmanlab_site.course.anchors import Anchor, Tokens
from bellmanlab_site.course.catalogues import Catalogue
from bellmanlab_site.course.code import CourseCode, named_files
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.normal_form import normalised
from bellmanlab_site.markdown.directives import Directive
from bellmanlab_site.markdown.parser import parse_line
from bellmanlab_site.runtime.typesetter import Formula

NUMBERED = {"definition", "theorem", "lemma", "proposition", "corollary", "example", "equation", "predict", "exercise"}


@dataclass
class CompileContext:
    lesson: Lesson
    code: CourseCode
    catalogue: Catalogue
    known: dict[str, Any]  # results so far, which every lesson and language shares
    walk: Callable[["CompileContext", Tokens], None]
    gated: bool = False
    at_end: list[Callable[[], None]] = field(default_factory=list)  # to run once the whole lesson is read
    counts: Counter[str] = field(default_factory=Counter)

    def request(self, **fields: object) -> Request:
        return Request({"model": self.lesson.model, "language": self.lesson.language, **fields}, self.catalogue)

    @property
    def display(self) -> Display:
        return self.request().display

    def report(self, line: int, cause: str, hint: str) -> None:
        self.lesson.problems.append(InputError(cause, hint, path=self.lesson.path, line=line))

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

    def anchor(self, name: str, kind: str, line: int, title: Tokens | None = None) -> Anchor:
        """Number and register something. Without a name, it takes one from its kind."""
        self.counts[kind] += 1
        name = name or f"{kind}:{self.counts[kind]}"
        is_own_number = kind == "equation" and re.fullmatch(r"\d[\d.-]*[a-z]?", name)  # as the prose cites it
        number = name if is_own_number else self.counts[kind] if kind in NUMBERED else None
        anchor = Anchor(name, kind, line, number, title or [])
        if (earlier := self.lesson.anchors.setdefault(name, anchor)) is not anchor:
            self.report(line, f"the id `{name}` is already used on line {earlier.line}", "Give each its own id.")
        return anchor

    def read(self, tokens: Tokens, gated: bool = False) -> Tokens:
        outer, self.gated = self.gated, self.gated or gated
        try:
            self.walk(self, tokens)
        finally:
            self.gated = outer
        return tokens

    def phrase(self, source: str, line: int) -> Tokens:
        return self.read(parse_line(source, line)) if source else []
