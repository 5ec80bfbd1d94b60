"""A reader's record: between tabs, between editions, into the class report, and into later versions."""

import csv
import json
import re
from pathlib import Path

from playwright.sync_api import expect

from bellmanlab_site.report.write import write_report
from tests.support.hosting import hosted

STORED = Path(__file__).parent.parent / "stored"


def export(reader, name=""):
    reader.follow("en/my-progress").page.locator("[name=reader]").fill(name)
    return reader.save(reader.page.locator("[data-record] [data-export]"))


def bring_in(reader, content, is_asked=False):
    page = reader.open("en/my-progress").page
    page.locator("input[type=file]").set_input_files({"name": "r.json", "mimeType": "text/plain", "buffer": content})
    if is_asked:
        page.locator("dialog [data-same-student]").click()
    expect(status := page.locator("[data-record] [role=status]")).not_to_be_empty()
    return status.inner_text()


def erase(page):
    page.locator("[data-record] [data-reset]").click()
    page.locator("[data-confirm]").click()
    expect(page.locator("[data-record] [role=status]")).to_have_text("Your answers were erased.")


def chosen(reader, question):
    return reader.page.locator(f"#{question} input:checked").input_value()


def test_two_tabs_keep_each_others_answers(visit, gated_site):
    with visit(gated_site, python=False) as reader:
        first = reader.open("en/visits").page
        reader.page = reader.context.new_page()
        reader.open("en/visits").predict("action", 1)
        reader.page = first
        reader.predict("mass", 0)
        expect(reader.lab).not_to_have_attribute("state", "locked")
        assert (chosen(reader, "action"), chosen(reader.reload(), "mass")) == ("1", "0")


def test_a_record_travels_merges_and_reaches_the_report(visit, newcomer, gated_site, gated_course, tmp_path):
    home = newcomer(gated_site, "en/visits")
    with visit(gated_site, "offline", python=False) as train, visit(gated_site, python=False) as friend:
        home.predict("mass", 0)
        assert [home.answer("tie", each) for each in ("3/8", "5/8")] == ["wrong", "correct"]
        early = export(home, "李雷")
        train.open("zh/visits").predict("mass", 1)
        train.predict("action", 0)
        assert "Answers added: 3. Already here: 0. Predictions that differ: 1." in bring_in(train, early, is_asked=True)
        expect(train.page.locator("main")).to_contain_text("Predictions 2/2 · Exercises 1/1")
        assert "Nothing was changed" in bring_in(train, early[:-20])
        assert chosen(train.open("en/visits"), "mass") == "0"
        friend.open("en/visits").predict("mass", 0)
        files = {"early.json": early, "late.json": export(train, "李雷"), "friend.json": export(friend, "=1+1")}
        erase(friend.page)
        assert friend.open("en/visits").page.locator("input:checked").count() == 0

    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    told = write_report([tmp_path / name for name in files], gated_course, tmp_path / "report")
    assert "Students: 2. Repeated hand-ins counted once: 1." in told
    with (tmp_path / "report/students.csv").open(encoding="utf-8-sig") as file:
        rows = [
            (row["Student"], row["visits: mass"], row["visits: action"], row["Exercise parts solved"])
            for row in csv.DictReader(file)
        ]
    assert rows == [("'=1+1", "wrong", "", "0"), ("李雷", "wrong", "right", "1")]
    report = (tmp_path / "report/report.html").read_text(encoding="utf-8")
    assert re.search(r"Commonest mistake</b> \(2\):\s*One", report)


def test_a_version_1_record_opens(newcomer, gated_site):
    reader = newcomer(gated_site, "en/index").follow("en/my-progress")
    reader.page.locator("input[type=file]").set_input_files(STORED / "record-1.json")
    expect(reader.page.locator("main")).to_contain_text("Predictions 2/2 · Exercises 1/1")
    reader.follow("en/visits").ready()
    assert (chosen(reader, "mass"), chosen(reader, "action")) == ("0", "unsure")
    expect(reader.page.locator("#tie form")).to_have_attribute("data-state", "correct")


