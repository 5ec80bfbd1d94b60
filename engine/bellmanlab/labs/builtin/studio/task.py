"""A model with the reader's settings: what the Studio's views and exports are about."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from bellmanlab import MDP, Solution, solve
from bellmanlab.labs import progress
from bellmanlab.labs.builtin.studio.limits import check_states, is_small, wants_exact
from bellmanlab.labs.parts.controls import start_from
from bellmanlab.labs.parts.programme import LinearProgramme


@dataclass(frozen=True)
class Task:
    """Its fields are the lab's arguments."""

    model: MDP
    gamma: Fraction
    rounds: int
    budget: Fraction
    arithmetic: str
    tolerance: Fraction
    v0: Mapping[str, Fraction]
    first: Mapping[str, str]
    mu: Mapping[str, Fraction]
    limit: Mapping[str, str]
    improvements: int

    def __post_init__(self) -> None:
        check_states(len(self.model.states))

    @property
    def exact(self) -> bool:
        return wants_exact(self.model, self.arithmetic)

    @property
    def solution(self) -> Solution:
        return _solved(self.model, self.gamma, self.exact, self.tolerance)

    @property
    def problem(self) -> LinearProgramme:
        return LinearProgramme.of(
            self.model, self.gamma, start_from(self.model, self.mu), self.limit["on"], self.budget
        )

    @property
    def has_programme(self) -> bool:
        return is_small(self.model) and self.problem.exists


@lru_cache(maxsize=2)
def _solved(model: MDP, gamma: Fraction, exact: bool, tolerance: Fraction) -> Solution:
    return solve(model, gamma, exact, tolerance, progress=progress.report)
