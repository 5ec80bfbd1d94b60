"""The cases of the code exercises in the lesson on control."""

from fractions import Fraction

# The Q values of one state.
VALUES = [[1, 0], [0, 2, 1], [0, 0], [3, -1, 3, 2], [-2, -5, -2, -2], [7], [1, Fraction(9, 10)]]
TABLE = {"A": [Fraction(0), Fraction(2)], "B": [Fraction(4), Fraction(-2)]}

# Lists of (state, action, reward, next state, terminated, truncated).
TRANSITIONS = [
    [("A", 0, 1, "B", False, False)],
    [("A", 1, 3, "B", True, False)],
    [("B", 1, -1, "A", False, True)],
    [("A", 0, 1, "B", False, False), ("B", 1, 8, "B", False, False), ("B", 0, 0, "A", True, False)],
    [("B", 0, -9, "A", False, False), ("A", 1, 0, "B", False, True), ("A", 0, 2, "A", True, True)],
    [("A", 0, 4, "B", True, False), ("A", 0, 4, "B", True, False)],
]
