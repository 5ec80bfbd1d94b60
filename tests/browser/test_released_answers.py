"""Every answer that was stored with the released course still counts, however its lessons have been rewritten since.

`stored/released-questions-1.json` was written by the released code: each question's wording and its right answer.
"""

import json
from pathlib import Path

from playwright.sync_api import expect

from bellmanlab_site.report.write import write_report
from tests.support.records import entry_of, record_of, table

TESTS = Path(__file__).parent.parent
RELEASED = json.loads((TESTS / "stored/released-questions-1.json").read_bytes())


def released_record(language, answer_to, name):
    entries = [
        entry_of(**{field: each[field] for field in ("kind", "page", "question", "wording")}, answer=answer_to(each))
        for each in RELEASED
        if each["language"] == language
    ]
    return record_of(entries, "bellman-lab", version=1, name=name)


def next_option(question):
    return str((int(question["right"]) + 1) % question["options"]) if "options" in question else question["right"]


def test_every_released_answer_counts_in_the_report(tmp_path):
    for language in ("en", "zh"):
        for name, answer_to in (("right", lambda each: each["right"]), ("next", next_option)):
            (tmp_path / f"{name}-{language}.json").write_text(
                released_record(language, answer_to, f"{name} {language}")
            )
    told = write_report(sorted(tmp_path.glob("*.json")), TESTS.parent / "content", tmp_path / "report")
    assert "Left out" not in told
    rows = {row["Student"]: row for row in table(tmp_path / "report/students.csv")}
    assert sum(each["kind"] == "prediction" for each in RELEASED) == 2 * 12
    for each in RELEASED:
        results = [
            rows[f"{name} {each['language']}"][f"{each['page']}: {each['question']}"] for name in ("right", "next")
        ]
        assert results == ["right", "wrong" if "options" in each else "right"], each


def test_every_released_answer_counts_in_the_page(visit, site):
    """Each was given in both languages. The page marks one of the two, and must take the other for the same."""
    fields = ("kind", "page", "question", "wording")
    entries = [entry_of(**{name: each[name] for name in fields}, answer=each["right"]) for each in RELEASED]
    with visit(site) as reader:
        store = {f"bellmanlab/1/bellman-lab/entry/{entry['id']}": json.dumps(entry) for entry in entries}
        reader.open("en/index").page.evaluate("store => Object.assign(localStorage, store)", store)
        for lesson in dict.fromkeys(each["page"] for each in RELEASED):
            page = reader.open(f"zh/{lesson}").page
            for question in {each["question"] for each in RELEASED if each["page"] == lesson}:
                expect(page.locator(f'[id="{question}"] .verdict.good').first).to_be_attached()
        meant = {(each["page"], each["question"], each["key"], each.get("option")) for each in reader.stored_answers()}
        assert len(meant) == len(RELEASED) // 2
