"""Output folders: nothing edited is overwritten, and nothing private lies where the students' site does."""

import errno
import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path, PurePath

import pytest
from typer.testing import CliRunner

from bellmanlab.errors import InputError
from bellmanlab_site.cli.main import app
from bellmanlab_site.output.build import SCORM, TEACHER, build_file, build_site
from bellmanlab_site.output.publish import publish
from bellmanlab_site.runtime.cache import read_tree

PLAIN = {"course.toml": "studio = false", "a.md": "Words of a.", "b.md": "Words of b."}


def put(folder, job, **files):
    publish({name: text.encode for name, text in files.items()}, folder, job)


def test_a_file_that_is_not_ours_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        publish({"other.html": lambda: b"new", "index.html": lambda: b"new"}, tmp_path, "site")
    assert read_tree(tmp_path) == {"index.html": b"mine"}


KILLED = """
import os, pathlib, signal, sys
from bellmanlab_site.output.publish import publish
moves, move = iter(range(int(sys.argv[2]))), pathlib.Path.replace
die = lambda: os.kill(os.getpid(), signal.SIGKILL)
pathlib.Path.replace = lambda *paths: die() if next(moves, None) is None else move(*paths)
files = {"new.js": lambda: b"new", "a.html": lambda: b"new.js", "b.html": lambda: b"new.js"}
publish(files, pathlib.Path(sys.argv[1]), "site")
"""


@pytest.mark.parametrize("moves", range(5))
def test_a_build_killed_at_any_step_leaves_working_pages_and_is_cleaned_up(tmp_path, moves):
    publish({"old.js": lambda: b"old", "a.html": lambda: b"old.js", "b.html": lambda: b"old.js"}, tmp_path, "site")
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, str(moves)]).returncode == -signal.SIGKILL
    assert all((tmp_path / (tmp_path / page).read_text()).exists() for page in ("a.html", "b.html"))
    publish({"a.html": lambda: b"last"}, tmp_path, "site")
    assert set(read_tree(tmp_path)) == {"a.html", ".bellmanlab-site.json"}


def test_an_edited_file_is_never_overwritten(tmp_path):
    put(tmp_path, "report", marks="a,1", page="old")
    (tmp_path / "marks").write_text("a,1,good work")
    before = read_tree(tmp_path)
    with pytest.raises(InputError, match="marks: this file was edited"):
        put(tmp_path, "report", page="new", marks="a,2")
    assert read_tree(tmp_path) == before
    (tmp_path / "marks").rename(tmp_path / "my marks")
    put(tmp_path, "report", page="new", marks="a,2")
    assert [(tmp_path / name).read_text() for name in ("marks", "my marks")] == ["a,2", "a,1,good work"]


def test_a_file_that_is_open_in_excel_is_named_and_nothing_moves(tmp_path, monkeypatch):
    put(tmp_path, "report", page="old", marks="a,1")
    before, open_file = read_tree(tmp_path), Path.open

    def as_on_windows(path, mode="r", *more, **options):
        if path == tmp_path / "marks" and mode != "rb":
            raise PermissionError(errno.EACCES, "used by another process")
        return open_file(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(InputError, match="marks: this file is open in another program"):
        put(tmp_path, "report", page="new", marks="a,2")
    assert read_tree(tmp_path) == before


def test_a_change_of_capitals_on_a_disk_that_ignores_them(tmp_path, monkeypatch):
    def as_on_disk(path):
        folder, name = str(path.parent), path.name
        names = os.listdir(folder) if folder == str(tmp_path) else []  # noqa: PTH208
        return next((f"{folder}/{each}" for each in names if each.lower() == name.lower()), str(path))

    monkeypatch.setattr(PurePath, "__fspath__", as_on_disk)
    put(tmp_path, "site", Intro="old")
    assert (tmp_path / "INTRO").exists(), "the imitation works"
    put(tmp_path, "site", intro="new")
    assert {name: text for name, text in read_tree(tmp_path).items() if name[0] != "."} == {"intro": b"new"}


@pytest.mark.parametrize("private", ["teacher-site", "a-teacher.html", "report"])
@pytest.mark.parametrize("within", [".", "deep/down"])
def test_nothing_private_joins_the_students_site_in_either_order(tmp_path, private, within):
    put(tmp_path / "one", "site", page="public")
    with pytest.raises(InputError, match="cannot share a folder"):
        put(tmp_path / "one" / within, private, key="5/8")
    put(tmp_path / "two" / within, private, key="5/8")
    with pytest.raises(InputError, match="cannot share a folder"):
        put(tmp_path / "two", "site", page="public")
    assert [path.parts[len(tmp_path.parts)] for path in tmp_path.rglob("key")] == ["two"]
    (tmp_path / "two" / within / "key").unlink()
    put(tmp_path / "two", "site", page="public")


def test_a_link_into_the_students_site_is_seen_through(tmp_path):
    put(tmp_path / "site", "site", page="public")
    (tmp_path / "link").symlink_to(tmp_path / "site")
    with pytest.raises(InputError, match="cannot share a folder"):
        put(tmp_path / "link/report", "report", names="李雷")


def test_sources_never_join_the_students_site(write_course, tmp_path):
    folder = write_course(PLAIN)
    for output in (folder, tmp_path):
        with pytest.raises(InputError, match="sources"):
            build_site(folder, output)
    build_site(folder, folder / "dist")
    assert "cannot share a folder" in CliRunner().invoke(app, ["new", str(folder / "dist/second")]).stderr


def test_single_files_beside_the_site_follow_the_course(write_course, tmp_path):
    folder, output = write_course(PLAIN | {"c.md": "Words of c."}), tmp_path / "out"
    files = [build_file(folder, output, name)[1] for name in "abc"] + [build_file(folder, output, "b", SCORM)[1]]
    before = files[0].read_bytes()
    (folder / "b.md").unlink()
    write_course({"a.md": "New words.", "c.md": "---\ndraft: true\n---\nWords of c."})
    build_site(folder, output)
    assert [file.exists() for file in files] == [True, False, False, False]
    assert files[0].read_bytes() != before
    assert not any(b"Words of c" in content for content in read_tree(output).values())
    assert b"Words of c" in build_file(folder, tmp_path / "keys", "c", TEACHER)[1].read_bytes()


def test_a_course_with_no_python_ships_none(write_course, tmp_path):
    build_site(write_course(PLAIN), tmp_path / "out")
    assert not list(tmp_path.glob("out/assets/*.bin"))
    assert b'data-name="wasm"' not in (tmp_path / "out/offline.html").read_bytes()


def test_a_full_disk_is_named(write_course, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("bellmanlab_site.output.publish.write_tree", full)
    told = CliRunner().invoke(app, ["build", str(write_course(PLAIN)), "-o", str(tmp_path / "out")]).stderr
    assert "The disk is full" in told


def test_the_catalogue_is_saved_as_utf8_and_never_over_a_translation(tmp_path):
    command = ["catalogue", "-o", str(file := tmp_path / "locales/fr.toml")]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert tomllib.loads(file.read_text(encoding="utf-8"))["Search"] == ""
    assert "may hold translations" in CliRunner().invoke(app, command).stderr
