"""The engine against Storm, QuantEcon and pymdptoolbox on their own kinds of model, and its growth with size.

Every ratio is of medians taken in the same run, against the peer's quickest method, and is printed only if the two
sides' answers agree. Ours includes the certificate. `python -m benchmarks.engine [SECTION...]` runs some sections.
"""

import json
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from stormpy import Rational

from bellmanlab import MDP, from_arrays, read_model, solve, solve_average, to_csv, to_toml
from benchmarks import engine_models as models
from benchmarks import engine_peers as peers
from benchmarks.timing import Timed, duration, medians, print_table, timed

TOLERANCE = 1e-6
SEED = 2027
COMPARISON = ("Work", "Peer", "Peer's time", "Bellman Lab", "Times faster")
Row = tuple[object, ...]


class Race(NamedTuple):
    work: str
    peer: str
    theirs: float
    ours: float


def solved(model: MDP, exact: bool) -> Timed:
    """Solving and certifying, on a copy of the model that has nothing cached."""
    fresh = replace(model)
    seconds, solution = timed(lambda: solve(fresh, exact=exact, tolerance=TOLERANCE))
    return Timed(seconds, solution.values.array)


def race(work: str, peer: str, methods: peers.Methods, ours: Callable[[], Timed], relative: float = 0) -> Race:
    """Exact answers must be equal. Others may differ by both tolerances, of which the peer's may be `relative`."""
    trials = dict(zip(methods, medians(*methods.values(), repeats=2, patience=0.2), strict=True))
    best = min(trials, key=lambda method: trials[method].seconds)
    ours()  # imports what it needs
    theirs, mine = medians(methods[best], ours, repeats=9, patience=0.7)
    allowed = 0 if theirs.result.dtype == object else 2 * TOLERANCE + relative * np.abs(theirs.result)
    if not (np.abs(mine.result[: len(theirs.result)] - theirs.result) <= allowed).all():
        raise SystemExit(f"{work}: the answers differ from those of {peer}")
    return Race(work, f"{peer}, {best}", theirs.seconds, mine.seconds)


def compared(races: Iterable[Race]) -> Iterator[Row]:
    """A row for each race, and then their geometric mean."""
    ratios = []
    for work, peer, theirs, ours in races:
        ratios.append(theirs / ours)
        yield work, peer, duration(theirs), duration(ours), f"{ratios[-1]:.{2 if ratios[-1] < 10 else 0}f}"
    if len(ratios) > 1:
        yield "Geometric mean", "", "", "", f"{geometric_mean(ratios):.2f}"


def storm_races(exact: bool) -> Iterator[Race]:
    for case in peers.STORM_CASES:
        built, question = case.built(Rational if exact else float)
        ours = partial(solved, case.model().with_details(gamma=1), exact)
        work = f"{'Exact' if exact else 'Floats'}, γ = 1: {case.name}"
        yield race(work, "Storm", peers.storm(built, question, built.nr_states), ours, 2e-6)


def gambler_races() -> Iterator[Race]:
    ours = partial(solved, models.gambler(1000), False)
    yield race("Floats, γ = 1: the gambler with goal 1,000", "NumPy", peers.numpy_gambler(1000), ours)


def exact_races() -> Iterator[Race]:
    for name, model in [
        ("random, 100 states", models.random_exact(100, SEED)),
        ("15×15 grid, slip 0.2", models.grid(15, "0.2", "0.95")),
        ("30×30 grid, no slip", models.grid(30, "0", "0.95")),
        ("forest, 1,000 ages", models.forest(1000)),
        ("Taxi", models.toy_text("Taxi")),
        ("FrozenLake 8×8", models.toy_text("FrozenLake8x8")),
    ]:
        methods = peers.storm_on(model, Rational, 'Rmax=? [F "sink"]', model.gamma)
        yield race(f"Exact: {name}", "Storm", methods, partial(solved, model, True))


ECONOMIES = {
    "growth": models.growth,
    "Aiyagari": models.aiyagari,
    "queue, 20,000 states": models.queue,
    "dense, 400 states": models.dense,
}


def float_races() -> Iterator[Race]:
    for name, make in ECONOMIES.items():
        *arrays, gamma = make()
        methods = peers.quantecon(peers.quantecon_problem(*arrays, gamma), TOLERANCE, factorise=True)
        ours = partial(solved, from_arrays(*arrays, axes="sat", gamma=gamma), False)
        yield race(f"Floats: {name}", "QuantEcon", methods, ours)
    for name, build in [
        ("random, 10,000 states, γ = 0.99", partial(models.random_float, 10_000, SEED, "0.99")),
        ("random, 100,000 states, γ = 0.95", partial(models.random_float, 100_000, SEED, "0.95")),
        ("100×100 grid, slip 0.2, γ = 0.99", partial(models.grid, 100, "0.2", "0.99")),
        ("100×100 grid, slip 0.2, 15% walls, γ = 0.99", partial(models.grid, 100, "0.2", "0.99", 0.15, SEED)),
        ("100×100 grid, no slip, γ = 0.99", partial(models.grid, 100, "0", "0.99")),
    ]:
        model = build()
        methods = peers.quantecon(peers.quantecon_on(model), TOLERANCE, factorise="grid" in name)
        yield race(f"Floats: {name}", "QuantEcon", methods, partial(solved, model, False))


