"""Answers in the page: which text a verdict belongs to, variants, typed predictions, and lessons that are edited."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from bellmanlab_site.output.build import build_site
from tests.support.hosting import hosted
from tests.support.reader import Reader

OPTIONS = ["- [1] One\n  > About one.\n", "- [2] Two\n  > About two.\n"]
LESSON = (
    """---
title: Answers
model: camp-mine
---
:::{predict} guess
:answer: Fraction(44, 7)
:within: 1/2
What is the mine worth?
:::

:::{reveal}
Revealed text.
:::

::::{exercise} thirds
:variants: [{"p": Fraction(n, 3), "model": model.with_rewards([n, -2, 4, 2])} for n in (1, 2, 2, 4)]
:answer: 2 * p
Double {py}`p` now.

:::{model}
:show: table
:::
:::{hint}
Add {py}`p` to itself.
:::
:::{solution}
It is {py}`2 * p`.
:::
::::

:::{exercise} plain
:answer: 5
:::

:::{predict} choice
:answer: 2
Which?

"""
    + "".join(OPTIONS)
    + ":::"
)


@pytest.fixture(scope="module")
def built(small_site):
    return small_site("answers", {"a.md": LESSON})


@pytest.fixture
def reader(newcomer, built):
    return newcomer(built, "en/a")


def come_back(reader):
    return reader.follow("en/my-progress").follow("en/a")


def test_a_verdict_belongs_to_the_text_that_it_marked(reader):
    form = reader.page.locator("#plain form")
    assert [reader.answer("plain", each) for each in ("five", "5")] == ["error", "correct"]
    form.locator("input").fill("6")
    expect(form).not_to_contain_text("Right")
    come_back(reader).predict("choice", 0)
    expect(reader.page.locator("#choice")).to_have_attribute("state", "marked")
    assert (form.locator("input").input_value(), form.get_attribute("data-state")) == ("6", None)
    form.locator("input").fill("5")
    expect(form).to_have_attribute("data-state", "correct")
    assert [entry["answer"] for entry in reader.stored_answers()] == ["5", "0"]


def test_a_typed_prediction_opens_the_gate_only_if_it_can_be_read(reader):
    prediction, reveal = reader.page.locator("#guess"), reader.page.locator("bl-reveal")
    with reader.without_python():
        reader.reload()
    prediction.locator("[name=answer]").fill("six")
    prediction.locator("[data-commit]").click()
    expect(reveal).to_have_attribute("state", "open")
    reader.reload()  # Python now reads it, and takes it back.
    expect(prediction).to_contain_text("“six” is not a number")
    expect(reveal).to_have_attribute("state", "locked")
    prediction.locator("[name=answer]").fill("seven")
    prediction.locator("[data-commit]").click()
    expect(prediction).to_contain_text("“seven” is not a number")
    assert (reveal.get_attribute("state"), reader.stored_answers()) == ("locked", [])
    prediction.locator("[name=answer]").fill("6")
    prediction.locator("[data-commit]").click()
    expect(prediction).to_contain_text(re.compile("Right.*The engine computes: 44/7", re.S))
    expect(reveal).to_contain_text("Revealed text.")
    expect(come_back(reader).page.locator("#guess [name=answer]:disabled")).to_have_value("6")


def test_a_variant_keeps_its_numbers_and_its_help_until_another_is_asked_for(reader):
    exercise = reader.page.locator("#thirds")

    def thirds():
        expect(exercise).to_contain_text("Double", use_inner_text=True)
        return int(re.search(r"Double (\d)/3", exercise.inner_text())[1])

    reader.predict("guess")
    first = thirds()
    assert exercise.locator("tbody tr").first.locator("td, th").nth(2).inner_text() == str(first)
    assert reader.answer("thirds", f"{2 * first}/3") == "correct"
    assert reader.stored_answers()[-1]["variant"]["p"] == f"{first}/3"
    for button in ("[data-hint]", "[data-solution]"):
        exercise.locator(button).click()
    come_back(reader)
    expect(exercise).to_contain_text(re.compile(f"Right.*Add {first}/3 to itself.*It is {2 * first}/3", re.S))

    reader.page.emulate_media(media="print")
    assert not re.search("Revealed|Right|Add|It is|engine computes", reader.page.locator("main").inner_text())
    assert reader.page.locator("main input[type=text]:visible").count() == 0
    reader.page.emulate_media(media="screen")

    seen = [first]
    for _ in range(3):
        exercise.locator("[data-another]").click()
        assert thirds() != seen[-1]
        seen.append(thirds())
        expect(exercise.locator("[name=answer]")).to_have_value("")
        expect(exercise.locator(".help")).to_be_empty()
    come_back(reader)
    assert thirds() == seen[-1]


def test_rewording_keeps_an_answer_and_a_new_key_asks_again(visit, built, write_course, tmp_path):
    with visit(site := shutil.copytree(built, tmp_path / "site")) as reader:
        with reader.without_python():
            reader.open("en/a").predict("choice", 0)
        reader.predict("guess")
        reader.submit("plain", "5")
        edited = LESSON.replace("Which?", "Which one?").replace("".join(OPTIONS), "".join(OPTIONS[::-1]))
        build_site(write_course({"a.md": edited.replace(":answer: 5", ":answer: 6").replace("44, 7", "45, 7")}), site)
        expect(reader.reload().page.locator("#choice")).to_contain_text(re.compile("Not this one.*About one", re.S))
        assert reader.page.locator("#choice label:has(:checked)").inner_text() == "One"
        assert reader.page.locator("#plain input").input_value() == ""
        assert reader.page.locator("bl-reveal").get_attribute("state") == "locked"


def test_a_course_with_no_id_has_its_answers_where_it_lies_or_in_a_copy_of_its_file(browser, built, tmp_path, edition):
    for name in ("one", "two"):
        (tmp_path / name).symlink_to(built)
    with hosted(tmp_path) as base, Reader(browser, base, python=False) as reader:

        def at(name):
            reader.offline = edition == "offline"
            reader.base = f"{base}{name}/{'offline.html' if reader.offline else ''}"
            return reader.open("en/a")

        at("one").predict("choice", 0)
        assert at("two").page.locator("#choice input:checked").count() == (edition == "offline")
        reader.predict("guess")
        assert [at("one").page.locator(f"#{each} input:checked").count() for each in ("choice", "guess")] == [1, 0]
