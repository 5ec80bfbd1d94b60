"""Compare a chosen option, or what a reader typed, with an answer that the engine has computed."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from fractions import Fraction

from bellmanlab.errors import InputError
from bellmanlab.labs.controls import as_meant
from bellmanlab.labs.display import native
from bellmanlab.model.numbers import parse_number, plain_symbols
from bellmanlab.model.views import Tied
from bellmanlab.text import Text

SEPARATORS = re.compile(r"\s*[,;、]\s*")
INFINITY = re.compile(r"(?:(?P<minus>[-负])|[+正])?\s*(?:∞|inf(?:inity)?|无穷大?)")
MAX_TYPED_LENGTH = 500


def comparable(value: object) -> object:
    """One form for equal answers: 0.8 is 4/5, and a list is a tuple."""
    match value := as_meant(native(value)):
        case bool():
            return ("truth", value)  # so that the key [1] does not match True
        case int() | float():
            return value if value in (float("inf"), float("-inf")) else parse_number(value)
        case Set() | Tied():
            return frozenset(map(comparable, value))
        case Mapping():
            return {key: comparable(item) for key, item in value.items()}
        case list() | tuple():
            return tuple(map(comparable, value))
    return value


def shaped_like(answer: object, key: object) -> object:
    """Beside tied actions, a name or a list of names is a set of them."""
    if isinstance(answer, Tied) and isinstance(key, str | list | tuple):
        return {key} if isinstance(key, str) else set(key)
    return key


def matching(answer: object, keys: Sequence[object]) -> list[int]:
    """The options whose key equals the answer. A set as the key matches those items in any order."""
    forms, answer = [comparable(shaped_like(answer, key)) for key in keys], comparable(answer)
    return [
        place
        for place, key in enumerate(forms)
        if key == (frozenset(answer) if isinstance(key, frozenset) and isinstance(answer, tuple) else answer)
    ]


def expected_form(answer: object) -> object:
    """The answer as a reader would type it: a mapping stands for its values, in order."""
    answer = native(answer)
    form = comparable(tuple(answer.values()) if isinstance(answer, Mapping) else answer)
    items = form if isinstance(form, tuple | frozenset) and not isinstance(answer, bool) else [answer]
    if not all(isinstance(item, Fraction | int | float | str) for item in items):
        raise InputError(
            f"a reader cannot type an answer like {answer!r}",
            "Use a number, a name, or a list or set of them; or add `:choices:` and list the options.",
        )
    return form


def folded(text: str) -> str:
    return plain_symbols(text).casefold()


def split_values(text: str, form: Collection[object], known: Collection[str]) -> list[str]:
    """A space parts values too, unless it is within the only one, as in "go left" or "1 1/2"."""
    names = [folded(each) for each in form if isinstance(each, str)]
    if (len(form) == 1 and isinstance(form, tuple)) or text in known or text in names:
        return SEPARATORS.split(text)
    if len(names) == len(form) and "/" not in "".join(names):
        text = text.replace("/", ",")  # as a policy is written
    return SEPARATORS.split(text) if SEPARATORS.search(text) else text.split()


def read_typed(typed: str, form: object, names: Iterable[Mapping[str, str]]) -> object:
    """Read what was typed in the shape of the expected answer. A name may be given in any language."""
    text = folded(typed)
    if not text or len(text) > MAX_TYPED_LENGTH:
        raise InputError(Text("Type an answer of at most @count characters.", count=MAX_TYPED_LENGTH))
    spellings = {folded(shown): name for language in names for name, shown in language.items()}

    def read(text: str, examples: Sequence[object]) -> object:
        if any(isinstance(example, Fraction | float) for example in examples):
            endless = INFINITY.fullmatch(text)
            return float("-inf" if endless["minus"] else "inf") if endless else parse_number(text)
        own = {folded(example): example for example in examples if isinstance(example, str)}
        return own.get(text) or spellings.get(text) or text

    if isinstance(form, tuple) and form[:1] == ("truth",):
        if text not in ("yes", "true", "是", "no", "false", "否"):
            raise InputError(Text("Answer yes or no."))
        return comparable(text in ("yes", "true", "是"))
    if not isinstance(form, tuple | frozenset):
        return read(text, [form])
    parts = split_values(text.strip("()[]{} "), form, spellings)
    if isinstance(form, frozenset):
        return frozenset(read(part, list(form)) for part in parts)
    if len(parts) != len(form):
        raise InputError(Text("Give @count values, separated by commas.", count=len(form)))
    return tuple(read(part, [example]) for part, example in zip(parts, form, strict=True))


def agrees(given: object, expected: object, within: Fraction) -> bool:
    if isinstance(given, tuple) and isinstance(expected, tuple) and len(given) == len(expected):
        return all(agrees(one, other, within) for one, other in zip(given, expected, strict=True))
    if isinstance(given, Fraction) and isinstance(expected, Fraction):
        return abs(given - expected) <= within
    return given == expected


def nearly(given: object, expected: object) -> bool:
    """Whether a wrong answer looks like the right one rounded."""
    if isinstance(given, tuple) and isinstance(expected, tuple):
        return all(nearly(one, other) for one, other in zip(given, expected, strict=True))
    if isinstance(given, Fraction) and isinstance(expected, Fraction) and expected.denominator > 1:
        return abs(given - expected) <= abs(expected) / 200
    return given == expected


def verdict(
    typed: str, answer: object, mistakes: Sequence[object], within: Fraction, names: Iterable[Mapping[str, str]]
) -> dict[str, object]:
    form = expected_form(answer)
    given = read_typed(typed, form, names)
    if agrees(given, form, within):
        return {"correct": True}
    forms = (expected_form(shaped_like(answer, mistake)) for mistake in mistakes)
    recognised = (place for place, mistake in enumerate(forms) if agrees(given, mistake, within))
    return {"correct": False, "mistake": next(recognised, None), "rounded": not within and nearly(given, form)}
