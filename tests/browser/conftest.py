import pytest

from bellmanlab_site.runtime.cache import write_tree
from tests.support.figures import FIGURES


@pytest.fixture(scope="session")
def figures_site(build_once, tmp_path_factory):
    """A small course with one figure and one block of each kind, built."""
    write_tree(folder := tmp_path_factory.mktemp("figures"), {name: text.encode() for name, text in FIGURES.items()})
    return build_once(folder, "figures-site")
