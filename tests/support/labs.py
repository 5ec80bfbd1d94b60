"""A lab on one model, driven natively through the requests that a page sends."""

import json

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


def flattened(blocks):
    for block in blocks:
        yield block
        if block["kind"] == "columns":
            yield from flattened(each for column in block["columns"] for each in column)


def elements(tree, classes):
    """The nodes of a picture that have all of these classes."""
    own = [tree] if set(classes.split()) <= set(tree[1].get("class", "").split()) else []
    return own + [found for child in tree[2:] if isinstance(child, list) for found in elements(child, classes)]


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
        return perform(self.request | fields, {})

    def run(self, **settings):
        return json.loads(self.ask("download", format="json", **settings)["text"])

    def blocks(self, kind, **settings):
        return [block for block in flattened(self.ask("view", **settings)["blocks"]) if block["kind"] == kind]

    def facts(self, **settings):
        return ["".join(cell["text"]) for block in self.blocks("facts", **settings) for _, cell in block["pairs"]]
