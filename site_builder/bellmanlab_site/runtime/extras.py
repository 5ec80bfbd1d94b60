"""What a course's own Python needs in the browser. It is not traced: whatever it may import is packed whole."""

import ast
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from bellmanlab.errors import InputError
from bellmanlab_site.digest import digest_files
from bellmanlab_site.runtime.cache import Files, cached
from bellmanlab_site.runtime.core import CORE_MODULES, core_files, stock_files, unzipped
from bellmanlab_site.runtime.library import rest_of_library
from bellmanlab_site.runtime.packs import SITE_PACKAGES, pack


@dataclass(frozen=True)
class Extras:
    files: Files = field(default_factory=dict)  # by their paths in the browser
    library: bool = False  # whether to add the rest of the standard library and of NumPy

    def packed(self) -> bytes:
        files = self.files | (rest_of_library() if self.library else {})
        return cached("extras", digest_files(files), lambda: {"pack": pack(files)})["pack"]


def imports(node: ast.AST) -> Iterator[tuple[str, int]]:
    """Every module named by an import anywhere in the code, with its line, apart from those for type checkers."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, node.lineno) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module, node.lineno
    elif isinstance(node, ast.Name) and node.id == "__import__":
        yield "importlib", node.lineno
    elif not (isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


def parsed(source: bytes, path: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise InputError(f"SyntaxError: {error.msg}", "Check the Python.", path=path, line=error.lineno) from None


def top_level(paths: Iterable[str]) -> set[str]:
    return {path.split("/")[0].split(".")[0] for path in paths}


def gather_extras(roots: Iterable[str], modules: Mapping[str, Files], wheels: Files, shown: str) -> Extras:
    """Follow the imports of the course's modules named in `roots`. `shown` is the course's path, for messages."""
    files: Files = {}
    outside: list[tuple[str, str, int]] = []
    waiting, seen = list(roots), set(roots)
    while waiting:
        for path, content in modules[waiting.pop()].items():
            files[f"/course/{path}"] = content
            for name, line in imports(parsed(content, f"{shown}/{path}")) if path.endswith(".py") else ():
                package = name.split(".")[0]
                if package not in modules:
                    outside += [] if package == "bellmanlab" or name in CORE_MODULES else [(package, path, line)]
                elif package not in seen:
                    seen.add(package)
                    waiting.append(package)
    if not outside:
        return Extras(files)
    available = {"numpy", "js", *json.loads(core_files()["builtin.json"])}
    available |= top_level(unzipped(stock_files()["library"])) | top_level(wheels)
    hint = "In the browser, a course can import the standard library, NumPy, and what `wheels` lists in course.toml."
    missing = [
        InputError(f"the browser's Python has no module `{package}`", hint, path=f"{shown}/{path}", line=line)
        for package, path, line in outside
        if package not in available
    ]
    if missing:
        raise ExceptionGroup("missing modules", missing)
    wanted = {package for package, _, _ in outside}
    if wanted & top_level(wheels):
        files |= {f"{SITE_PACKAGES}/{path}": content for path, content in wheels.items()}
    return Extras(files, library=True)