def test_a_version_1_browser_store_opens(visit, gated_site, edition):
    with visit(gated_site, edition, python=False) as reader:
        reader.store(json.loads((STORED / "browser-store-1.json").read_bytes())).open("en/visits")
        assert reader.lab.get_attribute("state") != "locked"
        assert chosen(reader, "mass") == "0"
        assert reader.follow("en/my-progress").page.locator("[name=reader]").input_value() == "李雷"


def test_version_1_links_open(newcomer, site):
    reader = newcomer(site, "en/index")
    for link in json.loads((STORED / "links-1.json").read_bytes()):
        reader.follow(link["page"], link["query"]).unlock()
        assert reader.run()["parameters"].items() >= link["parameters"].items()
        assert reader.view.get_attribute("data-shown") == link["view"]


def test_anothers_record_is_opened_only_after_asking_with_both_names(visit, gated_site):
    with visit(gated_site) as reader:
        reader.open("en/visits").predict("mass", 1)
        reader.follow("en/my-progress").page.locator("[name=reader]").fill("韩梅梅")
        page = reader.page
        for choice, told in (("cancel", "Nothing was changed."), ("confirm", "Answers added: 4.")):
            page.locator("input[type=file]").set_input_files(STORED / "record-1.json")
            expect(page.locator("dialog.confirm")).to_contain_text(re.compile("李雷.*韩梅梅"))
            page.locator(f"[data-{choice}]").click()
            expect(page.locator("[data-record] [role=status]")).to_contain_text(told)
        assert page.locator("[name=reader]").input_value() == "李雷"
        page.locator("[data-others] button").click()
        expect(page.locator("[name=reader]")).to_have_value("韩梅梅")


AS_ON_A_PHONE = """
if (isSecureContext) navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
if (isSecureContext) navigator.storage.persist = async () => globalThis.askedToPersist = true;
const create = URL.createObjectURL;
URL.createObjectURL = blob => (globalThis.savedType = blob.type, create(blob));
"""


def test_the_record_is_safe_where_storage_is_evicted_and_files_cannot_be_saved(visit, gated_site):
    with visit(gated_site, python=False) as phone, visit(gated_site, python=False) as laptop:
        phone.context.add_init_script(AS_ON_A_PHONE)
        page = phone.open("en/visits").page
        assert page.evaluate("globalThis.askedToPersist") is None
        phone.predict("mass", 1)
        phone.save(page.locator("[data-lesson-end] [data-export]"))
        assert page.evaluate("[askedToPersist, savedType]") == [True, "application/json"]
        page.locator("[data-lesson-end] a").click()
        expect(page.locator("[data-record]")).to_be_visible()
        phone.started().page.locator("[data-copy]").click()
        expect(page.locator("[data-record] [role=status]")).to_contain_text("selected in the box")
        text = page.locator("textarea").input_value()
        laptop.open("zh/my-progress").page.locator("textarea").fill(f"老师好：\n{text}\n发自我的 iPhone")
        laptop.page.locator("[data-paste]").click()
        expect(laptop.page.locator("[data-record] [role=status]")).not_to_be_empty()
        assert chosen(laptop.open("en/visits"), "mass") == "1"


def test_erasing_asks_in_a_sandboxed_frame(tab, gated_site, tmp_path):
    with hosted(gated_site) as base, hosted(tmp_path) as platform:
        sandbox = "allow-scripts allow-same-origin allow-downloads"
        (tmp_path / "index.html").write_text(f'<iframe sandbox="{sandbox}" src="{base}en/my-progress.html" height=900>')
        tab.goto(platform)
        (frame := tab.frame_locator("iframe")).locator(".page[data-started]").wait_for()
        erase(frame)
