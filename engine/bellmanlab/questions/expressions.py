"""A lesson's Python expressions: figures, keys and answers. They are the author's code, never a reader's."""

import ast
import builtins
from collections.abc import Iterable
from fractions import Fraction
from importlib import import_module
from typing import Any

import bellmanlab
from bellmanlab import labs
from bellmanlab.errors import no_model
from bellmanlab.model.mdp import MDP


def names_in(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source.strip(), mode="eval")) if isinstance(node, ast.Name)}


def evaluate(source: str, model: MDP | None, modules: Iterable[str] = ()) -> Any:
    """The expression sees `model`, `Fraction`, the engine's and the labs' public names, and the course's modules."""
    used = names_in(source)
    if "model" in used and model is None:
        raise no_model()
    scope: dict[str, object] = {"__builtins__": builtins}
    for package in (labs, bellmanlab):
        scope |= {name: getattr(package, name) for name in used.intersection(package.__all__)}
    # A course's `lab.py` or `value_iteration.py` is meant where a dot follows the name.
    owners = (node.value for node in ast.walk(ast.parse(source.strip())) if isinstance(node, ast.Attribute))
    dotted = {owner.id for owner in owners if isinstance(owner, ast.Name)}
    scope |= {name: import_module(name) for name in used.intersection(modules) if name in dotted or name not in scope}
    return eval(source.strip(), scope | {"model": model, "Fraction": Fraction})
