"""Softmax policies, and the exact gradient of their value (Sutton and Barto, §13.2)."""

from collections.abc import Container, Sequence
from fractions import Fraction
from itertools import pairwise
from math import inf
from typing import Any

from bellmanlab.analysis.features import Features, FeaturesLike, action_features, add, dot, read_weights, softmax
from bellmanlab.arithmetic.chain import Chain
from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.arithmetic.programme import start_of
from bellmanlab.model.columns import objects
from bellmanlab.model.mdp import MDP, check_model
from bellmanlab.model.numbers import Written, parse_number
from bellmanlab.model.policy import Policy, PolicyLike
from bellmanlab.solvers.evaluation import evaluate
from bellmanlab.solvers.stationary import visits


def softmax_policy(model: MDP, weights: Any, features: FeaturesLike = None) -> Policy:
    """The policy whose chance of each action is in proportion to exp(θᵀφ(s, a)).

    Args:
        model: The MDP.
        weights: θ: a number for each feature, or one number for all.
        features: `features[state][action]` or `features(state, action)`: a number, or several. By default each action
            of each state has a weight of its own, in the model's order.

    Returns:
        The policy. Its chances are rounded to about twelve places, and add up to exactly 1.
    """
    check_model(model)
    read = action_features(model, features, float)
    return policy_of(model, read, read_weights(weights, read.size, float))


def policy_of(model: MDP, features: Features, weights: Sequence[Scalar], illegal: Container[int] = ()) -> Policy:
    """`softmax_policy`, for features and weights that have been read. The `illegal` rows are never chosen."""
    shares = []
    for begin, end in pairwise(model.first_row.tolist()):
        preferences = [-inf if row in illegal else dot(features.vectors[row], weights) for row in range(begin, end)]
        chances = [*map(parse_number, softmax(preferences))]
        chances[chances.index(max(chances))] += 1 - sum(chances)
        shares += chances
    return Policy.from_weights(model, objects(shares))


def policy_gradient(
    model: MDP, gamma: Written | None, policy: PolicyLike, features: FeaturesLike = None, *, exact: bool | None = None
) -> tuple[Scalar, ...]:
    """The gradient of the start's value in the weights θ of a softmax policy: Σ x(s, a) (Q(s, a) − V(s)) φ(s, a).

    Here x is the policy's occupancy. The gradient depends on θ only through the policy, so it is a fraction wherever
    the policy's chances are.

    Args:
        model: The MDP. Without a start of its own, it starts anywhere but in a terminal state.
        gamma: The discount, or None for the model's own.
        policy: The policy that θ gives, such as `softmax_policy(model, θ, features)`.
        features: As for `softmax_policy`.
        exact: As for `evaluate`.

    Returns:
        One derivative for each weight.
    """
    value = evaluate(model, gamma, policy, exact=exact)
    operator, chosen, number = value.operator, value.policy, Fraction if value.operator.exact else float
    read = action_features(model, features, number)
    states = model.row_state[chosen.rows]
    visited = visits(Chain(operator, chosen), operator.vector(start_of(model)))
    occupancy = visited[states] * (1 if chosen.chances is None else operator.chances(chosen))
    advantages = value.q.array[chosen.rows] - value.v[states]
    gradient = read_weights(None, read.size, number)
    for row, factor in zip(chosen.rows.tolist(), (occupancy * advantages).tolist(), strict=True):
        add(gradient, factor, read.vectors[row])
    return tuple(gradient)
