"""A module whose public names are listed in its `.pyi` stub, and imported when they are first used."""

import re
import sys
from importlib import import_module
from pathlib import Path


class LazyNames:
    """The names that the stub beside `file` imports, each on a line such as `from HOME import NAME as NAME`."""

    def __init__(self, module: str, file: str) -> None:
        stub = Path(file).with_suffix(".pyi").read_text("utf-8")
        self.module = module
        self.homes = {name: home for home, name in re.findall(r"(?m)^from (\S+) import (\w+) as", stub)}

    def load(self, name: str) -> object:
        """Import a name. This serves as the module's `__getattr__`."""
        if name not in self.homes:
            raise AttributeError(f"module {self.module!r} has no attribute {name!r}")
        if self.homes[name] == self.module:  # a namespace, such as `learning`
            return import_module(f"{self.module}.{name}")
        value = vars(sys.modules[self.module])[name] = getattr(import_module(self.homes[name]), name)
        return value
