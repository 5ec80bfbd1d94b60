"""A course's own Python: its modules and wheels, importable while it is being read."""

import ast
import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

from bellmanlab.errors import InputError
from bellmanlab.labs import Lab
from bellmanlab_site.course.folder import CourseFolder
from bellmanlab_site.course.settings import SETTINGS_FILE, line_with
from bellmanlab_site.digest import digest
from bellmanlab_site.runtime.cache import Files, cached, write_tree
from bellmanlab_site.runtime.core import unzipped
from bellmanlab_site.runtime.packs import WHEEL_PLATFORM
from bellmanlab_site.runtime.wheels import download_with_dependencies

RESERVED = {*sys.stdlib_module_names, "bellmanlab", "bellmanlab_site", "numpy", "scipy", "sympy"}
WHEEL_HINT = "It needs a wheel that is pure Python, or one built with pyodide-build; and the network, once."


@dataclass
class CourseCode:
    folder: CourseFolder
    modules: dict[str, Files] = field(default_factory=dict)  # each with the data files that it names
    wheels: Files = field(default_factory=dict)  # unpacked
    labs: dict[str, str] = field(default_factory=dict)  # lab -> module
    problems: list[InputError] = field(default_factory=list)

    def blame(self, error: BaseException, doing: str) -> InputError:
        """An exception from the author's code, placed at the last line of the course that it passed through."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        places = self._places(error)
        # A module that cannot be imported is one problem, however many expressions use it.
        if imported := [file for file, _, is_import in places if is_import]:
            doing = f"importing `{imported[-1].removesuffix('.py').removesuffix('/__init__').replace('/', '.')}`"
        if isinstance(error, InputError):
            problem = InputError(f"{doing}: {error.cause}", error.hint or "Check its settings.")
        elif isinstance(error, ModuleNotFoundError):
            hint = "List it under `wheels` in course.toml. If it is compiled, install it for this Python too."
            if (error.name or "").startswith("bellmanlab."):
                hint = "Import the name from `bellmanlab` or `bellmanlab.labs`: the modules inside them may move."
            problem = InputError(f"{doing}: there is no module `{error.name}`", hint)
        else:
            problem = InputError(f"{doing} raised {type(error).__name__}: {error}", "Check the Python on this line.")
        return problem.at(self.folder.shown(places[-1][0]), places[-1][1]) if places else problem

    def _places(self, error: BaseException) -> list[tuple[str, int | None, bool]]:
        """Each file and line of the course that an exception passed through, and whether that was on importing it."""
        frames = traceback.extract_tb(error.__traceback__)
        places = [(frame.filename, frame.lineno, frame.name == "<module>") for frame in frames]
        places += [(error.filename or "", error.lineno, True)] if isinstance(error, SyntaxError) else []
        own = {self.folder.root.resolve() / name: name for files in self.modules.values() for name in files}
        return [(own[Path(file)], line, is_import) for file, line, is_import in places if Path(file) in own]


def module_files(folder: CourseFolder) -> dict[str, list[str]]:
    packages = [name.split("/")[0] for name in folder.names("*/__init__.py")]
    return {name.removesuffix(".py"): [name] for name in folder.names("*.py")} | {
        package: folder.names(f"{package}/**/*.py") for package in packages
    }


def named_files(folder: CourseFolder, source: str | bytes) -> Files:
    """The course's data files that some Python names in a string, which it may want to open."""
    strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    names = (name for name in strings if isinstance(name, str) and not name.startswith((".", "/")) and folder.has(name))
    return {name: folder.read_bytes(name) for name in names}


def read_wheel(folder: CourseFolder, entry: str) -> Files:
    """A wheel in the course, or a requirement to download with what it depends on."""
    if entry.endswith(".whl"):
        if not entry.endswith(("-none-any.whl", "_wasm32.whl")):
            raise InputError(f"`{entry}` is built for another platform", WHEEL_HINT)
        wheels = {entry: folder.read_bytes(entry)}
    elif not entry[:1].isalnum() or any(sign in entry for sign in "/\\@\n"):
        raise InputError(f"`{entry}` is neither a wheel nor a package's name", "Write it like `networkx==3.4`.")
    else:
        key = digest(entry, WHEEL_PLATFORM)
        wheels = cached("wheels", key, lambda: download_with_dependencies(entry, WHEEL_HINT), keep=50)
    try:
        unpacked = [unzipped(wheel) for name, wheel in wheels.items() if not name.startswith("numpy-")]
    except BadZipFile:
        raise InputError(f"`{entry}` is damaged", "Build or download it again.") from None
    return {
        path: content for files in unpacked for path, content in files.items() if ".." not in path and path[0] != "/"
    }


@contextmanager
def course_code(folder: CourseFolder, wheels: list[str]) -> Iterator[CourseCode]:
    code = CourseCode(folder)
    for entry in wheels:
        try:
            code.wheels |= read_wheel(folder, entry)
        except InputError as problem:
            code.problems.append(
                problem.at(folder.shown(SETTINGS_FILE), line_with(folder.read_text(SETTINGS_FILE), "wheels"))
            )
    with TemporaryDirectory() as scratch, importable(str(folder.root.resolve()), scratch):
        write_tree(Path(scratch), code.wheels)
        for module, names in module_files(folder).items():
            import_course_module(code, module, names)
        try:
            yield code
        finally:
            for name, loaded in list(sys.modules.items()):
                if name.split(".")[0] in code.modules or str(vars(loaded).get("__file__")).startswith(scratch):
                    del sys.modules[name]


@contextmanager
def importable(course: str, wheels: str) -> Iterator[None]:
    """Wheels come last, so that a compiled package's native build is the one used here."""
    before = sys.path[:], sys.dont_write_bytecode
    sys.path[:], sys.dont_write_bytecode = [course, *sys.path, wheels], True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = before


def import_course_module(code: CourseCode, module: str, names: list[str]) -> None:
    """Register a module. It is imported now only if it may define a lab, and otherwise when a lesson uses it."""
    if not module.isidentifier() and not any(b"@lab" in code.folder.read_bytes(name) for name in names):
        return  # a script
    try:
        if module in RESERVED or "." in module:
            raise InputError("Python cannot import a course's module by this name", "Rename the file.")
        files = code.modules[module] = {name: code.folder.read_bytes(name) for name in names}
        may_define_lab = any(b"bellmanlab" in source or b"@lab" in source for source in files.values())
        for name in names:
            with suppress(SyntaxError, ValueError):  # Importing it reports these.
                files |= named_files(code.folder, files[name])
        if not may_define_lab:
            return
        loaded = importlib.import_module(module)
        inner = [name for name in names if "/" in name and b"@lab" in files[name]]
        parts = [importlib.import_module(name[:-3].removesuffix("/__init__").replace("/", ".")) for name in inner]
    except (Exception, SystemExit) as error:
        code.problems.append(code.blame(error, f"importing `{module}`").at(code.folder.shown(names[0]), 1))
        return
    for home, name, found in [(each.__name__, *pair) for each in (*parts, loaded) for pair in vars(each).items()]:
        if isinstance(found, Lab) and getattr(sys.modules[code.labs.setdefault(name, home)], name) is not found:
            cause = f"`{code.labs[name]}` has a lab called `{name}` too"
            code.problems.append(InputError(cause, "Rename one.", path=code.folder.shown(names[0]), line=1))
