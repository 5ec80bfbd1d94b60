"""How every command reports bad input."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from bellmanlab.errors import InputError

FULL = "The disk is full. Free some space there, or in the cache folder, and run the command again."
HINTS: dict[int | None, str] = {errno.ENOSPC: FULL, errno.EDQUOT: FULL, errno.ENAMETOOLONG: "Choose a shorter name."}
ANY_HINT = "Check the path and its permissions."


@contextmanager
def plain_errors() -> Iterator[None]:
    """Print the user's mistakes, and what the file system refused, without a traceback; then exit with 1."""
    problems: list[BaseException] = []
    closed: BaseException | None = None
    try:
        yield
    except* InputError as group:
        problems += group.exceptions
    except* BrokenPipeError as group:
        closed = group.exceptions[0]
    except* OSError as group:
        problems += [
            InputError(error.strerror or str(error), HINTS.get(error.errno, ANY_HINT), path=error.filename)
            for error in group.exceptions
            if isinstance(error, OSError)
        ]
    for problem in problems:
        print(problem, file=sys.stderr)
    if len(problems) > 1:
        print(f"{len(problems)} problems.", file=sys.stderr)
    if problems:
        raise typer.Exit(1)
    if closed:
        raise closed  # A reader such as `head` has had enough, and Typer exits quietly.


def flush_output() -> None:
    """Write what is still buffered. If that fails while Python is exiting, it prints the exception."""
    with plain_errors():
        print(end="", flush=True)
