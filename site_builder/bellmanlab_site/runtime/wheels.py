"""Wheels for the browser's Python.

pip judges a dependency's markers for the machine that it runs on, so the dependencies are followed here instead.
"""

import io
from email.parser import BytesHeaderParser

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from bellmanlab.errors import InputError
from bellmanlab_site.runtime.cache import Files, read_zip
from bellmanlab_site.runtime.packs import PYTHON_VERSION, WHEEL_PLATFORM
from bellmanlab_site.runtime.tools import NETWORK_HINT, pip_download

FOR_THE_BROWSER = ["--platform", WHEEL_PLATFORM, "--python-version", PYTHON_VERSION, "--only-binary", ":all:"]
BROWSER = {
    "implementation_name": "cpython",
    "implementation_version": f"{PYTHON_VERSION}.0",
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_python_implementation": "CPython",
    "platform_release": "0",
    "platform_system": "Emscripten",
    "platform_version": "",
    "python_full_version": f"{PYTHON_VERSION}.0",
    "python_version": PYTHON_VERSION,
    "sys_platform": "emscripten",
}


def download_wheel(requirement: str, hint: str = NETWORK_HINT) -> tuple[str, bytes]:
    """One wheel's file name and content."""
    doing = f"downloading {requirement.split()[0]} for the browser"
    [wheel] = pip_download(requirement, [*FOR_THE_BROWSER, "--no-deps"], doing, hint).items()
    return wheel


def applies(requirement: Requirement, extras: set[str]) -> bool:
    marker = requirement.marker
    return not marker or any(marker.evaluate(BROWSER | {"extra": extra}) for extra in ("", *extras))


def dependencies(wheel: bytes, extras: set[str]) -> list[Requirement]:
    """What a wheel needs in the browser, with these extras."""
    files = read_zip(io.BytesIO(wheel), ".dist-info/METADATA")
    metadata = BytesHeaderParser().parsebytes(files[min(files, key=lambda name: name.count("/"))])
    return [each for each in map(Requirement, metadata.get_all("Requires-Dist", [])) if applies(each, extras)]


def download_with_dependencies(entry: str, hint: str) -> Files:
    """The wheels for a requirement, by file name. NumPy is left out, since the runtime has it."""
    try:
        waiting = [each for each in [Requirement(entry)] if applies(each, set())]
    except InvalidRequirement:
        raise InputError(
            f"`{entry}` is neither a wheel nor a package's name", "Write it like `networkx==3.4`."
        ) from None
    asked: dict[str, Requirement] = {}
    wheels: dict[str, tuple[str, bytes]] = {}
    while waiting:
        requirement = waiting.pop(0)
        name = canonicalize_name(requirement.name)
        so_far = asked.setdefault(name, Requirement(name))
        so_far.specifier &= requirement.specifier
        suits = name in wheels and so_far.specifier.contains(parse_wheel_filename(wheels[name][0])[1], True)
        if name == "numpy" or (suits and requirement.extras <= so_far.extras):
            continue
        so_far.extras |= requirement.extras
        if not suits:
            wheels[name] = download_wheel(f"{name}{so_far.specifier}", hint)
        waiting += dependencies(wheels[name][1], so_far.extras)
    return dict(wheels.values())
