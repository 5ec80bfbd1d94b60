"""Find the module that holds each of a course's own labs."""

import re
import sys
from collections.abc import Collection
from functools import partial
from importlib import import_module

from bellmanlab.errors import InputError
from bellmanlab.labs import Lab
from bellmanlab_site.course.running import CoursePython
from bellmanlab_site.course.sources import Sources
from bellmanlab_site.course.workspace import Job, Workspace
from bellmanlab_site.incremental.results import key_of

Found = list[tuple[str, str, set[str]]]  # a lab's name, its module, and every module that has the same lab


def labs_in(module: str, python: CoursePython) -> Found:
    """Import a module, and list its labs. In a package, those of each file that says `@lab` count too."""
    folder, files = python.sources.folder, python.sources.modules[module]
    inner = [file for file in files if "/" in file and b"@lab" in folder.read_bytes(file)]
    names = [*(file.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for file in inner), module]
    with python.running(f"importing `{module}`", folder.shown(files[0]), 1):
        loaded = list(map(import_module, names))
    ours = {*python.sources.modules, "bellmanlab"}
    namespaces = {name: vars(each) for name, each in list(sys.modules.items()) if name.partition(".")[0] in ours}
    return [
        (name, each.__name__, {other for other, namespace in namespaces.items() if namespace.get(name) is lab})
        for each in loaded
        for name, lab in vars(each).items()
        if isinstance(lab, Lab)
    ]


def lab_homes(
    workspace: Workspace, sources: Sources, problems: list[InputError], only: Collection[str] | None = None
) -> dict[str, str]:
    """Return each lab's module, by the lab's name. With `only`, just the modules that define those are imported."""
    signs = (
        [rb"bellmanlab|@lab"]
        if only is None
        else [rb"def +%b\b|\b%b *=" % ((re.escape(each.encode()),) * 2) for each in only]
    )
    modules = []
    for module, files in sources.modules.items():
        try:
            text = b"".join(map(sources.folder.read_bytes, files))
        except InputError as problem:
            problems.append(problem.at(sources.folder.shown(files[0]), 1))
            continue
        if re.search(rb"bellmanlab|@lab", text) and any(re.search(sign, text) for sign in signs):
            modules.append(module)
    where = str(sources.folder.inputs.root), sources.wheels_digest
    jobs = [Job(key_of("labs", where, each, sources.modules[each]), partial(labs_in, each), each) for each in modules]
    homes: dict[str, tuple[str, set[str]]] = {}
    for module, result in zip(modules, workspace.results(sources, jobs), strict=True):
        if isinstance(result.value, InputError):
            problems.append(result.value)
            continue
        for name, home, holders in result.value:
            first, its_holders = homes.setdefault(name, (home, holders))
            if its_holders.isdisjoint(holders):
                path = sources.folder.shown(
                    f"{home.replace('.', '/')}.py" if "." in home else sources.modules[module][0]
                )
                problems.append(
                    InputError(f"`{first}` has a lab called `{name}` too", "Rename one.", path=path, line=1)
                )
    return {name: home for name, (home, _) in homes.items()}
