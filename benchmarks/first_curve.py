"""From navigation to the first curve of a comparison of learners, against the baseline page's first result."""

import time
from functools import partial

from bellmanlab_site.output.build import build_site
from benchmarks.browsing import NOTE_READY, Stage
from benchmarks.timing import Timed, duration, medians, print_table
from tests.support.chromium import launch
from tests.support.hosting import hosted

LESSON = "---\ntitle: {model}\nmodel: {model}\n---\n:::{{lab}} learning\n:view: {view}\n:episodes: 500\n:::\n"
VIEWS = {"random-walk": "error", "cliff": "returns"}
# A lab that is still loading shows a picture from the build, which does not count.
NOTE_CURVE = """new MutationObserver(() => {
  if (document.querySelector("bl-lab:is([state=busy], [state=ready]) .view .plot"))
    requestAnimationFrame(() => setTimeout(() => window.readyAt ??= performance.now()));
}).observe(document, {subtree: true, attributes: true, childList: true});"""


def visit(stage: Stage, address: str) -> Timed:
    with launch(stage.playwright) as browser:
        page = browser.new_page()
        page.add_init_script(NOTE_READY + NOTE_CURVE)
        time.sleep(0.7)  # Let the browser finish its own start.
        page.goto(address, wait_until="commit")
        return Timed(page.wait_for_function("() => window.readyAt", timeout=300_000).json_value() / 1000, None)


def main(stage: Stage, repeats: int = 7) -> None:
    (course := stage.folder / "comparisons").mkdir()
    (course / "course.toml").write_text('id = "comparisons"\ntitle = "Comparisons"', "utf-8")
    for model, view in VIEWS.items():
        (course / f"{model}.en.md").write_text(LESSON.format(model=model, view=view), "utf-8")
    build_site(course, site := stage.folder / "comparisons-site")
    with hosted(site) as base:
        addresses = [stage.baseline.as_uri(), *(f"{base}en/{model}.html" for model in VIEWS)]
        visits = (partial(visit, stage, address) for address in addresses)
        start, *times = (each.seconds for each in medians(*visits, repeats=repeats, patience=600))
    rows = [(model, duration(each), f"{each / start:.2f}") for model, each in zip(VIEWS, times, strict=True)]
    print_table(["First curve", "Time", f"Share of the baseline ({duration(start)})"], rows)
