"""Making a model from each form that people hold one in, at a usual size and at ten times that."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from bellmanlab import MDP, from_arrays, from_functions, from_pairs, markov_chain, read_model, to_csv, to_toml
from bellmanlab.model.layout import FIELDS
from benchmarks.timing import duration, medians, print_table, timed

STATES = 5000


def queue(size: int) -> MDP:
    """Admission to a queue: two actions and four outcomes in each state."""

    def outcomes(length: int, admit: bool) -> list[tuple[int, float, int]]:
        return [(min(length + admit, size - 1), 0.4, 10 * admit - length), (max(length - 1, 0), 0.6, -length)]

    return from_functions(0, lambda _: [False, True], outcomes)


def forms(size: int) -> dict[str, Callable[[], Any]]:
    model = queue(size)
    table, toml = to_csv(model), to_toml(model)
    rows = [
        (s, a, t, float(p), float(r))
        for s in model.states
        for a in model.actions(s)
        for t, p, r in model.outcomes(s, a)
    ]
    frame = pd.DataFrame(rows, columns=list(FIELDS))
    matrix = scipy.sparse.csr_array((model.probability.floats, model.next_state, model.first_outcome))
    rewards = np.array(model.float_rewards)
    return {
        "`from_functions`": partial(queue, size),
        "Rows": partial(MDP.from_outcomes, rows),
        "DataFrame": partial(MDP.from_outcomes, frame),
        "Sparse arrays": partial(from_arrays, matrix, rewards.reshape(size, 2), axes="sat"),
        "`from_pairs`": partial(from_pairs, matrix, rewards, model.row_state, model.row_action),
        "CSV": partial(read_model, table, "queue.csv"),
        "TOML": partial(read_model, toml, "queue.toml"),
        "A stationary distribution": lambda: markov_chain(model, True).stationary[0],
    }


def peak_memory(work: Callable[[], Any]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def rows(size: int) -> Iterator[list[object]]:
    for (name, small), large in zip(forms(size).items(), forms(10 * size).values(), strict=True):
        usual, tenfold = medians(partial(timed, small), partial(timed, large), repeats=3, patience=10)
        growth = f"{tenfold.seconds / usual.seconds:.1f}×", f"{peak_memory(large) / peak_memory(small):.1f}×"
        yield [name, duration(usual.seconds), duration(tenfold.seconds), *growth]


def main(_stage: object = None, size: int = STATES) -> None:
    print_table(["From", f"{size:,} states", f"{10 * size:,} states", "Growth in time", "In memory"], rows(size))
