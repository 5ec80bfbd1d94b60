"""The lab's controls, parsed, and the optimum that its steps are held against."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from bellmanlab import MDP, InputError, Operator, Solution, bellman_operator, solve
from bellmanlab.labs import NotApplicable, Text

MAX_EXACT_STATES = 50


@dataclass(frozen=True)
class Settings:
    """What every view is a function of. It can be a cache's key, so that runs are kept from one request to the next."""

    model: MDP
    gamma: Fraction
    first_policy: str
    tolerance: Fraction
    order: str

    @property
    def exact(self) -> bool:
        return len(self.model.states) <= MAX_EXACT_STATES

    @cached_property
    def operator(self) -> Operator:
        return bellman_operator(self.model, self.gamma, exact=self.exact)

    @cached_property
    def float_operator(self) -> Operator:
        return bellman_operator(self.model, self.gamma, exact=False)

    @cached_property
    def indices(self) -> list[int]:
        """The order in which a sweep in place visits the states. Empty if sweeps are synchronous."""
        forward = list(range(len(self.model.states)))
        return {"synchronous": [], "forward": forward, "backward": forward[::-1]}[self.order]


@dataclass(frozen=True)
class DeadEnds(NotApplicable):
    """Some cells have no finite optimum. `values` holds None for those, and V* for the others."""

    values: dict[str, object]


@lru_cache(maxsize=8)
def optimum(model: MDP, gamma: Fraction) -> Solution | NotApplicable:
    """The solved board. At γ = 1 it may have no optimum."""
    try:
        best = solve(model, gamma, exact=len(model.states) <= MAX_EXACT_STATES)
    except InputError as refusal:
        return NotApplicable(refusal.cause)
    if best.dead_ends:
        reason = Text(
            "From “@state” no policy is sure to arrive, so each loses without bound.", state=best.dead_ends[0]
        )
        return DeadEnds(reason, dict(best.values) | dict.fromkeys(best.dead_ends))
    return best
