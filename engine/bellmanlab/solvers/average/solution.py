"""What `solve_average` returns."""

from dataclasses import dataclass

from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.display import SHOWN, Table
from bellmanlab.model.numbers import bound_text, number_cell
from bellmanlab.model.views import ByState
from bellmanlab.solvers.solution import Optimum


@dataclass(frozen=True, eq=False, repr=False)
class AverageSolution(Optimum):
    """A policy with the best gain and, among those, the best bias.

    In floats, `error_bound` is on the gain alone, and `optimal_actions` are those that tie for the bias that was found.

    Attributes:
        policy: An action for each state that is not terminal.
        certificate: The checker's verdict.
        gain: The reward for each step in the long run, by the state that one starts in.
        bias: The total by which the rewards from each state exceed the gain.
        witness: The further evidence that `check_average` takes.
    """

    gain: ByState
    bias: ByState
    witness: ByState | None

    @property
    def start_gain(self) -> Scalar | None:
        """The gain from the model's start distribution, or None if it has none."""
        return self._at_start(self.gain)

    def table(self, limit: int | None = SHOWN) -> Table:
        footer = [] if self.start_gain is None else [f"Gain from the start: {number_cell(self.start_gain)}."]
        if self.exact:
            footer.append("Certified: the policy has exactly the best gain and, among such policies, the best bias.")
        else:
            footer.append(
                f"Certified: every gain is within {bound_text(self.error_bound)} of the best and of the policy's, "
                "rounding included. The bias has no proved bound."
            )
        return self._table(f"average {self.model.headings[-1]}", {"gain": self.gain, "bias": self.bias}, footer, limit)
