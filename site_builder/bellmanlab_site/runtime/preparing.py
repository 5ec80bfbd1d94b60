"""Make the runtime's slow parts side by side, and behind the rest of a build."""

import threading
from collections.abc import Callable
from contextlib import suppress

from bellmanlab.errors import InputError
from bellmanlab_site.runtime.core import core_files
from bellmanlab_site.runtime.library import prepare_library


def prepare_runtime(with_library: bool) -> None:
    """Start on the core, and perhaps on the rest of the library. Whoever needs one first waits for it."""

    def attempt(prepare: Callable[[], object]) -> None:
        with suppress(InputError, OSError):  # Whoever needs it tries again, and reports this.
            prepare()

    for prepare in (core_files, prepare_library) if with_library else (core_files,):
        threading.Thread(target=attempt, args=[prepare], daemon=True).start()
