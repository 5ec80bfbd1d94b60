"""The greatest total of a model in which a run that never ends totals ∞, as a model checker defines it.

The states from which some policy may never end are found in the graph. No other state leads to one of them, so the rest
is an ordinary model, in which every policy ends (Forejt and others, Automated Verification Techniques for Probabilistic
Systems, section 5.2).
"""

from collections.abc import Callable
from dataclasses import replace
from math import inf

import numpy as np

from bellmanlab.certificates.certificate import condition
from bellmanlab.model.mdp import MDP
from bellmanlab.model.policy import Policy
from bellmanlab.model.structure import (
    all_rows,
    distances,
    mask,
    rows_into,
    rows_with,
    states_with,
    sustainable_rows,
)
from bellmanlab.model.views import ActionSets, ByState
from bellmanlab.solvers.solution import Solution
from bellmanlab.text import Text


def solve_unending(model: MDP, solve_rest: Callable[[MDP], Solution]) -> Solution:
    """Return the optimum, which is ∞ wherever a policy may never end. `solve_rest` solves an ordinary model."""
    lasting = sustainable_rows(model, ~model.is_terminal[model.row_state])
    distance = distances(model, all_rows(model), states_with(model, lasting))
    infinite = distance >= 0
    if infinite.any():
        stays = np.where(infinite[model.outcome_state], model.outcome_state, model.next_state)
        rest = replace(model.with_rewards(np.where(infinite[model.row_state], 0, model.row_rewards)), next_state=stays)
    else:
        rest = replace(model, endless_total=0.0)
    finite = solve_rest(rest)

    operator = type(finite.operator)(model, finite.gamma)
    nearer = rows_with(model, infinite[model.next_state] & (distance[model.next_state] < distance[model.outcome_state]))
    heading = operator.first_of(lasting | nearer | ~infinite[model.row_state])
    policy = Policy(model, np.where(infinite, heading, finite.policy.rows))

    used = mask(len(lasting), policy.rows)
    ends = distances(model, used, distances(model, used, model.is_terminal) < 0) < 0
    unending = condition(
        "unending", Text("Where $V = ∞$, the policy may never end."), infinite & ends, model.state_keys
    )
    if not unending.holds:
        raise ArithmeticError("the policy failed its own check")
    optimal = np.where(infinite[model.row_state], rows_into(model, infinite), finite.optimal_actions.array)
    conditions = *finite.certificate.conditions, unending
    certificate = replace(finite.certificate, conditions=conditions, optimal_actions=ActionSets(model, optimal))
    return Solution(operator, policy, certificate, ByState(model, np.where(infinite, inf, finite.values.array)))
