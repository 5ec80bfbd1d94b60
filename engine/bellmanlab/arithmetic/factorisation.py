"""Square linear systems in floats, each by the method that suits its shape."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from bellmanlab.arithmetic.sparse import Sparse
from bellmanlab.arithmetic.threads import blas_threads_for
from bellmanlab.errors import PrecisionError
from bellmanlab.model import optional
from bellmanlab.model.columns import Array
from bellmanlab.text import Text

DENSE_UP_TO = 500  # unknowns
DENSE_WITHOUT_SCIPY = 1000
NARROW_BAND = 16  # diagonals on each side
KRYLOV_TRIAL, MAX_KRYLOV_STEPS = 60, 5000
RESIDUAL = 2.0**-49  # at which iteration stops, relative to the solution
SWEEPS, QUICK_RATE = 8, 0.75

_Solver = Callable[[Array], Array]


def beyond_floats() -> PrecisionError:
    """The refusal of a model on which floating-point arithmetic breaks down."""
    return PrecisionError(
        Text("Floats are not precise enough for this model at this discount."),
        Text("Use a lower discount, or give rare events larger probabilities."),
    )


def factorise(rows: Array, columns: Array, entries: Array, size: int) -> _Solver:
    """A function from a right side to the solution. Either may raise a `PrecisionError`.

    The matrix has `entries` at `rows` and `columns`, and at least one in every row. Entries at the same place add up.
    """
    if size <= DENSE_UP_TO or (size <= DENSE_WITHOUT_SCIPY and not optional.scipy_sparse()):
        solve = _dense(rows, columns, entries, size)
    elif not optional.scipy_sparse():
        solve = _iterative(rows, columns, entries, size)
    elif (reach := np.abs(rows - columns)).max() <= NARROW_BAND:
        solve = _banded(rows, columns, entries, size, int(reach.max()))
    elif np.count_nonzero(reach > 8 * size**0.5) <= size / 2:  # Few moves go far, so the factors stay sparse.
        solve = _sparse_lu(rows, columns, entries, size)
    else:
        solve = _iterative(rows, columns, entries, size)

    def checked(right: Array) -> Array:
        if not np.isfinite(solution := solve(right)).all():
            raise beyond_floats()
        return solution

    return checked


def _dense(rows: Array, columns: Array, entries: Array, size: int) -> _Solver:
    matrix = np.bincount(rows * size + columns, entries, size * size).reshape(size, size)

    def solve(right: Array) -> Array:
        try:
            with blas_threads_for(size):
                return np.linalg.solve(matrix, right)
        except np.linalg.LinAlgError:
            raise beyond_floats() from None

    return solve


def _banded(rows: Array, columns: Array, entries: Array, size: int, band: int) -> _Solver:
    from scipy.linalg.lapack import dgbtrf, dgbtrs

    height = 3 * band + 1  # LAPACK's layout: a row for each diagonal, and room above them for pivoting
    cells = columns.astype(np.intp) * height + (2 * band + rows - columns)
    diagonals = np.bincount(cells, entries, size * height).reshape(size, height).T
    factors, pivots, singular = dgbtrf(diagonals, band, band, overwrite_ab=True)
    if singular:
        raise beyond_floats()
    return lambda right: np.asarray(dgbtrs(factors, band, band, right, pivots)[0])


def _sparse_lu(rows: Array, columns: Array, entries: Array, size: int) -> _Solver:
    from scipy.sparse import csc_array
    from scipy.sparse.linalg import splu

    matrix = csc_array((entries, (rows, columns)), shape=(size, size))
    matrix.eliminate_zeros()
    try:
        factors: Any = splu(matrix, relax=1, panel_size=1)  # Its dense panels do not pay on rows this short.
    except RuntimeError:
        raise beyond_floats() from None
    return lambda right: np.asarray(factors.solve(right))


def _iterative(rows: Array, columns: Array, entries: Array, size: int) -> _Solver:
    """A chain that mixes fast suits a Krylov method and would fill a factorisation. That is the fallback."""
    order = np.argsort(rows, kind="stable")
    first = np.searchsorted(rows[order], np.arange(size + 1)).astype(np.int32)
    matrix = Sparse(first, columns[order].astype(np.int32), entries[order], size)
    fallback = cache(lambda: _sparse_lu(rows, columns, entries, size))

    def solve(right: Array) -> Array:
        has_fallback = optional.scipy_sparse() is not None
        if not fallback.cache_info().currsize:
            solution = _bicgstab(matrix, right, KRYLOV_TRIAL if has_fallback else MAX_KRYLOV_STEPS)
            if solution is not None:
                return solution
        if not has_fallback:
            raise beyond_floats()
        return fallback()(right)

    return solve


def _swept(matrix: Sparse, right: Array) -> Array:
    """Plain sweeps, for as long as they converge faster than a Krylov method would for the same work."""
    x, size = right.copy(), np.inf
    while True:
        for _ in range(SWEEPS):
            residual = right - matrix @ x
            x += residual
        previous, size = size, np.abs(residual).max()
        if not size < previous * QUICK_RATE**SWEEPS or size <= RESIDUAL * np.abs(x).max():
            return x if size < previous else right.copy()


def _bicgstab(matrix: Sparse, right: Array, steps: int) -> Array | None:
    """Van der Vorst's BiCGSTAB, restarted from the true residual whenever it stalls or believes that it is done."""
    x = _swept(matrix, right)
    shadow = np.cos(np.arange(len(right)) ** 2.0)  # any vector that is unrelated to the model
    restart = True
    with np.errstate(all="ignore"):
        for _ in range(steps):
            goal = RESIDUAL * max(np.abs(x).max(), np.abs(right).max())
            if restart:
                residual = direction = right - matrix @ x
                if np.abs(residual).max() <= goal:
                    return x
            rho = shadow @ residual
            moved = matrix @ direction
            alpha = rho / (shadow @ moved)
            half = residual - alpha * moved
            turned = matrix @ half
            omega = (turned @ half) / (turned @ turned)
            if restart := not np.isfinite(alpha * omega) or not alpha * omega:
                x = x + right - matrix @ x  # a plain sweep
                continue
            x = x + alpha * direction + omega * half
            residual = half - omega * turned
            direction = residual + (shadow @ residual) / rho * alpha / omega * (direction - omega * moved)
            restart = np.abs(residual).max() <= goal / 2
    return None
