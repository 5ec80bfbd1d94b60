"""After any edits, a rebuild equals a clean build, and it repeats only the work that the edits touch."""

import os
import random
import shutil
from contextlib import contextmanager

import pytest

from bellmanlab.errors import InputError
from bellmanlab_site.course.reader import read_course
from bellmanlab_site.course.workspace import Workspace
from bellmanlab_site.digest import digest
from bellmanlab_site.output.build import build_site, built
from bellmanlab_site.output.pages import pages_of
from bellmanlab_site.output.resources import attachments
from bellmanlab_site.output.target import Target
from bellmanlab_site.runtime.cache import cache_folder
from tests.support.courses import read_in
from tests.support.edits import IN_BROWSER, PROGRAMS, Edits

# BELLMANLAB_LONG_TESTS=10 makes ten times as many edits.
LENGTH = int(os.environ.get("BELLMANLAB_LONG_TESTS", 1))
RUNTIME = ("core", "deno", "extras", "formulas", "library", "rest-of-library", "stock", "web", "whole-library")


@pytest.fixture
def cache_in(tmp_path, monkeypatch):
    """Use a cache of results in this folder. The runtime, which is slow to make, stays shared."""
    shared = {name: cache_folder(name) for name in RUNTIME}

    @contextmanager
    def cache_in(name):
        if not (folder := tmp_path / name).exists():
            folder.mkdir()
            for kind, place in shared.items():
                (folder / kind).symlink_to(place)
        with monkeypatch.context() as patch:
            patch.setenv("BELLMANLAB_CACHE", str(folder))
            yield folder / "results"

    return cache_in


def outcome(build):
    try:
        site = build()
    except* InputError as group:
        site = [str(problem) for problem in group.exceptions]
    return site if isinstance(site, list) else ({path: digest(each) for path, each in site.files.items()}, site.notes)


def pages_alone(workspace):
    """A build without the browser's Python."""

    def make():
        course = read_in(workspace)
        pages = {page.path: page.render(Target("hosted"))[1].encode() for page in pages_of(course)}
        return course, pages | attachments(course)

    workspace.look_again()
    return built(workspace, "pages", make)


def compare_after_each_edit(edits, count, cache_in, rebuild, clean_build):
    kinds = set()
    for number in range(count + 1):
        with cache_in("kept"):
            rebuilt = outcome(rebuild)
        with cache_in(f"clean-{number}") as results:
            assert rebuilt == outcome(clean_build), edits.history
        shutil.rmtree(results.parent)
        kinds.add(type(rebuilt))
        edits.make_one(isinstance(rebuilt, list))
    return kinds


@pytest.mark.parametrize("seed", range(2 * LENGTH))
def test_pages_and_problems_are_those_of_a_clean_build(tmp_path, cache_in, seed):
    """With an even seed the process also remembers results, as it does under `serve`."""
    edits = Edits(tmp_path / "course", random.Random(seed))

    def anew():
        with Workspace(edits.folder) as workspace:
            workspace.typesetter = served.typesetter  # Starting KaTeX would be most of this test's time.
            return pages_alone(workspace)

    with Workspace(edits.folder) as served:
        rebuild = anew if seed % 2 else lambda: pages_alone(served)
        assert compare_after_each_edit(edits, 55, cache_in, rebuild, anew) == {list, tuple}


@pytest.mark.pyodide
@pytest.mark.parametrize("seed", range(LENGTH))
def test_the_whole_site_is_that_of_a_clean_build(tmp_path, cache_in, seed):
    edits = Edits(tmp_path / "course", random.Random(seed), IN_BROWSER | (PROGRAMS if seed % 2 else {}))

    def build():
        return build_site(edits.folder, tmp_path / "site")

    assert tuple in compare_after_each_edit(edits, 2 if LENGTH == 1 else 12, cache_in, build, build)


