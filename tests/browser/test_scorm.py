"""A SCORM package in a platform's frame: under Moodle's rules, and under scorm-again."""

import json
import os
import shutil
import subprocess
import zipfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from bellmanlab_site.output.build import SCORM, build_file
from bellmanlab_site.runtime.cache import cache_folder, write_tree
from bellmanlab_site.runtime.tools import deno_environment, find_deno_bin
from tests.support.hosting import hosted
from tests.support.reader import Reader

STORED = Path(__file__).parent.parent / "stored/scorm-attempts-1.json"
SUPPORT = Path(__file__).parent.parent / "support/scorm"
PREDICTION = ":::{predict} 第一题\n:answer: 1\n:points: 1\n- [1] a\n- [2] b\n:::\n:::{reveal}\nOpened.\n:::\n"
VARIED = """:::{exercise} double
:variants: [{"r": r} for r in range(2, 30)]
:answer: 2 * r
:points: 2
Twice <kbd>{py}`r`</kbd>?
:::"""
COURSE = {
    "course.toml": 'id = "tracked"\ntitle = "Q & A <1>"\nstudio = false',
    "short one.md": PREDICTION + VARIED,
}
FRAME = """<!doctype html><meta charset="utf-8"><script src="{script}"></script><script>{start}</script>
<iframe height=500 width=900 src="{unit}"></iframe>"""


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    """The folder of a platform that has the lesson's package unpacked."""
    folder = tmp_path_factory.mktemp("platform")
    write_tree(folder / "course", {name: text.encode() for name, text in COURSE.items()})
    with zipfile.ZipFile(build_file(folder / "course", folder / "zips", "short one", SCORM)[1]) as package:
        package.extractall(folder / "short one")
    shutil.copy(SUPPORT / "strict.js", folder)
    return folder


@pytest.fixture(scope="module")
def base(platform):
    with hosted(platform) as address:
        yield address


@contextmanager
def launched(reader, platform, stored, student="s1", unit="short one", items=None, **options):
    """Log in, which clears `localStorage` in Moodle, and open the unit in a tab that is then closed with no warning.

    So only what was committed before is in `stored`. `items` are in `localStorage` when the unit opens.
    """
    stored |= {"cmi.core.student_id": student, "cmi.core.student_name": "Li, Lei"}
    start = f"localStorage.clear(); Object.assign(localStorage, {json.dumps(items)});"
    start += f"var API = strictPlatform({json.dumps(stored)}, {json.dumps(options)})"
    (platform / "index.html").write_text(FRAME.format(script="strict.js", start=start, unit=f"{unit}/index.html"))
    (tab := reader.context.new_page()).goto(reader.base)
    reader.page = tab.frames[1]
    yield reader.started().page
    assert tab.evaluate("API.refused") == []
    stored |= tab.evaluate("API.committed")
    tab.close()


def doubled(frame):
    return str(2 * int(frame.locator("#double kbd").inner_text()))


def test_the_manifest_names_one_unit_at_the_root(platform):
    manifest = ElementTree.parse(platform / "short one/imsmanifest.xml")
    [resource] = manifest.iterfind(".//{*}resource")
    assert resource.get("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype") == "sco"
    assert (platform / "short one" / resource.get("href")).is_file()


def test_work_resumes_on_another_computer_and_is_kept_apart_on_a_shared_one(browser, platform, base):
    stored, others = {}, {}
    with Reader(browser, base) as reader:
        with launched(reader, platform, stored) as frame:
            answer = doubled(frame)
            assert reader.answer("double", answer) == "correct"
        assert (stored["cmi.core.score.raw"], stored["cmi.core.lesson_status"]) == ("66.67", "incomplete")
        with reader.without_python(), launched(reader, platform, others, "s2") as frame:
            assert frame.locator("#double input").input_value() == ""
        assert "cmi.core.score.raw" not in others
    with Reader(browser, base) as reader, launched(reader, platform, stored) as frame:
        expect(frame.locator("#double form")).to_have_attribute("data-state", "correct")
        assert (doubled(frame), frame.locator("#double input").input_value()) == (answer, answer)
        expect(reader.predict("第一题", 1)).to_have_attribute("state", "marked")
    assert (stored["cmi.core.score.raw"], stored["cmi.core.lesson_status"]) == ("66.67", "completed")
    assert [stored.get(f"cmi.interactions.{place}.result") for place in range(3)] == ["correct", "wrong", None]
    with Reader(browser, base, python=False) as reader, launched(reader, platform, stored) as frame:
        expect(frame.locator("bl-reveal")).to_contain_text("Opened.")
        expect(frame.locator("[data-platform]")).to_contain_text("for review")


