"""Settings worth a look. Ties and kinks are worked out for the model at hand."""

from fractions import Fraction
from functools import lru_cache

from bellmanlab import MDP
from bellmanlab.labs import Preset, Text
from bellmanlab.labs.parts.controls import usual_limit
from bellmanlab.labs.parts.programme import LinearProgramme
from bellmanlab.labs.parts.scan import discount_marks

from .settings import has_plane


@lru_cache(maxsize=4)
def presets(model: MDP) -> list[Preset]:
    usual = Fraction(4, 5) if model.gamma is None else model.gamma
    programme = LinearProgramme.of(model, usual, None, usual_limit(model))
    ties, kinks = discount_marks(model)[:1], programme.kinks[-1:]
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
        Preset(Text("Budget to spare"), {"budget": programme.slider_end}, "budget"),
        Preset(Text("A state never visited"), {"budget": 0, "mu": 1}, "recovered"),
        Preset(Text("Very patient"), {"gamma": "0.999", "budget": 100, "rounds": 300}, "budget"),
        Preset(Text("No discount"), {"gamma": 1}, "rounds"),
    ]
