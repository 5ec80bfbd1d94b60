"""The packed runtime holds whatever a page can come to import."""

import gzip
import io
import zipfile

import pytest

from bellmanlab.labs import builtin
from bellmanlab.labs.coverage import covering_requests
from bellmanlab.labs.operations import LabRequest
from bellmanlab.model.starters import starter_paths
from bellmanlab.worker.dispatch import respond
from bellmanlab.worker.tracing import lab_on_starter, starter_source, traced_requests
from bellmanlab_site.runtime.cache import write_tree
from bellmanlab_site.runtime.extras import Extras
from bellmanlab_site.runtime.library import ARCHIVE
from bellmanlab_site.runtime.rehearsal import ask_browsers_python
from bellmanlab_site.verify.packing import course_extras
from tests.support.courses import read, verified

pytestmark = pytest.mark.pyodide

BARE = Extras({"/course/catalogues/en.json": b"{}"})
LAB = """from pathlib import Path
from bellmanlab.labs import Note, lab
@lab
def mine(rare: bool = False):
    if rare:
        IMPORT
        return Note(str(VALUE))
    return Note("usual")
"""


def failures(requests):
    """Requests that succeed natively and not in the browser's Python, or the other way round."""
    replies = ask_browsers_python([{"language": "en"} | each for each in requests], {"course": BARE.packed()})
    return [
        (request.get("lab"), request.get("view"), request.get("settings"), reply.get("problems"))
        for request, reply in zip(requests, replies, strict=True)
        if reply.get("problems") != respond(request, {}).get("problems")
    ]


def test_no_lab_imports_anything_that_the_trace_missed():
    """On models and settings that the trace never saw, with taps and both downloads in every view."""
    requests = list(traced_requests(thorough=True))
    for lab in builtin.NAMES:
        start = lab_on_starter(lab, ["forest", "frozen-lake"])
        for settings in ({"gamma": "7/9"}, {"gamma": "0.37", "arithmetic": "float"}, {"gamma": "1"}):
            for view in LabRequest.read(start, {}).bound_lab.run(settings).views:
                shown = start | {"settings": settings, "view": view}
                requests += [shown | {"operation": "lab.tap", "tap": tap} for tap in (1, 6)]
                requests.append(shown | {"operation": "lab.download", "format": "csv"})
            requests.append(start | {"settings": settings, "operation": "lab.download", "format": "json"})
    assert len(requests) > 200
    assert failures(requests) == []


def test_that_guard_would_notice_a_missing_module():
    [(*_, problems)] = failures(
        [
            {
                "operation": "question.choice",
                "answer": "__import__('statistics').mean([1])",
                "keys": ["1"],
                "expected": ["1"],
                "given": "0",
            }
        ]
    )
    assert "No module named 'statistics'" in str(problems)


def pure_wheel():
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        archive.writestr(
            "tiny/__init__.py", "def third():\n    import decimal\n    return round(decimal.Decimal(1) / 3, 2)"
        )
    return wheel.getvalue()


LATE_IMPORTS = [
    ("import statistics", "statistics.median([1, 9, 4]), '折'.encode('gbk')", {}, "(4, b'\\xd5\\xdb')"),
    (
        "import numpy",
        "numpy.fft.fft([1, 1]).real.tolist(), int(numpy.random.default_rng(0).integers(1))",
        {},
        "([2.0, 0.0], 0)",
    ),
    (
        "import numpy as np",
        "float(np.median([1, 9, 4])), np.unique([2, 2]).tolist(), float(np.percentile([0, 8], 25, method='lower')),"
        " int(np.ma.masked_equal([1, 5], 5).sum())",
        {},
        "(4.0, [2], 0.0, 1)",
    ),
    (
        "import tiny",
        "tiny.third()",
        {"tiny-1-py3-none-any.whl": pure_wheel(), "course.toml": "wheels = ['tiny-1-py3-none-any.whl']"},
        "0.33",
    ),
    (
        "import inflection",
        "inflection.pluralize('policy')",
        {"course.toml": "wheels = ['inflection==0.5.1']"},
        "policies",
    ),
    (
        "import other",
        "other.X + (Path(__file__).parent / 'n.txt').read_text()",
        {"other.py": "X = 'a'", "n.txt": "b"},
        "ab",
    ),
    (
        "import pydantic_core",
        "pydantic_core.from_json('[1, 2]')",
        {"course.toml": "wheels = ['pydantic-core==2.50.5']"},
        "[1, 2]",
    ),
]


def test_a_module_imported_only_for_some_settings_is_packed(tmp_path):
    """Each course is packed by itself. They then share one Python, since starting it is slow."""
    packed, requests = {}, []
    for number, (statement, value, files, _) in enumerate(LATE_IMPORTS):
        lab = LAB.replace("IMPORT", statement).replace("VALUE", f"({value})")
        files = {"a.md": ":::{lab} mine\n:::", f"mine{number}.py": lab, **files}
        write_tree(
            tmp_path / str(number),
            {name: each.encode() if isinstance(each, str) else each for name, each in files.items()},
        )
        extras = course_extras(read(tmp_path / str(number)))
        assert extras.library
        packed |= extras.files
        request = {"operation": "lab.view", "lab": "mine", "module": f"mine{number}", "language": "en"}
        requests.append(request | {"settings": {"rare": "on"}})
    replies = ask_browsers_python(requests, {"course": Extras(packed, library=True).packed()})
    assert [reply.get("blocks") for reply in replies] == [
        [["p", {"class": "lab-note wide plain"}, expected]] for *_, expected in LATE_IMPORTS
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"a.md": ":::{lab} mine\n:::", "mine.py": LAB.replace("IMPORT", "import scipy")},
            "mine.py:6: the browser's Python has no module `scipy`",
        ),
        (
            {"a.md": "---\nmodel: camp-mine\n---\n:::{exercise} e\n:answer: len(switch_points(model))\n:::"},
            "a.md:4: this fails in the browser",
        ),
    ],
    ids=["lab", "answer"],
)
def test_what_a_browser_cannot_run_fails_the_build(write_course, files, expected):
    with pytest.raises(ExceptionGroup) as raised:
        verified(write_course(files))
    assert expected in str(raised.value.exceptions[0])


def test_our_course_needs_only_the_core(site):
    [pack] = site.glob("assets/course.*.bin")
    assert b"/course/bellman/" in (files := gzip.decompress(pack.read_bytes()))
    assert ARCHIVE.encode() not in files


def test_a_survey_reaches_every_view_at_every_preset():
    lab = {"lab": "bellman", "model": {"name": "m.toml", "text": starter_paths()["camp-mine"].read_text("utf-8")}}
    views = [each["settings"].get("gamma") for each in covering_requests(lab) if each["operation"] == "lab.view"]
    assert views.count("1") >= len(LabRequest.read(lab, {}).bound_lab.run({}).views) > 5


def test_the_temporary_folder_may_have_a_comma_in_its_name(tmp_path, monkeypatch):
    (folder := tmp_path / "a,b").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    request = {"operation": "lab.view", "lab": "bellman", "language": "en", "model": starter_source("camp-mine")}
    assert "blocks" in ask_browsers_python([request], {"course": BARE.packed()})[0]
