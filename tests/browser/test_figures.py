"""Figures in the text: dragging, tapping, long runs, the gate, and lecture mode."""

import re

import pytest
from playwright.sync_api import expect

from bellmanlab_site.output.build import build_site
from tests.support.figures import FIGURES, centre, figure_of, ready, spot

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def reader(newcomer, figures_site):
    return newcomer(figures_site, "en/figures")


def test_a_line_is_dragged_to_marks_and_moved_by_keys(reader):
    figure, mouse = figure_of(reader, "line"), reader.page.mouse
    field, handle = figure.locator("[name=gamma]"), figure.locator("[data-handle]")
    assert figure.locator("[name=scale]").count() == 0
    mouse.move(*centre(handle))
    mouse.down()
    mouse.move(*spot(figure, 0.645, 0.5), steps=5)
    expect(field).to_have_value("7/11")
    mouse.move(*spot(figure, 0.37, 3), steps=20)  # The pointer is captured, so it may leave the plot.
    mouse.up()
    expect(ready(figure).locator("[data-handle]")).to_have_attribute("aria-valuetext", "37/100")
    assert centre(handle)[0] == pytest.approx(spot(figure, 0.37, 0)[0], abs=1)
    for key in ["ArrowLeft"] * 4:
        reader.page.keyboard.press(key)
    expect(field).to_have_value("1/3")
    expect(figure.get_by_role("status")).to_have_text("Results updated. The discount is 1/3.")
    expect(handle).to_be_focused()
    assert "gamma" not in reader.page.url
    figure.locator("[data-reset]").click()
    expect(field).to_have_value("4/5")


def test_actions_are_tapped_and_no_quick_step_is_lost(reader):
    board = figure_of(reader, "board")
    board.get_by_role("button", name="up in s0").click()
    expect(board.locator(".lab-note")).to_have_text("s0 s4")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight"):
        reader.page.keyboard.press(key)
    expect(board.locator(".lab-note")).to_have_text("s0 s4 s5 s6 s7")
    expect(board.locator(".tile:has(.agent)")).to_have_attribute("data-state", "s7")
    diagram = figure_of(reader, "diagram")
    diagram.get_by_role("button", name="travel").click()
    expect(diagram.locator(".lab-note")).to_have_text("travel")
    diagram.get_by_role("button", name="harvest").press("Enter")
    expect(diagram.locator(".lab-note")).to_have_text("harvest")


def test_a_long_run_is_drawn_as_it_goes_and_can_be_stopped(reader):
    figure = figure_of(reader, "frames")
    count = figure.locator(".lab-note")
    figure.locator("[name=to]").fill("1000000000")
    expect(count).to_have_text(re.compile(r"\d{3}"))
    figure.get_by_role("button", name="Stop").last.click()
    stopped = int(ready(figure).locator(".lab-note").inner_text())
    figure.get_by_role("button", name="Go on").click()
    expect(count).not_to_have_text(str(stopped))
    assert int(count.inner_text()) > stopped
    figure.locator("[name=to]").fill("7")
    expect(ready(figure).locator(".lab-note")).to_have_text("7")


def test_a_run_waits_while_another_figure_is_dragged(visit, figures_site):
    with visit(figures_site, viewport={"width": 1280, "height": 3000}) as reader:
        running, mouse = figure_of(reader.open("en/figures"), "frames"), reader.page.mouse
        count, dragged = running.locator(".lab-note"), figure_of(reader, "line")
        running.locator("[name=to]").fill("1000000000")
        expect(count).to_have_text(re.compile(r"\d{3}"))
        mouse.move(*centre(dragged.locator("[data-handle]")))
        mouse.down()
        seen = set()
        for share, text in ((0.25, "1/4"), (0.5, "1/2"), (0.75, "3/4")):
            mouse.move(*spot(dragged, share, 0.5))
            expect(dragged.locator("[data-handle]")).to_have_attribute("aria-valuetext", text)
            expect(dragged).to_have_attribute("state", "ready")
            seen.add(count.inner_text())
        mouse.up()
        (waited,) = seen
        expect(count).not_to_have_text(waited)


