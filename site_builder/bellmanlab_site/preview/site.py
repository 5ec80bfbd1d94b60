"""A course kept built in memory while it is being edited."""

import threading
from collections.abc import Collection

from bellmanlab.errors import InputError
from bellmanlab_site.course.browser import browser_files
from bellmanlab_site.course.reader import CourseReader
from bellmanlab_site.output.hosted import Site, hosted_site


class LiveSite:
    """After a bad edit the last good pages stay, with the problems shown over them."""

    def __init__(self, reader: CourseReader, teacher: bool = False) -> None:
        self._reader = reader
        self._teacher = teacher
        self._site: Site = {}
        self._changed = threading.Condition()
        self.problems: list[str] = []
        self.version = 0

    def update(self, changed_files: Collection[str] = ()) -> None:
        with self._changed:
            self.problems = []
            try:
                self._reader.forget(changed_files)
                course = self._reader.read()
                self._site = hosted_site(course, browser_files(course, rehearsed=False), self._teacher)
            except* (InputError, OSError) as group:
                self.problems = [str(problem) for problem in group.exceptions]
            self.version += 1
            self._changed.notify_all()

    def file(self, path: str) -> tuple[bytes | None, int]:
        """A file, and the version that it is from."""
        with self._changed:
            return (self._site[path]() if path in self._site else None), self.version

    def news(self, known_version: int, patience: float) -> dict[str, object]:
        with self._changed:
            self._changed.wait_for(lambda: self.version != known_version, patience)
            return {"version": self.version, "problems": self.problems}
