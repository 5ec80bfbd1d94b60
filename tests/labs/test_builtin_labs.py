"""The lessons' labs are examples to copy: they stand on public names, and work from a course's folder."""

import ast
import shutil
from pathlib import Path

import pytest

from bellmanlab.labs import builtin
from tests.support.labs import Driver

FOLDER = Path(builtin.__file__).parent
MODELS = {"grid": "gridworld", "bellman": "camp-mine", "algorithms": "camp-mine"}


@pytest.mark.parametrize("lab", sorted(set(builtin.NAMES) - {"studio"}))  # The Studio also edits models' files.
def test_it_imports_only_public_modules(lab):
    nodes = [node for file in (FOLDER / lab).glob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    ours = {name for name in modules if name.startswith("bellmanlab") and not name.startswith("bellmanlab.labs.parts.")}
    assert ours <= {"bellmanlab", "bellmanlab.labs"}


@pytest.mark.parametrize(("lab", "model"), MODELS.items())
def test_a_copy_runs_its_own_code(lab, model, tmp_path, monkeypatch):
    copy = shutil.copytree(FOLDER / lab, tmp_path / f"my_{lab}", ignore=shutil.ignore_patterns("__pycache__"))
    presets = copy / "presets.py"
    presets.write_text(presets.read_text("utf-8").replace('Preset(Text("', 'Preset(Text("My '), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    original, copied = Driver(lab, model), Driver(lab, model)
    copied.request["module"] = copy.name
    assert copied.ask("view")["presets"][0]["label"] == "My " + original.ask("view")["presets"][0]["label"]
    assert copied.run() == original.run()
