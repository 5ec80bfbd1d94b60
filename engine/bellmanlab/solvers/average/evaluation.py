"""The gain and bias of a fixed policy."""

from dataclasses import dataclass
from fractions import Fraction

from bellmanlab.arithmetic.chain import Chain
from bellmanlab.arithmetic.exact import ExactOperator
from bellmanlab.arithmetic.floating import FloatOperator
from bellmanlab.arithmetic.operator import Operator
from bellmanlab.arithmetic.work import Work
from bellmanlab.certificates.tolerance import Tolerance
from bellmanlab.display import SHOWN, Table
from bellmanlab.model.mdp import MDP, check_model
from bellmanlab.model.numbers import number_cell
from bellmanlab.model.policy import Policy, PolicyLike, as_policy
from bellmanlab.model.views import ByState
from bellmanlab.solvers.precision import Problem, in_best_arithmetic
from bellmanlab.solvers.solution import Tabular, to_floats


@dataclass(frozen=True, eq=False, repr=False)
class AverageEvaluation(Tabular):
    """What a policy earns in the long run.

    Attributes:
        policy: The policy.
        gain: Its reward for each step, by the state that it starts in: the limit of (1−γ)V as γ rises to 1.
        bias: The limit of V − gain/(1−γ).
        exact: Whether these are fractions. In floats they have no proved bound.
    """

    policy: Policy
    gain: ByState
    bias: ByState
    exact: bool

    @property
    def model(self) -> MDP:
        """The model that the policy acts in."""
        return self.policy.model

    def table(self, limit: int | None = SHOWN) -> Table:
        model = self.policy.model
        rows = ((state, number_cell(self.gain[state]), number_cell(self.bias[state])) for state in model.states)
        title = model.caption(f"average {model.headings[-1]}", "exact" if self.exact else "floats")
        return Table.of(title, ("state", "gain", "bias"), rows, limit=limit)


def evaluate_average(model: MDP, policy: PolicyLike, *, exact: bool | None = None) -> AverageEvaluation:
    """Find a policy's gain and bias. Its chain may be periodic, and may have several recurrent classes.

    Args:
        model: The MDP. Its discount plays no part.
        policy: The policy, deterministic or random.
        exact: True for fractions and False for floats. By default, fractions where that is quick.

    Returns:
        The gain and the bias by state.
    """
    return in_best_arithmetic(_LongRunProblem(model, as_policy(check_model(model), policy)), exact, None)


@dataclass
class _LongRunProblem(Problem[AverageEvaluation]):
    model: MDP
    policy: Policy

    def in_fractions(self, work: Work | None) -> AverageEvaluation:
        return self._evaluated(ExactOperator(self.model, Fraction(1), work))

    def in_floats(self, tolerance: Tolerance) -> AverageEvaluation:
        return self._evaluated(FloatOperator(self.model, Fraction(1)))

    def rounded(self, result: AverageEvaluation, tolerance: Tolerance) -> AverageEvaluation:
        gain, bias = (ByState(self.model, to_floats(each.array, tolerance)[0]) for each in (result.gain, result.bias))
        return AverageEvaluation(self.policy, gain, bias, False)

    def _evaluated(self, operator: Operator) -> AverageEvaluation:
        terms = (ByState(self.model, term) for term in Chain(operator, self.policy).terms())
        return AverageEvaluation(self.policy, next(terms), next(terms), operator.exact)
