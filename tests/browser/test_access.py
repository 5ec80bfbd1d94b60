"""Every kind of page, block and state, for every reader."""

import pytest
from playwright.sync_api import expect

from tests.support.access import OVERHANGS, PHONE, audit
from tests.support.figures import figure_of, ready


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


def test_the_other_pages(visit, site, axe):
    with visit(site, **PHONE) as reader:
        audit(reader.open("zh/index"), axe)
        audit(reader.follow("en/studio").ready(), axe)
        reader.follow("en/my-progress").page.locator("[data-search]").click()
        reader.page.locator("dialog input").fill("v")
        reader.page.locator("dialog li").first.wait_for()
        audit(reader, axe)
        reader.page.keyboard.press("Escape")
        audit(reader, axe)


def test_a_whole_lesson_by_keyboard(newcomer, gated_site):
    reader = newcomer(gated_site, "en/visits")
    keyboard = reader.page.keyboard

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
    with visit(gated_site, edition, python=False) as reader:
        reader.open("en/index").page.locator("[data-theme-switch]").click()
        expect(reader.open("en/visits").page.locator("body")).to_have_css("background-color", "rgb(20, 24, 27)")


def test_a_printed_page_is_a_clean_worksheet(newcomer, gated_site):
    reader = newcomer(gated_site, "en/visits")
    expect(reader.predict("mass", 0)).to_have_attribute("state", "marked")
    reader.page.emulate_media(media="print", color_scheme="dark")
    printed = reader.page.locator("body").inner_text()
    assert "four occupancies" in printed
    assert not any(words in printed for words in ("feedback", "the answer", "Commit", "My progress", "Reset"))
    expect(reader.page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_punctuation_stays_on_the_line_of_its_formula(visit, site):
    stranded = """() => [...document.querySelectorAll(".unbroken")].filter(each => {
      const formula = each.querySelector(".katex-html > :last-child").getBoundingClientRect();
      return each.lastChild.getBoundingClientRect().left < formula.left;
    }).length"""
    with visit(site, python=False, **PHONE) as reader:
        reader.open("zh/algorithms").page.evaluate("document.fonts.ready")
        assert reader.page.locator(".unbroken").count() > 100
        assert reader.page.evaluate(stranded) == 0


def test_a_jump_made_before_the_lesson_is_laid_out_lands_and_stays(visit, site, edition):
    with visit(site, edition, python=False) as reader:  # A returning reader's layout waits for Python.
        reader.open("en/my-progress").page.locator("[name=reader]").fill("Ada")
        page = reader.open("en/bellman").page
        assert page.locator(".unlaid").count() == 1
        link = page.locator(".contents.beside a[data-anchor]").last
        link.click()
        expect(page.locator(".unlaid")).to_have_count(0)
        expect(page.locator(f'[id="{link.get_attribute("data-anchor")}"]')).to_be_in_viewport()
