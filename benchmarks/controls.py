"""From a change of control, or a drag in a figure, to the redrawn view, as a share of the baseline page's start-up."""

from collections.abc import Iterator
from functools import partial
from statistics import median, quantiles

from playwright.sync_api import Locator, Page

from benchmarks.browsing import LESSONS, Stage
from benchmarks.timing import duration, medians, print_table
from tests.support.chromium import launch
from tests.support.figures import centre, ready, spot
from tests.support.reader import Reader

CHANGES = 20
LARGEST_BOARD = "?map=" + "-".join(["." * 11 + "G", *["." * 12] * 11])
# Each value is new to the engine. The clock stops after the browser has laid out the new view.
TIME_CHANGES = """async values => {
  const lab = document.querySelector("bl-lab"), field = lab.querySelector("[name=gamma]"), times = [];
  for (const value of values) {
    await new Promise(resume => requestAnimationFrame(() => setTimeout(resume, 20)));
    const began = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input"));
    await new Promise(done => new MutationObserver((_, observer) => (observer.disconnect(), done()))
      .observe(lab, {attributeFilter: ["state"]}));
    if (lab.getAttribute("state") !== "ready") throw new Error(lab.innerText);
    lab.offsetHeight;
    times.push((performance.now() - began) / 1000);
  }
  return times;
}"""
ROUND_SLIDERS_TO_THEIR_ENDS = """names => names.forEach(name => {
  const slider = document.querySelector(`bl-lab .control:has([name="${name}"]) [type=range]`);
  if (slider) slider.value = slider.max, slider.dispatchEvent(new Event("input"));
})"""
# Few runs are kept, so nearly every move computes. The clock stops after the browser has laid out the new picture.
WATCH_DRAG = """figure => {
  window.dragTimes = [];
  let began;
  figure.addEventListener("pointermove", () => began = performance.now(), {capture: true});
  new MutationObserver(() => {
    if (!began || figure.getAttribute("state") !== "ready") return;
    figure.offsetHeight;
    dragTimes.push((performance.now() - began) / 1000);
    began = undefined;
  }).observe(figure, {attributeFilter: ["state"]});
}"""
MOVES = 40


def view_times(page: Page, largest: bool) -> Iterator[tuple[str, list[float]]]:
    if largest:
        page.evaluate(ROUND_SLIDERS_TO_THEIR_ENDS, ["rounds", "sweeps"])
    top = 999 if largest else round(1000 * float(page.input_value("bl-lab .control:has([name=gamma]) [type=range]")))
    for tab in page.locator("bl-lab [data-view]").all():
        tab.click()
        page.wait_for_selector("bl-lab[state=ready]")
        values = [f"{top - step}/1000" for step in reversed(range(CHANGES))]
        yield tab.get_attribute("data-view") or "", page.evaluate(TIME_CHANGES, values)


def percentile(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def rows(stage: Stage, start: float) -> Iterator[list[object]]:
    cases = [(lesson, settings, "") for lesson in LESSONS[:3] for settings in ("defaults", "largest")]
    for lesson, settings, query in [*cases, ("gridworld", "largest, on a 12×12 board", LARGEST_BOARD)]:
        with stage.cold_page(viewport={"width": 1280, "height": 900}) as page:
            page.goto(f"{stage.site.as_uri()}/offline.html#/en/{lesson}{query}")
            page.wait_for_selector("bl-lab[state=ready]").scroll_into_view_if_needed()
            times = dict(view_times(page, settings != "defaults"))
        whole = percentile([time for each in times.values() for time in each])
        worst = max(times, key=lambda view: percentile(times[view]))
        slowest = percentile(times[worst])
        yield [lesson, settings, *(f"{duration(each)}, {each / start:.1%}" for each in (whole, slowest)), worst]


def drag_times(page: Page, figure: Locator) -> list[float]:
    """Drag a figure's first handle along both diagonals of its plot, and time each move that changes a setting."""
    figure.evaluate(WATCH_DRAG)
    page.mouse.move(*centre(figure.locator("[data-handle]").first))
    page.mouse.down()
    shares = [0.05 + 0.9 * k / MOVES for k in range(MOVES)]
    diagonals = [(share, share) for share in shares] + [(1 - share, share) for share in shares]
    for across, up in [spot(figure, *place) for place in diagonals]:
        page.mouse.move(across, up)
        page.wait_for_function("figure => figure.getAttribute('state') !== 'busy'", arg=figure.element_handle())
    page.mouse.up()
    return list(page.evaluate("dragTimes.splice(0)"))


def drag_rows(stage: Stage, start: float) -> Iterator[list[object]]:
    for path in sorted((stage.site / "en").glob("*.html")):
        if "<bl-explore" not in path.read_text(encoding="utf-8"):
            continue
        with launch(stage.playwright) as browser, Reader(browser, stage.site / "offline.html") as reader:
            page = reader.open(f"en/{path.stem}").page
            for prediction in page.locator("bl-predict").all():
                reader.predict(prediction.get_attribute("id"))
            for figure in page.locator("bl-explore").all():
                if ready(figure).locator("[data-handle]").count() and len(times := drag_times(page, figure)) > 1:
                    slow = percentile(times)
                    name = f"{path.stem}, {figure.get_attribute('id')}"
                    yield [name, len(times), duration(median(times)), f"{duration(slow)}, {slow / start:.2%}"]


def main(stage: Stage) -> None:
    [start] = medians(partial(stage.first_result, stage.baseline.as_uri()), repeats=5, patience=60)
    heads = ["Lab", "Settings", f"95th percentile, of {duration(start.seconds)}", "In the slowest view", "Which is"]
    print_table(heads, rows(stage, start.seconds))
    heads = ["Figure", "Redraws", "Median", f"95th percentile, of {duration(start.seconds)} (the goal is 0.8%)"]
    print_table(heads, drag_rows(stage, start.seconds))
