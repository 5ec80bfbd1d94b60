"""The models that the engine's benchmark solves."""

import random
from fractions import Fraction
from typing import Any

import gymnasium
import numpy as np
import scipy.sparse

from bellmanlab import MDP, Grid, from_arrays, from_gymnasium

ACTIONS, SUCCESSORS = 4, 5


def random_exact(states: int, seed: int) -> MDP:
    draw = random.Random(seed)
    outcomes = []
    for state in range(states):
        for action in range(ACTIONS):
            weights, reward = [draw.randint(1, 9) for _ in range(SUCCESSORS)], draw.randint(-10, 10)
            for target, weight in zip(draw.sample(range(states), SUCCESSORS), weights, strict=True):
                outcomes.append((state, action, target, Fraction(weight, sum(weights)), reward))
    return MDP.from_outcomes(outcomes, gamma="0.95")


def random_arrays(states: int, seed: int) -> tuple[scipy.sparse.csr_array, np.ndarray]:
    draw = np.random.default_rng(seed)
    rows = states * ACTIONS
    chances = draw.dirichlet(np.ones(SUCCESSORS), rows).ravel()
    layout = chances, draw.integers(states, size=rows * SUCCESSORS), np.arange(rows + 1) * SUCCESSORS
    return scipy.sparse.csr_array(layout, shape=(rows, states)), draw.uniform(0, 20, (states, ACTIONS))


def random_float(states: int, seed: int, gamma: str) -> MDP:
    return from_arrays(*random_arrays(states, seed), axes="sat", gamma=gamma)


def grid(side: int, slip: str, gamma: str, walls: float = 0, seed: int = 0) -> MDP:
    """The goal is at the top right. With walls, they and the goal are anywhere."""
    draw = random.Random(seed)
    cells = ["#" if draw.random() < walls else "." for _ in range(side * side)]
    cells[draw.randrange(len(cells)) if walls else side - 1] = "G"
    rows = tuple("".join(cells[row * side : (row + 1) * side]) for row in range(side))
    return Grid(rows, slip=slip).to_mdp(gamma=gamma)


def forest(ages: int) -> MDP:
    oldest = ages - 1
    outcomes = []
    for age in range(ages):
        standing = 4 * (age == oldest)
        outcomes += [(age, "wait", 0, "0.1", standing), (age, "wait", min(age + 1, oldest), "0.9", standing)]
        outcomes.append((age, "cut", 0, 1, 2 if age == oldest else min(age, 1)))
    return MDP.from_outcomes(outcomes, gamma="0.95")


def toy_text(name: str) -> MDP:
    newest = max(key for key in gymnasium.registry if key.startswith(f"{name}-v"))
    return from_gymnasium(gymnasium.make(newest), gamma="0.99")


def gambler(goal: int) -> MDP:
    """A stake of 0 is allowed, so every state has a loop that pays nothing."""
    outcomes = [
        (capital, stake, after, chance, int(after == goal))
        for capital in range(1, goal)
        for stake in range(min(capital, goal - capital) + 1)
        for after, chance in ((capital + stake, 0.4), (capital - stake, 0.6))
    ]
    return MDP.from_outcomes(outcomes, [0, goal], states=range(goal + 1), gamma=1)


def admission(places: int) -> MDP:
    """A queue near its capacity: admitting a customer pays 100, and each empty place pays 1/10 a step."""
    outcomes = []
    for waiting in range(places):
        for action, longer in (("admit", min(waiting + 1, places - 1)), ("refuse", waiting)):
            reward = 100 * (longer > waiting) + Fraction(places - waiting, 10)
            outcomes += [(waiting, action, longer, "0.48", reward)]
            outcomes += [(waiting, action, max(waiting - 1, 0), "0.52", Fraction(places - waiting, 10))]
    return MDP.from_outcomes(outcomes)


# The rest are arrays as an economist holds them: transitions, rewards and the discount.
Arrays = tuple[Any, np.ndarray, float]


def _log_utility(consumed: np.ndarray) -> np.ndarray:
    return np.log(consumed, where=consumed > 0, out=np.full(consumed.shape, -np.inf))


def growth(points: int = 500) -> Arrays:
    capital = np.linspace(1e-6, 2, points)
    transitions = scipy.sparse.kron(np.ones((points, 1)), scipy.sparse.eye(points)).tocsr()
    return transitions, _log_utility(capital[:, None] ** 0.65 - capital), 0.95


def aiyagari(points: int = 200) -> Arrays:
    income, moves, assets = np.array([0.1, 1]), np.array([[0.9, 0.1], [0.1, 0.9]]), np.linspace(1e-10, 18, points)
    consumed = 0.956 * income[:, None] + 1.03 * assets[:, None, None] - assets
    by_income = scipy.sparse.vstack([scipy.sparse.kron(scipy.sparse.eye(points), moves[[level]]) for level in range(2)])
    transitions = scipy.sparse.kron(np.ones((points, 1)), by_income).tocsr()
    return transitions, _log_utility(consumed).reshape(2 * points, points), 0.96


def queue(places: int = 20_000) -> Arrays:
    waiting = np.arange(places)
    shorter, longer = np.maximum(waiting - 1, 0), np.minimum(waiting + 1, places - 1)
    rows = np.concatenate([2 * waiting, 2 * waiting, 2 * waiting + 1, 2 * waiting + 1])
    columns = np.concatenate([waiting, shorter, longer, shorter])
    transitions = scipy.sparse.csr_matrix((np.repeat([0.4, 0.6] * 2, places), (rows, columns)))
    return transitions, np.column_stack([-waiting / places, 0.01 - waiting / places]), 0.99


def dense(states: int = 400) -> Arrays:
    draw = np.random.default_rng(0)
    weights = draw.random((states, 5, states))
    return weights / weights.sum(2, keepdims=True), draw.random((states, 5)), 0.95
