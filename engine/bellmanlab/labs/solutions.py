"""Solutions that are kept from one request to the next, so that a drag does not solve the same model again."""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

import bellmanlab
from bellmanlab.model.mdp import MDP

if TYPE_CHECKING:
    from bellmanlab import Solution

KEPT_SOLUTIONS = 64  # enough for a curve over the discount, and for the stops that a handle has just passed


@lru_cache(maxsize=KEPT_SOLUTIONS)
def optimum(model: MDP, gamma: Fraction | str | None = None, exact: bool | None = None) -> "Solution":
    """Return `solve(model, gamma, exact)`, which is computed only once for recent arguments."""
    return bellmanlab.solve(model, gamma, exact)
