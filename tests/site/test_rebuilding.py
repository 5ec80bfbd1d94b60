"""After any edits, a rebuild equals a clean build, and it repeats only the work that the edits touch."""

import os
import random
import re
import shutil
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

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
from bellmanlab_site.verify.packing import published_packs
from tests.support.courses import pages, read_in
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
        files = {page.path: page.render(Target("hosted"))[1].encode() for page in pages_of(course)}
        return course, files | attachments(course)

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
    write_course({"course.toml": "lessons = ['one', 'two', 'gone']"})
    with Workspace(folder) as workspace:
        course = read_course(workspace, only=["one"])
    assert (course.problems, has_run(), [each.id for each in course.lessons[2].questions]) == ([], [], ["e"])
    [page] = (each for each in pages_of(course) if each.path == "en/one")
    assert "(2) in “Two”" in page.render(Target("hosted"))[1]


@pytest.mark.parametrize(
    "reading",
    [
        "next(sqlite3.connect(NAME).execute('select n from t'))[0]",
        "ThreadPoolExecutor().submit(Path(NAME).read_text).result()",
        "int(subprocess.check_output([sys.executable, '-S', '-c', f'print(open({NAME!r}).read())']))",
        "Path(NAME).stat().st_size",
        "os.environ['COURSE_NUMBER']",
    ],
    ids=["database", "thread", "program", "size", "variable"],
)
def test_what_is_read_in_a_roundabout_way_is_an_input_too(write_course, monkeypatch, reading):
    imports = "import os, sqlite3, subprocess, sys\nfrom concurrent.futures import *\nfrom pathlib import Path\n"
    folder = write_course({"a.md": "It is {py}`n.N`.", "n.py": f"{imports}NAME = 'num' + 'ber'\nN = {reading}"})
    for number in (1, 2):
        monkeypatch.setenv("COURSE_NUMBER", str(number))
        (folder / "number").write_text("" if "sqlite3" in reading else str(number).ljust(number))
        if "sqlite3" in reading:
            with closing(sqlite3.connect(folder / "number")) as database:
                database.execute(f"create table t as select {number} as n")
        assert re.search(rf"It is {number} ?\.", pages(folder)["en/a"])


@pytest.mark.parametrize(("draft", "only"), [(False, ["a"]), (True, None)], ids=["outline", "draft"])
def test_the_keys_of_a_hand_in_that_is_not_read_stay_secret(write_course, draft, only):
    exercise = ":::{exercise} e\n:answer: ANSWER\n:::"
    homework = f"---\nhand_in: true\ndraft: {draft}\n---\n" + exercise.replace("ANSWER", "secret.KEY")
    files = {
        "a.md": exercise.replace("ANSWER", "helper.N"),
        "helper.py": "import secret\nN = 1",
        "secret.py": "KEY = 7",
    }
    with Workspace(write_course(files | {"b.md": homework})) as workspace:
        course = read_course(workspace, only=only)
    with pytest.raises(ExceptionGroup) as raised:
        published_packs(replace(course, translations={"a": course.translations["a"]}))
    assert "b.md:5: `secret.py` is sent to students' browsers" in str(raised.value.exceptions[0])
