"""Runs one library's Q-learning for benchmarks/learning.py, and prints its seconds and steps."""

import json
import sys
import time

import gymnasium
import numpy as np

library, name, episodes, gamma, step_size, epsilon, max_steps = json.loads(sys.argv[1])


class Counting(gymnasium.Wrapper):
    steps = 0

    def step(self, action):
        self.steps += 1
        return self.env.step(action)


environment = Counting(gymnasium.make(name, max_episode_steps=max_steps))
environment.reset(seed=0)
np.random.seed(0)


def bettermdptools():
    from bettermdptools.algorithms.rl import RL

    constant = {"init_alpha": step_size, "min_alpha": step_size, "init_epsilon": epsilon, "min_epsilon": epsilon}
    return lambda: RL(environment).q_learning(gamma=gamma, n_episodes=episodes, **constant)


def mushroom_rl():
    from mushroom_rl.algorithms.value import QLearning
    from mushroom_rl.core import Core, Environment, MDPInfo
    from mushroom_rl.policy import EpsGreedy
    from mushroom_rl.utils.parameters import Parameter
    from mushroom_rl.utils.spaces import Discrete

    class Adapter(Environment):
        """The library's own adapter is for the retired package `gym`."""

        def reset(self, state=None):
            return np.array([environment.reset()[0]])

        def step(self, action):
            observation, reward, terminated, _, info = environment.step(action[0])
            return np.array([observation]), reward, terminated, info

    spaces = Discrete(environment.observation_space.n), Discrete(environment.action_space.n)
    adapter = Adapter(MDPInfo(*spaces, gamma, max_steps))
    agent = QLearning(adapter.info, EpsGreedy(Parameter(epsilon)), Parameter(step_size))
    return lambda: Core(agent, adapter).learn(n_episodes=episodes, n_steps_per_fit=1, quiet=True)


learn = {"bettermdptools": bettermdptools, "mushroom_rl": mushroom_rl}[library]()
begin = time.perf_counter()
learn()
print(json.dumps([time.perf_counter() - begin, environment.steps]))
