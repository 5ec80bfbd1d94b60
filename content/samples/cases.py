"""The cases of the code exercises in the lesson on samples."""

from fractions import Fraction

# Episodes, as lists of (state, reward).
VISITS = [
    [[("A", 1)]],
    [[("A", 1), ("B", 2)]],
    [[("A", 1), ("A", 1), ("A", 1)]],
    [[("A", 0), ("B", 4)], [("B", 2)], [("B", 0)]],
    [[("A", 2), ("B", 0), ("A", -1), ("C", 8)], [("C", 1), ("B", 3), ("C", 0)], [("A", 5)]],
    [[("A", 0)], [("A", 6)], [("A", 3)]],
]

# Episodes, as lists of (state, reward, next state).
TRANSITIONS = [
    [[("A", 1, None)]],
    [[("A", 0, "B"), ("B", 1, None)]],
    [[("A", 1, "A"), ("A", 1, "A"), ("A", 1, None)]],
    [[("B", 0, "C"), ("C", 4, None)], [("A", -1, "B"), ("B", 0, "C"), ("C", 2, "A"), ("A", 0, None)]],
]
GUESS = {"A": Fraction(0), "B": Fraction(2), "C": Fraction(-1)}
