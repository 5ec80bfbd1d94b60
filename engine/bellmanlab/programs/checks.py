"""Ready conditions for an exercise's `:check:`, where more than one result is right."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from bellmanlab.model.mdp import MDP
from bellmanlab.programs.comparison import same
from bellmanlab.programs.values import plain
from bellmanlab.solvers.solve import solve


def close(result: object, expected: object, within: Fraction | float = 0) -> bool:
    """Whether two results have one shape, and numbers that differ by at most `within` or by rounding."""
    return same(plain(result), plain(expected), within)


def is_greedy(policy: object, model: MDP, values: Mapping[str, Any], gamma: Fraction | float) -> bool:
    """Whether `policy` maps each non-terminal state to one of its best actions under `values`."""
    if not isinstance(policy, Mapping):
        return False
    for state in model.nonterminal:
        q = {
            action: sum(p * (reward + gamma * values[target]) for target, p, reward in model.outcomes(state, action))
            for action in model.actions(state)
        }
        if not any(
            policy.get(state) == action and close(q[action], max(q.values(), key=model.oriented)) for action in q
        ):
            return False
    return True


def is_optimal(policy: object, model: MDP, gamma: Fraction | float) -> bool:
    """Whether `policy` is optimal at a discount below 1: that is, greedy for V* (Puterman, Theorem 6.2.6)."""
    return is_greedy(policy, model, solve(model, gamma).values, gamma)
