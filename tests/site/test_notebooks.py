"""Notebooks as lessons, and cells that run at build time."""

import base64
import json
import re

import pytest
from nbformat import v4, writes

from bellmanlab_site.course.widgets.code import LiveCell
from tests.support.courses import PIXEL, main_text, pages, problems_of, read

PNG = base64.b64encode(PIXEL).decode()


def notebook(*cells, **metadata):
    return writes(v4.new_notebook(cells=list(cells), metadata=metadata))


def shows(**data):
    return v4.new_output("display_data", {kind.replace("_", "/"): value for kind, value in data.items()})


STORED = notebook(
    v4.new_markdown_cell(
        "# Stored $V$\n\n![pasted](attachment:p.png)\n```\nunclosed", attachments={"p.png": {"image/png": PNG}}
    ),
    v4.new_code_cell(
        "open('ran', 'w')\n'''\n```\n:::\n'''",
        outputs=[
            v4.new_output("stream", name="stderr", text="10%\r50%"),
            v4.new_output("stream", name="stderr", text="\r\x1b[32m100%\x1b[0m <b>\n"),
            shows(image_png=PNG, text_plain="<Figure>"),
            shows(text_html="<style>a{}</style><table><tr><td onclick='x'>*a* $5 $6</td></tr></table>"),
            shows(text_latex=r"$\displaystyle x^2$"),
            shows(text_html="<script>draw()</script>", text_plain="Chart()"),
            v4.new_output("error", ename="KeyError", evalue="'s'", traceback=[]),
        ],
    ),
    v4.new_code_cell("secret", metadata={"tags": ["remove-input"]}, outputs=[shows(text_markdown="**kept**")]),
    v4.new_markdown_cell("secret", metadata={"tags": ["remove-cell"]}),
    v4.new_raw_cell("secret"),
)


@pytest.mark.parametrize(
    "saved", [STORED, json.dumps(json.loads(STORED)), "\ufeff" + STORED.replace("\n", "\r\n")], ids=range(3)
)
def test_a_notebook_shows_what_it_stores_and_runs_nothing(write_course, saved):
    folder = write_course({"a.zh.ipynb": saved})
    page = pages(folder)["zh/a"]
    text = main_text(page)
    assert 'data-title="Stored V"' in page
    assert text.count("<img") == 2
    assert re.findall('<pre class="printed.*?>(.*?)</pre>', text) == ["100% &lt;b&gt;", "Chart()", "KeyError: 's'"]
    assert all(each in text for each in ("<td>*a* $5 $6</td>", r"⟦\displaystyle x^2⟧", "<strong>kept</strong>", ":::"))
    assert not re.search("secret|draw|onclick", text)
    assert not (folder / "ran").exists()


def test_a_problem_has_its_line_in_the_file_and_its_cell(write_course):
    saved = notebook(v4.new_code_cell("1", outputs=[shows(image_png=PNG)]), v4.new_markdown_cell("a\n\n$\\gama$"))
    line = next(number for number, text in enumerate(saved.splitlines(), 1) if "gama" in text)
    assert re.match(rf"a.ipynb:{line}: bad TeX .*\(cell 2\)", problems_of(write_course({"a.ipynb": saved}))[0])


@pytest.mark.parametrize(
    "saved", ["", "[]", STORED[:200], '{"nbformat": 4, "cells": [1]}', '{"nbformat": 9}'], ids=range(5)
)
def test_a_damaged_notebook_is_named(write_course, saved):
    assert re.match(r"a.ipynb:\d+: this is not a notebook", problems_of(write_course({"a.ipynb": saved}))[0])


def test_settings_come_from_the_first_cell_or_the_metadata(write_course):
    files = {
        "a.ipynb": notebook(v4.new_raw_cell("---\ntitle: Live\nlive: true\n---"), v4.new_code_cell("1 + 1")),
        "b.ipynb": notebook(v4.new_markdown_cell("Secret"), draft=True),
        "c.ipynb": notebook(v4.new_markdown_cell("Its twin is read.")),
        "c.md": "# Twin",
    }
    live, twin = read(write_course(files)).lessons
    assert (live.title, [cell.source for cell in live.each(LiveCell)], twin.title) == ("Live", ["1 + 1"], "Twin")


def test_an_output_can_be_shown_elsewhere(write_course):
    cell = v4.new_code_cell("#| label: p\nplot()", metadata={"tags": ["remove-cell"]}, outputs=[shows(image_png=PNG)])
    page = pages(write_course({"a.ipynb": notebook(cell, v4.new_markdown_cell("Here: ![](#p)"))}))["en/a"]
    assert "Here: <img" in page


RUN = """```{code-cell}
import matplotlib.pyplot as plt
print("x", file=open("runs.log"[:4], "a"), flush=True)
number = int(open("number.txt").read())
```
```{code-cell}
plt.plot([0, number])
print(number * 2)
```
"""


@pytest.mark.pyodide  # It starts a kernel, which is as slow.
def test_cells_run_in_a_kernel_once_until_their_inputs_change(write_course):
    folder = write_course({"course.toml": "run_cells = true", "w/a.md": RUN, "w/number.txt": "21"})
    assert re.search(r">42</pre>\s*<img", pages(folder)["en/w/a"])
    pages(write_course({"w/a.md": "New words.\n" + RUN}))
    assert (folder / "w/runs").read_text() == "x\n"
    [problem] = problems_of(write_course({"w/a.md": RUN, "w/number.txt": "none"}))
    assert problem.startswith("w/a.md:1: this cell raised ValueError")
