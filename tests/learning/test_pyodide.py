"""One seed gives the same run in the browser's Python, to the last bit."""

import json

import pytest

from bellmanlab_site.runtime.cache import write_tree
from bellmanlab_site.runtime.core import engine_files, numpy_files
from bellmanlab_site.runtime.tools import PROJECT, WEB, deno, npm_packages
from tests.learning import portable


@pytest.mark.pyodide
def test_every_learner_runs_alike(tmp_path):
    write_tree(tmp_path, numpy_files() | engine_files())
    with npm_packages():
        runner = WEB / "tools/stock_python.ts"
        output = deno("run", *PROJECT, "--allow-all", runner, tmp_path, portable.__file__, doing="running Pyodide")
    assert json.loads(output) == ["emscripten", json.loads(json.dumps(portable.runs()))]
