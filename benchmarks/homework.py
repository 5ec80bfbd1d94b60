"""A homework with many variants, built and then marked for a large class. Both should take linear time."""

import json
import random
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bellmanlab.questions.variants import own_variant
from bellmanlab_site.output.build import build_site
from bellmanlab_site.report.write import write_report
from benchmarks.browsing import Stage
from benchmarks.timing import duration, print_table, timed

EXERCISES = 20
EXERCISE = """
::::{exercise} e@number
:variants: [{"r": r} for r in range(@first, @first + @count)]
:answer: solve(model.with_rewards([1, -2, r, 2]), "1/2").values["mine"]
The mine now pays {py}`r`, so that $V(M) = \\py{r} + \\gamma (\\tfrac25 V(C) + \\tfrac35 V(M))$. What is it worth?

- [r] That is the first reward alone.

:::{hint}
Start from $\\py{r} + \\gamma V(C)$.
:::
:::{solution}
Solving gives $V(M) = \\py{solve(model.with_rewards([1, -2, r, 2]), "1/2").values["mine"]}$.
:::
::::
"""


def first_reward(exercise: int) -> int:
    return 4 + 100 * exercise


def write_course(folder: Path, variants: int, hand_in: bool) -> Path:
    folder.mkdir(parents=True)
    text = f"---\nmodel: camp-mine\nhand_in: {str(hand_in).lower()}\n---\n"
    for number in range(EXERCISES):
        own = EXERCISE.replace("@number", str(number)).replace("@first", str(first_reward(number)))
        text += own.replace("@count", str(variants))
    (folder / "homework.md").write_text(text, "utf-8")
    return folder


def write_class(path: Path, size: int, variants: int) -> Path:
    """Every student answers every exercise of their own, often with a number that nobody else gives."""
    chance = random.Random(size)
    with zipfile.ZipFile(path, "w") as archive:
        for student in map(str, range(20270000, 20270000 + size)):
            entries = [
                {
                    "id": f"{student}/{number}",
                    "kind": "attempt",
                    "page": "homework",
                    "question": f"e{number}",
                    "variant": {
                        "r": str(first_reward(number) + own_variant(student, "homework", f"e{number}", variants))
                    },
                    "answer": f"{chance.paretovariate(1):.2f}",
                    "at": "2027-01-01T10:00:00Z",
                }
                for number in range(EXERCISES)
            ]
            reader = {"id": student, "name": f"Student {student}", "student": student}
            record = {"format": "bellmanlab-record", "version": 2, "course": "course", "reader": reader}
            archive.writestr(f"{student}.json", json.dumps(record | {"entries": entries}))
    return path


def build_rows(folder: Path, counts: tuple[int, ...]) -> Iterator[list[object]]:
    for name, hand_in in (("Practice", False), ("Hand-in", True)):
        sizes = []
        for count in (1, *counts):  # The first build also warms the caches.
            course, site = write_course(folder / f"{name}-{count}", count, hand_in), folder / f"{name}-{count}-site"
            seconds = timed(partial(build_site, course, site)).seconds
            sizes.append((site / "offline.html").stat().st_size)
            if count > 1:
                each, added = duration(seconds / EXERCISES / count), f"{(sizes[-1] - sizes[0]) / 1000:.0f} KB"
                yield [name, f"{EXERCISES} × {count}", duration(seconds), each, added]


def report_rows(folder: Path, sizes: tuple[int, ...], variants: int) -> Iterator[list[object]]:
    course = write_course(folder / "marked", variants, hand_in=True)
    for size in sizes:
        records = write_class(folder / f"class-{size}.zip", size, variants)
        seconds = timed(partial(write_report, [records], course, folder / f"report-{size}")).seconds
        yield [size, duration(seconds), duration(seconds / size)]


def main(stage: Stage) -> None:
    heads = ["Lesson", "Exercises × variants", "Build", "For each variant", "Added to the offline file"]
    print_table(heads, build_rows(stage.folder / "homework", (10, 50, 100)))
    print_table(["Hand-ins", "Report", "For each"], report_rows(stage.folder / "homework", (500, 2000, 5000), 50))
