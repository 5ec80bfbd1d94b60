"""Building our course again, against an earlier commit: `python -m benchmarks.rebuilding COMMIT [tests]`.

Each side runs its own clone of the repository, with its own cache. With `tests`, `make test` is timed too.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from bellmanlab_site.runtime.cache import cache_folder
from bellmanlab_site.runtime.core import stock_files
from benchmarks.timing import Timed, duration, medians, print_table, timed

REPOSITORY = Path(__file__).parent.parent
COMMAND = [sys.executable, "-c", "from bellmanlab_site.cli.main import app; app()"]
DOWNLOADS = ("programs", "deno", "stock")


def one_record() -> str:
    """Return the record of a student who has answered every question that lessons 1 to 3 first had."""
    asked = json.loads((REPOSITORY / "tests/stored/released-questions-1.json").read_bytes())
    entries = [
        {name: each[name] for name in ("kind", "page", "question", "wording")}
        | {"id": str(number), "answer": each["right"], "at": "2027-01-02T08:00:00Z"}
        for number, each in enumerate(asked)
        if each["language"] == "en"
    ]
    heading = {"format": "bellmanlab-record", "version": 1, "course": "bellman-lab"}
    return json.dumps(heading | {"reader": {"id": "1", "name": "A student"}, "entries": entries})


@dataclass(frozen=True)
class Copy:
    folder: Path

    @classmethod
    def of(cls, commit: str, folder: Path) -> "Copy":
        subprocess.run(["git", "clone", "-q", "--no-checkout", REPOSITORY, folder], check=True)
        subprocess.run(["git", "checkout", "-q", "--detach", commit], cwd=folder, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", "engine", "site_builder"], cwd=folder, check=True)
        return cls(folder)

    @property
    def cache(self) -> Path:
        return self.folder.with_suffix(".cache")

    @property
    def environment(self) -> dict[str, str]:
        path = os.pathsep.join(str(self.folder / name) for name in ("engine", "site_builder"))
        return os.environ | {"PYTHONPATH": path, "BELLMANLAB_CACHE": str(self.cache)}

    def run(self, *command: str | Path) -> Timed:
        options = {"cwd": self.folder, "env": self.environment, "capture_output": True, "check": True}
        return timed(lambda: subprocess.run(command, **options))

    def build(self) -> Timed:
        return self.run(*COMMAND, "build", "content", "-o", "dist")

    def empty_the_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)
        for name in DOWNLOADS:
            shutil.copytree(cache_folder(name), self.cache / name, symlinks=True)

    def first_build(self) -> Timed:
        self.empty_the_cache()
        return self.build()

    def report(self) -> Timed:
        (self.folder / "record.json").write_text(one_record())
        return self.run(*COMMAND, "report", "record.json", "--course", "content", "-o", "report")

    def modules(self, lesson: str) -> list[Path]:
        content = self.folder / "content"
        return [*content.glob(f"{lesson}_*.py"), *content.glob(f"{lesson}/[!_]*.py")]

    def edit(self, files: list[Path]) -> None:
        for file in files:
            file.write_text(f"{file.read_text('utf-8')}\nEDITED = {time.time_ns()}\n", "utf-8")

    def build_after_edit(self, lesson: str) -> Timed:
        """Every one of the lesson's modules is edited."""
        self.edit(self.modules(lesson))
        return self.build()

    @contextmanager
    def serving(self) -> Iterator[str]:
        command = [*COMMAND, "serve", "content", "--port", "0"]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE) as server:
            try:
                yield re.findall(r"http://\S+", server.stdout.readline().decode())[0]
            finally:
                server.terminate()

    def show_edit(self, address: str, lesson: str) -> Timed:
        """Time from saving the lesson's largest file of figures to holding the new page and its Python."""
        file = max((each for each in self.modules(lesson) if b"@lab" in each.read_bytes()), key=os.path.getsize)
        version = json.load(urlopen(f"{address}-/news"))["version"]

        def save_and_wait() -> None:
            self.edit([file])
            while (news := json.load(urlopen(f"{address}-/news?{version}")))["version"] == version:
                pass
            assert not news["problems"], news
            page = urlopen(f"{address}en/{lesson}.html").read().decode()
            urlopen(address + re.findall(r"assets/course\.\w+\.bin", page)[0]).read()

        return timed(save_and_wait)

    def tests(self) -> Timed:
        """The runtime is there already, as it is when the tests are run again, but no result of a build is."""
        for name in ("results", "rehearsals", "formulas", "cells"):
            shutil.rmtree(self.cache / name, ignore_errors=True)
        environment = os.environ | {"BELLMANLAB_CACHE": str(self.cache)}
        run = partial(subprocess.run, cwd=self.folder, env=environment, stdout=sys.stderr, check=True)
        run(["git", "checkout", "-q", "."])
        run(["make", ".venv/installed-dev"])
        return timed(partial(run, ["make", "test"]))


def row(work: str, before: Timed, now: Timed) -> tuple[str, str, str, str]:
    return work, duration(before.seconds), duration(now.seconds), f"{before.seconds / now.seconds:.1f}"


def rows(before: Copy, now: Copy, with_tests: bool) -> Iterator[tuple[str, str, str, str]]:
    yield row("First build", *medians(before.first_build, now.first_build, repeats=2, patience=120))
    yield row("`build`, nothing changed", *medians(before.build, now.build, repeats=5, patience=25))
    yield row("`report` on one record", *medians(before.report, now.report, repeats=5, patience=20))
    lessons = sorted(file.parent.name for file in (now.folder / "content").glob("*/__init__.py"))
    old = before.build_after_edit(lessons[0])  # It does the same work after any edit.
    for lesson in lessons:
        yield row(f"`build`, all Python of `{lesson}` edited", old, now.build_after_edit(lesson))
    with before.serving() as address:
        old = before.show_edit(address, lessons[0])
    with now.serving() as address:
        for lesson in lessons:
            yield row(f"`serve`, a figure of `{lesson}` edited", old, now.show_edit(address, lesson))
    if with_tests:
        yield row("`make test`", before.tests(), now.tests())


if __name__ == "__main__":
    stock_files()  # This makes the downloads, if there have been none.
    with TemporaryDirectory() as scratch:
        copies = Copy.of(sys.argv[1], Path(scratch, "before")), Copy.of("HEAD", Path(scratch, "now"))
        print_table(["Work", sys.argv[1], "Now", "Times as fast"], rows(*copies, "tests" in sys.argv[2:]))
