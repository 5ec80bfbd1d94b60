"""The report's half of the record's rules. tests/web/rules_test.ts runs the page's half on the same cases."""

import json
from pathlib import Path

import pytest
from pydantic import ValidationError

from bellmanlab.questions.variants import own_variant
from bellmanlab_site.cli.scaffold import write_starter
from bellmanlab_site.course.questions.format_1 import KEPT, published_wordings
from bellmanlab_site.report.format_1 import upgraded
from bellmanlab_site.report.records import parse_record
from bellmanlab_site.report.rules import (
    Asked,
    Entry,
    Reader,
    Version,
    answered_versions,
    counted_among,
    has_other_numbers,
    in_order,
)
from tests.support.courses import read
from tests.support.records import record_of

CASES = json.loads((Path(__file__).parent.parent / "reference/record-rules.json").read_bytes())


def cases(name):
    return pytest.mark.parametrize("case", CASES[name], ids=lambda case: case["name"])


def entry_with(fields):
    return Entry(**CASES["entry"] | fields)


def seen_in(fields):
    return entry_with({"seen": fields}).seen


def question_in(case):
    question = CASES["question"] | case.get("question", {})
    versions = [Version(**each | {"seen": "seen" in each and seen_in(each["seen"])}) for each in question["versions"]]
    fields = ("course", "page", "id", "revision", "handIn", "isChosen", "isReadByHand")
    return Asked(*(question.get(name, False) for name in fields)), versions


def is_valid(schema, value):
    try:
        schema.model_validate_json(json.dumps(value))
    except ValidationError:
        return False
    return True


@cases("entries")
def test_what_is_an_entry(case):
    entry = {name: value for name, value in (CASES["entry"] | case["entry"]).items() if name != case.get("without")}
    assert is_valid(Entry, entry) == case["valid"]


@cases("readers")
def test_what_is_a_reader(case):
    assert is_valid(Reader, case["reader"]) == case["valid"]


@cases("answered")
def test_which_variants_an_entry_answers(case):
    (asked, versions), entry, kind = question_in(case), entry_with(case["entry"]), case.get("takes", "attempt")
    assert answered_versions(entry, kind, asked, versions) == [versions[at] for at in case["places"]]


@cases("replaced")
def test_whether_a_number_has_been_replaced(case):
    assert has_other_numbers(seen_in(case["then"]), seen_in(case["now"])) == case["replaced"]


@cases("counted")
def test_which_answer_counts(case):
    entries, foreign = in_order(map(entry_with, case["entries"])), case.get("foreign", ())
    counted = counted_among(
        entries, question_in(case)[0], lambda each: each.id not in foreign, "lessonHandedIn" in case
    )
    assert (counted and counted.id) == case["id"]


@cases("upgraded")
def test_what_an_entry_of_format_1_stood_for(case):
    entry = upgraded(entry_with(case["entry"]), KEPT.validate_python(CASES["wordings"]))
    assert (entry.key, entry.option) == (case["key"], case["option"])


@cases("variants")
def test_which_variant_a_student_gets(case):
    assert own_variant(*case["of"]) == case["place"]


def test_half_of_an_emoji_does_not_spoil_a_record():
    text = record_of([CASES["entry"] | {"answer": "😀 \ud83d \\ud83d \ude00"}])
    [entry] = parse_record("r.json", text.encode(), "course").record.entries
    assert entry.answer == "😀 \ufffd \\ud83d \ufffd"


def test_digests_of_format_1_are_published_only_where_a_reader_can_need_them(write_course, tmp_path):
    def lessons_with_digests(files):
        return list(json.loads(published_wordings(read(write_course(files)))))

    question = ":::{exercise} e\n:answer: 1\n:::"
    assert lessons_with_digests({"a.md": question, "hw.md": f"---\nhand_in: true\n---\n{question}"}) == ["a"]
    write_starter(tmp_path / "new")
    assert lessons_with_digests({"course.toml": (tmp_path / "new/course.toml").read_bytes()}) == []
    assert lessons_with_digests({"answers-1.json": "{}"}) == ["a"]
