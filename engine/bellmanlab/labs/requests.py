"""What a page may ask of the engine. Each operation takes a request and returns JSON data."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import import_module
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs import builtin
from bellmanlab.labs.bound import BoundLab
from bellmanlab.labs.controls import setting_text
from bellmanlab.labs.definition import Lab, Run
from bellmanlab.labs.display import Display, authored
from bellmanlab.labs.request import model_from as model_from
from bellmanlab.labs.views.block import Change, Data, Serialiser
from bellmanlab.model.mdp import MDP
from bellmanlab.text import Text

bind_lab = lru_cache(maxsize=4)(BoundLab)


def find_lab(name: str, module: str | None) -> Lab:
    """A course's lab, from its module, or else a built-in one."""
    found: Lab = getattr(import_module(module or f"{builtin.__name__}.{name}"), name)
    return found


@dataclass(frozen=True)
class Request:
    """`fields` is the page's JSON. Its `model` is a file's `name` and `text`."""

    fields: Mapping[str, Any]
    catalogue: Mapping[str, str]

    @classmethod
    def read(cls, sent: Mapping[str, Any], catalogue: Mapping[str, str]) -> "Request":
        return cls(sent, catalogue)

    @cached_property
    def model(self) -> MDP | None:
        source = self.fields.get("model")
        return model_from(source["text"], source["name"]) if source else None

    @cached_property
    def display(self) -> Display:
        names = self.model.names.get(self.fields.get("language", "en"), {}) if self.model else {}
        return Display(self.catalogue, names, self.fields.get("decimals", False))

    @property
    def bound_lab(self) -> BoundLab:
        return bind_lab(find_lab(self.fields["lab"], self.fields.get("module")), self.model)

    @property
    def settings(self) -> Mapping[str, object]:
        return self.fields.get("settings") or {}

    def serialised(self) -> tuple[Run, str, Serialiser, list[Data]]:
        """Draw the view asked for, or the first one if this run has no such view."""
        run = self.bound_lab.run(self.settings)
        name = self.fields["view"] if self.fields.get("view") in run.views else next(iter(run.views))
        serialiser = Serialiser(self.display, self.fields.get("pages", {}))
        return run, name, serialiser, serialiser.blocks(run.views[name].final_blocks())


def controls(request: Request) -> Data:
    return {"controls": request.bound_lab.describe(request.display, request.settings)}


def view(request: Request) -> Data:
    run, name, _, blocks = request.serialised()
    bound_lab, display = request.bound_lab, request.display
    return {
        "view": name,
        "views": [{"name": key, "title": display.rich(authored(each.title))} for key, each in run.views.items()],
        "blocks": blocks,
        "presets": [
            {
                "label": display.plain(authored(each.label)),
                "settings": bound_lab.expanded(each.settings),
                "view": each.view,
            }
            for each in bound_lab.presets()
        ],
        "marks": {
            control: [{"text": setting_text(mark), "position": float(mark)} for mark in marks]
            for control, marks in run.marks.items()
        },
        "sliderEnds": {control: float(end) for control, end in run.slider_ends.items()},
    }


def tap(request: Request) -> Data:
    result = request.serialised()[2].tapped(request.fields["tap"])
    if isinstance(result, Change):
        return {"settings": request.bound_lab.expanded(result.settings)}
    return {"blocks": Serialiser(request.display, interactive=False).blocks(result)}


def download(request: Request) -> Data:
    from bellmanlab.labs.downloads import run_json, table_csv

    name, bound_lab = request.fields["lab"], request.bound_lab
    if request.fields["format"] == "json":
        text = run_json(name, bound_lab.arguments(request.settings), bound_lab.run(request.settings))
        return {"name": f"{name}.json", "text": text}
    run, shown, serialiser, _ = request.serialised()
    if request.fields.get("table") is not None:
        tables = serialiser.tables[request.fields["table"] :]
    else:
        unfolded = [
            table
            for at, table in enumerate(serialiser.tables)
            if serialiser.pages.get(str(at), None if table.folded else 0) is not None
        ]
        tables = (
            unfolded
            or serialiser.tables
            or [table for block in run.views[shown].final_blocks() for table in block.tables()]
        )
    if not tables:
        raise InputError(Text("This view has no table."))
    return {"name": f"{name}-{shown}.csv", "text": table_csv(tables[0], request.display)}


OPERATIONS = {"controls": controls, "view": view, "tap": tap, "download": download}
