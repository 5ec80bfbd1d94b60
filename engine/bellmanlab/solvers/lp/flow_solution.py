"""What `solve_lp` and `solve_budget` return."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.arithmetic.programme import Programme
from bellmanlab.certificates.flow import FlowCertificate
from bellmanlab.model.mdp import MDP
from bellmanlab.model.policy import Policy
from bellmanlab.model.views import ActionSets, ByAction, ByState
from bellmanlab.solvers.lp.exact_flow import Answer, PriceInterval


@dataclass(frozen=True, eq=False, repr=False)
class FlowSolution:
    """An optimal flow, the policy that has it, and the values and prices that prove it optimal."""

    programme: Programme
    answer: Answer
    certificate: FlowCertificate
    policy: Policy
    values: ByState  # the policy's own, evaluated afresh; without budgets, V*
    error_bound: Scalar  # on the reward forgone, on any overspending, and on the error of each of `values`

    @property
    def model(self) -> MDP:
        return self.programme.model

    @property
    def gamma(self) -> Fraction:
        return self.programme.operator.discount

    @property
    def exact(self) -> bool:
        return self.programme.operator.exact

    @property
    def start(self) -> ByState:
        return ByState(self.model, self.programme.start)

    @property
    def certified(self) -> bool:
        return self.certificate.holds and self.certificate.every_state.holds

    @property
    def objective(self) -> Scalar:
        """The expected discounted reward from the start."""
        return self.certificate.reward

    @property
    def flow(self) -> ByAction:
        return ByAction(self.model, self.answer.x)

    @property
    def visits(self) -> ByState:
        return self.certificate.visits

    @property
    def unvisited(self) -> tuple[str, ...]:
        """The flow leaves the action free in these states. The policy takes the first of `optimal_actions` there."""
        return tuple(state for state in self.model.nonterminal if not self.visits[state])

    @property
    def limits(self) -> dict[str, Scalar]:
        return {budget.name: budget.limit for budget in self.programme.budgets}

    @property
    def spent(self) -> dict[str, Scalar]:
        return self.certificate.spent

    @property
    def prices(self) -> dict[str, Scalar]:
        return self.answer.prices

    @property
    def price_interval(self) -> PriceInterval | None:
        """For one budget, solved exactly: the lowest and highest optimal price, with None for no upper end."""
        return self.answer.price_interval

    @property
    def priced_values(self) -> ByState:
        """V* for the rewards r − Σ η c: the least solution of the value programme."""
        return ByState(self.model, self.answer.v)

    @property
    def slacks(self) -> ByAction:
        return self.certificate.slacks

    @cached_property
    def optimal_actions(self) -> ActionSets:
        """The actions with no slack at these prices. In floats, also those too close to tell."""
        slacks = self.slacks.array
        return ActionSets(self.model, self.programme.operator.ties(-slacks, 2 * self.error_bound))

    @cached_property
    def free_states(self) -> tuple[str, ...] | None:
        """Where other solutions of the value programme lie above `priced_values`. None in floats.

        A state is pinned exactly if actions with no slack can reach it from the start.
        """
        if not self.exact:
            return None
        model, pinned = self.model, self.programme.start != 0
        tight = self.optimal_actions.array[model.outcome_row] & bool(self.gamma)
        sources, targets = model.row_state[model.outcome_row[tight]], model.next_state[tight]
        while len(reached := targets[pinned[sources] & ~pinned[targets]]):
            pinned[reached] = True
        return tuple(model.states[index] for index in np.flatnonzero(~pinned).tolist())

    @property
    def unique_values(self) -> bool | None:
        """Whether the value programme has one solution at these prices. Floats cannot tell, and give None."""
        return None if self.free_states is None else not self.free_states

    @cached_property
    def unique_flow(self) -> bool | None:
        """Whether no other flow is optimal. Floats cannot tell, and give None."""
        return self.answer.is_only_flow()

    def __repr__(self) -> str:
        from bellmanlab.flow_display import flow_table

        return flow_table(self).text()

    def _repr_html_(self) -> str:
        from bellmanlab.flow_display import flow_table

        return flow_table(self).html()
