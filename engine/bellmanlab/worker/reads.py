"""What a course's Python reads while it runs. A build keeps each result until something that it read has changed."""

import os
import sys
from _thread import get_ident
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

Listener = Callable[[str, str], None]  # takes "file", "folder" or "module", and an absolute path or a module's name

_listeners: dict[int, Listener | None] = {}  # by thread


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "import", "os.listdir", "os.scandir") or not (tell := _listeners.pop(get_ident(), None)):
        return
    try:  # The listener is out of the table for now, since it may open files itself.
        if event == "import":
            tell("module", arguments[0])
        elif not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0] or "."))  # noqa: PTH100  # `resolve` would follow links
            if event == "open" and not arguments[2] & os.O_WRONLY:
                tell("file", path)
            # Python lists a folder to find a module in it, and there only the module's own name matters.
            elif event != "open" and not sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
                tell("folder", path)
    finally:
        _listeners[get_ident()] = tell


@cache
def _install_hook() -> None:
    sys.addaudithook(_hear)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Tell the listener of each file, folder and module that this thread is about to read, whether it exists or not."""
    _install_hook()
    outer, _listeners[get_ident()] = _listeners.get(get_ident()), listener
    try:
        yield
    finally:
        _listeners[get_ident()] = outer


class Consulted(Mapping[str, str]):
    """A table, such as a catalogue, that reports each key that is looked up in it."""

    def __init__(self, table: Mapping[str, str], on_lookup: Callable[[str], object]) -> None:
        self._table = table
        self._on_lookup = on_lookup

    def __getitem__(self, key: str) -> str:
        self._on_lookup(key)
        return self._table[key]

    def get(self, key: str, default: Any = None) -> Any:
        self._on_lookup(key)
        return self._table.get(key, default)

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)
