"""Models as text that reads back equal."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from fractions import Fraction

from bellmanlab.model.builder import FIELDS
from bellmanlab.model.formats.table import NEEDS_APOSTROPHE
from bellmanlab.model.grid import CLIFF, Grid
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import decimal_or_fraction, fraction_text


def _outcomes(model: MDP, state: str) -> Iterator[tuple[str, str, str, Fraction, Fraction]]:
    for action in model.actions(state):
        for outcome in model.outcomes(state, action):
            yield state, action, *outcome


def to_csv(model: MDP) -> str:
    """The outcomes and terminal states. An apostrophe guards what a spreadsheet would take for a formula or a date."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(FIELDS)
    for state in model.states:
        rows = [(state, "", "", "", "")] if state in model.terminal else _outcomes(model, state)
        writer.writerows(map(_cell, row) for row in rows)
    return output.getvalue()


def _cell(value: object) -> str:
    if not isinstance(value, Fraction):
        return f"'{value}" if NEEDS_APOSTROPHE.match(str(value)) else str(value)
    text = decimal_or_fraction(value)
    return f"'{text}" if "/" in text else text


def to_toml(model: MDP) -> str:
    """The whole model, with its discount, start, costs, title and names."""
    grid = model.grid
    head = {"title": model.title or None, "gamma": model.gamma, "start": model.start}
    if grid is not None:
        if model.start == grid.to_mdp().start:
            del head["start"]  # The map says so, and goes on saying so when it is edited.
        lines = [*toml_pairs(head), "", "[grid]", 'map = """', *(" ".join(row) for row in grid.rows), '"""']
        settings = {field.name: getattr(grid, field.name) for field in fields(Grid)[1:]}
        if not any(CLIFF in row for row in grid.rows):
            del settings["cliff_reward"]
        lines += toml_pairs(settings)
    else:
        terminal = [state for state in model.states if state in model.terminal]
        in_order = list(model.states) == [*model.nonterminal, *terminal]
        lines = toml_pairs(head | {"states": None if in_order else model.states, "terminal": terminal or None})
        lines += ["", "outcomes = [", f"    # {', '.join(FIELDS)}"]
        lines += [*(f"    {_value(row)}," for state in model.states for row in _outcomes(model, state)), "]"]
    for name, cost in model.costs.items():
        lines += ["", f"[costs.{_key(name)}]"]
        lines += [f"{_key(state)}.{_key(action)} = {_value(amount)}" for (state, action), amount in cost.items()]
    for language, names in model.names.items():
        lines += ["", f"[names.{_key(language)}]", *toml_pairs(names)]
    return "\n".join(lines).lstrip() + "\n"


def toml_pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, Fraction):
        text = fraction_text(value)
        return text if value.denominator == 1 and len(text) < 18 else f'"{text}"'
    if isinstance(value, Mapping):
        return "{ " + ", ".join(toml_pairs(value)) + " }"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # TOML's strings are otherwise JSON's
