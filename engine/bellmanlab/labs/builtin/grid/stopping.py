"""What a small change says about the error of an evaluation."""

from bellmanlab.labs import Axis, Block, Chart, Facts, Line, NotApplicable, Note, Rows, Rule, Table, Text
from bellmanlab.labs.builtin.grid.stages import SWEEP, Setup, Stage, first_run
from bellmanlab.labs.parts.iteration import charted, discounted, readings

CHANGE, ERROR, BOUND = Text(r"Change $\Delta$"), Text("True error"), Text(r"Bound $\gamma\Delta/(1-\gamma)$")


def headline(last: Stage, error: object) -> Text:
    if not last.settled:
        return Text(r"After @k sweeps the change is still @d, which is not below $\tau$.", k=last.run, d=last.change)
    return Text(
        r"Evaluating the first policy, the change falls below $\tau$ at sweep @k. The true error is then @error.",
        k=last.run,
        error=error,
    )


def stopping_view(setup: Setup) -> list[Block]:
    stages, truth = first_run(setup, SWEEP)[1:], setup.start.evaluated()
    reason = next((each.reason for each in truth.endless.values()), None)

    def error(stage: Stage) -> object:
        return None if reason else stage.view.distance(truth.v.astype(stage.operator.dtype))

    def row(index: int) -> list[object]:
        stage = stages[index]
        return [stage.run, stage.change, NotApplicable(reason) if reason else error(stage), discounted(stage.bound)]

    last, shown = stages[-1], charted(stages)
    marks: list[Line | Rule] = [Line(CHANGE, [(stage.run, stage.change) for stage in shown])]
    if not reason:
        marks.append(Line(ERROR, [(stage.run, error(stage)) for stage in shown]))
    if setup.gamma < 1:
        marks.append(Line(BOUND, [(stage.run, stage.bound) for stage in shown]))
    marks.append(Rule(y=setup.tolerance, label="τ"))
    table = Table([Text("$k$"), CHANGE, ERROR, BOUND], Rows(len(stages), row), Text("Every sweep"))
    promise = None if setup.gamma == 1 else setup.gamma * setup.tolerance / (1 - setup.gamma)
    labels = [Text("Sweeps"), CHANGE, ERROR, Text(r"Promised: $\gamma\tau/(1-\gamma)$")]
    return [
        Note(
            Text("This policy has no finite value to approach. @reason", reason=reason)
            if reason
            else headline(last, error(last))
        ),
        Chart(marks, Axis(Text("Sweep $k$"), whole=True), Axis(Text("Size"), log=True), table=table),
        Facts(list(zip(labels, [*row(len(stages) - 1)[:3], discounted(promise)], strict=True))),
        *readings(last.operator.exact),
    ]
