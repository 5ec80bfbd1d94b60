"""Seeded runs that release 0.2.0 also makes. They give each setting whose default has changed since."""

from fractions import Fraction
from functools import partial
from hashlib import sha256

import gymnasium
import numpy as np

from bellmanlab import Grid, learning

GRID = Grid(("...G", ".#.P", "S..."), step_reward=Fraction(-1, 30), slip=Fraction(1, 5)).to_mdp(gamma="0.97")
FALLING = {"epsilon": learning.exponential(1, "0.9"), "step_size": learning.polynomial("0.6")}
CONSTANT = {"epsilon": 0.2, "step_size": 0.5, "initial": 1, "max_steps": 9}
LEARNERS = {
    **{
        f"{name}, {kind}": partial(getattr(learning, name), **settings)
        for name in ("sarsa", "expected_sarsa", "q_learning", "double_q_learning")
        for kind, settings in [("falling", FALLING), ("constant", CONSTANT)]
    },
    "monte_carlo": partial(learning.monte_carlo, policy="uniform"),
    "monte_carlo, cut": partial(learning.monte_carlo, policy="uniform", every_visit=True, step_size="1/n", max_steps=4),
    "td": partial(learning.td, policy="uniform", max_steps=9),
    "n_step_td": partial(learning.n_step_td, policy="uniform", n=3),
    "td_lambda": partial(learning.td_lambda, policy="uniform", trace_decay="0.7"),
    "off_policy_monte_carlo": partial(learning.off_policy_monte_carlo, policy=None),
    "weighted": partial(learning.off_policy_monte_carlo, policy=None, weighted=True),
    "off_policy_td": partial(learning.off_policy_td, policy=None),
    "linear_td": partial(learning.linear_td, policy="uniform", features=None, step_size=learning.polynomial(1)),
    "reinforce": learning.reinforce,
}


def runs():
    lake = gymnasium.make("FrozenLake-v1", desc=["SFF", "FHF", "FGF"])
    found = {
        f"{name}, on {where}": partial(learner, source, "0.97", episodes=30, seed=7)
        for name, learner in LEARNERS.items()
        for where, source in [("a model", GRID), ("an environment", lake)]
    }
    replay = learning.Replay(learning.simulate(GRID, "uniform", episodes=5))
    return found | {
        "a replay": partial(learning.sarsa, replay, episodes=12, **CONSTANT),
        "fractions": partial(learning.expected_sarsa, GRID, episodes=4, exact=True, **CONSTANT),
        "tuples": partial(learning.q_learning, gymnasium.make("Blackjack-v1"), 1, episodes=30, **FALLING),
    }


def summary(run):
    """The steps in all, and a digest of every episode's reward and estimates, to the last bit."""
    steps, digest = 0, sha256()
    for episode in run:
        steps += episode.steps
        numbers = [episode.total_reward, *np.asarray(getattr(episode, "q", episode.values)).flat]
        digest.update(repr([float(number) + 0 for number in [*numbers, *getattr(episode, "weights", ())]]).encode())
    return f"{steps} steps, {digest.hexdigest()[:16]}"
