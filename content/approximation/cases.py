"""The cases of the code exercises in the lesson on approximation."""

from fractions import Fraction

HALF = Fraction(1, 2)

# Lists of (features, reward, next features or None).
MOVES = [
    [([1, 0], 1, None)],
    [([1, 2], 0, [2, 0])],
    [([1, 1], -1, [0, 1]), ([0, 1], 4, None)],
    [([2, -1], 3, [1, 1]), ([1, 1], 0, [2, -1]), ([2, -1], -2, None)],
]
QUARTERS = [Fraction(1, 4), Fraction(3, 4)]

# The visits, the policy and Q, each by state.
TABLES = [
    ({"s": 1}, {"s": [HALF, HALF]}, {"s": [1, 0]}),
    ({"s": 1}, {"s": QUARTERS}, {"s": [6, 2]}),
    ({"s": 3}, {"s": QUARTERS}, {"s": [5, 5]}),
    ({"s": 2, "t": HALF}, {"s": QUARTERS, "t": [HALF, Fraction(1, 3), Fraction(1, 6)]}, {"s": [0, 4], "t": [2, -3, 6]}),
]
