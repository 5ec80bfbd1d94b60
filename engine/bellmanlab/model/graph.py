"""Directed graphs: which nodes reach which, and in how many steps."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from bellmanlab.model import optional
from bellmanlab.model.columns import Array, offsets

SCIPY_FROM = 600  # nodes


class Graph:
    """Edges from `sources`, which are in rising order, to `targets`. An edge may repeat."""

    def __init__(self, sources: Array, targets: Array, size: int) -> None:
        self.sources, self.targets, self.size = sources, targets, size
        self._sparse = optional.scipy_sparse() if size >= SCIPY_FROM else None

    def reversed(self) -> "Graph":
        """The graph with every edge turned round."""
        order = np.argsort(self.targets)
        return Graph(self.targets[order], self.sources[order], self.size)

    def labels(self) -> Array:
        """A number for each node, shared by the nodes that can reach each other."""
        if self._sparse:
            from scipy.sparse.csgraph import connected_components

            matrix = self._matrix()
            matrix.sum_duplicates()  # SciPy's search goes wrong on a repeated edge
            return np.asarray(connected_components(matrix, connection="strong")[1], dtype=np.intp)
        groups = components(self._neighbours())
        labels = np.empty(self.size, dtype=np.intp)
        labels[[node for group in groups for node in group]] = np.repeat(np.arange(len(groups)), list(map(len, groups)))
        return labels

    def distances(self, goal: Array) -> Array:
        """The fewest edges from each node to one that `goal` marks, or −1 if there is no path."""
        found = np.flatnonzero(goal).tolist()
        if len(found) in (0, self.size):
            return np.where(goal, 0, -1)
        if self._sparse:
            from scipy.sparse.csgraph import dijkstra

            backwards = self._matrix().T.tocsr()
            steps = dijkstra(backwards, indices=found, min_only=True)
            return np.where(np.isfinite(steps), steps, -1).astype(np.intp)
        predecessors = self.reversed()._neighbours()
        distance = np.where(goal, 0, -1).tolist()
        for node in found:  # Breadth first: the list grows while it is read.
            for other in predecessors[node]:
                if distance[other] < 0:
                    distance[other] = distance[node] + 1
                    found.append(other)
        return np.array(distance)

    def _neighbours(self) -> list[list[int]]:
        listed, first = self.targets.tolist(), offsets(np.bincount(self.sources, minlength=self.size)).tolist()
        return [listed[begin:end] for begin, end in pairwise(first)]

    def _matrix(self) -> Any:
        assert self._sparse
        first = offsets(np.bincount(self.sources, minlength=self.size)).astype(np.int32)
        layout = np.ones(len(self.targets)), self.targets.astype(np.int32), first
        return self._sparse.csr_array(layout, shape=(self.size, self.size))


def components(successors: Sequence[Collection[int]]) -> list[list[int]]:
    """Each component after all those that it leads to (Tarjan's algorithm, without recursion)."""
    done = len(successors) + 1
    low = [0] * len(successors)  # 0 until visited; then the lowest place on the stack that the node is known to reach
    stack: list[int] = []
    found: list[list[int]] = []
    for root, edges in enumerate(successors):
        if low[root]:
            continue
        stack.append(root)
        low[root] = 1
        path = [(root, 1, iter(edges))]
        while path:
            node, place, remaining = path[-1]
            for other in remaining:
                if not low[other]:
                    stack.append(other)
                    low[other] = len(stack)
                    path.append((other, len(stack), iter(successors[other])))
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                path.pop()
                if low[node] == place:
                    found.append(stack[place - 1 :])
                    del stack[place - 1 :]
                    for member in found[-1]:
                        low[member] = done
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
    return found
