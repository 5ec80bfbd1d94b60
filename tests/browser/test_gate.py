"""The six rules of the prediction gate. Those that depend on addresses or storage are tried offline too."""

import re

import pytest
from playwright.sync_api import expect

RESULTS = re.compile("90/11|140/11|5/8|Secret")


@pytest.fixture
def reader(newcomer, gated_site):
    return newcomer(gated_site, "en/visits")


def on_page(reader):
    return reader.page.locator(".page").inner_html() + reader.page.locator(".page").aria_snapshot()


def test_a_locked_lab_holds_nothing_even_when_python_is_ready(reader):
    assert reader.answer("tie", "1") == "wrong"
    reader.enter("gamma", "4/5 ")
    reader.lab.locator("input[type=range]").fill("0.8")
    assert reader.lab.locator("[name=gamma]").input_value() == "0.8"
    assert reader.lab.get_attribute("state") == "locked"
    assert not RESULTS.search(re.sub('data-sealed="[^"]*"', "", on_page(reader)))
    assert reader.lab.locator("[data-download], [data-presets], .ticks i, table, svg").count() == 0


def test_it_opens_only_on_the_last_commit_and_controls_change_no_premise(reader):
    premise = reader.page.locator("#mass > p").all_inner_texts()
    reader.page.locator("#action [data-commit]").click()
    expect(reader.page.locator("#action")).to_contain_text("Choose an option first")
    reader.page.locator("#action input").first.check()
    expect(reader.predict("mass", 0)).to_have_attribute("state", "marked")
    assert reader.lab.get_attribute("state") == "locked"
    expect(reader.page.locator("bl-reveal")).to_contain_text("Secret figure: 140/11.")
    assert reader.page.locator("#action label").last.inner_text() == "I'm not sure"
    reader.predict("action", "unsure")
    assert reader.ready().tables() == [[["camp", "90/11"], ["mine", "140/11"]]]
    assert reader.set(gamma="1/2").tables() == [[["camp", "2"], ["mine", "44/7"]]]
    assert reader.page.locator("#mass > p").all_inner_texts() == premise
    reader.page.emulate_media(media="print")
    assert not re.search("44/7|Secret", reader.page.locator("main").inner_text()), "it prints as a blank worksheet"


@pytest.fixture
def own_reader(visit, gated_site, edition):
    with visit(gated_site, edition) as reader:
        yield reader


def test_the_first_commit_survives_a_reload_and_a_change_of_language(own_reader):
    with (reader := own_reader).without_python():
        reader.open("en/visits").predict("mass", 0)
    reader.predict("action")
    reader.reload().ready().set(gamma="1/2")
    assert reader.page.locator("#mass input:checked").input_value() == "0"
    assert reader.page.locator("#mass input:enabled").count() == 0
    reader.page.locator("#end").evaluate("heading => heading.scrollIntoView()")
    reader.page.locator(".masthead [hreflang=zh]").click()
    expect(reader.page.locator("h1")).to_have_text("数一数")
    assert reader.started().ready().tables() == [[["营地", "2"], ["矿区", "44/7"]]]
    assert reader.page.locator("#mass input:checked").input_value() == "0"
    assert reader.page.url.endswith("#end")
    expect(reader.page.locator("#end")).to_be_in_viewport()
    assert reader.follow("en/again").lab.get_attribute("state") == "locked", "the same ids on another page are apart"


def test_feedback_explains_the_choice_and_loads_the_premise(reader):
    prediction = reader.predict("mass", 0)
    expect(prediction).to_contain_text(re.compile("Not this one.*Secret feedback on one.*The engine computes: 5", re.S))
    assert prediction.locator("label:has(.right-answer)").inner_text().startswith("Five")
    reader.unlock()
    prediction.locator("[data-premise]").click()
    assert reader.ready().run()["parameters"]["gamma"] == "1/2"
    assert reader.view.get_attribute("data-shown") == "chart"


