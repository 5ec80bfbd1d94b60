"""What a widget needs from the browser's Python. `course/browser.py` packs it and rehearses it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from bellmanlab.errors import InputError

Reply = dict[str, Any]


@dataclass(frozen=True)
class Uses:
    """Part of a course's own Python.

    Attributes:
        modules: Course modules. What they import, and the data files that they name, follow.
        sources: Python that will be run. The course's modules that it imports and the files that it names follow.
    """

    modules: Collection[str] = ()
    sources: Collection[str] = ()


@dataclass(frozen=True)
class CodeNeeds:
    """What a request for the sandbox uses: in the page, and besides that in the build and the report only."""

    published: Uses
    secret: Uses = Uses()


@dataclass(frozen=True)
class Rehearsal:
    """A request that the build puts to the browser's Python. A reply with `problems` fails the build.

    Attributes:
        request: As the page would send it. Where it has none, the lesson's `model` and English are added.
        line: Where a failure is reported.
        check: Looks at the reply, and raises `InputError` if it is wrong.
        code: For a request that runs in the sandbox for readers' code, and not in the engine's worker.
        explain: Makes the build's error from the reply's first problem, given its words and its line.
    """

    request: Mapping[str, Any]
    line: int
    check: Callable[[Reply], None] | None = None
    code: CodeNeeds | None = None
    explain: Callable[[str, int | None], InputError] | None = None


@dataclass(frozen=True)
class BrowserNeeds:
    """Everything named here is published, so leave out what must stay secret.

    Attributes:
        rehearsals: The requests that prove that the widget works.
        modules: The course's modules that the engine's worker imports for it, as in `Uses`.
        sources: The Python that the engine's worker runs for it, as in `Uses`.
    """

    rehearsals: Sequence[Rehearsal] = ()
    modules: Collection[str] = ()
    sources: Collection[str] = ()


@runtime_checkable
class UsesPython(Protocol):
    """A widget that sends requests to the worker. A course with no such widget ships no Python."""

    def browser_needs(self) -> BrowserNeeds: ...
