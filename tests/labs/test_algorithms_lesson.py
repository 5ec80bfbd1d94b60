"""The figures that only the lesson on three solvers computes."""

from fractions import Fraction

from bellmanlab import evaluation_sweeps, load
from content.algorithms import numbers as lesson
from tests.engine.support import FIGURES, REPO, figures, plain

MODEL = load(REPO / "seeds/camp-mine.toml")


@figures("clock-policy-1", "clock-policy-2", "clock-policy-3")
def test_timetables(given, expect):
    assert plain(lesson.clock(MODEL, list(map(int, given["travel_times"])))) == [expect["travel"], expect["reward"]]


@figures("clock-policy-fill")
def test_the_timetable_that_fills_the_budget(given, expect):
    days = lesson.travel_days(MODEL, int(given["B"]), 20)
    assert plain(days[:6]) == expect["first_travel_times"]
    assert 0 < Fraction(expect["limit_reward"]) - lesson.clock(MODEL, days)[1] < 1e-9
    assert str(lesson.GAMMA * lesson.inverse(MODEL, "travel/harvest")[0][0]) == expect["skip_factor"]


@figures("hard-limit-one-trip")
def test_a_hard_limit(given, expect):
    assert plain(lesson.one_trip(MODEL)) == [expect["reward"], expect["travel"]]


@figures("improvement-identity")
def test_the_improvement_identity(given, expect):
    assert plain(lesson.inverse(MODEL, "/".join(given["new"].values()))) == expect["inverse"]
    assert plain(lesson.improvement(MODEL, "/".join(given["old"].values()))) == list(expect["gain"].values())


@figures("condition-numbers")
def test_condition_numbers(given, expect):
    for name in expect.keys() - {"bound"}:
        assert str(lesson.condition_number(MODEL, name.replace("-", "/"), given["gamma"])) == expect[name]


@figures("truncation-threshold")
def test_thresholds(given, expect):
    for delta, threshold in zip(given["deltas"], expect["thresholds"], strict=True):
        # Under gather/return at this discount the values are (10, 11), and a common shift c leaves the residual c/10.
        near = [value + 10 * Fraction(delta) for value in (10, 11)]
        sweep = next(evaluation_sweeps(MODEL, given["gamma"], lesson.policy("gather/return"), initial=near))
        assert plain([sweep.residual, sweep.threshold]) == [delta, threshold]


def test_the_bound_at_each_price():
    given, expect = FIGURES["price-bounds"]["given"], FIGURES["price-bounds"]["expect"]
    rows = zip(given["prices"], expect["V"], expect["bounds"], strict=True)
    assert plain(lesson.price_rows(MODEL, 1)) == [[price, *values.values(), bound] for price, values, bound in rows]
