"""Results as plain mappings, for the JSON of the command line and of the labs."""

from bellmanlab.certificates.certificate import Certificate
from bellmanlab.solvers.average.solution import AverageSolution
from bellmanlab.solvers.solution import Solution

Record = dict[str, object]
EVERY_ANSWER = "gamma", "exact", "certified", "error_bound", "values", "policy", "optimal_actions"


def fields(source: object, *names: str) -> Record:
    """The named attributes of a result."""
    return {name: getattr(source, name) for name in names}


def verdicts(certificate: Certificate) -> Record:
    """Whether each condition holds."""
    return {"certificate": {each.name: each.holds for each in certificate.conditions}}


def solution_record(solution: Solution) -> Record:
    """What `bellmanlab solve --json` prints."""
    return fields(solution, *EVERY_ANSWER, "start_value") | verdicts(solution.certificate)


def average_record(solution: AverageSolution) -> Record:
    """What `bellmanlab solve --average --json` prints."""
    names = "exact", "certified", "error_bound", "gain", "bias", "policy", "optimal_actions", "start_gain"
    return fields(solution, *names) | verdicts(solution.certificate)
