"""Models on which other solvers go wrong."""

import sys
import tracemalloc
from fractions import Fraction

import gymnasium
import numpy as np
import pytest
import scipy.sparse

from bellmanlab import (
    MDP,
    Grid,
    InputError,
    check_optimal,
    evaluate,
    finite_horizon,
    fraction_text,
    from_arrays,
    from_gymnasium,
    load,
    policy_iteration,
    solve,
    value_iteration,
)
from tests.engine.support import distance

both = pytest.mark.parametrize("exact", [True, False])


def assert_solves(model, gamma, exact, expected):
    solution = solve(model, gamma, exact)
    assert solution.certified
    assert distance(expected, solution.values) <= solution.error_bound <= (0 if exact else 1e-6)
    return solution


def stay_or_exit(stay):
    return MDP.from_outcomes([("s", "exit", "end", 1, -5), ("s", "stay", "s", 1, stay)], ["end"])


@both
def test_a_span_stop_is_corrected(exact):
    model = from_arrays([[[0.9, 0.1], [0.1, 0.9]]], [2, 1], axes="ast")
    assert_solves(model, 0.99, exact, {"0": "7925/52", "1": "7675/52"})


@both
@pytest.mark.parametrize("horizon", [10**3, 10**6, 10**12, 10**30])
def test_no_silent_cap_on_rounds(exact, horizon):
    model, gamma = MDP.from_outcomes([("s", "a", "s", 1, 1)]), 1 - Fraction(1, horizon)
    if exact or horizon < 2**53:
        assert_solves(model, gamma, exact, {"s": horizon})
    else:
        assert solve(model, gamma, exact).values["s"] == pytest.approx(horizon, rel=1e-15)
        with pytest.raises(InputError, match="misses the tolerance"):
            solve(model, gamma, exact, tolerance=1e-6)


@pytest.mark.parametrize("name", ["Taxi-v4", "FrozenLake8x8-v1"])
def test_float_policy_iteration_stops_among_ties(name):
    model = from_gymnasium(gymnasium.make(name), gamma=0.99)
    *_, last = policy_iteration(model, exact=False)
    assert last.stable and last.k < 40
    assert distance(last.values, solve(model).values) < 1e-9


@both
def test_terminated_flags_end_the_episode(exact):
    assert max(solve(from_gymnasium(gymnasium.make("Taxi-v4")), 0.99, exact).values.values()) == pytest.approx(20)


@both
def test_the_gambler_keeps_both_stakes(exact):
    assert assert_solves(load("gambler"), 1, exact, {"3": "32/125"}).optimal_actions["3"] == ("stake 1", "stake 3")


@both
def test_waiting_ties_but_the_policy_bets(exact):
    rows = [("s", "wait", "s", 1, 0), ("s", "bet", "end", 0.4, 1), ("s", "bet", "end", 0.6, 0)]
    model = MDP.from_outcomes(rows, ["end"])
    solution = assert_solves(model, 1, exact, {"s": "2/5"})
    assert (solution.policy, solution.optimal_actions) == ({"s": "bet"}, {"s": ("wait", "bet")})
    assert check_optimal(model, 1, {"s": 0.4}, {"s": "wait"})["ends"].fails_in == ("s",)
    assert check_optimal(model, 1, {"s": 1})["ends"].fails_in == ("s",)


@both
def test_a_costly_loop_is_left(exact):
    assert assert_solves(stay_or_exit(-1), 1, exact, {"s": -5}).policy == {"s": "exit"}


@both
def test_a_free_loop_beats_a_loss(exact):
    assert assert_solves(stay_or_exit(0), 1, exact, {"s": 0}).policy == {"s": "stay"}
    assert [each.values["s"] for each in policy_iteration(stay_or_exit(0), 1, "exit", exact=exact)] == [-5, 0]
    verdict = check_optimal(stay_or_exit(0), 1, {"s": -5}, "exit")
    assert [each.name for each in verdict.conditions if not each.holds] == ["free loops"]


@both
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("b", "on", "b", 1, 1)], "loop through “b” for ever, gaining"),
        ([("b", "on", "b", 1, "1e-400")], "loop through “b” for ever, gaining"),
        ([("b", "on", "c", 1, 1), ("c", "on", "b", 1, -1)], "loop through “b” for ever, with a total that never"),
        ([("c", "on", "d", 1, 2), ("d", "on", "c", 1, -1)], "loop through “c” for ever, gaining"),
        ([("c", "on", "d", 1, 1), ("d", "on", "c", 1, -1)], "loop through “c” for ever, with a total that never"),
    ],
)
def test_an_endless_total_is_refused_with_its_loop(exact, rows, message):
    model = MDP.from_outcomes([("a", "on", "b", 1, 0), ("b", "exit", "end", 1, 0), *rows], ["end"])
    with pytest.raises(InputError, match=message):
        solve(model, 1, exact)
    assert finite_horizon(model, 1, 3, exact=exact).values["end"] == 0


