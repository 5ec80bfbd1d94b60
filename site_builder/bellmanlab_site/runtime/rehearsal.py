"""Put requests to the packed runtime under Deno, so that what would fail in a browser fails in the build.

Deno runs with no permissions, so this is also where `report` runs students' programs.
"""

import json
import os
import secrets
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from bellmanlab.errors import InputError
from bellmanlab_site.runtime.cache import Files
from bellmanlab_site.runtime.core import core_files, pyodide_as_functions, stock_files
from bellmanlab_site.runtime.packs import joined
from bellmanlab_site.runtime.tools import FOR_PYODIDE, find_deno_bin
from bellmanlab_site.runtime.web import web_files

Requests = Sequence[Mapping[str, Any]]
Reply = dict[str, Any]
NO_PERMISSIONS = ["--no-prompt", "--no-config", "--no-remote", "--no-npm", "--deny-import"]
SECONDS_TO_START, SECONDS_FOR_EACH = 900, 30


class BrowsersPython:
    """One Deno process. Its pieces are the `course` pack, and the `code` pack if any request runs readers' code."""

    def __init__(self, course_pieces: Files) -> None:
        self._pieces = course_pieces
        self._password = secrets.token_hex().encode()

    def __enter__(self) -> Self:
        pieces = {"worker": web_files()["worker.js"], "core": core_files()["core"], "wasm": stock_files()["wasm"]}
        self._unsent = [joined(pieces | pyodide_as_functions() | self._pieces | {"password": self._password})]
        with ExitStack() as cleanup:
            scratch = Path(cleanup.enter_context(TemporaryDirectory()))
            (scratch / "rehearse.js").write_bytes(web_files()["rehearse.js"])
            # Windows cannot start a program without SYSTEMROOT.
            environment = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
            environment |= {"DENO_DIR": str(scratch), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
            command, pipe = [find_deno_bin(), "run", FOR_PYODIDE, *NO_PERMISSIONS, "rehearse.js"], subprocess.PIPE
            self._errors = cleanup.enter_context((scratch / "errors").open("w+b"))
            cleanup.enter_context(suppress(BrokenPipeError))
            self._process = cleanup.enter_context(
                subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._errors, cwd=scratch, env=environment)
            )
            cleanup.callback(self.stop)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def stop(self) -> None:
        """End the process. Another thread may call this while `ask` waits."""
        self._process.kill()

    def ask(self, requests: Requests) -> list[Reply]:
        """Return the reply to each request. `code.mark` is an exercise with a `program` to be marked."""
        assert self._process.stdin and self._process.stdout
        programs = (each for each in requests if each["operation"].startswith("code."))
        seconds = SECONDS_TO_START + sum(SECONDS_FOR_EACH * max(1, each.get("seconds", 1)) for each in programs)
        backstop = threading.Timer(seconds, self.stop)
        backstop.daemon = True
        backstop.start()
        messages, self._unsent = [*self._unsent, json.dumps(requests).encode()], []
        with suppress(OSError):  # It has stopped, and says why below.
            self._process.stdin.writelines(
                part for each in messages for part in (len(each).to_bytes(4, "little"), each)
            )
            self._process.stdin.flush()
        lines = (line for line in self._process.stdout if line.startswith(self._password))
        replies = [line.removeprefix(self._password) for line in islice(lines, len(requests)) if line.endswith(b"\n")]
        ran_out = backstop.finished.is_set()
        backstop.cancel()
        if len(replies) == len(requests):
            return list(map(json.loads, replies))
        if ran_out:
            raise InputError(f"running the browser's Python took more than {seconds} seconds")
        self._process.wait()
        self._errors.seek(0)
        detail = self._errors.read().decode(errors="replace").strip().splitlines()[-8:]
        raise InputError("running the browser's Python failed:\n    " + "\n    ".join(detail))


def ask_browsers_python(requests: Requests, course_pieces: Files) -> list[Reply]:
    """Start the browser's Python, and return its reply to each request."""
    with BrowsersPython(course_pieces) as python:
        return python.ask(requests)
