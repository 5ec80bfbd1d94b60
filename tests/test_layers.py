"""Which parts may import which, directly or through others."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import bellmanlab
from bellmanlab_site.runtime.extras import imports

ENGINE = Path(bellmanlab.__file__).parent


def imported_by(part):
    """Late imports count too, and so does `from bellmanlab import x`, which could reach anything."""
    files = list((ENGINE / part).rglob("*.py"))
    assert files
    return {name for file in files for name, _ in imports(ast.parse(file.read_bytes()))}


def test_the_engine_imports_nothing_from_the_builder():
    assert not {name for name in imported_by("") if name.startswith("bellmanlab_site")}


@pytest.mark.parametrize(
    ("part", "allowed"),
    [
        ("model", {"model"}),
        ("arithmetic", {"model", "arithmetic"}),
        ("certificates", {"model", "arithmetic", "certificates"}),
        ("solvers", {"model", "arithmetic", "certificates", "solvers", "flow_display", "analysis"}),
    ],
)
def test_each_layer_stands_only_on_those_below(part, allowed):
    own = {(name + ".").split(".")[1] for name in imported_by(part) if name.split(".")[0] == "bellmanlab"}
    assert own - {"errors", "text", "graph", "display"} <= allowed


def test_checking_loads_no_solver():
    script = """
import sys
from bellmanlab import check_flow, check_optimal, load
model, values = load("camp-mine"), {"camp": "90/11", "mine": "140/11"}
print(check_optimal(model, None, values).holds, check_flow(model, None, values, {}).holds)
print([name for name in sys.modules if "solvers" in name or name.startswith(("scipy", "sympy"))])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False", "[]"]


def test_type_checkers_see_the_same_public_names():
    tree = ast.parse((ENGINE / "__init__.py").read_bytes())
    declared = {alias.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names}
    assert declared - {None} == set(bellmanlab.__all__)
