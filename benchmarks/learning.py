"""Q-learning on Taxi and on the cliff, beside the usual loop over Gymnasium and two libraries.

The libraries need PyTorch and an older NumPy, so they have an environment of their own: install
benchmarks/learning_peers.txt in it, and name its Python in the variable LEARNING_PEERS.
"""

import json
import os
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from bellmanlab import from_gymnasium
from bellmanlab.learning import q_learning
from benchmarks.timing import Timed, medians, print_table, timed

ENVIRONMENTS = {"Taxi-v4": 3000, "CliffWalking-v1": 3000}  # and their episodes
GAMMA, STEP_SIZE, EPSILON, MAX_STEPS = 0.99, 0.5, 0.1, 200


def make(name: str) -> gymnasium.Env[Any, Any]:
    return gymnasium.make(name, max_episode_steps=MAX_STEPS)


def usual_loop(environment: gymnasium.Env[Any, Any], episodes: int) -> int:
    """As tutorials write it. Each contender returns the number of steps that it took."""
    random, steps = np.random.default_rng(0), 0
    q = np.zeros((environment.observation_space.n, environment.action_space.n))
    environment.reset(seed=0)
    for _ in range(episodes):
        (state, _), over = environment.reset(), False
        while not over:
            action = environment.action_space.sample() if random.random() < EPSILON else np.argmax(q[state])
            next_state, reward, terminated, truncated, _ = environment.step(action)
            target = reward + GAMMA * (not terminated) * np.max(q[next_state])
            q[state, action] += STEP_SIZE * (target - q[state, action])
            state, over, steps = next_state, terminated or truncated, steps + 1
    return steps


def ours(source: Any, episodes: int) -> int:
    settings = {"step_size": STEP_SIZE, "epsilon": EPSILON, "max_steps": MAX_STEPS}
    run = q_learning(source, GAMMA, episodes=episodes, action_mask=False, **settings)  # The others use no mask.
    return sum(episode.steps for episode in run)


def peer(library: str, name: str, episodes: int) -> Timed:
    """The library times itself, so that its imports are left out."""
    script = Path(__file__).with_name("learning_peers.py")
    settings = json.dumps([library, name, episodes, GAMMA, STEP_SIZE, EPSILON, MAX_STEPS])
    output = subprocess.run([os.environ["LEARNING_PEERS"], script, settings], check=True, capture_output=True).stdout
    return Timed(*json.loads(output.splitlines()[-1]))


def speeds(name: str, episodes: int, repeats: int) -> Iterator[list[object]]:
    environment = make(name)
    model = from_gymnasium(environment)  # Like making the environment, this is not timed.
    contenders: dict[str, Callable[[], Timed]] = {
        "Bellman Lab, given the environment": partial(timed, lambda: ours(environment, episodes)),
        "Bellman Lab, given `from_gymnasium` of it": partial(timed, lambda: ours(model, episodes)),
        "NumPy loop over Gymnasium": partial(timed, lambda: usual_loop(environment, episodes)),
        "bettermdptools": partial(peer, "bettermdptools", name, episodes),
        "MushroomRL": partial(peer, "mushroom_rl", name, episodes),
    }
    results = medians(*contenders.values(), repeats=repeats, patience=10)
    rates = [result.result / result.seconds for result in results]
    for label, result, rate in zip(contenders, results, rates, strict=True):
        yield [name, label, f"{result.result:,}", f"{result.seconds:.3g} s", f"{rate:,.0f}", f"{rate / rates[2]:.1f}"]


def peak_memory(episodes: int) -> str:
    model = from_gymnasium(make("Taxi-v4"))
    tracemalloc.start()
    ours(model, episodes)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{peak / 1e6:.2f} MB"


def main(stage: object = None, scale: float = 1, repeats: int = 5) -> None:
    if "LEARNING_PEERS" not in os.environ:
        sys.exit(__doc__)
    print_table(
        ["Environment", "Q-learning", "Steps", "Time", "Steps a second", "Times the NumPy loop"],
        (row for name, episodes in ENVIRONMENTS.items() for row in speeds(name, round(episodes * scale), repeats)),
    )
    sizes = [round(episodes * scale) for episodes in (3000, 30_000)]
    print_table(["Episodes of Taxi", "Peak memory"], ([f"{size:,}", peak_memory(size)] for size in sizes))


if __name__ == "__main__":
    main()
