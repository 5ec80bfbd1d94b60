"""Verify a course behind its preview, in a process of its own that the next edit can stop."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from bellmanlab_site.incremental.workers import end_with_parent
from bellmanlab_site.output.build import check_course
from bellmanlab_site.preview.site import problems_raised_by

LOW_PRIORITY = 10  # The browser is loading the edited page at the same moment.


def check_and_tell(root: Path, line: Connection) -> None:
    end_with_parent()
    if hasattr(os, "nice"):
        os.nice(LOW_PRIORITY)
    line.send(problems_raised_by(partial(check_course, root)))


@contextmanager
def verifying(root: Path, tell: Callable[[list[str]], None]) -> Iterator[None]:
    """Check a course, and tell its problems from another thread. Leaving the block gives up on that."""

    def wait() -> None:
        with suppress(EOFError), ours:
            tell(ours.recv())

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs:
        (process := context.Process(target=check_and_tell, args=(root, theirs))).start()
    threading.Thread(target=wait, daemon=True).start()
    try:
        yield
    finally:
        process.kill()
        process.join()
