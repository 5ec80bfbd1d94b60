"""What a reader is doing in a view goes on when the view is drawn again."""

from playwright.sync_api import expect


def test_the_focus_the_scroll_position_and_a_playing_button_outlast_redraws(visit, figures_site):
    with visit(figures_site) as reader:
        view = reader.open("en/figures").unlock().show("long").view
        scroller, first_cell = view.locator(".scroller"), view.locator("tbody th").first
        scroller.evaluate("box => box.scrollLeft = 200")
        view.get_by_role("button", name="Next page").focus()
        for first in ("1015", "1030"):
            reader.page.keyboard.press("Enter")
            expect(first_cell).to_have_text(first)
        expect(view.get_by_role("button", name="Next page")).to_be_focused()
        expect(view.get_by_role("button", name="Next page")).to_be_disabled()
        play = view.locator(".buttons button")
        play.press("Enter")
        expect(play).to_have_text("Pause")
        expect(first_cell).not_to_have_text("2000")  # It has pressed itself again.
        reader.page.keyboard.press("Enter")
        expect(play).to_have_text("Play")
        expect(play).to_have_attribute("aria-pressed", "false")
        assert scroller.evaluate("box => box.scrollLeft") == 200
