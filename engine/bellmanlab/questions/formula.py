"""A question that is answered with a formula in γ, which is right if it is the same rational function as the key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bellmanlab.errors import InputError
from bellmanlab.labs.display import native
from bellmanlab.model.numbers import parse_number
from bellmanlab.questions.premise import QuestionRequest
from bellmanlab.questions.rational import GAMMA, RationalFunction
from bellmanlab.questions.reading import tidied
from bellmanlab.questions.verdict import Verdict, VerdictReply
from bellmanlab.text import Text

MAX_DEPTH = 40
SPELLINGS = {
    r"\\left|\\right|\\[,;! ]": "",
    r"\\?gamma|[gɣΓ]|伽[马玛]": "γ",
    r"\\cdot|\\times|[×·⋅]": "*",
    r"\*\*": "^",
    r"\\[dt]?frac": "⁄",
    "÷": "/",
    r"[\[{【]": "(",
    r"[\]}】]": ")",
}
MIXED_NUMBER = re.compile(r"([\d.]*)\s*([¼-¾⅐-⅞])")  # 1½, or just ½, which is one number even after a / or a ^
TOKEN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|[A-Za-z]+|\S")


class FormulaReader:
    """Recursive descent, with the usual precedence. `2γ(1 - γ)` is a product."""

    def __init__(self, typed: str) -> None:
        text = tidied(MIXED_NUMBER.sub(r"(\1+\2)", typed)).rpartition("=")[2]
        for spelling, plain in SPELLINGS.items():
            text = re.sub(spelling, plain, text, flags=re.IGNORECASE)
        self.tokens = TOKEN.findall(text)[::-1]
        self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def takes(self, token: str) -> bool:
        return self.next == token and bool(self.tokens.pop())

    def refusal(self) -> InputError:
        hint = Text("Write a formula like (2 + 3γ)/(1 - γ^2). For γ you may type g or gamma.")
        if not self.next:
            return InputError(Text("The formula ends too soon."), hint)
        return InputError(Text("The formula cannot be read at “@text”.", text=self.next), hint)

    def whole(self) -> RationalFunction:
        value = self.sum()
        if self.next:
            raise self.refusal()
        return value

    def sum(self) -> RationalFunction:
        value = self.product()
        while self.next in ("+", "-"):
            value += self.product()  # The sign belongs to the next term.
        return value

    def product(self) -> RationalFunction:
        value, has_divided = self.factor(), False
        while self.next in ("*", "/", "γ", "(", "⁄"):
            if self.takes("/"):
                value, has_divided = value / self.factor(), True
            elif self.takes("*") or not has_divided:
                value, has_divided = value * self.factor(), False
            else:
                raise InputError(Text("Add brackets to show where the denominator ends."))
        return value

    def factor(self) -> RationalFunction:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.refusal()
        if self.takes("-"):
            value = -self.factor()
        elif self.takes("+"):
            value = self.factor()
        else:
            value = self.atom()
            if self.takes("^"):
                value **= self.factor()
        self.depth -= 1
        return value

    def atom(self) -> RationalFunction:
        if self.takes("γ"):
            return GAMMA
        if self.takes("⁄"):
            return self.bracketed() / self.bracketed()
        if re.match(r"\.?[0-9]", self.next):
            return RationalFunction.of(parse_number(self.tokens.pop()))
        return self.bracketed()

    def bracketed(self) -> RationalFunction:
        if self.takes("("):
            value = self.sum()
            if self.takes(")"):
                return value
        raise self.refusal()


def read_formula(typed: str) -> RationalFunction:
    """Raises `InputError`, with a message for the reader, if the text is no rational function of γ."""
    return FormulaReader(typed).whole()


def as_formula(value: object) -> RationalFunction:
    """An author's key: a number, an expression in `gamma`, a formula from SymPy, or one written as a string."""
    if isinstance(value := native(value), RationalFunction | int | float):
        return RationalFunction.of(value)
    return read_formula(str(value))


def mark_formula(typed: str, key: RationalFunction | None, mistakes: Sequence[RationalFunction] = ()) -> Verdict:
    """With no `key`, as in a hand-in, the formula is only read."""
    try:
        given = read_formula(typed)
    except InputError as problem:
        return Verdict.unreadable(problem)
    if key is None:
        return Verdict("saved", remark=Text("It is read as @formula.", formula=str(given)))
    if given == key:
        return Verdict("right")
    if given in mistakes:
        return Verdict("wrong", mistakes.index(given), str(given))
    return Verdict("wrong", None, str(given), Text("It is read as @formula.", formula=str(given)))


@dataclass(frozen=True, kw_only=True)
class FormulaRequest(QuestionRequest):
    """The key and the typical mistakes are formulas that the build worked out, perhaps with SymPy."""

    key: str = ""
    mistakes: Sequence[str] = ()


def formula(request: FormulaRequest) -> VerdictReply:
    key = read_formula(request.key) if request.key else None
    return request.reply(mark_formula(request.given, key, [read_formula(each) for each in request.mistakes]), key)
