"""What a reader does in the lessons on learning."""

import re

from playwright.sync_api import expect

from tests.support.figures import ready


def figure_with(reader, caption):
    return ready(reader.page.locator("bl-explore", has_text=caption))


def test_td_is_stepped_by_hand_once_the_prediction_is_made(newcomer, site):
    reader = newcomer(site, "en/samples")
    expect(reader.page.locator("pre", has_text="values[next_state]").first).to_contain_text("step_size(state)")
    reader.predict("first-episode")
    figure = figure_with(reader, "You are the coin")
    # Quicker than the engine can answer: each press must still build on the last.
    figure.get_by_role("button", name="Right →").evaluate("button => [1, 2, 3].forEach(() => button.click())")
    expect(figure).to_contain_text("Episode 2: the walker is at C.")


def test_the_agent_moves_and_a_long_comparison_can_be_stopped(newcomer, site):
    reader = newcomer(site, "en/control")
    lab = reader.unlock().lab
    lab.get_by_role("button", name="Next", exact=True).click()
    expect(lab).to_contain_text("Move 1, in episode 1: in s0")
    lab.get_by_role("button", name="End the episode").click()
    expect(lab.locator(".tile:has(.agent)")).to_have_attribute("data-state", "s11")
    lab.locator("[data-view=returns]").click()
    reader.enter("runs", 1000)
    expect(lab).to_contain_text(re.compile(r"Samples: [1-9]\d\d? runs"))
    expect(lab).to_contain_text("−20.7077")
    lab.get_by_role("button", name="Stop").last.click()
    expect(lab.get_by_role("button", name="Go on")).to_be_visible()


def test_dragging_the_share_of_updates_cures_divergence(newcomer, site):
    reader = newcomer(site, "en/approximation")
    reader.predict("smaller-step")
    figure = figure_with(reader, "watch the lower chart")
    expect(figure).to_contain_text("1.01920")
    figure.locator("[data-handle]").press("Home")
    expect(figure).to_contain_text("0.85600")