def test_a_damaged_or_half_written_entry_is_made_again(tmp_path, cache_in):
    edits = Edits(tmp_path / "course", random.Random(0))
    with cache_in("kept") as results, Workspace(edits.folder) as workspace:
        whole = outcome(lambda: pages_alone(workspace))
        entries = {path: path.read_bytes() for path in sorted(results.iterdir())}
        assert len(entries) > 10
        for (path, content), damage in zip(entries.items(), range(10**6), strict=False):
            flipped = content[:-20] + bytes([content[-20] ^ 1]) + content[-19:]
            another = next(each for each in entries.values() if each != content)
            path.write_bytes([b"", content[: len(content) // 2], flipped, another][damage % 4])
        with Workspace(edits.folder) as again:
            assert outcome(lambda: pages_alone(again)) == whole


LOG = "def ran(name):\n    with open({path!r}, 'a') as file:\n        print(name, file=file)\n    return 1\n"
LAB = """from bellmanlab.labs import Note, Text, lab
from log import ran
@lab
def NAME():
    ran("lab NAME")
    return Note(Text("Drawn by NAME"))
"""
LESSON = (
    "# NAME\n{py}`log.ran('figure NAME')`\n\n:::{exercise} e\n:answer: NAME_keys.key()\n:::\n:::{explore} NAME\n:::\n"
)


@pytest.fixture
def logged(write_course, tmp_path):
    """A course of two lessons in two languages, and a function that says what of its Python has run since last time."""
    files = {"log.py": LOG.format(path=str(log := tmp_path / "log")), "locales/zh.toml": ""}
    for name in ("one", "two"):
        files[f"{name}.en.md"] = files[f"{name}.zh.md"] = LESSON.replace("NAME", name)
        files[f"{name}_lab.py"] = LAB.replace("NAME", name)
        files[f"{name}_keys.py"] = f"import log\ndef key():\n    return log.ran('key {name}')"

    def has_run():
        lines = sorted(log.read_text().splitlines()) if log.exists() else []
        log.unlink(missing_ok=True)
        return lines

    return write_course(files), has_run


def test_reading_runs_no_lab_and_computes_each_value_once_for_all_languages(logged):
    folder, has_run = logged
    with Workspace(folder) as workspace:
        assert not read_course(workspace).problems
    assert has_run() == ["figure one", "figure two", "key one", "key two"]


@pytest.mark.parametrize(
    ("file", "addition", "expected"),
    [
        ("unused.txt", "Words", []),
        ("one.zh.md", "More words", []),
        ("one_lab.py", "LIMIT = 2", ["lab one"] * 2),  # once to draw it, and once to check it
        ("two_keys.py", "LIMIT = 2", ["figure two", "key two"]),
        ("locales/zh.toml", "'Drawn by two' = '二'", ["lab two"] * 2),
        ("locales/zh.toml", "'Other words' = '别的'", []),
    ],
)
def test_an_edit_repeats_only_what_depends_on_it(logged, file, addition, expected):
    folder, has_run = logged
    with Workspace(folder) as workspace:
        read_in(workspace)
    assert has_run().count("lab one") == 2
    with (folder / file).open("a", encoding="utf-8") as text:
        text.write(f"\n{addition}\n")
    with Workspace(folder) as workspace:
        read_in(workspace)
    assert has_run() == expected


def test_one_lesson_can_be_read_without_the_python_or_the_mistakes_of_the_others(logged, write_course):
    folder, has_run = logged
    other = "# Two\n$$a = \\py{1 / 0}$$ (first)\n\n{nothing}`x`\n\n"
    other += ":::{exercise} e\n:answer: two_keys.key()\n$$b$$ (second)\n:::"
    write_course({"one.en.md": "See {eq}`second`.", "one.zh.md": "", "two.en.md": other, "two_lab.py": "@lab\n1 / 0"})
    with Workspace(folder) as workspace:
        course = read_course(workspace, only=["one"])
    assert (course.problems, has_run(), [each.id for each in course.lessons[2].questions]) == ([], [], ["e"])
    [page] = (each for each in pages_of(course) if each.path == "en/one")
    assert "(2) in “Two”" in page.render(Target("hosted"))[1]
