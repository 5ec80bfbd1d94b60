from contextlib import ExitStack

import pytest

from bellmanlab_site.runtime.cache import write_tree
from bellmanlab_site.runtime.tools import npm_packages, package_folder
from tests.support.figures import FIGURES
from tests.support.reader import PATIENCE_MS


@pytest.fixture(scope="session")
def small_site(build_once, tmp_path_factory):
    """Build a course from its files, under a name."""

    def build(name, files):
        contents = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
        write_tree(folder := tmp_path_factory.mktemp(name), contents)
        return build_once(folder, f"{name}-site")

    return build


@pytest.fixture(scope="session")
def figures_site(small_site):
    """A small course with one figure and one block of each kind, built."""
    return small_site("figures", FIGURES)


@pytest.fixture(scope="session")
def kept_readers():
    with ExitStack() as visits:
        yield visits, {}


@pytest.fixture
def newcomer(visit, kept_readers):
    """Open a page of a hosted site with nothing stored, in a tab that tests share so that Python starts only once."""
    visits, readers = kept_readers

    def arrive(site, page):
        if site not in readers:
            readers[site] = visits.enter_context(visit(site))
        return readers[site].start_again(page)

    yield arrive
    faults = [reader.faults.pop() for reader in readers.values() for _ in list(reader.faults)]
    assert faults == []


@pytest.fixture
def tab(browser):
    """A tab with no `Reader`, for pages that hold frames from elsewhere."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture(scope="session")
def axe():
    with npm_packages():
        return (package_folder("axe-core") / "axe.min.js").read_text(encoding="utf-8")
