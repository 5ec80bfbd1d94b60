"""The files of a course. Every read goes through here, and none leaves the folder."""

import glob
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bellmanlab.errors import InputError
from bellmanlab.model.names import closest

MAX_FILE_BYTES = 50_000_000
MAX_TEXT_BYTES = 5_000_000
NOT_SOURCES = {"_build", "node_modules", "site-packages", "__pycache__", "dist", "dist-teacher"}


def nearest(name: str, known: Iterable[str], listing: bool = True) -> str:
    """A hint for a name that is not among those known. With `listing`, it names them if none is close."""
    names = sorted(known)
    if close := closest(name, names):
        return f"Did you mean `{close}`?"
    if not listing:
        return ""
    return f"Choose from: {', '.join(names[:20])}." if names else "There are none to choose from."


@dataclass(frozen=True)
class CourseFolder:
    root: Path

    def shown(self, name: str) -> str:
        """A file's path as the user would type it."""
        return str(self.root / name)

    def names(self, pattern: str) -> list[str]:
        found = (path.relative_to(self.root) for path in self.root.glob(pattern) if path.is_file())
        return sorted(path.as_posix() for path in found if not any(part.startswith((".", "~$")) for part in path.parts))

    def walk(self, suffixes: tuple[str, ...], within: str = "") -> list[str]:
        """The files with these suffixes, in every subfolder but the hidden ones and those that tools fill."""
        found = []
        for place, folders, files in os.walk(self.root / within):
            folders[:] = [name for name in folders if name not in NOT_SOURCES and not name.startswith(".")]
            inner = Path(place).relative_to(self.root)
            wanted = (name for name in files if name.lower().endswith(suffixes) and not name.startswith((".", "~$")))
            found += [(inner / name).as_posix() for name in wanted]
        return sorted(found)

    def has(self, name: str) -> bool:
        try:
            return (self.root / name).is_file()
        except (OSError, ValueError):  # not a name that a file can have
            return False

    def read_bytes(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
        path = self.root / name.replace("\0", "")
        if not path.resolve().is_relative_to(self.root.resolve()):
            raise InputError(f"`{name}` is outside the course", "Copy it into the course folder.")
        if not self.has(name):
            raise InputError(f"there is no file `{name}` in the course", self._nearest_file(name))
        if path.stat().st_size > limit:
            raise InputError(f"`{name}` is larger than {limit // 10**6} MB", "Make it smaller, or split it.")
        return path.read_bytes()

    def _nearest_file(self, name: str) -> str:
        beside = name.replace("\0", "").rpartition("/")[0]
        close = nearest(name, self.names(f"{glob.escape(beside)}/*".lstrip("/")), listing=False)
        return close or "Put it there, or correct its name."

    def read_text(self, name: str, limit: int = MAX_TEXT_BYTES) -> str:
        content = self.read_bytes(name, limit)
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(
                "the file is not UTF-8", "Save it again as UTF-8.", path=self.shown(name), line=line
            ) from None
