"""Put requests to the packed runtime under Deno, so that what would fail in a browser fails in the build.

Deno runs with no permissions, so this is also where `report` runs students' programs.
"""

import json
import os
import secrets
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab_site.digest import digest_files
from bellmanlab_site.runtime.cache import Files, cached
from bellmanlab_site.runtime.core import core_files, pyodide_as_functions, stock_files
from bellmanlab_site.runtime.packs import joined
from bellmanlab_site.runtime.tools import find_deno_bin
from bellmanlab_site.runtime.web import web_files

Requests = Sequence[Mapping[str, Any]]
NO_PERMISSIONS = ["--no-prompt", "--no-config", "--no-remote", "--no-npm", "--deny-import"]
CACHED_REHEARSALS = 200
SECONDS_TO_START, SECONDS_FOR_EACH = 900, 30


def runtime_pieces(course_pieces: Files) -> Files:
    return {"worker": web_files()["worker.js"], "core": core_files()["core"], **course_pieces}


def ask_browsers_python(requests: Requests, course_pieces: Files) -> list[dict[str, Any]]:
    """The reply to each request.

    Args:
        requests: As a page would send them. `code.mark` is an exercise with a `program` to be marked.
        course_pieces: The `course` pack, and the `code` pack if any request runs readers' code.
    """
    password = secrets.token_hex().encode()
    pieces = runtime_pieces(course_pieces) | pyodide_as_functions() | {"wasm": stock_files()["wasm"]}
    pack = joined(pieces | {"requests": json.dumps(requests).encode(), "password": password})
    with TemporaryDirectory() as scratch:
        Path(scratch, "rehearse.js").write_bytes(web_files()["rehearse.js"])
        # Windows cannot start a program without SYSTEMROOT.
        environment = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
        environment |= {"DENO_DIR": scratch, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        command = [find_deno_bin(), "run", *NO_PERMISSIONS, "rehearse.js"]
        seconds = SECONDS_TO_START + SECONDS_FOR_EACH * sum(each["operation"].startswith("code.") for each in requests)
        try:
            done = subprocess.run(
                command, input=pack, capture_output=True, cwd=scratch, env=environment, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"running the browser's Python took more than {seconds} seconds") from None
    if done.returncode:
        detail = done.stderr.decode(errors="replace").strip().splitlines()[-8:]
        raise InputError("running the browser's Python failed:\n    " + "\n    ".join(detail))
    return [json.loads(line.removeprefix(password)) for line in done.stdout.split(b"\n") if line.startswith(password)]


def rehearse(
    requests: Requests, course_pieces: Files, before_keeping: Callable[[list[dict[str, Any]]], None] | None = None
) -> list[dict[str, Any]]:
    """`ask_browsers_python`, with the replies kept for the next build.

    They are not kept if `before_keeping` raises: a program that ran out of time on a busy machine may yet pass.
    """
    if not requests:
        return []
    inputs = {"script": web_files()["rehearse.js"], "requests": json.dumps(requests).encode()}
    key = digest_files(inputs | runtime_pieces(course_pieces))

    def make() -> Files:
        fresh = ask_browsers_python(requests, course_pieces)
        if before_keeping:
            before_keeping(fresh)
        return {"replies": json.dumps(fresh).encode()}

    replies: list[dict[str, Any]] = json.loads(cached("rehearsals", key, make, CACHED_REHEARSALS)["replies"])
    return replies
