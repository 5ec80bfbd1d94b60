"""Make the runtime's slow parts side by side, and behind the rest of a build."""

import threading
from collections.abc import Callable
from contextlib import suppress

from bellmanlab.errors import InputError
from bellmanlab_site.runtime.core import core_files
from bellmanlab_site.runtime.library import rest_of_library, whole_library


def prepare_runtime(with_library: bool) -> None:
    """Start on the core, and perhaps on the rest of the library. Whoever needs one first waits for it."""

    def attempt(*steps: Callable[[], object]) -> None:
        with suppress(InputError, OSError):  # Whoever needs it tries again, and reports this.
            for step in steps:
                step()

    threading.Thread(target=attempt, args=[core_files], daemon=True).start()
    if with_library:
        threading.Thread(target=attempt, args=[whole_library, rest_of_library], daemon=True).start()
