"""A reader in Firefox and WebKit, on the hosted site and from file://. Run by `make browsers`."""

import json
import shutil
from pathlib import Path

import pytest

from bellmanlab_site.runtime.cache import write_tree
from tests.other_browsers.drivers import firefox, webkit
from tests.support import code_course
from tests.support.hosting import POLICY, hosted

TOOLS = (Path(__file__).parent / "reader.js").read_text(encoding="utf-8")


def run(visit, address, script):
    wrapped = f"(async () => {{ {TOOLS} {script} }})().catch(String).then(result => JSON.stringify(result))"
    return json.loads(visit(address, wrapped))


@pytest.fixture(params=[firefox, webkit])
def opener(request, edition, tmp_path):
    """Gives `open(site, page, script)`, which returns what the script does on that page."""
    with request.param(tmp_path) as visit, hosted(tmp_path / "sites", policy=POLICY) as base:

        def open_page(site, page, script):
            if not (copy := tmp_path / "sites" / site.name).exists():
                shutil.copytree(site, copy)
            address = (
                f"{base}{site.name}/{page}.html" if edition == "hosted" else f"{copy.as_uri()}/offline.html#/{page}"
            )
            return run(visit, address, script)

        yield open_page


LESSON = """
const states = unlock();
find("bl-lab").scrollIntoView();
await until("bl-lab[state=ready]");
find("bl-lab [data-view=rounds]").click();
await until("bl-lab[state=ready]");
for (const [name, value] of [["gamma", "1/2"], ["rounds", "2"]]) type(find(`bl-lab [name=${name}]`), value);
await until("bl-lab[state=ready]");
await until("bl-predict[state=marked]");
if (!find("bl-lab .view tbody")) find("bl-lab .view button.fold").click(), await until("bl-lab .view tbody");
const last = [...find("bl-lab .view tbody tr:last-child").cells].slice(0, 3).map(cell => cell.textContent);
const drawn = find("bl-lab .view svg").getBoundingClientRect().width > 200;
find("bl-explore").scrollIntoView();
await until("bl-explore[state=ready]");
return {states, last, drawn};
"""


def test_the_gate_a_lab_and_a_figure(opener, site):
    # From zero at one half: V1 = (1, 4), then 1 + 1/2 and 4 + (2/5 + 12/5)/2.
    result = {"last": ["2", "3/2", "27/5"], "drawn": True}
    assert opener(site, "zh/bellman", LESSON) == {"states": ["locked"] * 4, **result}
    assert opener(site, "zh/bellman", LESSON) == {"states": [], **result}, "the answers are kept"


TRAVEL = """
unlock();
await until("bl-lab[state=ready]");
type(find("bl-lab [name=gamma]"), "1/3");
await until("bl-lab[state=ready]");
const arrivals = [];
for (const _ of [1, 2]) {
  find(".contents [data-anchor=end]").click();
  await pause();
  arrivals.push(topOf("#end") < 150);
  scrollBy(0, 400);
  await pause();
}
const place = topOf("#end");
find(".brand").click();
await until("[data-continue]");
history.back();
await until("bl-lab[state=ready]");
await until(() => Math.abs(topOf("#end") - place) < 3);
return {arrivals, gamma: find("bl-lab [name=gamma]").value};
"""
# WebKit's driver cannot print, so both browsers are given the print styles on screen.
PRINT = """
type(find("#tie input"), "5/8");
await until(() => find("main").innerText.includes("Secret figure"));
dispatchEvent(new Event("beforeprint"));
for (const rule of [...document.styleSheets].flatMap(sheet => [...sheet.cssRules])) {
  if (rule.media?.mediaText === "print") rule.media.mediaText = "all";
}
return [/Secret (figure|feedback)/.test(find("main").innerText), find("#tie input").getClientRects().length];
"""
STUDIO = """
await until("bl-lab[state=ready]");
const before = find("bl-lab [name=gamma]").value;
type(find("bl-lab [name=gamma]"), "1/2");
await until("bl-lab[state=ready]");
return [before, /44\\/7/.test(find("bl-lab .view").textContent)];
"""


def test_back_repeated_links_printing_and_the_studio(opener, gated_site):
    assert opener(gated_site, "en/visits", TRAVEL) == {"arrivals": [True, True], "gamma": "1/3"}
    assert opener(gated_site, "en/visits", PRINT) == [False, 0]
    # At one half the camp is worth 2, and the mine (4 + 2/5) / (1 - 3/10) = 44/7.
    assert [opener(gated_site, "en/studio", STUDIO) for _ in range(2)] == [["4/5", True], ["1/2", True]]


CODE = """
const form = find("form.part"), states = [];
form.scrollIntoView();
await until("form.part .prism-code-editor");
for (const program of PROGRAMS) {
  type(form.querySelector("textarea"), program);
  form.querySelector("[data-check]").click();
  await pause();
  await until(() => ["correct", "wrong", "error"].includes(form.dataset.state));
  states.push([form.dataset.state, find(".faulty")?.textContent.trim() ?? ""]);
}
return states;
"""


def test_a_code_exercise(opener, build_once, tmp_path):
    write_tree(tmp_path / "course", {name: text.encode() for name, text in code_course.COURSE.items()})
    script = CODE.replace("PROGRAMS", json.dumps([code_course.TYPICAL, code_course.ENDLESS, code_course.RIGHT]))
    states = opener(build_once(tmp_path / "course", "code-elsewhere"), "en/exercises", script)
    assert states == [["wrong", ""], ["wrong", "while True:"], ["correct", ""]]


def test_firefox_keeps_a_files_answers_by_its_name_as_the_page_says(gated_site, tmp_path):
    first, second = (
        Path(shutil.copy(gated_site / "offline.html", tmp_path / name)) for name in ("a.html", "a(1).html")
    )
    with firefox(tmp_path) as visit:
        counts = [
            run(visit, f"{file.as_uri()}#/en/visits", "return unlock().length") for file in (first, first, second)
        ]
        assert counts == [2, 0, 2]
        assert "download it again" in run(visit, f"{first.as_uri()}#/en/my-progress", "return find('main').innerText")
