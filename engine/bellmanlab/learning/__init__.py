"""Learning from samples. Each learner is an iterator of episodes, and sees transitions but never the model's tables.

The methods are those of Sutton and Barto, *Reinforcement Learning*, 2nd edition, whose sections the docstrings cite.
`expected_update`, `policy_gradient` and `softmax_policy` are no learners: they read a model, and say what the learners
with features do on average.
"""

from bellmanlab.analysis.gradient import policy_gradient, softmax_policy
from bellmanlab.analysis.projection import ExpectedUpdate, expected_update
from bellmanlab.learning.approximation import linear_td, reinforce
from bellmanlab.learning.control import double_q_learning, expected_sarsa, monte_carlo_control, q_learning, sarsa
from bellmanlab.learning.off_policy import off_policy_monte_carlo, off_policy_td
from bellmanlab.learning.prediction import monte_carlo, n_step_td, simulate, td, td_lambda
from bellmanlab.learning.results import (
    ControlEpisode,
    Episode,
    LinearEpisode,
    Moment,
    PolicyEpisode,
    PredictionEpisode,
    Transition,
)
from bellmanlab.learning.schedules import Schedule, exponential, linear, polynomial
from bellmanlab.learning.sources.recorded import Replay, counted_model

__all__ = [
    "ControlEpisode",
    "Episode",
    "ExpectedUpdate",
    "LinearEpisode",
    "Moment",
    "PolicyEpisode",
    "PredictionEpisode",
    "Replay",
    "Schedule",
    "Transition",
    "counted_model",
    "double_q_learning",
    "expected_sarsa",
    "expected_update",
    "exponential",
    "linear",
    "linear_td",
    "monte_carlo",
    "monte_carlo_control",
    "n_step_td",
    "off_policy_monte_carlo",
    "off_policy_td",
    "policy_gradient",
    "polynomial",
    "q_learning",
    "reinforce",
    "sarsa",
    "simulate",
    "softmax_policy",
    "td",
    "td_lambda",
]  # fmt: skip
