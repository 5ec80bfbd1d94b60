"""The whole run, for the JSON download."""

from dataclasses import asdict

from bellmanlab import drift_bound
from bellmanlab.analysis.scan import MAX_STATES
from bellmanlab.labs.builtin.bellman.milestones import search
from bellmanlab.labs.builtin.bellman.perturbed import limit_of, perturbed_run
from bellmanlab.labs.builtin.bellman.policies import evaluations, is_optimal
from bellmanlab.labs.builtin.bellman.study import Study
from bellmanlab.labs.parts.scan import scan_of


def record(study: Study) -> dict[str, object]:
    run, faulty, milestones = study.run, perturbed_run(study), search(study)
    changes = scan_of(run.model).changes if len(run.model.states) <= MAX_STATES else None
    return {
        "figures": "exact" if run.exact else "floating-point readings, not certificates",
        "optimum": study.optimum,
        "rounds": [
            row | {"error": study.error(step), "policy_loss": study.loss(step.greedy)}
            for row, step in zip(run.record(), run.steps, strict=True)
        ],
        "first_rounds": asdict(milestones) if milestones else None,
        "offset_rounds": [
            {"k": step.k, "U": step.values, "residual": step.residual, "span": step.span, "greedy": step.greedy}
            for step in run.shifted(study.offset).steps
        ],
        "perturbed_rounds": [
            {
                "k": step.k,
                "W": step.values,
                "increment": step.change,
                "residual": step.residual,
                "error": study.error(step),
                "distance": step.distance(clean.v),
                "distance_bound": drift_bound(run.gamma, study.epsilon, step.k),
            }
            for step, clean in zip(faulty.steps, run.steps, strict=True)
        ],
        "perturbed_limit": [{"W": step.values, "d": step.d, "greedy": step.greedy} for step in limit_of(faulty)],
        "policies": [
            {
                "policy": each.policy,
                "matrix": each.matrix,
                "determinant": each.determinant,
                "V": each.values,
                "Q": None if each.endless else each.q,
                "optimal": is_optimal(study, each),
            }
            for each in evaluations(study)
        ],
        "policy_changes": changes and [vars(change) for change in changes],
    }
