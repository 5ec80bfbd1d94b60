"""The settings of an experiment in learning. `CONTROLS` has one for each field of `Experiment` after the discount."""

from fractions import Fraction

from bellmanlab import MDP
from bellmanlab.labs import Choice, Control, Hidden, Number, PerState, Switch, Text

LONGEST = 1000  # steps in an episode, by default
NEGLIGIBLE = 0.001

PREDICTORS = {
    "td": Text("TD(0)"),
    "monte_carlo": Text("Monte Carlo"),
    "every_visit": Text("Every-visit Monte Carlo"),
    "n_step": Text("n-step TD"),
    "td_lambda": Text("TD(λ)"),
}
LEARNERS = {
    "sarsa": Text("SARSA"),
    "expected_sarsa": Text("Expected SARSA"),
    "q_learning": Text("Q-learning"),
    "double_q_learning": Text("Double Q-learning"),
}
NAMES = PREDICTORS | LEARNERS
_NONE = {"none": Text("Nothing")}
_STEPPED = {name: NAMES[name] for name in ("td", "sarsa", "expected_sarsa", "q_learning")}
_POLICIES = {"optimal": Text("Optimal"), "exploring": Text("Optimal, exploring"), "uniform": Text("Uniform")}
_SCHEDULES = {"constant": Text("Constant"), "average": Text("1/n"), "slow": Text("1/n^0.6")}


def _usual_length(model: MDP) -> int:
    """Where episodes never end by themselves, long enough for the discount to make the rest negligible."""
    if model.terminal:
        return LONGEST
    gamma = float(model.gamma or Fraction(9, 10))
    return next((steps for steps in range(10, 200, 10) if gamma**steps < NEGLIGIBLE), 200)


CONTROLS: dict[str, Control] = {
    "stepped": Choice(Text("Learner"), _STEPPED, default="q_learning"),
    "predictor": Choice(Text("Learner"), PREDICTORS, default="td"),
    "other_predictor": Choice(Text("Compared with"), PREDICTORS | _NONE, default="monte_carlo"),
    "learner": Choice(Text("Learner"), LEARNERS, default="sarsa"),
    "other_learner": Choice(Text("Compared with"), LEARNERS | _NONE, default="q_learning"),
    "n": Number(Text("Rewards in a target $n$"), 1, 100, slider=(1, 20), kind=int, default=4),
    "trace_decay": Number(Text(r"Trace decay $\lambda$"), 0, 1, default="0.5"),
    "policy": Choice(Text("Policy to evaluate"), _POLICIES, default="exploring"),
    "epsilon": Number(
        Text(r"Exploration $\varepsilon$"), 0, 1, default="0.1", help=Text("The chance of a random action.")
    ),
    "fade": Switch(Text(r"Let $\varepsilon$ fall to 0"), default=False),
    "schedule": Choice(
        Text("Step sizes"), _SCHEDULES, default="constant", help=Text("n counts the updates of one estimate.")
    ),
    "step_size": Number(Text(r"Step size $\alpha$"), 0, 1, default="0.1"),
    "episodes": Number(Text("Episodes"), 1, 1_000_000, step=10, slider=(10, 1000), kind=int, default=100),
    "runs": Number(Text("Runs"), 1, 1000, slider=(1, 100), kind=int, default=20),
    "initial": Number(Text("First estimates"), -(10**9), 10**9, step="0.1", slider=(-5, 5), default=0),
    "max_steps": Number(
        Text("Steps in an episode, at most"), 1, 100_000, slider=(1, LONGEST), kind=int, default=_usual_length
    ),
    "seed": Number(Text("Seed"), 0, 10**9, slider=(0, 100), kind=int, default=1, help=Text("Fixes every random draw.")),
    "moves": Hidden(default="0"),
}

LEARNING = PerState(lambda model: CONTROLS)  # all of them as one parameter, for a lab that has other views too
