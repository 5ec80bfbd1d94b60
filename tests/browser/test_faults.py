"""When something around the page fails, the reader recovers or is told, and loses nothing."""

import shutil
import threading

import pytest
from playwright.sync_api import expect

from tests.support.hosting import hosted
from tests.support.reader import Reader

CAMP = ["camp", "90/11"]
RETRY = """lab => (lab.querySelector("[data-retry]").click(), lab.getAttribute("state"))"""


def test_an_answer_before_python_has_booted_is_kept_and_marked_later(browser, gated_site):
    arrive = threading.Event()

    def hold_back(request):
        return "wasm" in request.path and not arrive.wait()

    with hosted(gated_site, prefix="/", intercept=hold_back) as base, Reader(browser, base) as reader:
        reader.open("en/visits").predict("mass", 1)
        reader.reload().predict("action", 0)
        expect(reader.lab).to_have_attribute("state", "loading")
        assert reader.page.locator("#mass").get_attribute("state") == "committed"
        arrive.set()
        expect(reader.page.locator("#mass .verdict")).to_have_text("Right.")
        assert reader.ready().tables()[0][0] == CAMP


def test_a_runtime_that_fails_to_load_offers_a_retry(browser, gated_site):
    """Each piece fails in turn, with an error or with another page in its place."""
    broken = [("worker", 503), ("glue", 200), ("wasm", 503), ("core", 200)]

    def spoil(request):
        if broken and f"/{broken[0][0]}." in request.path:
            request.send_response(broken[0][1])
            request.end_headers()
            request.wfile.write(b"<html>A captive portal")
            return True
        return False

    with hosted(gated_site, intercept=spoil, cached=False) as base, Reader(browser, base) as reader:
        reader.open("zh/visits").predict("mass", 1)
        reader.predict("action", 0)
        while broken:
            expect(reader.lab).to_have_attribute("state", "error")
            expect(reader.lab).to_contain_text("Python 没能启动")
            broken.pop(0)
            assert reader.lab.evaluate(RETRY) != "error"
        expect(reader.page.locator("#mass .verdict")).to_have_text("答对了。")
        assert reader.ready().tables()[0][0] == ["营地", "90/11"]
        reader.faults = [fault for fault in reader.faults if not fault.startswith("503")]


def test_an_endless_computation_can_be_stopped_offline_without_the_newest_decoder(visit, gated_site):
    with visit(gated_site, "offline") as reader:
        reader.context.add_init_script("delete Uint8Array.fromBase64")
        reader.open("en/visits").unlock().enter("mode", "endless")
        reader.lab.locator("[data-stop]").click()
        expect(reader.lab).to_contain_text("Stopped.")
        assert reader.set(mode="plain", gamma="1/2").tables()[0][0] == ["camp", "2"]


def test_an_endless_computation_is_overtaken(newcomer, gated_site):
    reader = newcomer(gated_site, "en/visits")
    reader.unlock().enter("mode", "endless")
    expect(reader.lab.locator("[data-stop]")).to_be_visible()
    assert reader.set(mode="plain", gamma="1/2").tables()[0][0] == ["camp", "2"]


def test_a_dead_worker_is_replaced_and_its_request_answered(newcomer, gated_site):
    reader = newcomer(gated_site, "en/visits").unlock()
    expect(reader.page.locator("bl-predict:not([state=marked])")).to_have_count(0)
    (worker := reader.page.workers[-1]).evaluate("void (onmessage = () => close())")
    with worker.expect_event("close"):
        assert reader.answer("tie", "5/8") == "correct"
    assert reader.set(gamma="1/2").tables()[0][0] == ["camp", "2"]


def test_without_storage_the_gate_works_for_the_visit(visit, gated_site):
    forbid = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError'); }})"
    with visit(gated_site) as reader:
        reader.context.add_init_script(forbid)
        assert reader.open("en/visits").unlock().tables()[0][0] == CAMP
        assert reader.save(reader.page.locator("[data-unsaved] [data-export]")).count(b'"prediction"') == 2


@pytest.mark.parametrize(
    ("page", "sandbox"),
    [("en/visits.html", "allow-scripts allow-same-origin"), ("offline.html#/en/visits", "allow-scripts")],
)
def test_pages_work_in_a_platforms_frame(tab, gated_site, tmp_path, page, sandbox):
    with hosted(gated_site) as base, hosted(tmp_path) as platform:
        (tmp_path / "index.html").write_text(f'<iframe sandbox="{sandbox}" src="{base}{page}" width=900 height=700>')
        tab.goto(platform)
        frame = tab.frame_locator("iframe")
        for question in ("#mass", "#action"):
            frame.locator(f"{question} input").first.check()
            frame.locator(f"{question} [data-commit]").click()
        expect(frame.locator("bl-lab")).to_contain_text("90/11")
        frame.locator("#tie input").fill("5/8")
        frame.locator("#tie input").press("Enter")
        expect(frame.locator("#tie form")).to_have_attribute("data-state", "correct")


def test_a_mangled_link_opens_the_lesson_and_names_the_bad_setting(visit, gated_site, edition):
    with visit(gated_site, edition) as reader:
        reader.open("en/visits", "gamma=__import__('os')%E0%A4&view=%&numbers&x=1#%zz")
        for question in ("mass", "action"):
            reader.predict(question)
        expect(reader.lab).to_have_attribute("state", "error")
        assert reader.lab.locator("[name=gamma]").get_attribute("aria-invalid") == "true"
        reader.lab.locator("[data-reset]").click()
        assert reader.ready().tables()[0][0] == CAMP
        if edition == "offline":
            assert reader.follow("zh/no-such%-page").page.locator(".cards").is_visible()


@pytest.mark.parametrize("before", ['data-name="page/zh/index"', 'data-name="core"', 'data-name="end"'])
def test_a_cut_off_offline_file_says_so(browser, gated_site, tmp_path, before):
    whole = (gated_site / "offline.html").read_bytes()
    (cut := tmp_path / "cut.html").write_bytes(whole[: whole.index(before.encode()) - 200])
    with Reader(browser, cut) as reader:
        reader.page.goto(reader.address("en/visits"))
        expect(reader.page.get_by_text("This file is incomplete")).to_be_visible()
        expect(reader.page.get_by_text("这个文件不完整")).to_be_visible()
        if "page/" not in before:
            reader.started().predict("mass", 1)
            shutil.copy(gated_site / "offline.html", cut)
            with reader.without_python():
                expect(reader.reload().page.locator("#mass input:checked:disabled")).to_have_value("1")


def test_an_old_browser_gets_the_text_and_a_message(visit, gated_site, edition):
    with visit(gated_site, edition) as reader:
        reader.context.add_init_script("delete window.DecompressionStream")
        reader.page.goto(reader.address("en/visits"))
        expect(reader.page.get_by_text("This browser is too old").first).to_be_visible()
        expect(reader.page.get_by_text("Open text about the camp").first).to_be_visible()
