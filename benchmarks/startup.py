"""From navigation to readable text and to the first result, against the baseline page.

The reader has made every prediction on an earlier visit, and follows a link straight to the lab.
"""

from functools import partial
from statistics import median

from benchmarks.browsing import LESSONS, Stage, network
from benchmarks.timing import Timed, duration, medians, print_table
from tests.support.hosting import hosted

PHONE_NETWORK = {"bytes_per_second": 10e6 / 8, "latency": 0.08}
# The first paint with the lesson's text in it. In the offline file too, nothing else is painted before that.
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"
LAB = "#lab"
FOLLOW = """anchor => {
  const link = document.querySelector("a[rel=next]");
  link.href += anchor;
  document.querySelector("bl-lab").removeAttribute("state");
  window.readyAt = undefined;
  link.click();
  return performance.now();
}"""
SHIFT = """() => new Promise(done => {
  let total = 0;
  new PerformanceObserver(list => list.getEntries().forEach(each => total += each.value))
    .observe({type: "layout-shift", buffered: true});
  setTimeout(() => done(total), 200);
})"""


def addresses(stage: Stage, base: str, lesson: str) -> dict[str, str]:
    return {"hosted": f"{base}en/{lesson}.html", "offline": f"{stage.site.as_uri()}/offline.html#/en/{lesson}"}


def next_lesson(stage: Stage, base: str) -> Timed:
    """From following the link to lesson 2's lab until its result, once lesson 1's is there."""
    with stage.cold_page() as page:
        page.goto(addresses(stage, base, "gridworld")["hosted"] + LAB)
        page.wait_for_function("() => window.readyAt", polling=100)
        page.wait_for_timeout(2000)  # The reader looks at it, while their predictions are marked.
        began = page.evaluate(FOLLOW, LAB)
        return Timed((page.wait_for_function("() => window.readyAt", polling=100).json_value() - began) / 1000, None)


def first_results(stage: Stage, heading: str, baseline: str, pages: dict[str, str], slowdown: int, runs: int) -> None:
    visits = (partial(stage.first_result, address, slowdown) for address in [baseline, *pages.values()])
    start, *times = (each.seconds for each in medians(*visits, repeats=runs, patience=600))
    rows = [(name, duration(time), f"{time / start:.2f}") for name, time in zip(pages, times, strict=True)]
    print_table([heading, "Time", f"Share of the baseline ({duration(start)})"], rows)


def text_readable(stage: Stage, address: str, scripts: bool, log: list[tuple[float, int]]) -> Timed:
    with stage.cold_page(java_script_enabled=scripts) as page:
        log.clear()
        page.goto(address)
        page.wait_for_timeout(2000)
        painted, origin = page.evaluate(f"[{PAINTED}, performance.timeOrigin]")
        sent = sum(size for moment, size in log if moment < (origin + painted) / 1000)
        return Timed(painted / 1000, (page.evaluate(SHIFT) if scripts else 0, sent))


def text_row(stage: Stage, name: str, address: str, log: list[tuple[float, int]]) -> list[object]:
    runs = [[text_readable(stage, address, scripts, log) for scripts in (True, False)] for _ in range(5)]
    on, off = (median(pair[side].seconds for pair in runs) for side in (0, 1))
    shift, sent = (max(pair[0].result[part] for pair in runs) for part in (0, 1))
    return [name, duration(on), f"{on / off:.2f}", f"{shift:.3f}", f"{sent / 1000:.0f} KB" if "phone" in name else ""]


def main(stage: Stage) -> None:
    log: list[tuple[float, int]] = []
    baseline = stage.baseline
    with (
        hosted(stage.site, intercept=network(log)) as base,
        hosted(stage.site, intercept=network(log, **PHONE_NETWORK)) as slow,
    ):
        pages = {f"{each}, {kind}": url + LAB for each in LESSONS for kind, url in addresses(stage, base, each).items()}
        stage.first_result(pages["algorithms, hosted"])
        sent = sum(size for _, size in log)
        sizes = [("Sent before the first result", sent), ("offline.html", (stage.site / "offline.html").stat().st_size)]
        print_table(["Size", "MB"], [(name, f"{size / 1e6:.2f}") for name, size in sizes])
        first_results(stage, "First result", baseline.as_uri(), pages, 1, 3)
        start, onward = medians(
            partial(stage.first_result, baseline.as_uri()), partial(next_lesson, stage, base), repeats=5, patience=600
        )
        print_table(
            ["The next lesson, hosted", "Share of the baseline"],
            [(duration(onward.seconds), f"{onward.seconds / start.seconds:.2f}")],
        )
        phone = f"{slow}en/bellman.html"
        heading = "First result at 10 Mbit/s, 80 ms, 4× slower CPU"
        first_results(stage, heading, f"{slow}baseline.html", {"bellman, hosted": phone + LAB}, 4, 3)
        offline = {"bellman, offline": pages["bellman, offline"]}
        first_results(stage, "First result, 4× slower CPU", baseline.as_uri(), offline, 4, 3)
        readable = addresses(stage, base, "bellman") | {"hosted, phone network": phone}
        heads = ["Text readable", "Time", "Against scripts off", "Layout shift", "Sent by then"]
        print_table(heads, (text_row(stage, name, address, log) for name, address in readable.items()))