def test_a_preview_and_an_earlier_attempt_leave_nothing_and_work_outlasts_outages_and_logins(browser, platform, base):
    stored = {}
    with Reader(browser, base, python=False) as reader:
        with launched(reader, platform, {}):
            reader.predict("第一题", 1)
        with launched(reader, platform, stored, isPreview=True) as frame:
            reader.predict("第一题", 1)
            expect(frame.locator("[data-platform]")).to_contain_text("preview")
        assert "cmi.suspend_data" not in stored
        with launched(reader, platform, stored) as frame:
            reader.context.set_offline(True)
            frame.page.evaluate("API.server = 'unreachable'")
            reader.predict("第一题", 0)
            expect(frame.locator("[data-platform]")).to_contain_text("did not save")
            frame.page.evaluate("API.server = 'working'")
            reader.context.set_offline(False)
            expect(frame.locator("[data-platform]")).to_be_hidden()
            frame.locator("#double input").fill("a draft")
        with launched(reader, platform, stored) as frame:
            expect(frame.locator("#double input")).to_have_value("a draft")
    with Reader(browser, base, python=False) as reader, launched(reader, platform, stored) as frame:
        expect(frame.locator('bl-predict input[value="0"]')).to_be_checked()


def test_attempts_of_release_0_2_0_open_whole(browser, platform, base, tmp_path):
    """The file has what that release left in Moodle and in the browser. Its essay had no room in Moodle."""
    old = json.loads(STORED.read_text(encoding="utf-8"))
    write_tree(tmp_path, {f"course/{name}": text.encode() for name, text in old["course"].items()})
    for lesson in old["platform"]:
        with zipfile.ZipFile(build_file(tmp_path / "course", tmp_path / "zips", lesson, SCORM)[1]) as package:
            package.extractall(platform / lesson)
    stored = old["platform"]["hw"]
    with Reader(browser, base, python=False) as reader, launched(reader, platform, stored, "ann", "hw") as frame:
        expect(frame.locator("#triple input")).to_have_value("69")
        expect(frame.locator("#triple kbd")).to_have_text("23")
    with Reader(browser, base, python=False) as reader:
        stored = old["platform"]["practice"]
        with launched(reader, platform, stored, "ann", "practice", old["browser"]) as frame:
            expect(frame.locator("#double input")).to_have_value("42")
            frame.page.wait_for_function("API.committed['cmi.suspend_data'].length > 4096")
    assert (stored["cmi.core.score.raw"], stored.get("cmi.interactions.2.id")) == ("0", None)
    with Reader(browser, base, python=False) as reader, launched(reader, platform, stored, "ann", "practice") as frame:
        expect(frame.locator("#why textarea")).to_have_value('因为 "so". ' * 600)


def test_it_runs_under_scorm_again_through_a_frame_of_another_origin(tab, platform, base, tmp_path):
    home = cache_folder("test-packages")
    command = [find_deno_bin(), "install", "--frozen", "--quiet"]
    subprocess.run(command, cwd=SUPPORT, env=deno_environment() | {"DENO_DIR": os.fspath(home)}, check=True)
    shutil.copy(next(home.glob("npm/*/scorm-again/*/dist/scorm12.min.js")), platform)
    (tmp_path / "index.html").write_text(f'<iframe height=480 width=880 src="{base}short one/index.html"></iframe>')
    with hosted(tmp_path) as between:
        start = "var API = new Scorm12API({logLevel: 5}); API.cmi.core.student_id = 's3'"
        (platform / "again.html").write_text(FRAME.format(script="scorm12.min.js", start=start, unit=between))
        tab.goto(f"{base}again.html")
        (frame := tab.frames[2]).wait_for_selector(".page[data-started]")
        frame.locator("bl-predict input").first.check()
        frame.locator("[data-commit]").click()
        tab.wait_for_function("API.cmi.core.score.raw === '33.33'")
        assert tab.evaluate("[API.cmi.core.lesson_status, API.LMSGetLastError()]") == ["incomplete", "0"]
        frame.goto("about:blank")
        assert tab.evaluate("API.isTerminated()")
