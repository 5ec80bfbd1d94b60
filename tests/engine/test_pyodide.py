"""The engine gives the same answers in the browser's Python."""

import json

import pytest

from bellmanlab_site.runtime.cache import write_tree
from bellmanlab_site.runtime.core import engine_files, numpy_files
from bellmanlab_site.runtime.tools import PROJECT, WEB, deno, npm_packages
from tests.engine import portable


@pytest.mark.pyodide
def test_pyodide_agrees_with_cpython(tmp_path):
    write_tree(tmp_path, numpy_files() | engine_files())
    with npm_packages():
        runner = WEB / "tools/stock_python.ts"
        output = deno("run", *PROJECT, "--allow-all", runner, tmp_path, portable.__file__, doing="running Pyodide")
    platform, exact, floats = json.loads(output)
    assert platform == "emscripten"
    assert exact == json.loads(json.dumps(portable.exact_answers()))
    assert floats == pytest.approx(portable.float_answers(), abs=2e-6)
