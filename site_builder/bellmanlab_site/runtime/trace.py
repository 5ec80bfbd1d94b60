"""Runs inside stock Pyodide, because bytecode must come from the Python that will load it.

The engine and NumPy are in /host/packages, the job is in /host/job.json, and the results go to /host/out.
"""

import ast
import json
import marshal
import sys
import sysconfig
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

HOST = Path("/host")
PACKAGES = HOST / "packages"
LIBRARY = sysconfig.get_path("stdlib").replace("//", "/")
ZIPPED_LIBRARY = LIBRARY.replace(".", "") + ".zip"


def write(path: str, content: bytes) -> None:
    target = HOST / "out" / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def write_bytecode(path: str, source: bytes | ast.Module, optimize: int) -> None:
    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    write(path + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))


def trace_library(always: list[str]) -> None:
    """Use the engine as pages do, and write every module of the library and NumPy that it imported."""
    sys.path.append(str(PACKAGES))
    del sys.modules["asyncio"]
    from bellmanlab.worker.dispatch import respond
    from bellmanlab.worker.tracing import traced_requests

    for name in always:
        import_module(name)
    for request in traced_requests():
        json.dumps(respond(request, {}))
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec is None or not spec.has_location or spec.name.startswith("bellmanlab"):
            continue
        path = spec.origin.replace(str(PACKAGES), "site-packages")
        path = path.removeprefix(f"{ZIPPED_LIBRARY}/").removeprefix(f"{LIBRARY}/")
        if path.endswith(".py"):
            write_bytecode(path, spec.loader.get_data(spec.origin), optimize=2)
        else:
            write(path, spec.loader.get_data(spec.origin))
    write("dataclass-methods", marshal.dumps(sys.modules["sitecustomize"].COMPILED))
    write("builtin.json", json.dumps(sys.builtin_module_names).encode())


def without_prose(source: bytes) -> ast.Module:
    """Each docstring becomes a dash. It does not go altogether, since a dataclass without one is slow to define."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            node.value.value = "-"
    return tree


def prepare_modules(optimize: int) -> None:
    """Packages become bytecode. The standard library, most of which is never imported, stays source: half the size."""
    for file in PACKAGES.rglob("*.py"):
        if (path := str(file.relative_to(PACKAGES))).startswith("site-packages/"):
            write_bytecode(path, without_prose(file.read_bytes()), optimize)
        else:
            write(path, ast.unparse(without_prose(file.read_bytes())).encode())


if __name__ == "__main__":
    job = json.loads((HOST / "job.json").read_bytes())
    if "always" in job:
        trace_library(job["always"])
    else:
        prepare_modules(job["optimize"])
