"""The numbers that lessons 5 to 7 show, and their figures at the ends of each control's range."""

import json
from fractions import Fraction
from functools import partial

import pytest

from bellmanlab import load
from bellmanlab.labs import Number
from bellmanlab.labs.bound import BoundLab
from bellmanlab.labs.display import Display
from bellmanlab.labs.frames import Playback
from bellmanlab.labs.views.block import Serialiser
from tests.learning.support import EXPECT
from tests.support.lessons import labs_of, package_of

MODELS = {"samples": "random-walk", "control": "cliff", "approximation": "camp-mine"}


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


@pytest.mark.parametrize("module", MODELS)
def test_figures_draw_at_the_ends_of_their_controls(module):
    model = load(MODELS[module])
    labs = [BoundLab(each, model) for each in labs_of(module).values()]
    assert labs
    for lab in labs:
        numbers = [field for field in lab.fields if isinstance(field.control, Number) and field.name != "seed"]
        for name, end in ((field.name, end) for field in numbers for end in (field.control.low, field.control.high)):
            for view in lab.run({name: end}).views.values():
                if view.controls is None or name in view.controls:
                    serialiser = Serialiser(Display(), slider=partial(lab.slider, {name: end}))
                    json.dumps(serialiser.blocks(Playback(view.draw()).blocks), allow_nan=False)
