"""Linear TD on average: its expected update, fixed point and stability, and the best fit (Sutton and Barto, §9.4)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from bellmanlab.analysis.features import Features, FeaturesLike, add, dot, read_weights, state_features
from bellmanlab.arithmetic.chain import Chain
from bellmanlab.arithmetic.choice import bellman_operator
from bellmanlab.arithmetic.operator import Operator, Scalar
from bellmanlab.arithmetic.programme import start_of
from bellmanlab.errors import InputError, TooLargeError
from bellmanlab.model.columns import Array
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import Written
from bellmanlab.model.policy import Policy, PolicyLike, as_policy
from bellmanlab.model.views import ByState
from bellmanlab.solvers.evaluation import evaluate
from bellmanlab.solvers.stationary import stationary, visits

Weights: TypeAlias = tuple[Scalar, ...]
MAX_FEATURES = {True: 40, False: 2000}  # in fractions, and in floats
QUICK_STATES, QUICK_FEATURES = 100, 12
ROUNDING = 1e-11  # in floats, what is smaller than this share of a matrix's largest entry counts as 0


@dataclass(frozen=True, eq=False, repr=False)
class ExpectedUpdate:
    """On average a step of linear TD adds α (`vector` − `matrix` w) to the weights w."""

    operator: Operator
    policy: Policy
    features: Features
    weighting: ByState

    @cached_property
    def matrix(self) -> Array:
        """Σ ν(s) φ(s) (φ(s) − γ E φ(s′))ᵀ, where ν is the weighting. Sutton and Barto call it A."""
        columns = [self._weighted_sum(v - self._backup(v) + self._rewards) for v in self._columns]
        return np.array(columns, dtype=self.operator.dtype).T

    @cached_property
    def vector(self) -> Array:
        """Σ ν(s) φ(s) r(s). Sutton and Barto call it b."""
        return self._weighted_sum(self._rewards)

    @cached_property
    def fixed_point(self) -> Weights | None:
        """Weights that the update leaves alone, or None if there are none. Where there are many, some weights are 0."""
        return _solve(self.matrix, self.vector)[0]

    @cached_property
    def best_fit(self) -> Weights:
        """The weights of least `squared_error`."""
        return self.project(self._truth)

    @cached_property
    def stable(self) -> bool:
        """Whether small enough steps lead to a fixed point from any weights.

        They do if there is one, and each eigenvalue of `matrix` has a positive real part, but for a 0 for each
        direction in which the update never acts. In fractions this is decided exactly.
        """
        solution, rank = _solve(self.matrix, self.vector)
        if solution is None:
            return False
        if self.operator.exact:
            return _roots_lie_left(_characteristic(-self.matrix)[: rank + 1])
        return bool((self.eigenvalues.real > ROUNDING * np.abs(self.matrix).max()).sum() == rank)

    @cached_property
    def eigenvalues(self) -> Array:
        """Of `matrix`, in floats, by rising real part."""
        return np.sort(np.linalg.eigvals(self.matrix.astype(float)))

    def values(self, weights: Any) -> ByState:
        """V(s) = φ(s)ᵀw."""
        w = self._weights(weights)
        v = [dot(vector, w) for vector in self.features.vectors]
        return ByState(self.operator.model, np.array(v, dtype=self.operator.dtype))

    def step(self, weights: Any, step_size: Written) -> Weights:
        """The weights after one expected update."""
        w: Array = np.array(self._weights(weights), dtype=self.operator.dtype)
        return tuple((w + self.operator.number(step_size) * (self.vector - self.matrix @ w)).tolist())

    def squared_error(self, weights: Any) -> Scalar:
        """Σ ν(s) (V(s) − V^π(s))²."""
        return sum((self.weighting.array * (self.values(weights).array - self._truth.array) ** 2).tolist())

    def project(self, values: Any) -> Weights:
        """The weights whose values are nearest to these, in the weighting's sum of squares."""
        products: Array = np.array([self._weighted_sum(v) for v in self._columns], dtype=self.operator.dtype)
        weights, _ = _solve(products, self._weighted_sum(self.operator.vector(values)), consistent=True)
        assert weights is not None
        return weights

    @cached_property
    def _truth(self) -> ByState:
        value = evaluate(self.operator.model, self.operator.discount, self.policy, exact=self.operator.exact)
        value.require_finite()
        return value.values

    @cached_property
    def _rewards(self) -> Array:
        return self.operator.average(self.operator.rewards, self.policy)

    @cached_property
    def _columns(self) -> list[Array]:
        """Each feature, over the states."""
        columns = [self.operator.vector() for _ in range(self.features.size)]
        for state, vector in enumerate(self.features.vectors):
            for place, entry in vector:
                columns[place][state] = entry
        return columns

    def _weights(self, given: Any) -> list[Scalar]:
        return read_weights(given, self.features.size, Fraction if self.operator.exact else float)

    def _backup(self, v: Array) -> Array:
        return self.operator.average(self.operator.lookahead(v), self.policy)

    def _weighted_sum(self, v: Array) -> Array:
        """Σ ν(s) φ(s) v(s)."""
        total = self._weights(None)
        for factor, vector in zip((self.weighting.array * v).tolist(), self.features.vectors, strict=True):
            add(total, factor, vector)
        return np.array(total, dtype=self.operator.dtype)


