"""Larger models in floats, with and without SciPy, against QuantEcon, HiGHS and exact answers."""

import subprocess
import sys
from fractions import Fraction

import gymnasium
import numpy as np
import pytest
import scipy.sparse
from quantecon.markov import DiscreteDP
from scipy.optimize import linprog
from scipy.sparse.csgraph import dijkstra

from bellmanlab import MDP, Grid, InputError, evaluate, from_arrays, from_gymnasium, load, solve
from bellmanlab.model import optional
from bellmanlab.model.graph import Graph
from bellmanlab.solvers import precision
from tests.engine.support import distance


@pytest.fixture(params=["SciPy", "NumPy alone"])
def floats_only(request, monkeypatch):
    """With no exact solver to fall back on."""
    monkeypatch.setattr(precision, "RESCUE_STATES", 0)
    if request.param != "SciPy":
        monkeypatch.setattr(optional, "has_scipy", lambda: False)


def random_arrays(states, actions, successors, seed=0):
    draw = np.random.default_rng(seed)
    rows = states * actions
    counts = draw.choice(successors, rows)
    chances = np.concatenate([draw.dirichlet(np.ones(count)) for count in counts])
    layout = chances, draw.integers(states, size=counts.sum()), np.append(0, counts.cumsum())
    return scipy.sparse.csr_array(layout, shape=(rows, states)), draw.normal(size=(states, actions))


def open_grid(side, **settings):
    return Grid((*["." * side] * (side - 1), "G" + "." * (side - 1)), **settings).to_mdp()


@pytest.mark.parametrize(
    ("states", "actions", "successors", "gamma"),
    [
        (30, 3, [4], 0.9),
        (400, 20, [1, 2], 0.99),
        (2500, 4, [5], 0.95),
        (2500, 2, [1] * 9 + [30], 0.99),
        (300, 1, [1], 0.9999),
    ],
)
def test_quantecon_agrees(floats_only, states, actions, successors, gamma):
    matrix, rewards = random_arrays(states, actions, successors)
    pairs = np.divmod(np.arange(states * actions), actions)
    peer = DiscreteDP(rewards.ravel(), matrix, gamma, *pairs).solve("mpi", epsilon=1e-7, k=200, max_iter=10**5)
    solution = solve(from_arrays(matrix, rewards, axes="sat"), gamma, exact=False)
    assert np.abs(solution.values.array - peer.v).max() <= solution.error_bound + 1e-7 <= 1.1e-6


def test_highs_agrees():
    matrix, rewards = random_arrays(60, 3, [4])
    peer = linprog(np.ones(60), 0.9 * matrix - np.eye(60).repeat(3, axis=0), -rewards.ravel(), bounds=(None, None))
    assert solve(from_arrays(matrix, rewards, axes="sat"), 0.9, False).values.array == pytest.approx(peer.x, abs=1e-6)


@pytest.mark.parametrize("gamma", [0, 0.9, 0.9999, 1])
def test_a_large_grid_matches_its_closed_form(floats_only, gamma):
    side = 100 if gamma < 1 else 40
    moves = np.add(*np.divmod(np.arange(side * side), side))
    by_moves = [0, *(10 * gamma**k - sum(gamma**t for t in range(k)) for k in range(2 * side))]
    solution = solve(open_grid(side), gamma, exact=False)
    assert np.abs(solution.values.array - np.take(by_moves, moves)).max() < 1e-6


@pytest.mark.parametrize("gamma", [0.95, 1])
@pytest.mark.parametrize(
    "model",
    [
        open_grid(16, slip=0.2),
        Grid(("....#.G", ".P..#..", "....P..", "S.#...."), step_reward=0, slip="2/3").to_mdp(),
        Grid(("..#.", "P.#."), step_reward=0, slip=0.1).to_mdp(),
        from_gymnasium(gymnasium.make("FrozenLake8x8-v1")),
        from_gymnasium(gymnasium.make("CliffWalking-v1")),
        *map(load, ["aima-4x3", "gambler", "frozen-lake"]),
    ],
)
def test_the_bound_covers_the_true_error(floats_only, model, gamma):
    floats = solve(model, gamma, exact=False, tolerance=1e-8)
    assert distance(floats.values, solve(model, gamma).values) <= floats.error_bound <= 1e-8
    assert distance(floats.values, evaluate(model, gamma, floats.policy).values) <= floats.error_bound


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_large_evaluations_solve_their_equations(floats_only, gamma):
    assert evaluate(open_grid(50, slip=0.2), gamma, "uniform", exact=False).residual < 1e-9


