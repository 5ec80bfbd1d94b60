"""The learning lab: any model, known only through samples, with the exact answers on the same charts."""

from fractions import Fraction
from typing import Annotated

from bellmanlab import MDP
from bellmanlab.labs import Discount, Run, Text, lab
from bellmanlab.labs.parts.learning import learning_views
from bellmanlab.labs.parts.learning.controls import CONTROLS
from bellmanlab.labs.parts.learning.experiment import Experiment

from .presets import presets


@lab(title=Text("Learning from samples"), presets=presets)
def learning(
    model: MDP,
    *,
    stepped: Annotated[str, CONTROLS["stepped"]],
    predictor: Annotated[str, CONTROLS["predictor"]],
    other_predictor: Annotated[str, CONTROLS["other_predictor"]],
    learner: Annotated[str, CONTROLS["learner"]],
    other_learner: Annotated[str, CONTROLS["other_learner"]],
    n: Annotated[int, CONTROLS["n"]],
    trace_decay: Annotated[Fraction, CONTROLS["trace_decay"]],
    policy: Annotated[str, CONTROLS["policy"]],
    epsilon: Annotated[Fraction, CONTROLS["epsilon"]],
    fade: Annotated[bool, CONTROLS["fade"]],
    schedule: Annotated[str, CONTROLS["schedule"]],
    step_size: Annotated[Fraction, CONTROLS["step_size"]],
    episodes: Annotated[int, CONTROLS["episodes"]],
    runs: Annotated[int, CONTROLS["runs"]],
    gamma: Discount = Fraction(9, 10),
    initial: Annotated[Fraction, CONTROLS["initial"]],
    max_steps: Annotated[int, CONTROLS["max_steps"]],
    seed: Annotated[int, CONTROLS["seed"]],
    moves: Annotated[str, CONTROLS["moves"]],
) -> Run:
    experiment = Experiment(
        model=model,
        stepped=stepped,
        predictor=predictor,
        other_predictor=other_predictor,
        learner=learner,
        other_learner=other_learner,
        n=n,
        trace_decay=trace_decay,
        policy=policy,
        epsilon=epsilon,
        fade=fade,
        schedule=schedule,
        step_size=step_size,
        episodes=episodes,
        runs=runs,
        gamma=gamma,
        initial=initial,
        max_steps=max_steps,
        seed=seed,
        moves=moves,
    )
    return Run(learning_views(experiment))
