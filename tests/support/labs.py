"""A lab on one model, driven natively through the requests that a page sends."""

import json

from bellmanlab.labs.views.markup import classes_on, descendants, extras_on, inner
from bellmanlab.model.starters import starter_paths
from bellmanlab.worker.dispatch import perform
from tests.engine.support import HEADER

OTHER_MODELS = {
    "one-state.csv": HEADER + "s,only,s,1,1\n",
    "ending.csv": HEADER + "hall,rest,hall,1,0\nhall,leave,hall,1/4,-1\nhall,leave,out,3/4,3\nout,,,,\n",
    "same-names.csv": HEADER + "all,a,all,1,0\nall,b,on,1,0\non,a,on,1,0\non,b,all,1,0\n",
}


def starter(name):
    return {"name": f"{name}.toml", "text": starter_paths()[name].read_text(encoding="utf-8")}


def model_file(name):
    """A starter, or one of `OTHER_MODELS`."""
    return {"name": name, "text": OTHER_MODELS[name]} if name in OTHER_MODELS else starter(name)


def elements(tree, classes):
    """The nodes of a tree that have all of these classes."""
    return [each for each in descendants(tree) if set(classes.split()) <= set(classes_on(each))]


def tagged(tree, tag):
    return [each for each in descendants(tree) if each[0] == tag]


def runs(part):
    """The text and formulas within a node, in order."""
    return [part] if isinstance(part, str | dict) else [run for child in part[2:] for run in runs(child)]


def read_cell(cell):
    taps = [{"tap": int(each[1]["data-tap"])} for each in tagged(cell, "button")]
    return {"text": runs(cell), **(taps[0] if taps else {})}


def read_button(button):
    settings = json.loads(button[1]["data-settings"])
    return {"label": runs(button), "settings": settings, "enabled": "aria-disabled" not in button[1]}


def read_tile(tile):
    [number] = tagged(tile, "span")
    return {
        "state": tile[1].get("data-state"),
        "text": "".join(runs(number)),
        "label": tile[1].get("aria-label") or "".join(runs(elements(tile, "unseen")[0])),
        "arrows": [classes_on(arrow)[0] for arrow in tagged(tile, "i")],
        "heat": float(tile[1]["style"].removeprefix("--heat:")) * (-1 if "loss" in classes_on(tile) else 1),
        "endless": "endless" in classes_on(tile),
    }


def read(block):
    """What a reader finds in a drawn block: its `kind`, its `text`, and the parts that a block of that kind has."""
    kind = classes_on(block)[0]
    found = {"kind": {"lab-note": "note", "charted": "chart"}.get(kind, kind), "text": runs(block)}
    match kind:
        case "table":
            lines = [line for body in tagged(block, "tbody") for line in inner(body)]
            found["rows"] = [list(map(read_cell, inner(line))) for line in lines]
        case "facts":
            found["pairs"] = [[runs(label), read_cell(value)] for label, value in map(inner, inner(block))]
        case "checks":
            found["checks"] = [{"passed": item[1]["data-passed"] == "true"} for item in inner(block)]
        case "buttons":
            found["buttons"] = list(map(read_button, inner(block)))
        case "columns":
            found["columns"] = [read_all(inner(column)) for column in inner(block)]
        case "board":
            found |= extras_on(block)["board"] | {"tiles": list(map(read_tile, elements(block, "tile")))}
    return found


def read_all(blocks):
    return list(map(read, blocks))


def flattened(blocks):
    for block in blocks:
        yield block
        if block["kind"] == "columns":
            yield from flattened(each for column in block["columns"] for each in column)


class Driver:
    def __init__(self, lab, model):
        """`model` is a name for `model_file`, or a file's `name` and `text`."""
        self.request = {"lab": lab, "model": model_file(model) if isinstance(model, str) else model, "language": "en"}

    def ask(self, operation, view=None, tap=None, format=None, **settings):
        fields = {
            "operation": operation if "." in operation else f"lab.{operation}",
            "view": view,
            "tap": tap,
            "format": format,
            "settings": settings,
        }
        reply = perform(self.request | fields, {})
        return reply | {"blocks": read_all(reply["blocks"])} if "blocks" in reply else reply

    def run(self, **settings):
        return json.loads(self.ask("download", format="json", **settings)["text"])

    def blocks(self, kind, **settings):
        return [block for block in flattened(self.ask("view", **settings)["blocks"]) if block["kind"] == kind]

    def facts(self, **settings):
        return ["".join(cell["text"]) for block in self.blocks("facts", **settings) for _, cell in block["pairs"]]
