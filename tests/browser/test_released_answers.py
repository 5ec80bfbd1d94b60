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


def upgraded_in_the_page(reader, language):
    """The entries of one who was right every time, once they have read each lesson in the other language."""
    entries = json.loads(released_record(language, lambda each: each["right"], ""))["entries"]
    reader.store({f"bellmanlab/1/bellman-lab/entry/{entry['id']}": json.dumps(entry) for entry in entries})
    for lesson in dict.fromkeys(entry["page"] for entry in entries):
        page = reader.open(f"{'zh' if language == 'en' else 'en'}/{lesson}").page
        for question in (entry["question"] for entry in entries if entry["page"] == lesson):
            asked = page.locator(f'[id="{question}"]')
            expect(asked.locator("input:checked").or_(asked.locator(".feedback > *")).first).to_be_attached()
    return [entry | {"wording": ""} for entry in reader.stored_answers()]


def test_every_released_answer_counts_in_the_page_and_the_report(visit, site, tmp_path):
    for language in ("en", "zh"):
        with visit(site, python=False) as reader:
            stored = record_of(upgraded_in_the_page(reader, language), "bellman-lab", name=f"page {language}")
        (tmp_path / f"page-{language}.json").write_text(stored)
        for name, answer_to in (("right", lambda each: each["right"]), ("next", next_option)):
            (tmp_path / f"{name}-{language}.json").write_text(
                released_record(language, answer_to, f"{name} {language}")
            )
    told = write_report(sorted(tmp_path.glob("*.json")), TESTS.parent / "content", tmp_path / "report")
    assert "Left out" not in told
    rows = {row["Student"]: row for row in table(tmp_path / "report/students.csv")}
    assert sum(each["kind"] == "prediction" for each in RELEASED) == 2 * 12
    for each in RELEASED:
        students = (rows[f"{name} {each['language']}"] for name in ("page", "right", "next"))
        results = [row[f"{each['page']}: {each['question']}"] for row in students]
        assert results == ["right", "right", "wrong" if "options" in each else "right"], each
