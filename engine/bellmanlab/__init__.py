"""Bellman Lab: Markov decision processes, solved exactly and certified.

The public names are listed once, in `__init__.pyi`, where type checkers and editors see them. Each is imported when it
is first used, which keeps start-up short in the browser and the shell.
"""

import re
import sys
from importlib import import_module
from pathlib import Path

__version__ = "0.2.0"

_STUB = Path(__file__).with_name("__init__.pyi").read_text("utf-8")
_MODULE_OF = {name: module for module, name in re.findall(r"(?m)^from (\S+) import (\w+) as", _STUB)}

# A browser has no SymPy, and `import *` must work there too.
__all__ = sorted(name for name, home in _MODULE_OF.items() if sys.platform != "emscripten" or "symbolic" not in home)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'bellmanlab' has no attribute {name!r}")
    if _MODULE_OF[name] == __name__:  # a namespace, such as `learning`
        return import_module(f"{__name__}.{name}")
    value = globals()[name] = getattr(import_module(_MODULE_OF[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
