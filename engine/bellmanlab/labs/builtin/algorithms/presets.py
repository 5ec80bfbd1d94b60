"""Settings worth a look. Ties and kinks are worked out for the model at hand."""

from fractions import Fraction
from functools import lru_cache

from bellmanlab import MDP
from bellmanlab.labs import Preset, Text
from bellmanlab.labs.builtin.algorithms.controls import limited
from bellmanlab.labs.builtin.algorithms.problem import Problem, has_plane
from bellmanlab.labs.parts.scan import discount_marks


@lru_cache(maxsize=4)
def presets(model: MDP) -> list[Preset]:
    usual = Fraction(4, 5) if model.gamma is None else model.gamma
    problem = Problem.of(model, usual, None, str(limited(model)["on"].default))
    ties, kinks = discount_marks(model)[:1], problem.marks[-1:]
    plane = [
        Preset(Text("Two paths to one corner"), {}, "plane"),
        Preset(Text("A zero weight"), {"gamma": "1/5", "mu": 1}, "plane"),
        Preset(Text("Parallel lines and a ray"), {"gamma": 0, "mu": 1}, "plane"),
        *(Preset(Text("Crossings coincide"), {"gamma": tie}, "crossings") for tie in ties),
    ]
    return [
        Preset(Text("Improve until stable"), {}, "improvement"),
        *(Preset(Text("A tie at @g", g=tie), {"gamma": tie}, "improvement") for tie in ties),
        Preset(Text("Stop evaluating early"), {"rounds": 3}, "truncated"),
        *(plane if has_plane(model) else []),
        Preset(Text("Follow the flow"), {}, "flow"),
        Preset(Text("A budget of 1"), {}, "budget"),
        Preset(Text("No budget to spend"), {"budget": 0}, "budget"),
        *(Preset(Text("At the kink"), {"budget": kink}, "budget") for kink in kinks),
        Preset(Text("Budget to spare"), {"budget": problem.slider_end}, "budget"),
        Preset(Text("A state never visited"), {"budget": 0, "mu": 1}, "recovered"),
        Preset(Text("Very patient"), {"gamma": "0.999", "budget": 100, "rounds": 300}, "budget"),
        Preset(Text("No discount"), {"gamma": 1}, "rounds"),
    ]
