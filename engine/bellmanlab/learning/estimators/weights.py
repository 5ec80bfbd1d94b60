"""A vector of weights over features, for a linear value function or a softmax policy."""

from typing import Any

from bellmanlab.analysis.features import Features, read_weights
from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.learning.results import WeightsEpisode
from bellmanlab.learning.run import Run
from bellmanlab.learning.schedules import as_schedule
from bellmanlab.learning.snapshots import WeightsSnapshot, check_finite

STEP_SIZE = "0.01"  # suits features and returns of about 1 in size


class Weights:
    """The weights, with one count of updates for them all.

    Args:
        run: The run whose results will report them.
        features: What they weigh.
        kind: The kind of result that can be resumed.
        sign: −1 if the caller's weights are those of costs.

    Attributes:
        vector: What the learner reads and writes.
    """

    def __init__(self, run: Run[Any], features: Features, kind: type[WeightsEpisode], sign: int = 1) -> None:
        earlier = run.earlier(kind)
        given = earlier.weights if earlier else run.settings.get("initial")
        self.vector: list[Scalar] = [sign * weight for weight in read_weights(given, features.size, run.number)]
        self._features, self._sign = features, sign
        self._updates: int = earlier.estimates[-1].updates if earlier else 0
        self._schedule = as_schedule(run.settings.get("step_size", STEP_SIZE), "step_size", run.number)
        run.estimators.append(self)

    def step_size(self) -> Scalar:
        """Count an update, and return its α."""
        self._updates += 1
        return self._schedule(self._updates)

    def snapshot(self) -> WeightsSnapshot:
        """Return the weights as they now stand, with the caller's signs."""
        check_finite(self.vector)
        weights = tuple(self.vector if self._sign == 1 else (0 - weight for weight in self.vector))
        return WeightsSnapshot(self._features, weights, self._updates)

    snapshot_within_episode = snapshot
