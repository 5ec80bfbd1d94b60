"""Records as students hand them in, made from what a built page tells its reader."""

import csv
import html
import json
import re
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.support.courses import pages, unsealed

SECONDS = count()


def record_of(entries, course="course", version=3, **reader):
    person = {"id": f"reader-{next(SECONDS)}", "name": ""} | reader
    return json.dumps(
        {"format": "bellmanlab-record", "version": version, "course": course, "reader": person, "entries": entries}
    )


def entry_of(**fields):
    """Each is later than the last."""
    at = datetime(2027, 1, 2, 8, tzinfo=UTC) + timedelta(milliseconds=(number := next(SECONDS)))
    return {"id": f"entry-{number}", "at": at.isoformat(timespec="milliseconds"), "correct": True} | fields


def answerer(folder, page):
    """A function that makes the entry which this page would store, as the course is now."""
    source = pages(folder)[page]
    questions = [json.loads(html.unescape(each)) for each in re.findall(r'data-question="([^"]+)"', source)]
    versions = {each["id"]: each["versions"] for each in questions}
    predictions = re.findall(r'<bl-predict id="([^"]+)"', source)
    parts = iter(each["id"] for each in questions if each["id"] not in predictions)
    for variants in (each for each in unsealed(source) if isinstance(each, list)):
        for place in range(len(variants[0]["versions"])):
            versions[next(parts)] = [variant["versions"][place] for variant in variants]

    def answer(question, text, variant=0, **changes):
        version = versions[question][variant]
        fields = {name: version[name] for name in ("key", "variant", "seen") if name in version}
        fields |= {"option": version["options"][text]} if isinstance(text, int) else {}
        fields |= {"revision": next(each["revision"] for each in questions if each["id"] == question)}
        kind = "prediction" if question in predictions else "attempt"
        return entry_of(kind=kind, page=page.partition("/")[2], question=question, answer=str(text), **fields | changes)

    return answer


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def totals(report):
    return {row["student_id"]: row["total"] for row in table(report / "marks.csv")}
