"""The entry point of the worker that runs readers' code.

A request comes in a file and its reply goes to standard output, so that Python needs no way into JavaScript, and
`web/code/guard.ts` can close them all.
"""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path

from bellmanlab.programs.limits import listen_for_signals
from bellmanlab.worker.dispatch import handle

REQUEST = Path("/request")
# Whatever is imported later is forgotten after each program, and imported again by the next that needs it.
PRELOADED = [
    "bellmanlab.programs.operations", "bellmanlab.model.formats.toml", "bellmanlab.model.formats.table",
    "numpy.random", "numpy.linalg",
]  # fmt: skip


def prepare() -> None:
    """Reach the state that each request starts from."""
    for name in PRELOADED:
        import_module(name)
    sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__name__ != "JsFinder"]
    for name in ("js", "pyodide_js"):
        sys.modules.pop(name, None)
    listen_for_signals()
    gc.freeze()


def answer() -> None:
    reply = handle(REQUEST.read_text("utf-8"), lambda _share: None)
    os.write(1, b"\n" + reply.encode("utf-8", "replace"))
