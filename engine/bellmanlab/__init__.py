"""Bellman Lab: Markov decision processes, solved exactly and certified.

The public names are listed once, in `__init__.pyi`, where type checkers and editors see them. Each is imported when it
is first used, which keeps start-up short in the browser and the shell.
"""

import sys

from bellmanlab.lazy import LazyNames

__version__ = "0.3.0"

_NAMES = LazyNames(__name__, __file__)

# A browser has no SymPy, and `import *` must work there too.
__all__ = sorted(name for name, home in _NAMES.homes.items() if sys.platform != "emscripten" or "symbolic" not in home)
__getattr__ = _NAMES.load


def __dir__() -> list[str]:
    return __all__
