"""The state of reading one question: its variant's names, and what a hand-in keeps from students."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, fields
from typing import Any, Self

from bellmanlab.errors import InputError
from bellmanlab.questions.expressions import evaluate, names_in
from bellmanlab.questions.values import canonical
from bellmanlab.questions.variants import Names, checked_variants
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.code import named_files
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.needs import BrowserNeeds, Rehearsal


@dataclass
class QuestionContext(CompileContext):
    """Every expression that is read through it knows the variant's names.

    Attributes:
        variants: The exercise's `:variants:` expression, or nothing.
        variant: The place of the variant that is being read.
        names: That variant's values.
        shown: The names that stand by themselves as figures in text that students see.
        private_files: The attachments of a hand-in's secret text.
    """

    variants: str = ""
    variant: int = 0
    names: Names = field(default_factory=dict)
    shown: set[str] = field(default_factory=set)
    private_files: dict[str, bytes] = field(default_factory=dict)
    is_secret: bool = False

    @classmethod
    def within(cls, outer: CompileContext, **own: Any) -> Self:
        return cls(**{each.name: getattr(outer, each.name) for each in fields(CompileContext) if each.init} | own)

    @property
    def hand_in(self) -> bool:
        return self.lesson.hand_in

    def value(self, expression: str, line: int) -> Any:
        if not self.is_secret and expression.strip() in self.names:
            self.shown.add(expression.strip())
        return self.value_with({}, expression, line)

    def value_with(self, more_names: Names, expression: str, line: int) -> Any:
        names = {**self.names, **more_names}

        def compute() -> object:
            with self.in_course():
                result = evaluate(expression, self.request().model, self.code.modules, names)
                return list(result) if isinstance(result, Iterator) else result

        with self.running(f"`{expression.strip()}`", line):
            if names_in(expression) & names.keys():
                files = named_files(self.code.folder, expression.strip())
                self.lesson.files_used |= files.keys()
                variant = id(self.names) if self.names else None  # The list of variants is itself kept by `once`.
                return self.once([expression, hash(tuple(files.values())), variant, list(more_names)], compute)
        return super().value(expression, line)

    def key(self, expression: str, line: int, **more_names: object) -> Any:
        """The value of an answer, of an option's key or of anything else that a hand-in keeps secret."""
        value = self.value_with(more_names, expression, line)
        if self.hand_in or more_names:  # No rehearsal in the browser will compute it again.
            second = next((each for each in self.at_end if isinstance(each, SecondOpinion)), None)
            if second is None:
                self.at_end.append(second := SecondOpinion())
            second.keys.append((self, expression, line, more_names, value))
        return value

    def read_secret(self, tokens: Tokens) -> Tokens:
        """Read feedback or a solution. In a hand-in, its files, anchors and widgets stay out of what is published."""
        lesson, was_secret, self.is_secret = self.lesson, self.is_secret, True
        if self.hand_in:
            self.lesson = copy(lesson)
            self.lesson.attachments, self.lesson.widgets, self.lesson.labs = self.private_files, [], []
            self.lesson.anchors = dict(lesson.anchors)  # A page lists its anchors, and a heading's spells its words.
        try:
            return self.read(tokens, gated=True)
        finally:
            self.lesson, self.is_secret = lesson, was_secret

    def premise(self, *sources: str) -> dict[str, Any]:
        """The fields with which a `QuestionRequest` can evaluate these expressions in the browser."""
        return {"modules": self.modules_in(self.variants, *sources), "variants": self.variants, "variant": self.variant}

    def needs_of(self, request: dict[str, Any], sources: list[str], line: int) -> BrowserNeeds:
        """For a request that evaluates these expressions, and that fails if its keys are not the build's."""
        used = [source for source in (self.variants, *sources) if source]
        return BrowserNeeds([Rehearsal(request, line)], request["modules"], used)


@dataclass(eq=False)
class SecondOpinion:
    """Computes a lesson's keys again with its modules imported afresh, as `report` will, and finds any that differ."""

    keys: list[tuple[QuestionContext, str, int, Names, object]] = field(default_factory=list)

    def __call__(self) -> None:
        first = self.keys[0][0]
        model, modules = first.request().model, first.code.modules
        variants: dict[str, list[Names]] = {"": [{}]}
        with imported_afresh(first), first.in_course():
            for context, expression, line, more_names, value in self.keys:
                with first.noting(line), first.running(f"`{expression.strip()}`", line):
                    if context.variants not in variants:
                        variants[context.variants] = checked_variants(evaluate(context.variants, model, modules))
                    names = {**variants[context.variants][context.variant], **more_names}
                    again = evaluate(expression, model, modules, names)
                    if canonical(list(again) if isinstance(again, Iterator) else again) != canonical(value):
                        hint = "A key must not depend on chance or the clock. For numbers that vary, use `:variants:`."
                        raise InputError("its value differs from one run to the next", hint)


@contextmanager
def imported_afresh(context: CompileContext) -> Iterator[None]:
    def unload() -> dict[str, Any]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] in context.code.modules}

    loaded = unload()
    try:
        yield
    finally:
        unload()
        sys.modules.update(loaded)
