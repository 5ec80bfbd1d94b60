import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from bellmanlab_site.output.build import build_site
from bellmanlab_site.runtime import core
from bellmanlab_site.runtime.cache import write_tree
from bellmanlab_site.runtime.tools import find_deno_bin
from tests.support.chromium import launch_for_tests
from tests.support.courses import GATED
from tests.support.hosting import POLICY, hosted
from tests.support.reader import Reader

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, launch_for_tests(playwright) as chromium:
        yield chromium


def pytest_configure():
    """Tests that give a build an empty cache need not download Deno again."""
    os.environ["BELLMANLAB_DENO"] = find_deno_bin()


@pytest.fixture(autouse=True)
def pyodide_only_where_marked(request, monkeypatch):
    """Keeps `make quick` quick."""
    tier = request.path.relative_to(REPOSITORY / "tests").parts[0]
    if tier not in ("browser", "other_browsers") and not request.node.get_closest_marker("pyodide"):
        monkeypatch.setattr(core, "engine_files", lambda: pytest.fail("mark this test with `pytest.mark.pyodide`"))


@pytest.fixture(scope="session")
def build_once(tmp_path_factory):
    """Build a course under a name, once for all the processes of a parallel run."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def build(course, name):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / name / "index.html").exists():
                build_site(course, shared / name)
        return shared / name

    return build


@pytest.fixture(scope="session")
def site(build_once):
    """Our own course, built. BELLMANLAB_TEST_SITE names a build to use instead, to save time while editing tests."""
    built = os.environ.get("BELLMANLAB_TEST_SITE")
    return Path(built) if built else build_once(REPOSITORY / "content", "our-site")


@pytest.fixture(params=["hosted", "offline"], scope="module")
def edition(request):
    return request.param


@pytest.fixture(scope="session")
def visit(browser, tmp_path_factory):
    """A new reader of a built site: under a sub-path and a strict policy, or in a renamed file with no network."""

    @contextmanager
    def visit(folder, edition="hosted", **options):
        if edition == "offline":
            copy = shutil.copy(folder / "offline.html", tmp_path_factory.mktemp("download") / "第一课 (1).html")
            with Reader(browser, copy, **options) as reader:
                yield reader
            copy.unlink()
        else:
            with hosted(folder, policy=POLICY) as base, Reader(browser, base, **options) as reader:
                yield reader

    return visit


@pytest.fixture
def reader(visit, site, edition):
    with visit(site, edition) as reader:
        yield reader


@pytest.fixture
def write_course(tmp_path):
    """Write files into a course folder, and return it."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "course" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "course"

    return write


@pytest.fixture(scope="session")
def gated_course(tmp_path_factory):
    """A small course with one of everything."""
    files = {name: content.encode() if isinstance(content, str) else content for name, content in GATED.items()}
    write_tree(folder := tmp_path_factory.mktemp("gated"), files)
    return folder


@pytest.fixture(scope="session")
def gated_site(gated_course, build_once):
    return build_once(gated_course, "gated-site")


@pytest.fixture(autouse=True)
def digit_limit():
    """The Studio's exported programs lift Python's limit on digits, and some tests run them."""
    limit = sys.get_int_max_str_digits()
    yield
    sys.set_int_max_str_digits(limit)
