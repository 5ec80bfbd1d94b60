"""Programs that readers write: live cells and code exercises. These names make an exercise's cases and checks."""

from bellmanlab.programs.checks import close, is_greedy, is_optimal
from bellmanlab.programs.generators import (
    awkward_models,
    model_cases,
    random_mixed_policy,
    random_model,
    random_policy,
    random_values,
    small_boards,
    small_models,
)

__all__ = [
    "awkward_models", "close", "is_greedy", "is_optimal", "model_cases", "random_mixed_policy", "random_model",
    "random_policy", "random_values", "small_boards", "small_models",
]  # fmt: skip
