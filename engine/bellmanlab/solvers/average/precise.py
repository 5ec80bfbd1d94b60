"""Policy iteration in decimals, for a model whose bias is so large that floats cannot see the gain beside it."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bellmanlab.arithmetic.chain import Chain
from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.floating import FloatOperator
from bellmanlab.arithmetic.work import Work
from bellmanlab.certificates.rivals import Rivals, exact_rivals
from bellmanlab.model.columns import objects
from bellmanlab.model.policy import Policy
from bellmanlab.model.structure import mask, states_with
from bellmanlab.solvers.long_run import LongRun, long_run_in_decimals


class Precise(NamedTuple):
    """A policy, its gain and bias in floats, and how it compares with the other actions."""

    policy: Policy
    own: LongRun
    rivals: Rivals


def precise_policy_iteration(floats: FloatOperator, policy: Policy, work: Work) -> Precise:
    """Switch to actions that look better by more than the errors, until there are none or a policy comes back."""
    model, seen = floats.model, set()
    operator = ExactOperator(model, floats.discount)
    while True:
        chain = Chain(floats, policy)
        own = long_run_in_decimals(chain, work)
        g, h = objects(map(Fraction, own.gain)), objects(map(Fraction, own.bias))
        work.spend(max(each.denominator for each in h).bit_length(), 10 * len(model.row_action))
        rivals = exact_rivals(operator, chain, g, h, own.gain_error, own.bias_error)
        seen.add(policy.rows.tobytes())
        staying = mask(len(rivals.better), policy.rows[~states_with(model, rivals.better)])
        rows = operator.first_of(operator.ties(np.where(rivals.better | staying, rivals.advantage, -np.inf)))
        if rows.tobytes() in seen:
            return Precise(policy, own.in_floats(), rivals)
        policy = Policy(model, rows)
