"""The value of a fixed policy: from its linear system, or sweep by sweep."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.operator import Operator, Scalar, ValuesLike, bellman_operator
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import Policy, PolicyLike, as_policy
from bellmanlab.model.views import ActionSets, ByAction, ByState
from bellmanlab.solvers.steps import Estimate, iterate, sweep_order
from bellmanlab.solvers.total.divergence import Endless, endless_states


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep(Estimate):
    """V_k on the way to V^π. Here `tv` is T^π V, so `residual` is δ, and `error_bound` is b = δ/(1−γ)."""

    policy: Policy

    @cached_property
    def tv(self) -> ByState:
        return ByState(self.model, self.operator.average(self.q.array, self.policy))

    @cached_property
    def gains(self) -> ByAction:
        """How much better than the policy each action looks: Q − T^π V."""
        return ByAction(self.model, self.q.array - self.tv.array[self.model.row_state])

    @cached_property
    def advantage(self) -> ByState:
        """The largest gain in each state."""
        return ByState(self.model, self._best - self.tv.array)

    @cached_property
    def improved(self) -> Policy:
        """The greedy policy, which keeps the current action in a tie."""
        return self.operator.greedy(self.q.array, self.policy, self._best)

    @property
    def threshold(self) -> Scalar:
        """2γb: the error of V can fake a gain up to this, and no more."""
        return self._for_ever(2 * self.operator.gamma * self.residual)

    @cached_property
    def proven(self) -> ActionSets:
        """The actions whose gain is above the threshold, and which are therefore better than the policy."""
        if self.threshold is None:
            return ActionSets(self.model, np.zeros(len(self.q.array), dtype=bool))
        return ActionSets(self.model, self.gains.array > self.threshold + self.operator.tie_margin(self.q.array))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evaluation(Sweep):
    """V^π. At γ = 1, `endless` says in which states it is not finite and why; `values` holds None there."""

    endless: dict[str, Endless] = field(default_factory=dict)

    @property
    def values(self) -> ByState:
        if not self.endless:
            return ByState(self.model, self.v)
        values = self.v.astype(object)
        values[[self.model.index(state) for state in self.endless]] = None
        return ByState(self.model, values)

    @cached_property
    def q(self) -> ByAction:
        """Q^π. It needs a finite value in every state, as does all that follows from it."""
        self.require_finite()
        return ByAction(self.model, self.operator.lookahead(self.v))

    def require_finite(self) -> None:
        if self.endless:
            raise next(iter(self.endless.values())).error()

    @property
    def matrix(self) -> list[list[Fraction]]:
        """I − γ P_π, dense and exact."""
        rows, _ = ExactOperator(self.model, self.operator.discount).policy_system(self.policy)
        return [[row.get(column, Fraction(0)) for column in range(len(rows))] for row in rows]

    @property
    def rewards(self) -> ByState:
        """r_π."""
        return ByState(self.model, self.operator.average(self.operator.rewards, self.policy))

    @property
    def determinant(self) -> Fraction:
        """Of `matrix`. Its leading minors are positive, or one is 0 and so is the whole: no pivoting is needed."""
        rows, product = self.matrix, Fraction(1)
        while rows and product:
            pivot, *rest = rows.pop(0)
            product *= pivot
            rows = [[a - row[0] / pivot * b for a, b in zip(row[1:], rest, strict=True)] for row in rows if pivot]
        return product


def evaluate_with(operator: Operator, policy: Policy, k: int = 0) -> Evaluation:
    if operator.discount < 1:
        return Evaluation(operator, operator.policy_values(policy), k, policy=policy)
    held, endless = endless_states(operator, policy)
    return Evaluation(operator, operator.policy_values(policy, zero=held), k, policy=policy, endless=endless)


def evaluate(model: MDP, gamma: Written | None, policy: PolicyLike, *, exact: bool = True) -> Evaluation:
    """Solve V = r_π + γ P_π V."""
    return evaluate_with(bellman_operator(model, gamma, exact), as_policy(model, policy))


def evaluation_sweeps(
    model: MDP,
    gamma: Written | None,
    policy: PolicyLike,
    *,
    initial: ValuesLike = None,
    rounds: int | None = None,
    order: Iterable[str] | None = None,
    exact: bool = True,
) -> Iterator[Sweep]:
    """V_(k+1) = T^π V_k for k = 0, 1, … up to `rounds`, or without end. With an `order`, sweeps work in place."""
    operator = bellman_operator(model, gamma, exact)
    first = Sweep(operator, operator.vector(initial), policy=as_policy(model, policy))
    if order is None:
        return iterate(first, lambda sweep: sweep.tv.array, rounds)
    indices = sweep_order(model, order)
    return iterate(first, lambda sweep: operator.sweep_in_place(sweep.v, indices, sweep.policy), rounds)