def test_a_link_carries_settings_and_never_unlocks(reader, own_reader):
    query = reader.unlock().set(gamma="5/8").show("chart").page.url.split("?")[1]
    assert (friend := own_reader).open("en/visits", query).lab.get_attribute("state") == "locked"
    assert friend.unlock().csv() == "\ufeffx,doubled\r\n0,0\r\n1,1.25\r\n"


def test_a_bad_entry_keeps_the_last_good_result_and_says_so(reader):
    reader.unlock().enter("gamma", "3/2")
    expect(reader.lab).to_have_attribute("state", "error")
    assert "Enter at most 1." in reader.lab.locator(".control:has([name=gamma]) .message").inner_text()
    assert "last good result" in reader.lab.inner_text()
    assert reader.tables()[0][0] == ["camp", "90/11"]
    assert reader.set(gamma="５／８").tables()[0][0] == ["camp", "8/3"]
    assert "last good result" not in reader.lab.inner_text()


def test_sliders_snap_and_numbers_switch_to_decimals(reader):
    slider = reader.unlock().lab.locator("input[type=range]")
    slider.fill("0.63")
    assert reader.ready().lab.locator("[name=gamma]").input_value() == "5/8"
    slider.press("ArrowRight")
    assert reader.ready().lab.locator("[name=gamma]").input_value() == "0.64"
    reader.preset("Secret preset").lab.locator("[data-decimals]").check()
    assert reader.ready().tables()[0][0] == ["camp", "≈2.66667"]
    reader.view.locator("[data-tap]").first.click()
    expect(reader.view.locator(".working")).to_contain_text("8/3")


def test_exercises_take_any_equal_form_and_help_in_stages(reader):
    exercise = reader.page.locator("#tie")
    exercise.locator("[data-solution]").click()
    expect(exercise).to_contain_text("Make the predictions above first")
    reader.unlock()
    exercise.locator("[data-solution]").click()
    expect(exercise).to_contain_text("Try an answer first")
    exercise.locator("[data-hint]").click()
    expect(exercise).to_contain_text("Secret first hint")
    assert "second hint" not in exercise.inner_text()
    assert [reader.answer("tie", each) for each in ("what", "0.624", "0.375")] == ["error", "wrong", "wrong"]
    assert "Secret advice" in exercise.inner_text()
    assert {reader.answer("tie", each) for each in ("5/8", "0.625", "62.5%", "５／８")} == {"correct"}
    exercise.locator("[data-solution]").click()
    expect(exercise).to_contain_text("Secret solution")
    expect(reader.follow("zh/visits").page.locator("#tie form")).to_have_attribute("data-state", "correct")


def test_what_is_not_yet_submitted_survives_a_change_of_language(reader):
    reader.page.locator("#mass input").nth(1).check()
    reader.page.locator("#tie input").fill("5/")
    reader.page.locator(".masthead [hreflang=zh]").click()
    expect(reader.page.locator("h1")).to_have_text("数一数")
    expect(reader.page.locator("#tie input")).to_have_value("5/")
    expect(reader.page.locator("#mass input:checked:enabled")).to_have_value("1")


def test_a_preset_or_a_reset_can_be_taken_back(reader):
    reader.unlock().set(gamma="1/2").preset("Secret preset").lab.locator("[data-reset]").click()
    reader.ready().lab.locator("[data-back]").click()
    assert reader.ready().tables()[0][0] == ["camp", "2"]
    assert reader.lab.locator("[data-back]").is_hidden()


def test_search_finds_chinese_and_never_gated_text(reader):
    reader.unlock().page.locator("[data-search]").click()
    search = reader.page.locator("dialog")
    search.locator("input").fill("secret")
    expect(search).to_contain_text("Sections found: 0")
    search.locator("input").fill("折现")
    expect(search.locator("mark")).to_have_text(["折现", "折现"])
    search.locator("li", has_text="The same ids").locator("a").click()
    expect(reader.page.locator("h1")).to_have_text("The same ids")
    expect(reader.page.locator("#end")).to_be_in_viewport()
    reader.page.wait_for_function("() => document.querySelector('main img').naturalWidth === 1")
