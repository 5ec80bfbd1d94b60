"""The whole run, for the JSON download. What does not exist at these settings is null."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from bellmanlab import FlowSolution, InfeasibleBudgetError, InputError, Policy, value_plane
from bellmanlab.certificates.flow import FlowCertificate
from bellmanlab.labs.builtin.algorithms import budget, candidates, improvement, journeys
from bellmanlab.labs.builtin.algorithms.problem import Problem, has_plane
from bellmanlab.labs.builtin.algorithms.truncated import sweeps_of
from bellmanlab.labs.builtin.algorithms.verdict import own_verdict
from bellmanlab.labs.parts.iteration import Iteration
from bellmanlab.records import Record, fields
from bellmanlab.solvers.lp.flows import count_policies


def verdicts(certificate: FlowCertificate) -> Record:
    holds = {condition.name: condition.holds for condition in (*certificate.conditions, certificate.every_state)}
    return {"holds": holds} | fields(certificate, "reward", "bound", "gap", "slack_term", "budget_term")


def flow_record(solution: FlowSolution) -> Record:
    return (
        fields(solution, "objective", "flow", "visits", "policy", "values", "unvisited", "spent", "prices")
        | fields(solution, "price_interval", "priced_values", "slacks", "unique_flow", "unique_values")
        | {"certificate": verdicts(solution.certificate)}
    )


def plane_record(problem: Problem) -> Record:
    plane = value_plane(problem.model, problem.gamma, problem.start)
    crossings = [
        {"lines": [(line.state, line.action) for line in each.lines]}
        | fields(each, "determinant", "point", "objective", "slacks", "feasible")
        for each in plane.crossings
    ]
    return {"crossings": crossings, "optimum": fields(plane.face, "objective", "corner", "end", "ray", "unique")}


def budget_record(problem: Problem, seed: int) -> Record:
    model = problem.model
    try:
        result = flow_record(problem.limited)
    except InfeasibleBudgetError as refusal:
        return {"least_feasible": refusal.least}
    if len(model.row_action) <= budget.MAX_CURVE_ROWS:
        result["curve"] = [fields(corner, "budget", "reward", "price", "policy") for corner in problem.curve.corners]
    if count_policies(model) <= candidates.MAX_POLICIES and problem.gamma < 1:
        everyone = (each for group in candidates.candidates(problem) for each in group)
        result["candidates"] = [fields(each, "name", "spent", "reward", "weight") for each in everyone]
    if journeys.length_of(float(problem.gamma)) <= journeys.MAX_STEPS:
        result["sampled_spending"] = journeys.sample(problem.limited, seed).totals
    return result


def record(problem: Problem, run: Iteration, policy: Policy, own: Mapping[str, Fraction], seed: int) -> Record:
    model = problem.model
    result: Record = {"start": problem.start, "value_iteration": run.record()}
    result |= dict.fromkeys(["policy_iteration", "truncated", "plane", "lp", "budget", "own"])
    system = ("matrix", "determinant") if improvement.has_systems(model, problem.gamma) else ()
    if problem.gamma < 1 or model.terminal:
        with suppress(InputError):  # at γ = 1, some loop gains without bound
            rounds = improvement.improvement_rounds(model, problem.gamma, policy, run.exact)
            names = "k", "policy", *system, "values", "q", "advantage", "ties", "improved"
            result["policy_iteration"] = [fields(each, *names) for each in rounds]
    if problem.gamma < 1:
        names = "k", "values", "residual", "error_bound", "threshold", "gains", "proven"
        result["truncated"] = [fields(each, *names) for each in sweeps_of(run, policy)]
        result["plane"] = plane_record(problem) if has_plane(model) else None
    if problem.has_programme:
        result["lp"], result["budget"] = flow_record(problem.free), budget_record(problem, seed)
        result["own"] = verdicts(own_verdict(problem, own)) if own else None
    return result
