"""What the browser benchmarks share: the built course, the baseline page, and a cold browser for each visit."""

import gzip
import json
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright

from bellmanlab_site.output.build import build_site
from benchmarks import baseline_page
from benchmarks.timing import Timed
from tests.support.chromium import launch
from tests.support.reader import Reader

LESSONS = ["gridworld", "bellman", "algorithms", "longrun", "samples", "control", "approximation"]
# The frame after `ready` has been set is the one that paints the result.
NOTE_READY = """new MutationObserver(() => {
  if (document.querySelector("bl-lab[state=ready]"))
    requestAnimationFrame(() => setTimeout(() => window.readyAt ??= performance.now()));
}).observe(document, {subtree: true, attributeFilter: ["state"]});"""


@dataclass
class Stage:
    playwright: Playwright
    folder: Path

    @cached_property
    def site(self) -> Path:
        if built := os.environ.get("BELLMANLAB_TEST_SITE"):
            return Path(shutil.copytree(built, self.folder / "site"))
        build_site(Path(__file__).parent.parent / "content", self.folder / "site")
        return self.folder / "site"

    @cached_property
    def baseline(self) -> Path:
        (downloads := self.folder / "downloads").mkdir()
        (self.site / "baseline.html").write_text(baseline_page.page(baseline_page.download(downloads)), "utf-8")
        return self.site / "baseline.html"

    @cached_property
    def returning(self) -> str:
        """A script that gives a fresh profile the saved answers of a reader who has made every prediction."""
        with launch(self.playwright) as browser, Reader(browser, self.site / "offline.html") as reader:
            for lesson in LESSONS:
                reader.open(f"en/{lesson}").unlock()
            return f"Object.assign(localStorage, {json.dumps(reader.page.evaluate('({...localStorage})'))});"

    @contextmanager
    def cold_page(self, slowdown: int = 1, **options: object) -> Iterator[Page]:
        script = self.returning + NOTE_READY
        with launch(self.playwright) as browser:
            page = browser.new_context(**options).new_page()
            page.set_default_timeout(300_000)
            page.add_init_script(script)
            time.sleep(0.7)  # Let the browser finish its own start.
            with slowed(browser, slowdown):
                yield page

    def first_result(self, address: str, slowdown: int = 1) -> Timed:
        with self.cold_page(slowdown) as page:
            page.goto(address, wait_until="commit")
            return Timed(page.wait_for_function("() => window.readyAt", polling=100).json_value() / 1000, None)


@contextmanager
def slowed(browser: Browser, factor: int) -> Iterator[None]:
    """Pause the whole browser for all but one slice in `factor`. Chromium's own throttle leaves workers alone."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    leader, done = next(each["id"] for each in processes if each["type"] == "browser"), threading.Event()

    def stutter() -> None:
        while factor > 1 and not done.wait(0.005):
            os.killpg(leader, signal.SIGSTOP)
            time.sleep(0.005 * (factor - 1))
            os.killpg(leader, signal.SIGCONT)

    (thread := threading.Thread(target=stutter)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@cache
def zipped(path: str) -> bytes:
    return gzip.compress(Path(path).read_bytes(), 6)


def network(
    log: list[tuple[float, int]], bytes_per_second: float = 0, latency: float = 0
) -> Callable[[SimpleHTTPRequestHandler], bool]:
    """A host that gzips text, behind one line that all requests share. `log` gets the time and size of all it sends."""
    line = threading.Lock()

    def serve(request: SimpleHTTPRequestHandler) -> bool:
        path = request.translate_path(request.path)
        is_text = path.endswith((".html", ".js", ".css", ".json"))
        content = zipped(path) if is_text else Path(path).read_bytes()
        time.sleep(latency)
        request.send_response(200)
        request.send_header("Content-Type", request.guess_type(path))
        request.send_header("Content-Encoding", "gzip" if is_text else "identity")
        request.send_header("Content-Length", str(len(content)))
        request.end_headers()
        size = 16_000 if bytes_per_second else len(content)
        for start in range(0, len(content), size):
            piece = content[start : start + size]
            with line:
                time.sleep(len(piece) / bytes_per_second if bytes_per_second else 0)
            log.append((time.time(), len(piece)))
            request.wfile.write(piece)
        return True

    return serve
