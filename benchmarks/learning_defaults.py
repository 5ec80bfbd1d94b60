"""The exact loss of the policies that the learners' defaults find in Gymnasium's toy-text environments.

`python -m benchmarks.learning_defaults [EPISODES [SEEDS [ENVIRONMENT...]]]` prints the table of docs/performance.md.
Each learner plays the environment itself, and its last greedy policy is evaluated in the environment's model.
"""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

import gymnasium

from bellmanlab import MDP, evaluate, from_gymnasium, solve
from bellmanlab.learning import q_learning, sarsa
from benchmarks.learning_blackjack import blackjack
from benchmarks.timing import print_table

ENVIRONMENTS = [
    *("FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1"),
    *("CliffWalkingSlippery-v1", "Taxi-v4", "Blackjack-v1"),
]
GAMMA = 0.99
FIRST_SEED = 1000  # The defaults were chosen on other seeds.


def model_of(name: str) -> MDP:
    return blackjack() if name == "Blackjack-v1" else from_gymnasium(gymnasium.make(name))


def start_value(model: MDP, values: Any) -> float:
    assert model.start is not None
    return sum(float(probability) * values[state] for state, probability in model.start.items())


def value_of(model: MDP, gamma: float, policy: Any) -> float:
    """Return the value at the start of a policy that was learned in the model's environment."""
    observed = {state: policy[state[:3] if isinstance(state, tuple) else state] for state in solve(model, 0).policy}
    return start_value(model, evaluate(model, gamma, observed, exact=False).values)


def rows(episodes: int, seeds: int, names: Sequence[str]) -> Iterator[list[object]]:
    for name in names:
        model = model_of(name)
        optimum = start_value(model, solve(model, GAMMA, exact=False).values)
        row: list[object] = [name, f"{optimum:.3f}"]
        for learner in (q_learning, sarsa):
            losses = []
            for seed in range(FIRST_SEED, FIRST_SEED + seeds):
                (last,) = deque(learner(gymnasium.make(name), GAMMA, episodes=episodes, seed=seed), maxlen=1)
                losses.append(max(0, optimum - value_of(model, GAMMA, last.policy)))
            row += [f"{median(losses):.3f}", f"{max(losses):.3f}"]
        yield row


def main(episodes: int = 10_000, seeds: int = 10, names: Sequence[str] = ()) -> None:
    headings = ["Environment", "Optimum", "Q-learning: median loss", "Worst", "SARSA: median loss", "Worst"]
    print_table(headings, rows(episodes, seeds, names or ENVIRONMENTS))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]), names=sys.argv[3:])