@both
def test_a_fair_gamble_is_a_free_loop(exact):
    rows = [("s", "toss", "s", 0.1, 0.9), ("s", "toss", "s", 0.3, -0.3), ("s", "toss", "s", 0.6, 0)]
    assert_solves(MDP.from_outcomes(rows), 1, exact, {"s": 0})


@both
def test_the_span_counts_the_terminal_state(exact):
    model = MDP.from_outcomes([("s", "a", "s", 0.5, 1), ("s", "a", "end", 0.5, 1)], ["end"])
    assert assert_solves(model, 0.9, exact, {"s": "20/11"}).values["end"] == 0


@both
def test_tenths_and_float_thirds_add_up(exact):
    tenths = MDP.from_outcomes([("s", "a", "s", 0.1, 1)] * 10)
    assert_solves(tenths, 0.5, exact, {"s": 2})
    assert not tenths.notes
    lake = from_gymnasium(gymnasium.make("FrozenLake-v1"))
    assert {outcome.probability for outcome in lake.outcomes("9", "0")} == {Fraction(1, 3)}
    assert "1/3" in str(lake.notes[0])
    assert_solves(lake, 1, exact, {"0": "14/17"})


def test_three_times_033_is_refused():
    with pytest.raises(InputError, match=r"“a” in “s” add up to 0\.99, not 1\.\n.*1/3, 1/3, 1/3"):
        MDP.from_outcomes([("s", "a", "s", 0.33, 1)] * 3)


def test_unavailable_actions_are_left_out():
    transitions = np.array([[[1, 0], [0, 0]], [[0, 1], [1, 0]]])
    model = from_arrays(transitions, [[1, 99], [-np.inf, 2]], axes="sat")
    assert [model.actions(state) for state in model.states] == [("0",), ("1",)]
    assert solve(model, 0.5).values == {0: 2, 1: 3}
    with pytest.raises(InputError, match="“1” has no action"):
        from_arrays(transitions, [[1, 0], [-np.inf, -np.inf]], axes="sat")


@both
def test_repeated_outcomes_add(exact):
    table = {0: {0: [(1 / 3, 0, 0, False), (1 / 3, 0, 0, False), (1 / 3, 0, 1, True)]}}
    assert_solves(from_gymnasium(table), 0.9, exact, {"0": "5/6"})


def test_the_caller_names_the_axes():
    transitions = [[[1, 0], [1, 0]], [[0, 1], [0, 1]]]
    with pytest.raises(TypeError, match="axes"):
        from_arrays(transitions, [0, 1])
    assert solve(from_arrays(transitions, [0, 1], axes="sat"), 0.5).values == {0: 0, 1: 2}
    assert solve(from_arrays(transitions, [0, 1], axes="ast"), 0.5).values == {0: 1, 1: 2}


def test_a_sparse_model_stays_sparse():
    size = 5000
    stay, move = scipy.sparse.eye_array(size), scipy.sparse.eye_array(size).tocsr()[(np.arange(size) + 1) % size]
    tracemalloc.start()
    solution = solve(from_arrays([stay, move], np.arange(size) % 2, axes="ast"), 0.9, exact=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [solution.values["0"], solution.values["1"]] == pytest.approx([9, 10])
    assert peak < 10_000_000


def test_long_fractions_print():
    *_, last = value_iteration(load("camp-mine"), "999/1000", rounds=1200)
    limit = sys.get_int_max_str_digits()
    top, bottom = fraction_text(last.values["camp"]).split("/")
    assert len(bottom) > 4300 and int(top[-50:]) == last.values["camp"].numerator % 10**50
    assert "camp" in repr(last) and "camp" in last._repr_html_()
    assert sys.get_int_max_str_digits() == limit


def test_a_gap_that_floats_cannot_see():
    model = MDP.from_outcomes([("s", "a", "s", 1, 1), ("s", "b", "s", 1, "1." + "0" * 40 + "1")])
    assert solve(model, 0.9).optimal_actions == {"s": ("b",)}


def test_gaps_far_below_float_precision_take_few_exact_evaluations():
    gamma, shares = Fraction(1, 10), []
    solution = solve(Grid(("." * 199 + "G",)).to_mdp(), gamma, progress=shares.append)
    assert solution.values["s0"] == 10 * gamma**198 - sum(gamma**step for step in range(198))
    assert sum(share >= 0.5 for share in shares) < 25


def test_a_model_too_large_for_fractions_is_refused():
    model = Grid(("." * 69 + "G", *["." * 70] * 69), slip=0.2).to_mdp()
    with pytest.raises(InputError, match=r"too large to solve exactly(.|\n)*--float"):
        evaluate(model, 0.9, "uniform", exact=True)
