"""The Studio's first view: the picture, the values, every optimal action and the certificate."""

from bellmanlab import MDP, Solution, Step
from bellmanlab.labs import Block, Board, Cell, Check, Checks, Diagram, Facts, Note, Rows, Table, Text
from bellmanlab.labs.builtin.studio.limits import EXACT_STATES
from bellmanlab.labs.builtin.studio.task import Task
from bellmanlab.labs.parts.names import abridged, tied
from bellmanlab.labs.parts.tiles import looking_ahead, on_tile
from bellmanlab.labs.views.diagram import MAX_STATES
from bellmanlab.labs.working import explain_q
from bellmanlab.model.numbers import bound_text
from bellmanlab.model.views import ActionSets
from bellmanlab.solvers.steps import Estimate


def picture(step: Estimate, chosen: ActionSets, caption: Text) -> list[Block]:
    model = step.model
    if model.grid:
        tap = on_tile(model, lambda state: [Note({state: step.values[state]}), *looking_ahead(step, state)])
        return [Board(model, caption, values=step.values, chosen=chosen, tap=tap)]
    return [Diagram(model, caption, values=step.values, chosen=chosen)] if len(model.states) <= MAX_STATES else []


def headline(solution: Solution) -> Text:
    if solution.exact:
        return Text(r"Solved exactly at $\gamma = @g$, and certified.", g=solution.gamma)
    return Text(
        r"Solved in floating point at $\gamma = @g$. Every value is within @bound of $V^*$, rounding included.",
        g=solution.gamma,
        bound=bound_text(solution.error_bound),
    )


def remarks(task: Task) -> list[Text]:
    """What the readers noticed, and what the Studio chose for the reader."""
    model, found = task.model, list(task.model.notes)
    if model.gamma is None:
        found.append(Text(r"The model has no discount of its own, so check that $\gamma$ is the one you mean."))
    if task.arithmetic == "auto" and len(model.states) > EXACT_STATES:
        found.append(Text("Above @count states the Studio switches to floating point.", count=EXACT_STATES))
    if model.inexact:
        found.append(Text("Some of the model's probabilities add up to 1 only in floating point."))
    if not task.exact:
        found.append(Text("Actions that are too close for this bound to tell apart are all shown as optimal."))
    return found


def values_table(solution: Solution) -> Table:
    model, step = solution.model, Step(solution.operator, solution.values.array)

    def row(index: int) -> list[object]:
        state = model.states[index]
        if state in model.terminal:
            return [state, solution.values[state], Cell(Text("terminal"), tone="quiet")]
        value = Cell(solution.values[state], lambda: looking_ahead(step, state))
        return [state, value, tied(solution.optimal_actions[state])]

    columns = [Text("State"), Text("$V^*$"), Text("Optimal actions")]
    return Table(columns, Rows(len(model.states), row), Text("Tap a value for its arithmetic."))


def q_table(solution: Solution) -> Table:
    model, values = solution.model, solution.values
    rows = (~model.is_terminal[model.row_state]).nonzero()[0]

    def row(index: int) -> list[object]:
        state, action = model.label(rows[index])
        q = solution.q[state][action]

        def explain() -> list[Block]:
            return explain_q(model, solution.gamma, values, state, action, q)

        tone = action in solution.optimal_actions[state]
        return [state, action, Cell(q, explain, "strong" if tone else "plain"), Cell(values[state] - q, explain)]

    columns = [Text("State"), Text("Action"), Text("$Q^*$"), Text("$V^* - Q^*$")]
    return Table(columns, Rows(len(rows), row), Text("Every Q value"), folded=True)


def certificate(solution: Solution) -> Checks:
    requirements = solution.certificate.requirements
    return Checks([Check(each.statement, each.holds, abridged(each.fails_in)) for each in requirements])


def sizes(model: MDP) -> list[tuple[object, object]]:
    return [
        (Text("States"), len(model.states)),
        (Text("State-action pairs"), len(model.row_action) - len(model.terminal)),
    ]


def solution_view(task: Task) -> list[Block]:
    solution, model = task.solution, task.model
    step = Step(solution.operator, solution.values.array)
    start = [(Text("Value of the start"), solution.start_value)] if model.start else []
    return [
        Note(headline(solution)),
        *(Note(remark, "quiet") for remark in remarks(task)),
        *picture(step, solution.optimal_actions, Text("$V^*$, with every optimal action")),
        Facts([*sizes(model), *start]),
        values_table(solution),
        certificate(solution),
        q_table(solution),
    ]
