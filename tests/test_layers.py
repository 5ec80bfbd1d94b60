"""What importing the engine loads. The layers themselves are import-linter's contracts, in pyproject.toml."""

import subprocess
import sys


def test_checking_loads_no_solver():
    script = """
import sys
from bellmanlab import check_flow, check_optimal, load
model, values = load("camp-mine"), {"camp": "90/11", "mine": "140/11"}
print(check_optimal(model, None, values).holds, check_flow(model, None, values, {}).holds)
print([name for name in sys.modules if "solvers" in name or name.startswith(("scipy", "sympy"))])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False", "[]"]
