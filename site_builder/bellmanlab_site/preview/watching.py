"""Notice edits to a course, also when its whole folder is removed and put back."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

PAUSE_MS = 200


def changes_in(root: Path) -> Iterator[None]:
    """Yield once watching has begun, so that no edit made during the first build is missed, and after each edit."""
    while True:
        with suppress(FileNotFoundError):
            identity, is_new = root.stat().st_ino, True
            for changes in watch(root, step=20, rust_timeout=PAUSE_MS, yield_on_timeout=True):
                if changes or is_new:
                    yield
                is_new = False
                if (Change.deleted, str(root)) in changes or root.stat().st_ino != identity:
                    break
        time.sleep(PAUSE_MS / 1000)
