"""The builder against MkDocs, and how it grows with the course."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from bellmanlab_site.runtime.cache import cache_folder
from benchmarks.browsing import Stage
from benchmarks.timing import Timed, duration, medians, print_table, timed

PROGRAMS = Path(sys.executable).parent
# A child's peak memory starts from its parent's, so the parent has to be small.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def write_lessons(folder: Path, count: int) -> Path:
    """Each has 100 formulas that no other has."""
    folder.mkdir(parents=True)
    for lesson in range(count):
        paragraphs = (
            (f"## Part {k // 10}\n\n" if k % 10 == 0 else "")
            + rf"After {k} rounds the value $V_{{{k}}}(s_{{{lesson}}}) \le \frac{{{k}}}{{1-\gamma}}$ is **bounded**."
            for k in range(100)
        )
        (folder / f"lesson{lesson}.md").write_text(f"# Lesson {lesson}\n\n" + "\n\n".join(paragraphs))
    return folder


def process(*command: str | Path, cache: Path | None = None) -> Timed:
    """Its result is the peak memory in bytes."""
    environment = os.environ | ({"BELLMANLAB_CACHE": str(cache)} if cache else {})

    measured = [sys.executable, "-c", MEASURE, *command]
    return timed(lambda: 1024 * int(subprocess.check_output(measured, env=environment)))


def cold_build(course: Path, cache: Path) -> Timed:
    for stale in (cache / "formulas", cache / "results", course / "dist"):
        shutil.rmtree(stale, ignore_errors=True)
    return process(PROGRAMS / "bellmanlab", "build", course, "-o", course / "dist", cache=cache)


@contextmanager
def serving(course: Path) -> Iterator[str]:
    with subprocess.Popen([PROGRAMS / "bellmanlab", "serve", course, "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            yield re.findall(r"http://\S+", server.stdout.readline().decode())[0]
        finally:
            server.terminate()


def edit(course: Path, address: str) -> Timed:
    """From saving a new formula to holding the page that shows it."""
    mark = str(time.time_ns())

    def save_and_wait() -> None:
        with (course / "lesson50.md").open("a") as file:
            file.write(f"\n\n$x_{{{mark}}}$")
        while mark.encode() not in urlopen(f"{address}en/lesson50.html").read():
            time.sleep(0.02)

    return timed(save_and_wait)


def main(stage: Stage) -> None:
    assert stage.site  # The runtime is now fetched.
    cache = shutil.copytree(
        cache_folder("web").parent, stage.folder / "cache", ignore=shutil.ignore_patterns("formulas", "results")
    )
    small, large = (write_lessons(stage.folder / f"course{count}/docs", count) for count in (100, 1000))
    (settings := small.parent / "mkdocs.yml").write_text("site_name: Course\nexclude_docs: dist/")
    cold_build(small, cache)
    with serving(small) as address:
        peer, ours, saved = medians(
            lambda: process(PROGRAMS / "mkdocs", "build", "-q", "-f", settings),
            lambda: cold_build(small, cache),
            lambda: edit(small, address),
            repeats=5,
            patience=60,
        )
    tenfold = cold_build(large, cache)
    growth = f"{tenfold.seconds / ours.seconds:.1f}× the time and {tenfold.result / ours.result:.1f}× the memory of 100"
    rows = [
        ("MkDocs, 100 lessons", duration(peer.seconds), ""),
        (
            f"Cold build, 100 lessons ({ours.result / 1e6:.0f} MB)",
            duration(ours.seconds),
            f"{ours.seconds / peer.seconds:.1f}× MkDocs's time",
        ),
        ("One edit under `serve`", duration(saved.seconds), f"{peer.seconds / saved.seconds:.0f}× faster than MkDocs"),
        (f"Cold build, 1,000 lessons ({tenfold.result / 1e6:.0f} MB)", duration(tenfold.seconds), growth),
    ]
    print_table(["Building", "Time", "Ratio"], rows)
