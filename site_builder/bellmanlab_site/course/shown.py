"""Tables and pictures that are computed at build time: the `model` and `show` directives."""

from bellmanlab import MDP, labs
from bellmanlab.errors import InputError
from bellmanlab.labs import Block, Diagram, Joined, Table, Text
from bellmanlab.labs.views.block import Serialiser
from bellmanlab.labs.views.diagram import chances
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.inline import register_formulas
from bellmanlab_site.course.widgets.labs import Shown
from bellmanlab_site.markdown.directives import Directive

STILL_KINDS = {"table", "facts", "note", "diagram", "chart", "board"}


def model_table(model: MDP) -> Table:
    """One row to an action, with a column for each next state if they are few."""
    pairs = [(state, action) for state in model.states for action in model.actions(state)]
    heads: list[object] = [Text("State"), Text("Action"), Text("Reward")]
    rows: list[list[object]] = [[state, action, model.expected_reward(state, action)] for state, action in pairs]
    for row, pair in zip(rows, pairs, strict=True):
        onward = chances(model, *pair)
        if len(model.states) <= 3:
            row += [onward.get(state, 0) for state in model.states]
        else:
            row.append([state if p == 1 else Joined([state, " (", p, ")"], "") for state, p in onward.items()])
    few = [Text("To @state", state=state) for state in model.states]
    return Table([*heads, *(few if len(model.states) <= 3 else [Text("Next state")])], rows)


def grid_table(model: MDP) -> Table:
    """One row to a cell, since all cells have the same moves."""
    moves = model.actions(model.nonterminal[0])

    def outcome(state: str, action: str) -> object:
        if action not in model.actions(state):
            return None
        return Joined([list(chances(model, state, action)), model.expected_reward(state, action)], ", ")

    rows = [[state, *(outcome(state, move) for move in moves)] for state in model.nonterminal]
    return Table([Text("State"), *moves], rows, Text("Where each move leads, and its reward"))


def shown(blocks: list[Block], directive: Directive, context: CompileContext) -> Shown:
    with context.running(f"`{directive.name}`", directive.line):
        data = Serialiser(context.display, interactive=False).blocks(blocks)
    if other := {block["kind"] for block in data} - STILL_KINDS:
        raise InputError(
            f"a {other.pop()} cannot be shown outside a lab",
            "Show a Table, Facts, a Note, a Diagram or a BoardPicture.",
        )
    if directive.body:
        raise InputError(f"`{directive.name}` takes no text", "Close it on the line after its options.")
    register_formulas(data, context, directive.line)
    return Shown(data)


def read_model_directive(directive: Directive, context: CompileContext) -> Shown:
    context.allow_options(directive, ["show"])
    model: MDP = context.value("model", directive.line)
    parts: dict[str, Block] = {
        "picture": labs.BoardPicture(model) if model.grid else Diagram(model),
        "table": grid_table(model) if model.grid else model_table(model),
    }
    if (wanted := directive.options.get("show")) and wanted not in parts:
        raise InputError(f"`model` cannot show `{wanted}`", "Choose picture or table.", line=directive.line_of("show"))
    return shown([parts[wanted]] if wanted else list(parts.values()), directive, context)


def read_show(directive: Directive, context: CompileContext) -> Shown:
    context.allow_options(directive, [])
    value = context.figure(directive.argument, directive.line)
    return shown(list(value) if isinstance(value, list | tuple) else [value], directive, context)


DIRECTIVES = {"model": read_model_directive, "show": read_show}
