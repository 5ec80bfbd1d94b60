"""The address, the lab, Back and the reader's place agree, hosted and offline."""

import random
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.support.courses import GATED, LESSON

SEARCHED = (
    "\n## Notation\n"
    + "\nPadding.\n" * 30
    + "\nBy Banach's theorem the $Q$ value and $V^*$ exist for $\\gamma<1$. $Q$ 值。\n"
)
COURSE = GATED | {"visits.en.md": LESSON + SEARCHED + "\nPadding.\n" * 30}
# A shift counts only between two states that were both painted, which a quick machine skips. So Python is told nothing
# until the page has started and its present state is on the screen, and every machine meets the slowest one's shifts.
SHIFTS = """
const post = Worker.prototype.postMessage;
const frame = () => new Promise(requestAnimationFrame);
Worker.prototype.postMessage = async function (...message) {
  do await frame(); while (!document.querySelector(".page[data-started]"));
  await frame();
  post.apply(this, message);
};
globalThis.shifted = 0;
new PerformanceObserver(list => list.getEntries().forEach(each => shifted += each.value))
  .observe({type: "layout-shift", buffered: true});
"""


@pytest.fixture(scope="module")
def built(small_site):
    return small_site("navigation", COURSE)


@pytest.fixture
def reader(visit, built, edition):
    with visit(built, edition) as reader:
        yield reader


def top(reader, selector):
    return reader.page.locator(selector).first.evaluate("each => Math.round(each.getBoundingClientRect().top)")


def contents(reader, anchor):
    reader.page.locator(f'.contents.beside [data-anchor="{anchor}"]').click()


def search(reader, words):
    reader.page.locator("[data-search]").click()
    reader.page.locator("dialog.search input").fill(words)
    reader.page.keyboard.press("Enter")


def test_back_returns_to_the_place_and_a_link_works_twice(reader):
    page = reader.open("en/visits").unlock().page
    for _ in range(2):
        contents(reader, "end")
        expect(page.locator("#end")).to_be_in_viewport()
        page.evaluate("scrollBy(0, 1500)")
        expect(page.locator("#end")).not_to_be_in_viewport()
    place, workers = top(reader, "#notation"), list(page.workers)
    page.locator(".brand").dispatch_event("click")
    expect(page.locator("[data-continue]")).to_contain_text("Continue: Counting visits")
    page.go_back()
    reader.started().ready()
    assert abs(top(reader, "#notation") - place) <= 2
    assert page.workers == workers, "Python was kept alive"
    assert abs(top(reader.reload().ready(), "#notation") - place) <= 2


def test_search_allows_for_how_formulas_are_set_and_lands_at_the_match(reader):
    with reader.without_python():
        reader.open("en/again")
    for words in ("Q值", "exist gamma", "V*"):
        search(reader, words)
        expect(found := reader.page.locator(".found")).to_contain_text("By Banach")
        expect(found).to_be_in_viewport()
        found.evaluate("each => (each.className = '', scrollTo(0, 0))")
    search(reader, "Banach")
    reader.page.locator("[data-search]").click()
    assert "\\" not in reader.page.locator("dialog.search ol").inner_text()


def test_a_random_walk_keeps_the_settings_and_the_address_together(reader):
    chance, page = random.Random(7), reader.open("en/visits").unlock().set(gamma="1/3").page
    gamma, behind, ahead = "1/3", 0, 0
    moves = ["set", "contents", "search", "back", "forward", "contents", "back", "set"] * 2 + ["reload"]
    for move in chance.sample(moves, len(moves)):
        if move == "set":
            reader.set(gamma=(gamma := f"{chance.randrange(1, 7)}/7"))
        elif move in ("contents", "search"):
            length = page.evaluate("history.state.id")
            contents(reader, chance.choice(["questions", "end"])) if move == "contents" else search(reader, "Banach")
            page.wait_for_function("id => history.state.id !== id", arg=length)
            behind, ahead = behind + 1, 0
        elif move == "back" and behind:
            page.go_back()
            behind, ahead = behind - 1, ahead + 1
        elif move == "forward" and ahead:
            page.go_forward()
            behind, ahead = behind + 1, ahead - 1
        elif move == "reload":
            reader.reload()
        assert reader.ready().lab.locator("[name=gamma]").input_value() == gamma, move
        assert f"gamma={gamma}" in unquote(page.evaluate("location.href")), move


@pytest.mark.parametrize(("edition", "width"), [("hosted", 360), ("offline", 1280)])
def test_nothing_moves_under_a_returning_reader(visit, site, edition, width):
    with visit(site, edition, viewport={"width": width, "height": 800}) as reader:
        with reader.without_python():
            anchor = reader.open("en/bellman").lab.get_attribute("id")
        for prediction in reader.page.locator("bl-predict").all():
            reader.predict(prediction.get_attribute("id"))
        reader.context.add_init_script(SHIFTS)
        reader.page.goto("about:blank")
        reader.page.goto(f"{reader.address('en/bellman')}#{anchor}")
        reader.started().ready()
        expect(reader.page.locator("bl-predict:not([state=marked])")).to_have_count(0)
        assert 0 <= top(reader, "bl-lab") < 100
        expect(reader.page.locator(".unlaid")).to_have_count(0)
        assert reader.page.evaluate("shifted") < 0.1
