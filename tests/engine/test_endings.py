"""Where a process ends: absorbing states in arrays, and the goals of Storm's questions."""

import math
from fractions import Fraction
from random import Random

import pytest
import stormpy

import bellmanlab as bl

WAITING = [[[0.5, 0.5], [1, 0]], [[0, 1], [0, 1]]], [[-1, -1], [0, 0]]  # The first action takes two steps on average.


@pytest.mark.parametrize("exact", [True, False])
def test_an_absorbing_state_that_pays_nothing_is_an_ending(exact):
    model = bl.from_arrays(*WAITING, axes="sat")
    solution = bl.solve(model, 1, exact, must_arrive=True)
    assert (solution.values, solution.policy) == ({0: -2, 1: 0}, {0: 0, 1: 0})
    assert bl.check_optimal(model, 1, [-2, 0], must_arrive=True)


def test_a_flow_leaves_at_an_absorbing_state_and_spends_nothing_there():
    flow = bl.solve_budget(bl.from_arrays(*WAITING, axes="sat"), 1, {0: 2, 1: 0}, start=0)
    assert (flow.objective, flow.spent) == (-2, {0: 2, 1: 0})


def test_an_episode_ends_at_an_absorbing_state():
    model = bl.from_arrays(*WAITING, axes="sat", gamma=1)
    *_, learned = bl.learning.q_learning(model, episodes=200)
    assert bl.evaluate(model, 1, learned.policy).values[0] == -2
    *_, estimated = bl.learning.monte_carlo(model, 1, bl.solve(model).policy, episodes=2000)
    assert estimated.values[0] == pytest.approx(-2, abs=0.15)


def test_beside_a_terminal_state_an_absorbing_one_is_a_trap():
    model = bl.from_arrays([[0, 0.5, 0.5], [0, 1, 0], [0, 0, 1]], [-1, 0, 0], axes="sat", terminal=[2])
    assert bl.solve(model, 1, must_arrive=True).dead_ends == (0, 1)


def test_arriving_needs_somewhere_to_arrive():
    with pytest.raises(bl.InputError, match="no terminal state"):
        bl.solve(bl.from_arrays([[0.5, 0.5], [0, 1]], [-1, -1], axes="sat"), 1, must_arrive=True)


def random_program(seed, size=5):
    """A PRISM model in which free loops, and states that cannot reach the goal, are common."""
    draw, commands, rewards = Random(seed), [], []
    for state in range(size):
        for action in "ab"[: draw.randint(1, 2)]:
            one, other = draw.choices(range(size), k=2)
            commands.append(f"[{action}] s={state} -> 1/4:(s'={one}) + 3/4:(s'={draw.choice([one, other, size - 1])});")
            rewards.append(f"[{action}] s={state}: {draw.choice([0, 0, 1, 2])};")
    module = "\n".join([f"mdp module m s:[0..{size - 1}];", *commands, "endmodule"])
    return "\n".join([module, f'label "goal" = s={size - 1};', 'rewards "r"', *rewards, "endrewards"])


@pytest.mark.parametrize("direction", ["min", "max"])
def test_storms_questions_get_storms_answers(direction, tmp_path):
    kinds = set()
    for seed in range(25):
        (file := tmp_path / "m.nm").write_text(random_program(seed))
        built = stormpy.build_model[stormpy.Rational](stormpy.parse_prism_program(str(file)))

        def storms(question, built=built):
            answer = stormpy.model_checking(built, stormpy.parse_properties(question)[0])
            return [str(answer.get_value(state)) for state in range(built.nr_states)]

        reach = bl.from_storm(built, goal="goal", minimise=direction == "min")
        total = bl.from_storm(built, reward="r", goal="goal", minimise=direction == "min")
        for question, values in (
            (f'P{direction}=? [F "goal"]', bl.solve(reach, 1).values),
            *((f'P{direction}=? [F<={k} "goal"]', bl.finite_horizon(reach, 1, k).values) for k in (0, 1, 3)),
        ):
            assert [str(values[state]) for state in range(built.nr_states)] == storms(question)
        # In fractions Storm has no infinity, so its chance of arriving says where the total is infinite.
        arrives = storms(f'P{"max" if direction == "min" else "min"}=? [F "goal"]')
        totals = storms(f'R{direction}=? [F "goal"]')
        expected = [Fraction(each) if sure == "1" else math.inf for each, sure in zip(totals, arrives, strict=True)]
        solution = bl.solve(total, 1)
        assert list(solution.values.values()) == expected
        assert list(bl.solve(total, 1, exact=False).values.values()) == pytest.approx(expected)
        own = bl.evaluate(total, 1, solution.policy).values.values()
        assert [math.inf if each is None else each for each in own] == expected
        assert all(solution.q[state][action] == solution.values[state] for state, action in solution.policy.items())
        kinds |= {each == math.inf for each in expected if each}
        assert bl.evaluate(reach, 1, "uniform", horizon=0).values == bl.finite_horizon(reach, 1, 0).values
        assert not any(bl.evaluate_quantities(reach, 1, "uniform", {"n": {0: 1}}, horizon=0)["n"].values.values())
        for write, name in (bl.to_toml, "m.toml"), (bl.to_csv, "m.csv"):
            at_once = bl.finite_horizon(bl.read_model(write(reach), name), 1, 0).values
            goals = built.labeling.get_states("goal")
            assert all(at_once[state] == goals.get(state) for state in range(built.nr_states))
            try:
                again = bl.solve(bl.read_model(write(total), name), 1).values
            except bl.InputError as refusal:
                assert "miss the goal" in str(refusal) or math.inf in expected
            else:
                assert [again[state] for state in range(built.nr_states)] == expected
                kinds.add("written")
    assert kinds == {True, False, "written"}


def test_a_quantity_is_not_counted_in_an_absorbing_state_by_guesswork():
    arrays = [[[0.5, 0.5]], [[0, 1]]], [7, 0]
    with pytest.raises(bl.InputError, match="not declared terminal"):
        bl.evaluate_quantities(bl.from_arrays(*arrays, axes="sat"), 1, "uniform", {"years": 1}, horizon=9)
    declared = bl.from_arrays(*arrays, axes="sat", terminal=[1])
    assert bl.evaluate_quantities(declared, 1, "uniform", {"years": 1})["years"].values[0] == 2
