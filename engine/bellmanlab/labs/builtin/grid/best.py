"""The views of the optimum: the board as it is, under each goal rule, and while it is edited."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import prod

import numpy as np

from bellmanlab import MDP, InputError, Solution, Step
from bellmanlab.labs import Block, Board, Button, Buttons, Facts, NotApplicable, Note, SideBySide, Table, Text
from bellmanlab.labs.builtin.grid.maps import can_stand, model_of, painted, resize_buttons
from bellmanlab.labs.builtin.grid.stages import Setup, Stage, optimum
from bellmanlab.labs.builtin.grid.stepping import values_table
from bellmanlab.labs.builtin.grid.tiles import looking_ahead, on_tile
from bellmanlab.labs.parts.iteration import readings
from bellmanlab.labs.views.board import grid_of
from bellmanlab.model.columns import objects
from bellmanlab.model.grid import WALL
from bellmanlab.model.structure import distances
from bellmanlab.model.views import ByState

WITH_ARROWS = Text("$V^*$, with every optimal arrow")
RULES = {
    "entry": Text("On entry"),
    "entry-plus-step": Text("On entry, with the step"),
    "exit": Text("On leaving"),
    "repeat": Text("At every step"),
}


def outside_traps(model: MDP) -> ByState | None:
    """V* at γ = 1 where a goal or pit can be reached, and None elsewhere. No move leads from one part to the other."""
    grid, ends = grid_of(model), distances(model, np.ones(len(model.row_action), bool), model.is_terminal) >= 0
    rows = tuple(
        "".join(
            sign if sign == WALL or ends[model.index(grid.state_at(y, x) or "")] else WALL for x, sign in enumerate(row)
        )
        for y, row in enumerate(grid.rows)
    )
    rest = optimum(model_of(replace(grid, rows=rows)), Fraction(1)) if can_stand(rows) else None
    return ByState(model, objects(map(rest.values.get, model.states))) if isinstance(rest, Solution) else None


def best_board(model: MDP, gamma: Fraction, caption: Text) -> Board:
    best = optimum(model, gamma)
    if isinstance(best, InputError):
        values = outside_traps(model) if gamma == 1 else None
        caption = Text("$V^*$, where it is finite") if caption == WITH_ARROWS else caption
        return Board(model, caption, values=values, tap=on_tile(model, lambda _: [Note(best.cause)]))
    explain = partial(looking_ahead, Step(best.operator, best.values.array))
    return Board(model, caption, values=best.values, chosen=best.optimal_actions, tap=on_tile(model, explain))


def refusal(best: Solution | InputError) -> list[Block]:
    if isinstance(best, Solution):
        return []
    return [
        Note(Text("Not every cell has a finite optimum. @reason Use a discount below 1.", reason=best.cause), "bad")
    ]


def optimum_view(setup: Setup) -> list[Block]:
    model, best = setup.model, optimum(setup.model, setup.gamma)
    board = best_board(model, setup.gamma, WITH_ARROWS)
    if isinstance(best, InputError):
        return [*refusal(best), board]
    count: object = prod(map(len, best.optimal_actions.values()))
    words = Text("No move beats these values, and each arrow attains them. Tap a cell to check.")
    if setup.gamma == 1:
        words = Text("No move beats these values, and each arrow ties with them. A policy attains them if it arrives.")
        count = NotApplicable(
            Text(r"At $\gamma = 1$ a policy must also arrive, so the arrows alone do not count them.")
        )
    return [
        Note(words),
        board,
        Facts([(Text("Optimal deterministic policies"), count), (Text("Certified"), best.certified)]),
        *readings(best.exact),
        values_table(Stage(setup, best.operator, best.values.array, best.policy)),
    ]


def rules_view(setup: Setup) -> list[Block]:
    models = [model_of(replace(grid_of(setup.model), goal_rule=rule)) for rule in RULES]
    found = [optimum(model, setup.gamma) for model in models]
    columns = [
        [best_board(model, setup.gamma, label), *refusal(best)]
        for model, label, best in zip(models, RULES.values(), found, strict=True)
    ]
    rows = [
        [state, *(best.values[state] if isinstance(best, Solution) else NotApplicable(best.cause) for best in found)]
        for state in models[0].states
    ]
    return [
        Note(Text("One map and one goal reward, but four moments at which to pay it. Each board shows $V^*$.")),
        SideBySide(columns[:2]),
        SideBySide(columns[2:]),
        *readings(setup.exact),
        Table([Text("State"), *RULES.values()], rows, Text("$V^*$ under each rule"), folded=True),
    ]


def edit_view(setup: Setup, brush: str, is_edited: bool) -> list[Block]:
    grid = grid_of(setup.model)
    board = best_board(setup.model, setup.gamma, WITH_ARROWS)
    return [
        Note(Text("Tap a cell to paint it with the brush, and again to clear it. Every view uses the new board.")),
        Buttons([*resize_buttons(grid), Button(Text("Original board"), {"map": ""}, is_edited)]),
        replace(board, tap=partial(painted, grid, brush)),
        *refusal(optimum(setup.model, setup.gamma)),
        *readings(setup.exact),
    ]
