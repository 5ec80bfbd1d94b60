"""The lessons' views of each method, with buttons to step through them and a limit on the model's size."""

from collections.abc import Callable

from bellmanlab.labs import Block, Note, Text
from bellmanlab.labs.builtin.studio.limits import EXACT_STATES, MAX_IMPROVED_STATES, too_large
from bellmanlab.labs.builtin.studio.solution import picture
from bellmanlab.labs.builtin.studio.task import Task
from bellmanlab.labs.parts.budget import budget_view
from bellmanlab.labs.parts.controls import policy_from
from bellmanlab.labs.parts.flow import flow_view
from bellmanlab.labs.parts.improvement import improvement_rounds, improvement_view
from bellmanlab.labs.parts.iteration import Iteration
from bellmanlab.labs.parts.recovered import recovered_view
from bellmanlab.labs.parts.rounds import rounds_view
from bellmanlab.labs.parts.scan import scan_view
from bellmanlab.labs.parts.stepper import stepper
from bellmanlab.model.structure import mask
from bellmanlab.model.views import ActionSets

MAX_ROUNDS = 1000


def iterating(task: Task) -> list[Block]:
    run = Iteration.of(task.model, task.gamma, task.v0, task.rounds, "exact" if task.exact else "float")
    last = run.last
    end = MAX_ROUNDS if last.residual else last.k
    caption = Text("Round @k: the values, with every greedy action", k=last.k)
    return [stepper("rounds", last.k, end), *picture(last, last.ties, caption), *rounds_view(run)]


def improving(task: Task) -> list[Block]:
    model = task.model
    if len(model.states) > MAX_IMPROVED_STATES:
        return too_large(MAX_IMPROVED_STATES)
    policy = policy_from(model, task.first)
    whole = improvement_view(model, task.gamma, policy, task.exact)
    if len(whole) == 1:  # only the reason why there are no rounds
        return whole
    rounds = improvement_rounds(model, task.gamma, policy, task.exact)
    assert isinstance(rounds, list)
    current = rounds[min(task.improvements, len(rounds) - 1)]
    chosen = ActionSets(model, mask(len(model.row_action), current.policy.rows))
    shown = picture(current, chosen, Text("Round @k: the policy and its values", k=current.k))
    return [stepper("improvements", current.k, len(rounds) - 1), *shown, *whole] if shown else whole


def exactly(task: Task, view: Callable[[], list[Block]]) -> list[Block]:
    """For the views that work in fractions only."""
    if len(task.model.states) > EXACT_STATES:
        return too_large(EXACT_STATES)
    if inexact := task.model.inexact:
        return [Note(Text("This view needs exact probabilities. @reason", reason=inexact.cause), "quiet")]
    return view()


def flowing(task: Task) -> list[Block]:
    return exactly(task, lambda: flow_view(task.problem))


def budgeting(task: Task) -> list[Block]:
    return exactly(task, lambda: budget_view(task.problem))


def recovering(task: Task) -> list[Block]:
    return exactly(task, lambda: recovered_view(task.problem))


def scanning(task: Task) -> list[Block]:
    return exactly(task, lambda: scan_view(task.model, task.gamma))
