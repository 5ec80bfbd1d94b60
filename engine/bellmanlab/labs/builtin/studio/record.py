"""The run, for the JSON download. It has the keys of `bellmanlab solve --json`, and a small model's budget."""

from bellmanlab.labs import NotApplicable
from bellmanlab.labs.builtin.studio.task import Task
from bellmanlab.labs.parts.controls import policy_from
from bellmanlab.labs.parts.flow import flow_record
from bellmanlab.labs.parts.improvement import improvement_rounds
from bellmanlab.labs.parts.iteration import Iteration
from bellmanlab.labs.parts.programme import SMALL_MODEL_ROWS
from bellmanlab.records import fields, solution_record


def record(task: Task) -> dict[str, object]:
    solution, model = task.solution, task.model
    result = solution_record(solution) | {"q": solution.q, "notes": model.notes}
    if len(model.row_action) > SMALL_MODEL_ROWS or not task.exact:
        return result
    result["value_iteration"] = Iteration.of(model, task.gamma, task.v0, task.rounds, "exact").record()
    if task.has_programme:
        rounds = improvement_rounds(model, task.gamma, policy_from(model, task.first), True)
        if not isinstance(rounds, NotApplicable):
            result["policy_iteration"] = [fields(each, "k", "policy", "values") for each in rounds]
        for key, flow in (("lp", task.problem.unlimited), ("budget", task.problem.limited)):
            result[key] = {"refused": flow.reason} if isinstance(flow, NotApplicable) else flow_record(flow)
    return result