def array_races() -> Iterator[Race]:
    """From the user's arrays to the answer."""

    def theirs(arrays: models.Arrays, solving: Callable[[], Timed]) -> Timed:
        building, (seconds, values) = timed(lambda: peers.quantecon_problem(*arrays)).seconds, solving()
        return Timed(building + seconds, values)

    def ours(transitions: object, rewards: object, gamma: float) -> np.ndarray:
        return solve(from_arrays(transitions, rewards, axes="sat"), gamma, False, TOLERANCE).values.array

    for name, make in ECONOMIES.items():
        arrays = make()
        solvers = peers.quantecon(peers.quantecon_problem(*arrays), TOLERANCE, factorise=True)
        methods = {method: partial(theirs, arrays, solving) for method, solving in solvers.items()}
        yield race(f"Arrays to answer: {name}", "QuantEcon", methods, partial(timed, partial(ours, *arrays)))


def average_races() -> Iterator[Race]:
    def ours(model: MDP, exact: bool) -> Timed:
        fresh = replace(model)
        return timed(lambda: solve_average(fresh, exact=exact, tolerance=TOLERANCE).gain.array)

    for name, model in [
        ("random, 2,000 states", models.random_float(2000, SEED, "1")),
        ("forest, 2,000 ages", models.forest(2000)),
        ("admission, 200 places", models.admission(200)),
    ]:
        work, floats = f"Average, floats: {name}", partial(ours, model, False)
        yield race(work, "Storm", peers.storm_on(model, float, "Rmax=? [LRA]"), floats, 2e-6)
        yield race(work, "pymdptoolbox", peers.toolbox_average(model, TOLERANCE), floats)


def process_races() -> Iterator[Race]:
    def process(code: str, *arguments: str) -> Callable[[], Timed]:
        run = partial(subprocess.check_output, [sys.executable, "-c", code, *arguments])
        run()  # fills the caches of bytecode and of compiled code
        return lambda: timed(lambda: json.loads(run()))

    command = process("from bellmanlab_site.cli.main import app; app()", "solve", "camp-mine", "--float", "--json")
    theirs, mine = medians(process(peers.QUANTECON_PROCESS), command, repeats=3, patience=5)
    if not np.allclose(theirs.result, list(mine.result["values"].values())):
        raise SystemExit("A fresh process: the answers differ from those of QuantEcon")
    yield Race("A fresh process: `bellmanlab solve`", "QuantEcon", theirs.seconds, mine.seconds)


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth_rows() -> Iterator[Row]:
    def reading(write: Callable[[MDP], str], name: str, states: int) -> Callable[[], object]:
        return partial(read_model, write(models.random_exact(states, SEED)), name)

    def converting(states: int) -> Callable[[], object]:
        return partial(from_arrays, *models.random_arrays(states, SEED), axes="sat")

    def solving(states: int) -> Callable[[], object]:
        model = models.random_float(states, SEED, "0.95")
        return lambda: solve(replace(model), exact=False)

    def averaging(states: int) -> Callable[[], object]:
        model = models.random_float(states, SEED, "1")
        return lambda: solve_average(replace(model), exact=False)

    for name, prepare, states in [
        ("Reading CSV", partial(reading, to_csv, "model.csv"), 1000),
        ("Reading TOML", partial(reading, to_toml, "model.toml"), 300),
        ("Reading sparse arrays", converting, 10_000),
        ("Solving in floats", solving, 10_000),
        ("Average reward in floats", averaging, 10_000),
    ]:
        works = prepare(states), prepare(10 * states)
        small, large = medians(*(partial(timed, work) for work in works), repeats=3)
        outcomes = states * models.ACTIONS * models.SUCCESSORS
        memory = f"{peak_bytes(works[0]) / outcomes:.0f}, {peak_bytes(works[1]) / outcomes / 10:.0f}"
        times = duration(small.seconds), duration(large.seconds), f"{large.seconds / small.seconds:.1f}"
        yield name, f"{outcomes:,}", *times, memory


RACES = {
    "storm-exact": partial(storm_races, True),
    "storm-float": partial(storm_races, False),
    "gambler": gambler_races,
    "exact": exact_races,
    "float": float_races,
    "arrays": array_races,
    "average": average_races,
    "process": process_races,
}
GROWTH = ("Work", "Outcomes", "Time", "At 10× the size", "Growth", "Peak bytes per outcome")


def main(_: object = None, sections: Iterable[str] = (*RACES, "growth")) -> None:
    for section in sections:
        if section == "growth":
            print_table(GROWTH, growth_rows())
        else:
            print_table(COMPARISON, compared(RACES[section]()))


if __name__ == "__main__":
    main(sections=sys.argv[1:] or (*RACES, "growth"))
