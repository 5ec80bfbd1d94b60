"""The cases of the code exercises in the lesson on the long run."""

from fractions import Fraction


def chains() -> list[tuple[list[list[Fraction]]]]:
    """Cases for the exercise on stationary distributions: each row is given as weights."""
    weights = [
        [[1]], [[1, 1], [1, 1]], [[0, 1], [2, 3]], [[0, 1], [1, 0]], [[9, 1], [1, 4]],
        [[0, 1, 0], [1, 0, 1], [0, 1, 0]], [[1, 2, 1], [0, 1, 3], [2, 0, 1]],
        [[0, 1, 3, 0], [0, 0, 0, 1], [0, 0, 0, 1], [1, 0, 0, 0]],
    ]  # fmt: skip
    return [([[Fraction(each, sum(row)) for each in row] for row in chain],) for chain in weights]
