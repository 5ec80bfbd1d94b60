"""What verifying covers, and that its work is shared without a change in the result."""

import os
import time
from functools import partial

import pytest

from bellmanlab.errors import InputError
from bellmanlab.labs.coverage import COURSE_FRAMES
from bellmanlab.questions.identity import identify
from bellmanlab_site.course.questions.reader import KINDS
from bellmanlab_site.course.widgets.questions import Kind, Marking, Option, Public, Secret, Uses
from bellmanlab_site.incremental import workers
from bellmanlab_site.incremental.workers import Workers
from bellmanlab_site.markdown.parser import parse_line
from bellmanlab_site.verify.packing import extras_for, questions_of
from tests.support.courses import pages, problems_of, read, unsealed, verified

FRAMES = """import time
from bellmanlab.labs import Frame, Note, Preset, lab
@lab(presets=[Preset("Breaks", {"last": LAST})])
def counting(last: int = -1):
    for frame in range(100 if last > 0 else 1):
        time.sleep(PAUSE)
        yield Frame(Note(str(1 / (last - frame))))
"""


@pytest.mark.parametrize("pause", [0, 0.01])
def test_the_same_frames_are_checked_on_a_slow_machine(write_course, pause):
    def course(last):
        lab = FRAMES.replace("PAUSE", str(pause)).replace("LAST", str(last))
        return write_course({"a.md": ":::{lab} counting\n:::", "labs.py": lab})

    assert "labs.py:7: the lab `counting` raised ZeroDivisionError" in problems_of(course(COURSE_FRAMES))[0]
    assert read(course(COURSE_FRAMES + 1)).drawings


@pytest.mark.pyodide
def test_a_lab_that_fails_in_the_browser_is_placed_at_its_line_and_translations_are_typeset(write_course):
    views = "Run({'a': View('A', lambda: [Note('Fine')]), 'b': View('B', lambda: [Note(Text('$x$ is @x', x=VALUE))])})"
    head = "from bellmanlab.labs import Note, Run, Text, View, lab\n@lab\ndef NAME():\n    return "
    files = {
        **dict.fromkeys(["a.en.md", "a.zh.md"], ":::{lab} broken\n:::\n\n:::{lab} worded\n:::"),
        "one.py": head.replace("NAME", "broken") + views.replace("VALUE", "1 / 0"),
        "two.py": head.replace("NAME", "worded") + views.replace("VALUE", "1"),
        "locales/zh.toml": "'$x$ is @x' = '$\\nonsense$'",
    }
    bad_tex, raised = problems_of(write_course(files), verified)
    assert bad_tex.startswith("a.zh.md:4: bad TeX in `\\nonsense`")
    assert raised.startswith("one.py:4: the lab `broken` raised ZeroDivisionError")


def test_the_authors_own_objects_do_not_get_into_a_stored_lesson(write_course):
    module = "from enum import StrEnum\nclass Way(StrEnum):\n    LEFT = 'left'"
    files = {"a.md": "{py}`ways.Way.LEFT`\n\n:::{exercise} e\n:answer: ways.Way.LEFT\n:::", "ways.py": module}
    [question] = read(write_course(files)).lessons[0].questions
    assert (question.secret.key.mark("Left").result, question.secret.written_answer) == ("right", ["left"])


@pytest.mark.parametrize("hand_in", [False, True])
def test_a_new_kind_of_question_keeps_its_secrets_without_knowing_of_hand_ins(write_course, monkeypatch, hand_in):
    def read_riddle(source, context):
        advice = Option("", context.read_secret(parse_line("sesame advice", 1)), [], 1)
        marking = Marking({"operation": "riddle", "key": "sesame key"}, Uses(["hidden"]))
        return Public(context.read(source.body)), Secret(identify("sesame"), marking=marking, options=[advice])

    monkeypatch.setitem(KINDS, Kind("typed", flag="riddle"), read_riddle)
    lesson = f"---\nhand_in: {hand_in}\n---\n:::{{exercise}} e\n:riddle:\nOpen what?\n:::"
    page = pages(folder := write_course({"a.md": lesson, "hidden.py": ""}))["en/a"]
    course = read(folder)
    uses = [each.for_students().marking.uses for each in questions_of(course, programs=False)]
    published = f"{page} {unsealed(page)} {extras_for(uses, course.sources).files}"
    secrets = ["sesame advice", "sesame key", identify("sesame").key, "hidden.py"]
    assert [each for each in secrets if each in published] == ([] if hand_in else secrets)


def wait_for(path):
    while not path.exists():
        time.sleep(0.01)
    return os.getpid()


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(workers, "core_count", lambda: 2)
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 0)
    with Workers() as two:
        yield two


def test_work_that_lasts_is_shared_with_another_process(two_cores, tmp_path):
    """The first task cannot end until the second has run."""
    tasks = [partial(wait_for, tmp_path / "done"), (tmp_path / "done").touch]
    assert dict(two_cores.run(tasks, "os")) == {0: os.getpid(), 1: None}


def test_a_crash_in_another_process_is_a_problem_and_the_next_work_is_done(two_cores, tmp_path):
    crash = partial(exec, f"import os; open({str(tmp_path / 'begun')!r}, 'w'); os._exit(3)")
    with pytest.raises(InputError, match="Python stopped"):
        list(two_cores.run([partial(wait_for, tmp_path / "begun"), crash], "os"))
    assert len(list(two_cores.run([partial(wait_for, tmp_path / "done"), (tmp_path / "done").touch], "os"))) == 2
