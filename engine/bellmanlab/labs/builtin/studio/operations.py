"""What the Studio's editor asks of the engine. A `source` is a file's `name` and `text`, not yet read as a model."""

import binascii
import csv
import io
import tomllib

from bellmanlab import InputError, to_csv, to_toml
from bellmanlab.labs import NotApplicable
from bellmanlab.labs.builtin.studio.drafts import draft_of
from bellmanlab.labs.builtin.studio.limits import check_length
from bellmanlab.labs.builtin.studio.task import Task
from bellmanlab.labs.requests import Request
from bellmanlab.labs.views.block import Data
from bellmanlab.model.formats.delimited import find_header
from bellmanlab.model.formats.files import decode
from bellmanlab.model.starters import starter_paths

BUDGET_VIEWS = ("budget", "recovered")


def starters(request: Request) -> Data:
    found = []
    for path in starter_paths().values():
        text = path.read_text(encoding="utf-8")
        titles = tomllib.loads(text)["title"]
        found.append({"title": titles.get(request.fields["language"], titles["en"]), "name": path.name, "text": text})
    return {"starters": found}


def decoded(request: Request) -> Data:
    """A file's text from its bytes, in base64. The page sends only the `size` of a file that is far too long."""
    check_length(request.fields["size"])
    name = request.fields["name"]
    return {"name": name, "text": decode(binascii.a2b_base64(request.fields["bytes"]), name)}


def draft(request: Request) -> Data:
    return draft_of(**request.fields["source"])


def pasted(request: Request) -> Data:
    """The cells on a spreadsheet's clipboard, or None if they start with a header and so are a whole model."""
    text = request.fields["text"]
    check_length(len(text))
    try:
        find_header(text)
    except InputError:
        return {"cells": list(csv.reader(io.StringIO(text, newline=None), "excel-tab"))}
    return {"cells": None}


def export(request: Request) -> Data:
    """The budget is part of a worked solution or a program when its view is the one on screen."""
    model, source, suffix = request.model, request.fields["model"], request.fields["format"]
    assert model
    task = Task(model, **request.bound_lab.arguments(request.settings))
    with_budget = request.fields.get("view") in BUDGET_VIEWS and task.has_programme
    if suffix == "csv":
        text = "\ufeff" + to_csv(model)
    elif suffix == "toml":
        text = to_toml(model.with_details(gamma=task.gamma))
    elif suffix == "md":
        from bellmanlab.labs.builtin.studio.worked import Worked

        budgeted = task.problem.limited if with_budget else None
        if isinstance(budgeted, NotApplicable):
            raise InputError(budgeted.reason)
        text = Worked(task.solution, request.display).text(budgeted)
    else:
        from bellmanlab.labs.builtin.studio.snippet import snippet

        text = snippet(task, source["text"], source["name"], with_budget)
    # A program named after its model could hide a module that it needs, as `random.py` would.
    stem = source["name"].rpartition(".")[0] + ("-solution" if suffix in ("md", "py") else "")
    return {"name": f"{stem}.{suffix}", "text": text}


OPERATIONS = {"starters": starters, "decoded": decoded, "draft": draft, "pasted": pasted, "export": export}
