"""Bounds on the error of values in floats that allow for rounding. The largest entry of each bounds every state."""

import numpy as np

from bellmanlab.arithmetic.floating import EPSILON, FloatOperator, largest
from bellmanlab.model.columns import Array
from bellmanlab.model.policy import Policy
from bellmanlab.model.structure import end_components, states_with, zero_reward_rows

UPWARD = 1 + 2.0**-40  # covers the few roundings in working out a bound


def discounted_bound(
    operator: FloatOperator, w: Array, centre: float, q: Array, tv: Array, policy: Policy | None
) -> Array:
    """|TV − V|/(1−γ), and the same for T^π, where V = W + c. `q` and `tv` belong to W: TV − V = TW − W − (1−γ)c."""
    gap = float(1 - operator.discount)
    level = w + gap * centre
    residual = np.abs(tv - level)
    if policy is not None:
        worst = q[policy.rows] if policy.deterministic else np.minimum.reduceat(q[policy.rows], policy.first[:-1])
        residual = np.maximum(residual, level - worst)
    rounding = operator.rounding(w) + 2 * EPSILON * (abs(gap * centre) + largest(w))
    storing = EPSILON * (abs(centre) + largest(w))  # V may have been given more precisely than a float holds it
    with np.errstate(over="ignore", divide="ignore"):
        return np.asarray(((residual + rounding) / gap + storing) * UPWARD)


def undiscounted_bound(operator: FloatOperator, v: Array, q: Array, used: Array, steps: Array) -> Array:
    """At γ = 1, a count h ≥ 0 of the steps that remain takes the place of 1/(1−γ).

    Find ε such that every action strictly lowers V + εh, and each action `used` by the policy raises V − εh. Then V*
    and the policy's value lie between the two. Actions inside a free loop change neither, as V and h are level there.
    """
    model = operator.model
    free, _ = end_components(model, zero_reward_rows(model))
    source = model.row_state[model.outcome_row]
    uneven = (v[source] != v[model.next_state]) | (steps[source] != steps[model.next_state])
    broken = free & np.logical_or.reduceat(uneven, model.first_outcome[:-1])

    gain = q - v[model.row_state]
    excess = np.where(used, np.abs(gain), gain) + operator.rounding(v)
    drop = steps[model.row_state] - operator.transitions @ steps - operator.rounding(steps, paid=False)
    counted = ~free & (drop > 0)
    epsilon = np.max(excess[counted] / drop[counted], initial=0.0) * UPWARD
    broken |= ~free & ~(excess + np.abs(excess) * 2.0**-50 < epsilon * drop)
    return np.where(states_with(model, broken) | ~(steps >= 0), np.inf, epsilon * steps * UPWARD)
