"""The numbers that lessons 5 to 7 show, beyond their keys."""

from fractions import Fraction

from bellmanlab import load
from tests.learning.support import EXPECT
from tests.support.lessons import package_of


def test_the_best_of_worthless_actions():
    figures, expect = package_of("control").numbers, EXPECT["max-bias"]
    assert {n: str(figures.best_of(int(n))) for n in expect["expected_max"]} == expect["expected_max"]
    assert {str(figures.best_of(n, afresh=True)) for n in (1, 2, 10)} == {expect["double_estimate"]}


def test_a_limit_taken_for_an_ending():
    assert package_of("control").numbers.cut_as_end(5) == Fraction(25, 7)


def test_the_figures_of_approximation():
    figures = package_of("approximation").numbers
    assert str(figures.threshold(load("camp-mine"))) == EXPECT["camp-linear-off-policy"]["diverges_above"]
    assert f"{figures.baird_eigenvalue():.6f}" == EXPECT["baird"]["least_eigenvalue_of_A"]
    assert str(figures.corridor_value(Fraction(19, 20))) == EXPECT["corridor"]["at_19/20"]
    assert figures.mean_estimate(Fraction(1, 5), 7) == figures.corridor_gradient(Fraction(1, 5)) != 0
