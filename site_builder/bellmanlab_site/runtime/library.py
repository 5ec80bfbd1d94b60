"""The rest of the standard library and NumPy: what the core leaves out, for readers' code and courses that ask."""

import json
import lzma
import sys

from bellmanlab_site.runtime.cache import Files, cached, digest, digest_files
from bellmanlab_site.runtime.core import compiled, core_files, numpy_files, recipe, stock_files, unzipped
from bellmanlab_site.runtime.packs import LIBRARY, joined

ARCHIVE = "/lib/rest.xz"  # `web/shell/python.ts` unpacks it
# Tools for developing NumPy itself.
NO_USE_IN_A_BROWSER = (
    "site-packages/numpy/_pyinstaller/",
    "site-packages/numpy/random/_examples/",
    "site-packages/numpy/conftest.py",
    "site-packages/numpy/_core/_simd.",
)


def whole_library() -> Files:
    """All of it, compiled as the core is. NumPy fails if some of its modules have docstrings and others have none."""

    def make() -> Files:
        print("Compiling Python's library for the browser, once…", file=sys.stderr)
        files = unzipped(stock_files()["library"]) | {f"site-packages/{k}": v for k, v in numpy_files().items()}
        useful = (name for name in files if not name.startswith(NO_USE_IN_A_BROWSER) and "_tests.cpython" not in name)
        return compiled({name: files[name] for name in useful}, optimize=2)

    return cached("whole-library", digest(digest_files(recipe()), *NO_USE_IN_A_BROWSER), make, keep=2)


def rest_of_library() -> Files:
    """One file to add to a pack. It is xz, which is much smaller than a pack's gzip, and which Python can read."""
    in_core = core_files()["paths.json"]
    outside_engine = {path.removesuffix("c") for path in json.loads(in_core) if "/bellmanlab/" not in path}

    def make() -> Files:
        whole = whole_library()
        rest = {f"{LIBRARY}/{name}": whole[name] for name in whole if name.removesuffix("c") not in outside_engine}
        return {"archive": lzma.compress(joined(rest), check=lzma.CHECK_CRC32)}

    key = digest(digest_files(recipe()), *NO_USE_IN_A_BROWSER, *sorted(outside_engine))
    return {ARCHIVE: cached("rest-of-library", key, make)["archive"]}