def test_a_long_corridor_takes_the_known_number_of_steps(floats_only):
    """A fair walk from k, between exits at 0 and n, lasts k(n − k) steps."""
    size = 1201
    rows = [(k, "walk", k + step, 0.5, -1) for k in range(1, size) for step in (-1, 1)]
    solution = solve(MDP.from_outcomes(rows, [0, size], states=range(size + 1)), 1, exact=False)
    assert distance({k: -k * (size - k) for k in range(size)}, solution.values) <= solution.error_bound < 1e-2


def test_a_common_part_of_the_values_adds_no_rounding(floats_only):
    model, gamma = load("sutton-barto"), "0.99999"
    floats = solve(model, gamma, exact=False, tolerance=1e-5)
    assert distance(floats.values, solve(model, gamma).values) <= floats.error_bound <= 1e-5


def test_a_tolerance_below_rounding_is_refused(floats_only):
    with pytest.raises(InputError, match="misses the tolerance 1e-15"):
        solve(load("camp-mine"), exact=False, tolerance=1e-15)


def test_a_small_model_is_rounded_from_its_exact_answer_when_floats_fall_short():
    solution = solve(load("camp-mine"), exact=False, tolerance=1e-15)
    assert solution.values == {"camp": 90 / 11, "mine": 140 / 11}
    assert distance(solution.values, {"camp": Fraction(90, 11), "mine": Fraction(140, 11)}) <= solution.error_bound


def test_computed_probabilities_are_solved_in_floats_unless_one_insists():
    model = from_arrays(*random_arrays(20, 2, [5]), axes="sat")
    floats, exact = solve(model, 0.9), solve(model, 0.9, exact=True)
    assert (floats.exact, exact.exact) == (False, True)
    assert distance(floats.values, exact.values) <= floats.error_bound


def test_huge_and_tiny_rewards():
    for size in ("1e200", "1e-400"):
        model = MDP.from_outcomes([("s", "a", "s", 1, 0), ("s", "b", "s", 1, size)])
        assert solve(model, 0.9).values["s"] == 10 * Fraction(size)


@pytest.mark.parametrize(("exact", "gamma"), [(True, 0.9), (False, 0.9), (True, 1), (False, 1)])
def test_progress_rises_to_one(exact, gamma):
    shares = []
    solve(open_grid(15, slip=0.2), gamma, exact, progress=shares.append)
    assert len(shares) > 1 and shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1


def test_small_models_import_nothing_heavy():
    code = (
        "import sys, bellmanlab as b; assert 'numpy' not in sys.modules\n"
        "for name in ('camp-mine', 'aima-4x3'):\n"
        "    m = b.load(name); b.solve(m); b.solve(m, exact=False); b.read_model(b.to_csv(m), 'a.csv')\n"
        "print(sorted({'scipy', 'sympy', 'numpy.ma', 'numpy.random', 'logging', 'statistics'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_distances_in_a_large_graph_are_those_of_dijkstra():
    draw, size = np.random.default_rng(3), 2000
    sources, targets = np.sort(draw.integers(size, size=2600)), draw.integers(size, size=2600)
    goal = draw.random(size) < 0.01
    backwards = scipy.sparse.csr_array((np.ones(2600), (targets, sources)), shape=(size, size))
    expected = dijkstra(backwards, indices=np.flatnonzero(goal), unweighted=True, min_only=True)
    assert expected[np.isfinite(expected)].max() > 8
    assert (Graph(sources, targets, size).distances(goal) == np.where(np.isinf(expected), -1, expected)).all()
