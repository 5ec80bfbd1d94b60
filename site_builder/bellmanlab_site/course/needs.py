"""What a widget needs from the browser's Python. `course/browser.py` packs it and rehearses it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

Reply = dict[str, Any]


@dataclass(frozen=True)
class Rehearsal:
    """A request that the build puts to the browser's Python. A reply with `problems` fails the build.

    Attributes:
        request: As the page would send it. Where it has none, the lesson's `model` and English are added.
        line: Where a failure is reported.
        check: Looks at the reply, and raises `InputError` if it is wrong.
    """

    request: Mapping[str, Any]
    line: int
    check: Callable[[Reply], None] | None = None


@dataclass(frozen=True)
class BrowserNeeds:
    """Everything named here is published, so leave out what must stay secret.

    Attributes:
        rehearsals: The requests that prove that the widget works.
        modules: The course's modules that it imports. What they import, and the data files that they name, follow.
        sources: Python that the page will run. The course's modules that it imports and files that it names follow.
        runs_readers_code: Whether readers write Python in it, and so need all of the standard library and NumPy.
        secret: What its `code.` rehearsals need besides. This alone is not published.
    """

    rehearsals: Sequence[Rehearsal] = ()
    modules: Collection[str] = ()
    sources: Collection[str] = ()
    runs_readers_code: bool = False
    secret: "BrowserNeeds | None" = None


@runtime_checkable
class UsesPython(Protocol):
    """A widget that sends requests to the worker. A course with no such widget ships no Python."""

    def browser_needs(self) -> BrowserNeeds: ...
