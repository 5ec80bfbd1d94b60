"""Runs inside stock Pyodide: use the engine as pages do, and write every module that it imported as bytecode.

The bytecode must come from the Python that will load it. Input and output are under /host.
"""

import json
import marshal
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

HOST = Path("/host")
PACKAGES = HOST / "packages"
ZIPPED_LIBRARY = "/lib/python314.zip/"
LAB_MODELS = {"grid": "gridworld", "bellman": "camp-mine", "algorithms": "camp-mine"}
ODD_SETTINGS = [{"arithmetic": "float"}, {"gamma": "1"}, {"gamma": "０.５"}]


def requests() -> Iterator[dict[str, Any]]:
    from bellmanlab.labs.builtin.studio import TRACE
    from bellmanlab.labs.coverage import covering_requests

    for lab, name in LAB_MODELS.items():
        model = {"name": f"{name}.toml", "text": (PACKAGES / f"bellmanlab/seeds/{name}.toml").read_text("utf-8")}
        question = {"model": model, "answer": "solve(model, '1/2').values", "keys": ["1"]}
        yield question | {"operation": "question.choice"}
        yield question | {"operation": "question.typed", "typed": "５／８, x"}
        yield {"operation": "lab.view", "lab": lab, "model": model, "settings": {"gamma": "x"}}
        yield {"operation": "lab.download", "lab": lab, "model": model, "format": "csv"}
        yield from covering_requests({"lab": lab, "model": model}, ODD_SETTINGS)
    yield from TRACE


def write_bytecode(path: str, source: bytes, optimize: int) -> None:
    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    write(path + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))


def write(path: str, content: bytes) -> None:
    target = HOST / "core" / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def main() -> None:
    sys.path.append(str(PACKAGES))
    del sys.modules["asyncio"]
    from bellmanlab.worker.dispatch import respond

    for name in json.loads((HOST / "always.json").read_bytes()):
        import_module(name)
    for request in requests():
        json.dumps(respond(request, {}))
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec is None or not spec.has_location or spec.name.startswith("bellmanlab"):
            continue
        path = (
            spec.origin.replace(ZIPPED_LIBRARY, "")
            .replace(str(PACKAGES), "site-packages")
            .removeprefix("/lib/python3.14/")
        )
        if path.endswith(".py"):
            write_bytecode(path, spec.loader.get_data(spec.origin), optimize=2)
        else:
            write(path, spec.loader.get_data(spec.origin))
    # The engine goes whole. It keeps its docstrings, since a dataclass without one is slow to define.
    for file in PACKAGES.glob("bellmanlab/**/*.*"):
        path = f"site-packages/{file.relative_to(PACKAGES)}"
        write_bytecode(path, file.read_bytes(), optimize=0) if file.suffix == ".py" else write(path, file.read_bytes())
    write("dataclass-methods", marshal.dumps(sys.modules["sitecustomize"].COMPILED))
    (HOST / "builtin.json").write_text(json.dumps(sys.builtin_module_names))


if __name__ == "__main__":
    main()
