"""Learning from samples. Each learner is an iterator of episodes, and sees transitions but never the model's tables.

The methods are those of Sutton and Barto, *Reinforcement Learning*, 2nd edition, whose sections the docstrings cite.
"""

from bellmanlab.learning.control import double_q_learning, expected_sarsa, q_learning, sarsa
from bellmanlab.learning.off_policy import off_policy_monte_carlo, off_policy_td
from bellmanlab.learning.prediction import monte_carlo, n_step_td, simulate, td, td_lambda
from bellmanlab.learning.recorded import Replay, counted_model
from bellmanlab.learning.results import ControlEpisode, Episode, Moment, PredictionEpisode, Transition
from bellmanlab.learning.schedules import Schedule, exponential, linear, polynomial

__all__ = [
    "ControlEpisode", "Episode", "Moment", "PredictionEpisode", "Replay", "Schedule", "Transition", "counted_model",
    "double_q_learning", "expected_sarsa", "exponential", "linear", "monte_carlo", "n_step_td",
    "off_policy_monte_carlo", "off_policy_td", "polynomial", "q_learning", "sarsa", "simulate", "td", "td_lambda",
]  # fmt: skip
