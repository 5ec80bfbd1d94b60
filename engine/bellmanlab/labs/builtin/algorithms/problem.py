"""A model with a discount, a start and one budget. Its solutions are kept from one request to the next."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING

import bellmanlab
from bellmanlab import MDP, InputError
from bellmanlab.arithmetic.programme import StartLike, programme_of, start_of
from bellmanlab.labs import Joined, progress
from bellmanlab.labs.controls import MAX_SETTING_DIGITS

if TYPE_CHECKING:
    from bellmanlab.solvers.lp.budget_curve import BudgetCurve
    from bellmanlab.solvers.lp.flow_solution import FlowSolution

MAX_PLANE_LINES = 8
SMALL_MODEL_ROWS = 40  # up to here every solve is quick enough to do unasked

Start = tuple[tuple[str, Fraction], ...]


@dataclass(frozen=True)
class Problem:
    model: MDP
    gamma: Fraction
    shares: Start
    name: str  # of the action or cost that is limited
    budget: Fraction

    @classmethod
    def of(
        cls, model: MDP, gamma: Fraction, start: StartLike = None, name: str = "", budget: Fraction = Fraction(0)
    ) -> "Problem":
        """Views with no budget need no `name` or `budget`."""
        return cls(model, gamma, tuple(start_of(model, start).items()), name, budget)

    @property
    def start(self) -> Mapping[str, Fraction]:
        return dict(self.shares)

    @property
    def has_programme(self) -> bool:
        """At γ = 1 that depends on the model's loops."""
        try:
            if self.gamma == 1:
                programme_of(self.model, self.gamma, budgets={self.name: self.budget} if self.name else None)
        except InputError:
            return False
        return True

    @property
    def free(self) -> "FlowSolution":
        return _solution(self.model, self.gamma, self.shares, ())

    @property
    def limited(self) -> "FlowSolution":
        return _solution(self.model, self.gamma, self.shares, ((self.name, self.budget),))

    @property
    def curve(self) -> "BudgetCurve":
        return _curve(self.model, self.gamma, self.shares, self.name)

    @property
    def marks(self) -> list[Fraction]:
        """The corners of J(B), for the budget's slider to snap to."""
        if len(self.model.row_action) > SMALL_MODEL_ROWS or self.model.inexact or not self.has_programme:
            return []
        return [corner.budget for corner in self.curve.corners if corner.budget and fits_field(corner.budget)]

    @property
    def slider_end(self) -> int:
        if len(self.model.row_action) > SMALL_MODEL_ROWS:
            return ceil(1 / (1 - self.gamma)) if self.gamma < 1 else len(self.model.states)
        return max(2, ceil(max(self.marks, default=0) * Fraction(3, 2)))


@lru_cache(maxsize=8)
def _solution(model: MDP, gamma: Fraction, start: Start, budgets: Start) -> "FlowSolution":
    report = progress.report if len(model.row_action) > SMALL_MODEL_ROWS else lambda _: None
    return bellmanlab.solve_budget(model, gamma, dict(budgets), start=dict(start), progress=report)


@lru_cache(maxsize=8)
def _curve(model: MDP, gamma: Fraction, start: Start, name: str) -> "BudgetCurve":
    report = progress.report if len(model.row_action) > SMALL_MODEL_ROWS else lambda _: None
    return bellmanlab.budget_curve(model, gamma, name, start=dict(start), progress=report)


def fits_field(number: Fraction) -> bool:
    return bool(max(abs(number.numerator), number.denominator) <= 10**MAX_SETTING_DIGITS)


def has_plane(model: MDP) -> bool:
    return len(model.states) == 2 and len(model.row_action) <= MAX_PLANE_LINES


def pair_name(model: MDP, state: str, action: str) -> object:
    """The action alone, where no other state has one of that name."""
    if not action:
        return state
    is_unique = (model.row_action == model.action_names.index(action)).sum() == 1
    return action if is_unique else Joined([state, action], ": ")
