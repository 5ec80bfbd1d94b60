"""What has no peer, at its usual size and at ten times that."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from bellmanlab import (
    MDP,
    best_epsilon_greedy,
    budget_curve,
    evaluate_average,
    finite_horizon,
    learning,
    policy_loss,
    return_variance,
    scan_discounts,
    solve,
    solve_budget,
    solve_lp,
    switch_points,
)
from bellmanlab_site.output.build import build_site
from benchmarks.browsing import Stage
from benchmarks.building import write_lessons
from benchmarks.engine_models import forest, grid, random_exact, random_float
from benchmarks.timing import Timed, duration, medians, print_table, timed

GAMMA = Fraction(9, 10)
SEARCH = """() => new Promise(done => {
  const began = performance.now(), field = document.querySelector("dialog input");
  new MutationObserver(() => done((performance.now() - began) / 1000))
    .observe(document.querySelector("dialog ol"), {childList: true});
  field.value = "rounds bounded";
  field.dispatchEvent(new Event("input"));
})"""


def searching(stage: Stage, size: int) -> Callable[[], Timed]:
    course = write_lessons(stage.folder / f"search{size}", size)
    build_site(course, course / "dist")

    def first_search() -> Timed:
        with stage.cold_page() as page:
            page.goto((course / "dist/offline.html").as_uri())
            page.click(".page[data-started] [data-search]")
            return Timed(page.evaluate(SEARCH), None)

    return first_search


def solving(work: Callable[[MDP, str], object]) -> Callable[[Stage, int], Callable[[], Timed]]:
    """`work` gets a new model each time, and the name of an action to budget."""

    def once(size: int) -> Timed:
        model = random_exact(size, seed=7)
        return timed(lambda: work(model, model.actions(model.states[0])[0]))

    return lambda _, size: partial(once, size)


def in_floats(work: Callable[[MDP], object]) -> Callable[[Stage, int], Callable[[], Timed]]:
    def once(size: int) -> Timed:
        return timed(partial(work, random_float(size, 7, "0.9")))

    return lambda _, size: partial(once, size)


def shortest_path(cells: int) -> Timed:
    """Walls shut some cells in, and those are dead ends."""
    return timed(partial(solve, grid(round(cells**0.5), "0.2", "1", walls=0.15, seed=7)))


def two_features(state: str) -> tuple[int, int]:
    return 1, int(state) % 7


def gradient(model: MDP) -> object:
    return learning.policy_gradient(model, None, "uniform")


def fixed_point(model: MDP) -> object:
    return learning.expected_update(model, None, "uniform", two_features, exact=False).fixed_point


WORK = [
    ("γ = 1 with dead ends, cells", 10_000, lambda _, size: partial(shortest_path, size)),
    ("A model for each of 20 periods, states", 2000, in_floats(lambda model: finite_horizon([model] * 20))),
    ("A policy's gain and bias, states", 2000, in_floats(lambda model: evaluate_average(model, "uniform"))),
    ("Variance of the return, states", 2000, in_floats(lambda model: return_variance(model, None, "uniform"))),
    ("Best ε-greedy policy, states", 2000, in_floats(lambda model: best_epsilon_greedy(model, None, "0.1"))),
    ("A policy's loss, states", 2000, in_floats(lambda model: policy_loss(model, None, "uniform"))),
    ("Linear TD's fixed point, states", 2000, in_floats(fixed_point)),
    ("Policy gradient, states", 2000, in_floats(gradient)),
    ("Exact LP, states", 10, solving(lambda model, _: solve_lp(model, GAMMA))),
    ("Float LP, states", 100, solving(lambda model, _: solve_lp(model, GAMMA, exact=False))),
    ("Exact budget, states", 10, solving(lambda model, action: solve_budget(model, GAMMA, {action: 1}))),
    ("J(B), states", 10, solving(lambda model, action: budget_curve(model, GAMMA, action))),
    ("Discount scan, states", 10, solving(lambda model, _: scan_discounts(model))),
    ("Exact thresholds, forest ages", 4, lambda _, size: partial(timed, partial(switch_points, forest(size)))),
    ("First search, lessons", 10, searching),
]


def rows(stage: Stage) -> Iterator[list[object]]:
    for name, size, prepare in WORK:
        usual, tenfold = medians(prepare(stage, size), prepare(stage, 10 * size), repeats=3, patience=10)
        growth = f"{tenfold.seconds / usual.seconds:.1f}×"
        yield [f"{name}: {size:,} → {10 * size:,}", duration(usual.seconds), duration(tenfold.seconds), growth]


def main(stage: Stage) -> None:
    print_table(["Work", "Usual", "Tenfold", "Growth"], rows(stage))
