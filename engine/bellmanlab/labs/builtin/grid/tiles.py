"""Boards whose tiles show their arithmetic."""

from collections.abc import Callable

from bellmanlab import MDP, Sweep
from bellmanlab.labs import Block, Board, Bracketed, Diagram, Joined, Note, Text
from bellmanlab.labs.builtin.grid.stages import EVALUATE, VALUE_SWEEP, Stage
from bellmanlab.labs.parts.rounds import tied
from bellmanlab.labs.views.board import grid_of
from bellmanlab.labs.working import q_formula
from bellmanlab.solvers.steps import Estimate


def on_tile(model: MDP, explain: Callable[[str], list[Block]]) -> Callable[[int, int], list[Block]]:
    """A board's `tap`, from a way to explain a state that has actions."""

    def tap(row: int, column: int) -> list[Block]:
        state = grid_of(model).state_at(row, column)
        if state is None:
            return [Note(Text("A wall. A move into it leaves you where you are."))]
        if state in model.terminal:
            return [Note(Text("The episode ends in @s. Nothing is paid after that, so its value is 0.", s=state))]
        return explain(state)

    return tap


def q_lines(step: Estimate, state: str, actions: list[str]) -> list[Block]:
    q = step.q[state]
    return [q_formula(step.model, step.operator.discount, step.values, state, action, q[action]) for action in actions]


def greedy_choice(step: Estimate, state: str) -> list[Block]:
    best = step.ties[state]
    words = Text("Greedy: @actions", actions=tied(best))
    return [Note(words), Diagram(step.model, lit=(state, best[0]), values=step.values)]


def looking_ahead(step: Estimate, state: str) -> list[Block]:
    return [
        Note(Text("Looking ahead from @s with the values on the board:", s=state), "strong"),
        *q_lines(step, state, list(step.q[state])),
        *greedy_choice(step, state),
    ]


def values_read(stage: Stage, state: str) -> Sweep:
    """The values as they stood when the state was last written."""
    v = (stage.v if stage.before is None else stage.before).copy()
    if order := stage.setup.indices:
        earlier = order[: order.index(stage.setup.model.index(state))]
        v[earlier] = stage.v[earlier]
    return Sweep(stage.operator, v, policy=stage.policy)


def last_backup(stage: Stage, state: str) -> list[Block]:
    if not stage.step or stage.step != stage.written_by:
        return []
    read, value = values_read(stage, state), stage.values[state]
    q = read.q[state]
    if stage.step == VALUE_SWEEP:
        actions = list(q)
        result = Text(r"$V(@s) \leftarrow \max\{@all\} = @v$", s=state, all=Joined(q.values()), v=value)
    else:
        shares = stage.policy.probabilities(state)
        actions = list(shares)
        # Each term is a formula of its own, so that the line can break between them.
        terms = Joined([Text(r"$@p \cdot @q$", p=shares[a], q=Bracketed(q[a])) for a in actions], " + ")
        result = Text(r"$V(@s) \leftarrow$ @terms $= @v$", s=state, terms=terms, v=value)
    if stage.step == EVALUATE:
        heading = Text("One more backup at @s gives the same value back:", s=state)
    else:
        heading = Text("The last backup at @s, with the values that it read:", s=state)
    return [Note(heading, "strong"), *q_lines(read, state, actions), Note(result)]


def stage_board(stage: Stage, caption: Text) -> Board:
    """The values with every greedy arrow, or with the policy's own where some value is not finite."""

    def explain(state: str) -> list[Block]:
        if state in stage.endless:
            return [Note(stage.endless[state].reason)]
        backup = last_backup(stage, state)
        if stage.endless:
            return backup
        shows_every_q = stage.step == EVALUATE and len(stage.actions[state]) == len(stage.view.q[state])
        return backup + (greedy_choice if shows_every_q else looking_ahead)(stage.view, state)

    model = stage.setup.model
    chosen = stage.actions if stage.endless else stage.view.ties
    return Board(model, caption, values=stage.values, chosen=chosen, tap=on_tile(model, explain))
