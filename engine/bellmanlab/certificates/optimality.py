"""Checks that values are V* in every state and that a policy attains them. No solver is called.

Below γ = 1, V ≥ Q everywhere puts V above the value of every policy, and V = Q along one policy makes it that
policy's value. At γ = 1 both arguments leave a remainder, E V(s_t) as t grows, which the conditions on loops remove.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.floating import FloatOperator
from bellmanlab.arithmetic.operator import Scalar, ValuesLike
from bellmanlab.certificates.rounding import discounted_bound, undiscounted_bound
from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written, parse_number
from bellmanlab.model.policy import Policy, PolicyLike, as_policy
from bellmanlab.model.structure import distances, end_components, mask, states_with, sustainable_rows, zero_reward_rows
from bellmanlab.model.views import ActionSets
from bellmanlab.text import Text


@dataclass(frozen=True)
class Requirement:
    name: str
    statement: Text
    fails_in: tuple[str, ...]  # states

    @property
    def holds(self) -> bool:
        return not self.fails_in


@dataclass(frozen=True, eq=False)
class Optimality:
    """If it `holds`, V* and the policy's value are within `error_bound` of the values, in every state.

    `optimal_actions` then has every optimal action. In floats it also has those that the bound cannot rule out.
    """

    requirements: tuple[Requirement, ...]
    error_bound: Scalar
    optimal_actions: ActionSets

    @property
    def holds(self) -> bool:
        return all(requirement.holds for requirement in self.requirements)

    def __bool__(self) -> bool:
        return self.holds

    def __getitem__(self, name: str) -> Requirement:
        return {requirement.name: requirement for requirement in self.requirements}[name]


def check_optimal(
    model: MDP,
    gamma: Written | None,
    values: ValuesLike,
    policy: PolicyLike = None,
    *,
    tolerance: Written | None = None,
) -> Optimality:
    """Check anyone's values: exactly, or in floats to a `tolerance`. With no policy, some policy must attain them."""
    chosen = None if policy is None else as_policy(model, policy)
    if tolerance is None:
        exact = ExactOperator(model, model.discount(gamma))
        return check_exact(exact, exact.vector(values), chosen)
    floats = FloatOperator(model, model.discount(gamma))
    if floats.discount == 1:
        raise InputError(Text("At γ = 1, values alone cannot be checked in floats."), Text("Check exact values."))
    return check_float(floats, floats.vector(values), chosen, parse_tolerance(tolerance))


def parse_tolerance(tolerance: Written) -> float:
    number = parse_number(tolerance)
    if number <= 0:
        raise InputError(Text("The tolerance must be above 0."), Text("Write it like 1e-6."))
    return float(number)


def _requirement(model: MDP, name: str, statement: Text, fails: Array) -> Requirement:
    return Requirement(name, statement, tuple(model.states[index] for index in np.flatnonzero(fails).tolist()))


def check_exact(operator: ExactOperator, v: Array, policy: Policy | None) -> Optimality:
    model = operator.model
    gains, _ = operator.whole_gains(v)
    tight = gains == 0
    used = None if policy is None else mask(len(tight), policy.rows)
    loose = ~states_with(model, tight) if used is None else states_with(model, used & ~tight)
    requirements = [
        _requirement(model, "inequalities", Text("No action has $Q > V$."), states_with(model, gains > 0)),
        _requirement(model, "attained", Text("The policy's actions have $Q = V$."), loose),
    ]
    if operator.discount == 1:
        swinging = states_with(model, end_components(model, tight)[0] & ~zero_reward_rows(model))
        requirements += [
            *_loop_requirements(model, v, tight if used is None else used, must_use_all=used is not None),
            _requirement(model, "settles", Text("No loop of best actions gains and loses by turns."), swinging),
        ]
    proved = all(requirement.holds for requirement in requirements)
    return Optimality(tuple(requirements), Fraction(0) if proved else None, ActionSets(model, tight))


def _loop_requirements(model: MDP, v: Array, rows: Array, *, must_use_all: bool) -> list[Requirement]:
    unpaid = zero_reward_rows(model)
    idle = unpaid & (v == 0)[model.row_state]
    if must_use_all:
        at_rest = distances(model, rows, states_with(model, rows & ~idle)) < 0
    else:
        at_rest = states_with(model, sustainable_rows(model, rows & idle))
    free = states_with(model, end_components(model, unpaid)[0])
    ends = Text("The policy is sure to end, or to come to rest where $V = 0$ and nothing is paid.")
    return [
        _requirement(model, "free loops", Text("$V ≥ 0$ wherever one can loop for ever at no reward."), free & (v < 0)),
        _requirement(model, "ends", ends, distances(model, rows, at_rest) < 0),
    ]


def check_float(
    operator: FloatOperator, v: Array, policy: Policy | None, tolerance: float, steps: Array | None = None
) -> Optimality:
    """At γ = 1 it needs the policy, and `steps`: see `undiscounted_bound`."""
    model = operator.model
    # Rounding grows with the size of V, so what all states have in common is kept out of the sums.
    centre = (float(v.min()) + float(v.max())) / 2 if operator.discount < 1 else 0.0
    w = v - centre
    q = operator.lookahead(w)
    tv = operator.best(q)
    requirements = []
    if operator.discount < 1:
        errors = discounted_bound(operator, w, centre, q, tv, policy)
    else:
        assert policy is not None and steps is not None
        used = mask(len(q), policy.rows)
        errors = undiscounted_bound(operator, v, q, used, steps)
        requirements += _loop_requirements(model, v, used, must_use_all=True)
    bound = float(errors.max())
    statement = Text("The error is at most @tolerance, rounding included.", tolerance=f"{tolerance:g}")
    # One state's residual can move every state's value, so the states named are only where the trouble starts.
    requirements.append(_requirement(model, "tolerance", statement, ~(errors <= tolerance)))
    possible = operator.ties(q, 2 * (operator.gamma * bound + operator.rounding(w)), tv)
    return Optimality(tuple(requirements), bound, ActionSets(model, possible))