def expected_update(
    model: MDP,
    gamma: Written | None,
    policy: PolicyLike,
    features: FeaturesLike,
    weighting: Mapping[Any, Written] | str | None = None,
    *,
    exact: bool | None = None,
) -> ExpectedUpdate:
    """What `linear_td` does on average.

    Args:
        model: The MDP.
        gamma: The discount, or None for the model's own.
        policy: Anything that `as_policy` takes.
        features: `features[state]` or `features(state)`: a number, or several.
        weighting: How often each state is updated, in proportion, or `"uniform"`. By default it is as often as the
            policy goes there: the share of an episode's visits, or else the stationary distribution.
        exact: Compute in fractions or in floats. By default, fractions for up to 100 states and 12 features.

    Returns:
        The update, with its `fixed_point`, whether that is `stable`, and the `best_fit`.
    """
    chosen = as_policy(model, policy)
    if exact is None:
        exact = len(model.states) <= QUICK_STATES and state_features(model, features, float).size <= QUICK_FEATURES
    operator, read = (
        bellman_operator(model, gamma, exact),
        state_features(model, features, Fraction if exact else float),
    )
    if read.size > MAX_FEATURES[exact]:
        cause = f"In this arithmetic the expected update takes at most {MAX_FEATURES[exact]:,} features."
        raise TooLargeError(cause, "Pass exact=False, or use fewer features.")
    shares = (
        _on_policy(operator, chosen)
        if weighting is None
        else operator.vector(1 if isinstance(weighting, str) and weighting == "uniform" else weighting)
    )
    shares[model.is_terminal] = operator.number(0)
    if (shares < 0).any() or not (shares > 0).any():
        raise InputError("A weighting must not be negative, nor 0 in every state.", "Give each state its share.")
    return ExpectedUpdate(operator, chosen, read, ByState(model, shares / shares.sum()))


def _on_policy(operator: Operator, policy: Policy) -> Array:
    model = operator.model
    chain = Chain(bellman_operator(model, 1, operator.exact), policy)
    endless = set(chain.classes[~model.is_terminal].tolist()) - {-1}
    if not endless or model.is_terminal.any():
        return visits(chain, operator.vector(start_of(model)))
    if len(endless) > 1:
        raise InputError("The policy has more than one stationary distribution.", "Give a `weighting`.")
    return stationary(chain).copy()


def _solve(matrix: Array, right: Array, consistent: bool = False) -> tuple[Weights | None, int]:
    """A solution with its free unknowns at 0, or None; and the rank. Gauss-Jordan, with the largest entry as pivot."""
    rows, size = np.column_stack([matrix, right]), len(right)
    rounding = 0 if rows.dtype == object else ROUNDING
    # Features may be of very different sizes, which must not pass for rounding error.
    scales = np.array([max(abs(row[:-1]).max(), 0) or 1 for row in rows], dtype=rows.dtype)
    rows = rows / scales[:, None]
    tiny = rounding * abs(rows).max(axis=0)
    pivots: list[int] = []
    for column in range(size):
        rank = len(pivots)
        best = rank + int(abs(rows[rank:, column]).argmax())
        if abs(rows[best, column]) > tiny[column]:
            rows[[rank, best]] = rows[[best, rank]]
            pivot = rows[rank] / rows[rank, column]
            rows -= np.outer(rows[:, column], pivot)
            rows[rank] = pivot
            pivots.append(column)
    if not consistent and (abs(rows[len(pivots) :, -1]) > 1000 * tiny[-1]).any():
        return None, len(pivots)
    solution = abs(0 * right)
    solution[pivots] = rows[: len(pivots), -1]
    return tuple(solution.tolist()), len(pivots)


def _characteristic(matrix: Array) -> list[Fraction]:
    """The coefficients of det(xI − matrix), highest power first, by the Faddeev-LeVerrier recursion."""
    identity = np.eye(len(matrix), dtype=int).astype(object)
    coefficients, product = [Fraction(1)], 0 * identity
    for k in range(1, len(matrix) + 1):
        product = matrix @ (product + coefficients[-1] * identity)
        coefficients.append(-Fraction(product.trace()) / k)
    return coefficients


def _roots_lie_left(coefficients: Sequence[Fraction]) -> bool:
    """Routh's test: whether every root of the polynomial, which leads with 1, has a negative real part."""
    upper, lower = list(coefficients[::2]), list(coefficients[1::2])
    while lower:
        if lower[0] <= 0:
            return False
        ratio = upper[0] / lower[0]
        upper, lower = lower, [a - ratio * b for a, b in zip(upper[1:], [*lower[1:], Fraction(0)], strict=False)]
    return True
