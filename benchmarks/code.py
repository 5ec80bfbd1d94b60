"""Checking a program in the page, against the baseline's start-up; and marking a class's programs again."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from bellmanlab_site.course.reader import read_course
from bellmanlab_site.course.workspace import Workspace
from bellmanlab_site.output.build import build_site
from bellmanlab_site.report.write import write_report
from bellmanlab_site.runtime.cache import write_tree
from benchmarks.browsing import Stage
from benchmarks.timing import duration, print_table, timed
from tests.support.chromium import launch
from tests.support.code_course import exercise
from tests.support.reader import Reader

QUESTIONS = 6
HEAD = "def backup(model, values, gamma):\n"
BACKUP = (
    HEAD
    + """    def q(s, a):
        return sum(p * (r + gamma * values[t]) for t, p, r in model.outcomes(s, a))
    return {s: max((q(s, a) for a in model.actions(s)), default=0) for s in model.states}"""
)
WRONG = BACKUP.replace("max(", "min(")
MISTAKE = BACKUP.replace("gamma * ", "")
CASES = "[(m, random_values(m), g) for m, g in model_cases()]"
# From the press of the button to the frame after the verdict, in seconds.
CHECK = """async program => {
  const form = document.querySelector("form.part"), field = form.querySelector("textarea");
  field.value = program;
  field.dispatchEvent(new Event("input", {bubbles: true}));
  const begun = performance.now();
  form.querySelector("[data-check]").click();
  while (form.dataset.state === "waiting") await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return [(performance.now() - begun) / 1000, form.dataset.state];
}"""


def write_course(folder: Path) -> Path:
    one = exercise("NAME", cases=CASES, starter=HEAD + "    ...", mistakes=[MISTAKE], reference=BACKUP)
    text = "".join(one.replace("NAME", f"q{number}") for number in range(QUESTIONS)).replace("discounted\n", "backup\n")
    write_tree(folder, {"course.toml": b'id = "bench"\nstudio = false', "code.md": text.encode()})
    return folder


def check(page: Page, program: str, state: str) -> float:
    seconds, found = page.evaluate(CHECK, program)
    assert found == state
    return float(seconds)


def checking(stage: Stage, course: Path, baseline: float, repeats: int) -> None:
    build_site(course, site := stage.folder / "code-site")
    with launch(stage.playwright) as browser, Reader(browser, site / "offline.html") as reader:
        page = reader.open("en/code").page
        times = {"First, with Python's start": check(page, WRONG, "wrong")}
        for name, program, state in ("Later, right", BACKUP, "correct"), ("Later, wrong", WRONG, "wrong"):
            times[name] = median(check(page, f"{program}\n# {turn}", state) for turn in range(repeats))
        times["An endless loop"] = check(page, HEAD + "    while True:\n        pass", "wrong")
    rows = [(name, duration(time), f"{time / baseline:.1%}") for name, time in times.items()]
    print_table(["A check on 42 models", "Time", f"Share of the baseline ({duration(baseline)})"], rows)


def write_records(folder: Path, course: Path, count: int) -> Path:
    """No two programs are the same text, so none is spared. Every third is wrong."""
    with Workspace(course) as workspace:
        questions = read_course(workspace).lessons[0].questions
    records = {}
    for student in range(count):
        entries = [
            {"id": f"{student}-{place}", "kind": "attempt", "page": "code", "question": question.id}
            | {"key": question.secret.identity.key, "at": "2027-01-02T08:00:00Z"}
            | {"answer": f"{BACKUP if (student + place) % 3 else WRONG}\n# {student}"}
            for place, question in enumerate(questions)
        ]
        who = {"id": str(student), "name": "", "student": str(student)}
        record = {"format": "bellmanlab-record", "version": 2, "course": "bench", "reader": who, "entries": entries}
        records[f"{student}.json"] = json.dumps(record).encode()
    write_tree(folder, records)
    return folder


def marking(stage: Stage, course: Path, sizes: Sequence[int]) -> None:
    def row(count: int) -> list[object]:
        records, output = (
            write_records(stage.folder / f"records-{count}", course, count),
            stage.folder / f"marks-{count}",
        )
        seconds = timed(lambda: write_report([records], course, output)).seconds
        marks = (output / "marks.csv").read_text("utf-8-sig").splitlines()
        assert [line.split(",")[marks[0].split(",").index("total")] for line in marks[1:]] == ["4"] * count
        return [count, duration(seconds), duration(seconds / count / QUESTIONS)]

    print_table(["Records of six programs", "`report`", "For each program"], map(row, sizes))


def main(stage: Stage) -> None:
    course = write_course(stage.folder / "code-course")
    baseline = median(stage.first_result(stage.baseline.as_uri()).seconds for _ in range(5))
    checking(stage, course, baseline, repeats=9)
    marking(stage, course, (50, 500))
