"""Students hand in from Firefox and WebKit, in two languages, and get the variant that the report expects."""

from bellmanlab_site.output.build import build_site
from bellmanlab_site.report.write import write_report
from tests.other_browsers.drivers import firefox, webkit
from tests.other_browsers.test_firefox_and_webkit import run
from tests.support.reader import FORGET
from tests.support.records import totals

HOMEWORK = """---
hand_in: true
---
:::{exercise} double
:variants: [{"r": r} for r in range(100, 200)]
:answer: 2 * r
:points: 2
Double {py}`r`.
:::
"""
HAND_IN = """
type(find("[name=student]"), "%s");
await until("[data-variant]:not([data-variant=''])");
const shown = Number(find("#double").innerText.match(/Double (\\d+)/)[1]);
type(find("#double [name=answer]"), String(%d * shown));
find("#double [data-check]").click();
await until("#double [data-state=saved]");
const made = new Promise((resolve) => URL.createObjectURL = (blob) => (resolve(blob), "#"));
HTMLAnchorElement.prototype.click = () => {};
find("[data-hand-in] [data-export]").click();
const file = await made;
(%s)();
return {shown, record: await file.text()};
"""


def test_a_variant_follows_the_student_from_browser_to_browser(write_course, tmp_path):
    course = write_course({"hw.en.md": HOMEWORK, "hw.zh.md": HOMEWORK})
    build_site(course, site := tmp_path / "site")
    shown = []
    # The first student is wrong in one browser and then right in the other; the second is the other way round.
    for driver, language, factors in ((firefox, "en", (3, 2)), (webkit, "zh", (2, 3))):
        (scratch := tmp_path / language).mkdir()
        with driver(scratch) as visit:
            for number, factor in zip(("s2027-甲", "20270002"), factors, strict=True):
                address = f"{site.as_uri()}/offline.html#/{language}/hw"
                done = run(visit, address, HAND_IN % (number, factor, FORGET))
                assert isinstance(done, dict), done
                shown.append(done["shown"])
                (tmp_path / f"{language}-{factor}.json").write_text(done["record"], "utf-8")
    assert shown[0] == shown[2] != shown[1] == shown[3]
    for language, marks in (("en", ("0", "2")), ("zh", ("2", "0"))):
        told = write_report(list(tmp_path.glob(f"{language}-*.json")), course, tmp_path / "report")
        assert totals(tmp_path / "report") == dict(zip(("s2027-甲", "20270002"), marks, strict=True))
        assert "not the student's own" not in told
