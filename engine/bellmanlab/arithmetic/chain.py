"""A policy's Markov chain in the long run: its stationary distributions, and its gain and bias.

As γ rises to 1, the discounted value is g/(1−γ) + h + …, with gain g and bias h. They are the first terms of a series
whose terms solve (I − P)g = 0, g + (I − P)h = r, h + (I − P)w = 0, and so on (Puterman, Markov Decision Processes,
Theorem 8.2.8). Recurrent classes are solved first, and the transient states from them.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from bellmanlab.arithmetic.operator import LinearSolver, Operator, Scalar
from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array, gather_runs
from bellmanlab.model.graph import Graph
from bellmanlab.model.policy import Policy
from bellmanlab.model.structure import closed_classes, mask
from bellmanlab.text import Text


class Chain:
    """The chain of a policy, in the operator's arithmetic. Only `visits` uses the operator's discount.

    Attributes:
        classes: For each state, a label that its recurrent class shares, or −1 if it is transient.
    """

    def __init__(self, operator: Operator, policy: Policy) -> None:
        model = operator.model
        self.operator, self.policy = operator, policy
        self.classes = closed_classes(model, mask(len(model.row_action), policy.rows))
        self._recurrent = self.classes >= 0
        first, outcomes = gather_runs(model.first_outcome, policy.rows)
        self._sources = np.repeat(model.row_state[policy.rows], np.diff(first))
        self._targets, self._chances = model.next_state[outcomes], operator.probabilities[outcomes]
        if policy.chances is not None:
            self._chances = self._chances * np.repeat(operator.chances(policy), np.diff(first))
        # Each class is represented by its first state. These arrays count the recurrent states only.
        labels = self.classes[self._recurrent]
        firsts = np.full(len(self.classes), len(labels))
        np.minimum.at(firsts, labels, np.arange(len(labels)))
        self._reference = firsts[labels]
        self._is_reference = self._reference == np.arange(len(labels))

    @cached_property
    def stationary(self) -> Array:
        """The share of time that each class spends in each of its states. It is 0 in a transient state."""
        rows, columns, entries, size = self._recurrent_system()
        right = self._ones(size) * self._is_reference
        shares = self.operator.vector()
        shares[self._recurrent] = self.operator.linear_solver(rows, columns, entries, size, transposed=True)(right)
        return shares

    def visits(self, start: Array) -> Array:
        """The expected discounted visits to each state that is not terminal: z = start + γ Pᵀ z.

        Raises:
            InputError: At γ = 1, if the process may never end.
        """
        operator, model = self.operator, self.operator.model
        graph = Graph(self._sources, self._targets, len(start))
        counted = (graph.reversed().distances(start != 0) >= 0) & ~model.is_terminal
        if operator.discount == 1 and (counted & self._recurrent).any():
            raise InputError(Text("At γ = 1 a policy that may never end has no finite occupancy."))
        visits = operator.vector()
        if counted.any():
            rows, columns, entries, size = self._system(counted, operator.gamma)
            visits[counted] = operator.linear_solver(rows, columns, entries, size, transposed=True)(start[counted])
        return visits

    def terms(self) -> Iterator[Array]:
        """The gain g, the bias h, the next term w, and so on, each over all states."""
        operator, recurrent = self.operator, self._recurrent
        solve = operator.linear_solver(*self._recurrent_system())

        def split(right: Array) -> tuple[Array, Array]:
            """Each class's long-run mean m of `right`, and the x with (I − P)x = right − m that is 0 at its first."""
            solution = solve(right)
            return solution[self._reference], solution * ~self._is_reference

        rewards = operator.average(operator.rewards, self.policy)
        mean, relative = split(rewards[recurrent])
        if (mean == mean[0]).all():
            gain: Array = np.full(len(recurrent), mean[0], dtype=operator.dtype)
        else:
            gain = self._extended(mean, operator.vector())
        yield gain
        right = rewards - gain
        while True:
            # The next equation can only be solved if this term's long-run mean is 0, which fixes its constant.
            shift, following = split(-relative)
            term = self._extended(relative + shift, right)
            yield term
            relative, right = following, -term

    def _system(self, states: Array, gamma: Scalar = 1) -> tuple[Array, Array, Array, int]:
        """I − γP among the given states, which are numbered from 0."""
        place, size = np.cumsum(states) - 1, int(states.sum())
        inside = states[self._sources] & states[self._targets]
        rows, columns = (
            np.concatenate([place[ends[inside]], np.arange(size)]) for ends in (self._sources, self._targets)
        )
        return rows, columns, np.concatenate([self._chances[inside] * -gamma, self._ones(size)]), size

    def _recurrent_system(self) -> tuple[Array, Array, Array, int]:
        """I − P is singular on a class. The class's mean takes the place of the unknown at its first state."""
        rows, columns, entries, size = self._system(self._recurrent)
        kept = ~self._is_reference[columns]
        return (
            np.concatenate([rows[kept], np.arange(size)]),
            np.concatenate([columns[kept], self._reference]),
            np.concatenate([entries[kept], self._ones(size)]),
            size,
        )

    @cached_property
    def _transient_solver(self) -> LinearSolver:
        return self.operator.linear_solver(*self._system(~self._recurrent))

    def _extended(self, on_recurrent: Array, right: Array) -> Array:
        """The x that has the given values in the recurrent states, and (I − P)x = right in the others."""
        operator, x = self.operator, self.operator.vector()
        x[self._recurrent] = on_recurrent
        if not self._recurrent.all():
            known = right + operator.average(operator.expected(x), self.policy)
            x[~self._recurrent] = self._transient_solver(known[~self._recurrent])
        return x

    def _ones(self, size: int) -> Array:
        return np.full(size, self.operator.number(1), dtype=self.operator.dtype)
