"""Every kind of page, block and state, for every reader."""

import re

import pytest
from playwright.sync_api import expect

from bellmanlab_site.runtime.tools import npm_packages, package_folder
from tests.support.figures import figure_of, ready

PHONE = {"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce"}
STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
AUDIT = """async ([within, type, values]) => {
  const {violations} = await axe.run(within, {runOnly: {type, values}, resultTypes: ["violations"]});
  return violations.flatMap(rule => rule.nodes.slice(0, 3).map(node => `${rule.id}: ${node.html.slice(0, 200)}`));
}"""
# Text that sticks out of the page, unless a box around it scrolls.
OVERHANGS = """() => [...document.querySelectorAll("main .katex-html > *, main table, main svg, main button")]
  .filter(each => each.getBoundingClientRect().right > innerWidth)
  .filter(each => !each.closest(".scroller, .katex-display, .wide, .unseen, .katex svg, .stretched"))
  .map(each => each.outerHTML.slice(0, 200))
  .concat(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [])"""


@pytest.fixture(scope="session")
def axe():
    with npm_packages():
        return (package_folder("axe-core") / "axe.min.js").read_text(encoding="utf-8")


def faults(reader, axe, within="html"):
    """What axe finds in both themes, and what sticks out. Formulas are slow to audit, and all are made alike."""
    within = {"include": within, "exclude": ".katex-html"}
    if not reader.page.evaluate("'axe' in window"):
        reader.page.evaluate(axe)
    reader.page.evaluate("scrollTo(0, 0)")  # Elsewhere the masthead half covers whatever happens to lie under it.
    found = reader.page.evaluate(AUDIT, [within, "tag", STANDARDS]) + reader.page.evaluate(OVERHANGS)
    # A theme changes colours and nothing else.
    reader.page.emulate_media(color_scheme="dark")
    found += reader.page.evaluate(AUDIT, [within, "rule", ["color-contrast", "link-in-text-block"]])
    reader.page.emulate_media(color_scheme="light")
    return "\n".join(found)


def audit(reader, axe, within="html"):
    assert not (found := faults(reader, axe, within)), found


def test_questions_in_every_state(visit, gated_site, axe):
    with visit(gated_site, **PHONE) as reader:
        audit(reader.open("zh/visits"), axe)
        reader.predict("mass", 0)
        reader.predict("action", 0)
        expect(reader.page.locator("bl-predict:not([state=marked])")).to_have_count(0)
        assert reader.answer("tie", "3/8") == "wrong"
        for help_ in reader.page.locator("[data-hint], [data-solution]").all():
            help_.click()
        audit(reader.ready(), axe)


def test_every_kind_of_block_and_figure_in_every_state(visit, figures_site, axe):
    with visit(figures_site, **PHONE) as reader:
        audit(reader.open("en/figures"), axe)
        reader.unlock().show("words").view.locator("[data-tap]").first.click()
        reader.view.locator(".working").wait_for()
        for figure in reader.page.locator("bl-explore").all():
            ready(figure)
        (figure := figure_of(reader, "line")).locator(".fold").click()
        figure.locator("table").wait_for()
        figure.locator("[name=gamma]").fill("2")
        expect(figure).to_have_attribute("state", "error")
        audit(reader, axe)
        reader.page.set_viewport_size({"width": 640, "height": 400})  # a desktop zoomed to 200%
        assert reader.page.evaluate(OVERHANGS) == []
        reader.page.locator("#point [data-present]").click()
        audit(reader, axe)


@pytest.mark.parametrize("page", ["en/gridworld", "zh/bellman", "en/algorithms"])
def test_a_real_lessons_figures_are_gated_and_work_by_keyboard(visit, site, axe, page):
    with visit(site, **PHONE) as reader:
        figures = reader.open(page).page.locator("bl-explore")
        locked = reader.page.locator("bl-explore[state=locked]")
        assert 0 < locked.count() < figures.count()
        assert not re.search("<svg|<table|<input|katex", "".join(each.inner_html() for each in locked.all()))
        reader.unlock()
        handled = 0
        for figure in figures.all():
            handles, actions = ready(figure).locator("[data-handle]"), figure.locator(".act, [role=button]")
            if handles.count():
                at_end = handles.first.get_attribute("aria-valuenow") == handles.first.get_attribute("aria-valuemax")
                before = handles.first.get_attribute("aria-valuetext")
                handles.first.press("ArrowLeft" if at_end else "ArrowRight")
                expect(handles.first).not_to_have_attribute("aria-valuetext", before)
            elif actions.count():
                actions.filter(has_not=reader.page.locator(".chosen")).first.press("Enter")
                expect(figure.locator("[data-reset]")).to_be_visible()
            handled += bool(handles.count() or actions.count())
        assert handled >= 3
        audit(reader, axe, "bl-explore, bl-lab")
        for view in reader.views():
            assert reader.show(view).page.evaluate(OVERHANGS) == [], view


