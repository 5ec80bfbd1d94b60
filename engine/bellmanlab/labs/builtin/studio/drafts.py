"""A model file as its editor shows it: cells, a map, or just text. The model in it need not be valid yet."""

from typing import Any

from bellmanlab import Grid, InputError
from bellmanlab.labs.builtin.studio.limits import check_length, check_states
from bellmanlab.labs.numerals import exact_text
from bellmanlab.labs.views.block import Data
from bellmanlab.labs.views.board import MAX_SIDE
from bellmanlab.model.formats.delimited import find_header, table_rows
from bellmanlab.model.formats.toml import outcome_lines, parse_toml
from bellmanlab.model.formats.writers import toml_pairs
from bellmanlab.model.gridmap import GOAL_RULES, SYMBOLS, WALL
from bellmanlab.model.layout import FIELDS

MAX_TABLE_CHARACTERS = 300_000  # a longer file is solved but not edited
TEXT: Data = {"form": "text"}
GRID_NUMBERS = ("step_reward", "goal_reward", "pit_reward", "slip")


def draft_of(text: str, name: str) -> Data:
    """A draft's `head` is the part of the file that its editor leaves alone."""
    check_length(len(text))
    text, is_toml = text.removeprefix("\ufeff"), name.lower().endswith(".toml")
    if len(text) > MAX_TABLE_CHARACTERS and not (is_toml and "grid" in text):
        return TEXT
    try:
        if not is_toml:
            return _table(text)
        document = parse_toml(text)
    except InputError:
        return TEXT  # reading the model reports it, with its line
    return _map(document) if "grid" in document else _outcomes(document, text)


def _table(text: str) -> Data:
    delimiter, header_line, header = find_header(text)
    numbered = [(line, cells) for line, cells in table_rows(text, delimiter, header_line) if any(cells)]
    if any("\n" in cell for _, cells in numbered for cell in cells):
        return TEXT  # a one-line field would lose the break
    width = max([len(header), *(len(cells) for _, cells in numbered)])
    return {
        "form": "table",
        "delimiter": delimiter,
        "head": "".join(line + "\n" for line in text.splitlines()[:header_line]),
        "columns": header + [""] * (width - len(header)),
        "rows": [cells + [""] * (width - len(cells)) for _, cells in numbered],
        "lines": [line for line, _ in numbered],
    }


def _are_cells(items: object) -> bool:
    return isinstance(items, list) and all(type(item) in (str, int) and "\n" not in str(item) for item in items)


def _are_names(names: object) -> bool:
    tables = names.values() if isinstance(names, dict) else [None]
    return all(isinstance(table, dict) and all(isinstance(name, str) for name in table.values()) for table in tables)


def _head(table: dict[str, Any]) -> str | None:
    """None where the table holds what no model may, such as a date."""
    try:
        return "".join(line + "\n" for line in toml_pairs(table))
    except TypeError:
        return None


def _outcomes(document: dict[str, Any], text: str) -> Data:
    outcomes, terminal = document.pop("outcomes", None), document.pop("terminal", [])
    document.pop("states", None)  # it only fixes their order, and would outlive a state that the reader removes
    names = document.pop("names") if _are_names(document.get("names")) else {}
    fits = isinstance(outcomes, list) and all(_are_cells(row) and len(row) == len(FIELDS) for row in outcomes)
    if not fits or not _are_cells(terminal) or (head := _head(document)) is None:
        return TEXT
    rows = [*outcomes, *([state, "", "", "", ""] for state in terminal)]
    return {
        "form": "table",
        "delimiter": None,
        "head": head,
        "names": names,
        "costs": list(costs) if isinstance(costs := document.get("costs"), dict) else [],
        "columns": FIELDS,
        "rows": [list(map(str, row)) for row in rows],
        "lines": [line for line, _ in zip(outcome_lines(text), outcomes, strict=False)],
    }


def _map(document: dict[str, Any]) -> Data:
    grid = document.pop("grid")
    drawing = grid.pop("map", "") if isinstance(grid, dict) else ""
    lines = drawing if isinstance(drawing, list) else str(drawing).splitlines()
    rows = [row for line in lines if (row := "".join(str(line).split()))]
    check_states(sum(len(row) - row.count(WALL) for row in rows))  # before anything is built from it
    drawable = 0 < len(rows) <= MAX_SIDE and all(
        len(row) == len(rows[0]) <= MAX_SIDE and set(row) <= set(SYMBOLS) for row in rows
    )
    if not drawable or not _are_cells(list(grid.values())) or (head := _head(document)) is None:
        return TEXT
    settings = {name: exact_text(getattr(Grid, name)) for name in GRID_NUMBERS} | {"goal_rule": GOAL_RULES[0]}
    if not grid.keys() <= settings.keys():
        return TEXT
    return {"form": "map", "head": head, "rows": rows, "settings": settings | {key: str(grid[key]) for key in grid}}