def test_a_gated_figure_opens_with_its_prediction_and_takes_its_premise(reader):
    figure = reader.page.locator("#gated")
    figure.scroll_into_view_if_needed()
    expect(figure).to_have_attribute("state", "locked")
    assert not re.search("ecret|3/7", figure.evaluate("figure => figure.innerHTML"))
    prediction = reader.predict("half")
    expect(ready(figure)).to_contain_text("6/7")
    expect(figure).to_contain_text("A secret caption")
    prediction.locator("[data-premise]").click()
    expect(figure.locator("[name=gamma]")).to_have_value("1/2")
    expect(reader.ready().lab.locator("[name=scale]")).to_be_visible()
    expect(reader.show("words").lab.locator("[name=scale]")).to_be_hidden()
    assert reader.lab.get_by_role("group", name="Numbers").get_by_role("button").all_inner_texts() == ["Words"]


def test_a_cut_table_shows_it_and_can_be_widened(reader):
    table = reader.unlock().show("wide").view.locator(".table:has(.cut)")
    before = table.locator(".scroller").bounding_box()["width"]
    table.get_by_role("button", name="Widen").click()
    assert reader.view.locator(".widened .scroller").bounding_box()["width"] > before + 200


def test_on_a_phone_nothing_moves_only_figures_on_screen_run_and_a_finger_drags(visit, figures_site):
    with visit(figures_site, java_script_enabled=False, **PHONE) as plain:
        plain.page.goto(plain.address("en/figures"))
        stills = [each.bounding_box()["height"] for each in plain.page.locator("bl-explore[state=loading]").all()]
    with visit(figures_site, "offline", **PHONE) as reader:
        figure_of(reader.open("en/figures"), "line")
        assert reader.page.locator("#frames").get_attribute("state") == "loading"
        figures = [figure_of(reader, label) for label in ("line", "point", "board", "diagram", "frames")]
        assert [each.bounding_box()["height"] for each in figures] == pytest.approx(stills, abs=1)
        figure, touch = ready(figures[1]), reader.context.new_cdp_session(reader.page)
        before = reader.page.evaluate("scrollY")
        path = [centre(figure.locator("[data-handle]")), spot(figure, 0.4, 0.6), spot(figure, 0.7, 0.9)]
        for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), path, strict=True):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(figure.locator("dd")).to_have_text(["7", "9"])
        assert reader.page.evaluate("scrollY") == before


def test_a_lecture_steps_through_a_lesson_and_stores_nothing(visit, write_course, tmp_path):
    build_site(write_course(FIGURES), tmp_path / "teacher", teacher=True)
    with visit(tmp_path / "teacher") as teacher:
        page, slide = teacher.open("en/figures").page, teacher.page.locator(".slide")
        page.locator("[data-lecture]").click()
        expect(slide).to_have_attribute("state", "ready")
        assert slide.bounding_box() == {"x": 0, "y": 0} | page.viewport_size
        assert slide.locator(".tick").first.evaluate("tick => parseFloat(getComputedStyle(tick).fontSize)") > 20
        for _ in range(5):
            page.keyboard.press("PageDown")
        expect(slide).to_have_id("half")
        assert not re.search("Secret|the answer\n", slide.locator(".key").inner_text() + "\n")
        for field, hands in zip(slide.locator("input").all(), ("30", "１０", ""), strict=True):
            field.fill(hands)
        expect(slide.locator("output")).to_have_text(["75%", "25%", "0%"])
        page.keyboard.press("PageDown")
        expect(slide.get_by_text("Secret feedback")).to_be_visible()
        page.keyboard.press("PageDown")
        expect(slide).to_contain_text("6/7")
        page.keyboard.press("Escape")
        expect(page.locator(".slide, .hands, [inert]")).to_have_count(0)
        expect(page.locator("#gated")).to_be_in_viewport()
        assert [key for key in page.evaluate("Object.keys(localStorage)") if key.startswith("bellmanlab/")] == []
        figure_of(teacher, "board")
        page.emulate_media(media="print")
        expect(page.locator("#board .tile:visible")).to_have_count(8)


def test_full_screen_in_a_students_page_opens_no_gate(visit, figures_site):
    with visit(figures_site, python=False) as reader:
        page = reader.open("en/figures").page
        assert page.locator("[data-lecture]").count() == 0
        page.locator("#frames [data-present]").click()
        page.keyboard.press("PageDown")
        expect(page.locator(".slide")).to_have_id("frames")
        expect(page.locator(".lecture-bar span")).to_have_text("5 / 5")
