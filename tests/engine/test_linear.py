"""The exact linear solver, on each of its routes."""

import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bellmanlab.arithmetic.lifting import IntegerMatrix, lift
from bellmanlab.arithmetic.linear import SingularError, solve_linear, transpose
from bellmanlab.arithmetic.work import Work
from bellmanlab.errors import InputError
from tests.engine.support import gauss, seeded


def random_system(size, entry_bits, right_bits, seed=0):
    draw = random.Random(seed)
    rows = [
        {
            j: draw.choice([-1, 1]) * draw.randint(1, 2**entry_bits)
            for j in {i, (i + 1) % size, *draw.sample(range(size), 3)}
        }
        for i in range(size)
    ]
    return rows, [draw.randint(-(2**right_bits), 2**right_bits) for _ in rows]


def times(rows, x):
    return [sum(entry * x[j] for j, entry in row.items()) for row in rows]


@seeded
@given(st.integers(1, 10), st.randoms(use_true_random=True))
def test_against_dense_elimination(size, draw):
    dense = [
        [Fraction(draw.choice([0, 0, 1, -1, 2]), draw.randint(1, 3)) for _ in range(size + 1)] for _ in range(size)
    ]
    rows, right = [dict(enumerate(row[:-1])) for row in dense], [row[-1] for row in dense]
    if (expected := gauss(dense)) is None:
        with pytest.raises(SingularError):
            solve_linear(rows, right)
    else:
        assert solve_linear(rows, right) == expected


@pytest.mark.parametrize("entry_bits", [2, 30, 56, 59, 62, 200, 1200])
@pytest.mark.parametrize("right_bits", [0, 70, 3000])
def test_lifting_takes_numbers_of_any_size(entry_bits, right_bits):
    rows, right = random_system(12, entry_bits, right_bits)
    numerators, denominator = lift(IntegerMatrix.from_rows(rows), right)
    assert denominator > 0 and times(rows, numerators) == [side * denominator for side in right]


def test_lifting_finds_denominators_that_the_first_unknown_lacks():
    rows, _ = random_system(20, 8, 0)
    x = [Fraction(1, 1 + 2 * j) for j in range(20)]
    assert solve_linear(rows, times(rows, x)) == x
    assert solve_linear(transpose(rows), times(transpose(rows), x)) == x


@pytest.mark.parametrize("digits", [3, 9, 12, 14, 16, 40])
def test_nearly_singular_systems(digits):
    gamma = 1 - Fraction(1, 10**digits)
    rows = [{i: 1, (i + 1) % 9: -gamma / 3, (i + 4) % 9: -2 * gamma / 3} for i in range(9)]
    assert times(rows, solve_linear(rows, range(9))) == list(range(9))


def test_a_large_singular_system():
    rows, right = random_system(15, 5, 5)
    rows[3] = {j: rows[0].get(j, 0) + rows[7].get(j, 0) for j in range(15)}
    with pytest.raises(SingularError):
        solve_linear(rows, right)


def test_long_chains_need_no_recursion():
    rows = [{i: 1, (i + 1) % 4000: -1} for i in range(4000)]
    rows[-1][3999] = 2
    assert solve_linear(rows, [1] * 4000) == [7999 - i for i in range(4000)]


def test_long_entries_are_refused_before_the_work_starts():
    with pytest.raises(InputError, match="too large to solve exactly"):
        solve_linear(*random_system(300, 1000, 0))


def test_work_is_limited():
    with pytest.raises(InputError, match="too large to solve exactly"):
        solve_linear(
            [{i: 1} | ({i - 1: Fraction(-99, 100)} if i else {}) for i in range(1000)], [1] * 1000, Work(10**8)
        )
