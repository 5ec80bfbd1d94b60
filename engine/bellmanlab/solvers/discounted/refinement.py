"""Finds the optimal policy for the exact solver, even where it hangs on differences that floats cannot see.

With Q − V of a policy as its rewards, a model keeps its optimal policies, and its values are what remains to be gained.
Scaled up, that is again a problem for floats, so each exact evaluation buys some fifteen more digits.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.floating import FloatOperator
from bellmanlab.model.columns import Array, Column
from bellmanlab.model.policy import Policy
from bellmanlab.solvers.discounted.search import guess
from bellmanlab.solvers.policy_iteration import Round, rounds_from

LEAST_PROGRESS = 1000  # the factor by which the largest gain must fall for floats to be asked again


def refined_rounds(operator: ExactOperator, policy: Policy) -> Iterator[Round]:
    """Exact evaluations up to an optimal policy. Once floats stop helping, plain policy iteration takes over."""
    previous = None
    while operator.discount < 1:
        current = Round(operator, operator.policy_values(policy), policy=policy)
        yield current
        gains, bottom = operator.whole_gains(current.v)
        scale = operator.model.whole.scale
        largest = max((Fraction(gains[row], scale[row]) for row in np.flatnonzero(gains > 0)), default=0)
        if not largest or (previous is not None and largest * LEAST_PROGRESS > previous * bottom):
            policy = current.improved
            break
        previous = largest / bottom
        policy = _better(operator, policy, gains * largest.denominator, scale * largest.numerator)
    yield from rounds_from(operator, policy)


def _better(operator: ExactOperator, policy: Policy, tops: Array, bottoms: Array) -> Policy:
    """The best policy in floats for the rewards `tops / bottoms`, the largest of which is 1."""
    model = operator.model
    hopeless = min(int(2 / (1 - operator.discount)), 10**12)  # no later gains make up for a loss of this size
    rewards = (np.maximum(tops, -hopeless * bottoms) / bottoms).astype(float)
    remainder = replace(model, reward=Column(rewards[model.outcome_row]))
    if (found := guess(remainder, operator.discount)) is None:
        return policy
    floats = FloatOperator(remainder, operator.discount)
    return Policy(model, floats.greedy(floats.lookahead(found.v), keep=policy).rows)