def test_the_other_pages(visit, site, axe):
    with visit(site, **PHONE) as reader:
        audit(reader.open("zh/index"), axe)
        audit(reader.open("en/studio").ready(), axe)
        reader.open("en/my-progress").page.locator("[data-search]").click()
        reader.page.locator("dialog input").fill("v")
        reader.page.locator("dialog li").first.wait_for()
        audit(reader, axe)
        reader.page.keyboard.press("Escape")
        audit(reader, axe)


def test_a_whole_lesson_by_keyboard(visit, gated_site):
    with visit(gated_site) as reader:
        keyboard = reader.open("en/visits").page.keyboard

        def tab_to(selector):
            for _ in range(40):
                keyboard.press("Tab")
                if reader.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                    return
            pytest.fail(f"the keyboard never reaches {selector}")

        for question in ("#mass", "#action"):
            tab_to(f"{question} input")
            keyboard.press("ArrowDown")
            tab_to("[data-commit]")
            keyboard.press("Enter")
        expect(reader.page.locator("#mass [aria-live=polite]")).to_contain_text("Right.")
        reader.ready()
        tab_to("[name=gamma]")
        keyboard.type("1/2")
        assert reader.ready().tables()[0][0] == ["camp", "2"]
        expect(reader.lab.get_by_role("status")).to_have_text("Results updated. The worth of each state")
        tab_to("#tie input")
        keyboard.type("5/8\n")
        expect(reader.page.locator("#tie [aria-live=polite]")).to_have_text("Right.")
        tab_to("[data-solution]")
        keyboard.press("Enter")
        expect(reader.page.locator(":focus")).to_contain_text("Secret solution")


def test_text_and_maths_are_readable_without_scripts(visit, site, edition):
    with visit(site, edition, java_script_enabled=False, **PHONE) as reader:
        reader.page.goto(reader.address("zh/bellman"))
        lesson = reader.page.locator('.page[id="/zh/bellman"]' if reader.offline else ".page")
        expect(lesson.locator("h1")).to_be_in_viewport()
        assert lesson.locator(".theorem").first.locator("math" if reader.offline else ".katex-html").first.is_visible()
        assert lesson.locator(".needs-scripts").is_visible()
        assert reader.page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_theme_switch_is_remembered(visit, gated_site, edition):
    with visit(gated_site, edition) as reader:
        reader.open("en/index").page.locator("[data-theme-switch]").click()
        expect(reader.open("en/visits").page.locator("body")).to_have_css("background-color", "rgb(20, 24, 27)")


def test_a_printed_page_is_a_clean_worksheet(visit, gated_site):
    with visit(gated_site, color_scheme="dark") as reader:
        expect(reader.open("en/visits").predict("mass", 0)).to_have_attribute("state", "marked")
        reader.page.emulate_media(media="print")
        printed = reader.page.locator("body").inner_text()
        assert "four occupancies" in printed
        assert not any(words in printed for words in ("feedback", "the answer", "Commit", "My progress", "Reset"))
        expect(reader.page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_punctuation_stays_on_the_line_of_its_formula(visit, site):
    stranded = """() => [...document.querySelectorAll(".unbroken")].filter(each => {
      const formula = each.querySelector(".katex-html > :last-child").getBoundingClientRect();
      return each.lastChild.getBoundingClientRect().left < formula.left;
    }).length"""
    with visit(site, **PHONE) as reader:
        reader.open("zh/algorithms").page.evaluate("document.fonts.ready")
        assert reader.page.locator(".unbroken").count() > 100
        assert reader.page.evaluate(stranded) == 0


def test_a_cut_table_shows_it_and_can_be_widened(visit, figures_site):
    with visit(figures_site) as reader:
        table = reader.open("en/figures").unlock().show("wide").view.locator(".table:has(.cut)")
        before = table.locator(".scroller").bounding_box()["width"]
        table.get_by_role("button", name="Widen").click()
        assert reader.view.locator(".widened .scroller").bounding_box()["width"] > before + 200


def test_a_jump_made_before_the_lesson_is_laid_out_lands_and_stays(visit, site, edition):
    with visit(site, edition) as reader:
        reader.open("en/gridworld").predict("uniform-value")
        page = reader.open("en/bellman").page
        link = page.locator(".contents.beside a[data-anchor]").last
        link.click()
        expect(page.locator(".unlaid")).to_have_count(0)
        expect(page.locator(f'[id="{link.get_attribute("data-anchor")}"]')).to_be_in_viewport()
