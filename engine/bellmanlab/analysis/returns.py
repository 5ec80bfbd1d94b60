"""How much samples of a policy's value scatter, worked out from the model."""

import numpy as np

from bellmanlab.model.columns import Array, objects
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import PolicyLike
from bellmanlab.model.views import ByState
from bellmanlab.solvers.evaluation import Evaluation, evaluate


def target_variance(model: MDP, gamma: Written | None, policy: PolicyLike, *, exact: bool | None = None) -> ByState:
    """The variance of TD's target R + γ V^π(s′), whose mean is V^π(s).

    Args:
        model: The MDP.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes. Its value must be finite.
        exact: As for `evaluate`.

    Returns:
        The variance in each state.
    """
    value = evaluate(model, gamma, policy, exact=exact)
    return ByState(model, value.operator.average(_squared_errors(value), value.policy))


def return_variance(model: MDP, gamma: Written | None, policy: PolicyLike, *, exact: bool | None = None) -> ByState:
    """The variance of the return: the value, at the discount γ², of being paid the target's variance at every step.

    This is the equation of Sobel, "The variance of discounted Markov decision processes" (1982).

    Args:
        model: The MDP.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes. Its value and variance must be finite.
        exact: As for `evaluate`.

    Returns:
        The variance in each state.
    """
    value = evaluate(model, gamma, policy, exact=exact)
    paid = model.with_rewards(_squared_errors(value).tolist())
    variance = evaluate(paid, value.operator.discount**2, value.policy, exact=exact if value.operator.exact else False)
    variance.require_finite()
    return ByState(model, variance.v)


def _squared_errors(value: Evaluation) -> Array:
    """For each state and action, the mean of (R + γ V(s′) − V(s))² over its outcomes."""
    value.require_finite()
    model, operator = value.model, value.operator
    rewards = objects(model.reward.fractions(0, len(model.next_state))) if operator.exact else model.reward.floats
    errors = rewards + operator.gamma * value.v[model.next_state] - value.v[model.row_state[model.outcome_row]]
    return np.add.reduceat(operator.probabilities * errors * errors, model.first_outcome[:-1])
