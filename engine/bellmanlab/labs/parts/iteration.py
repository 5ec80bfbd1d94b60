"""What the labs that iterate share: their controls, and runs that are kept from one request to the next."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import lcm
from typing import Annotated, TypeVar

from bellmanlab.labs import Block, Choice, FieldError, NotApplicable, Note, Number, PerState, Text, progress
from bellmanlab.model.mdp import MDP
from bellmanlab.solvers.steps import Step
from bellmanlab.solvers.value_iteration import value_iteration

Item = TypeVar("Item")

MAX_FLOAT_DISCOUNT = Fraction(999, 1000)
MAX_OWN_CONTROLS = 6  # a model with more states has one initial value for all of them
MAX_CHART_POINTS = 48
MAX_WORK = 20_000_000  # in microseconds of native Python, roughly

NEEDS_DISCOUNT = NotApplicable(Text(r"It divides by $1-\gamma$, which is 0 here."))


def initial_values(views: Sequence[str] = ()) -> PerState:
    """The fields `v0.STATE`. Terminal states start at 0."""

    def controls(model: MDP) -> dict[str, Number]:
        labels = {state: Text("$V_0(@s)$", s=state) for state in model.nonterminal}
        guess = Text("The first guess that value iteration starts from.")
        return {
            key: Number(label, -(10**9), 10**9, step=1, slider=(-100, 100), default=0, views=views, help=guess)
            for key, label in (labels if len(labels) <= MAX_OWN_CONTROLS else {"all": Text("$V_0$")}).items()
        }

    return PerState(controls)


def arithmetic_choice(views: Sequence[str] = ()) -> Choice:
    return Choice(
        Text("Arithmetic"),
        {"exact": Text("Exact"), "float": Text("Floating point")},
        views=views,
        help=Text("Fractions prove what they show. Floating point rounds at every step."),
    )


Rounds = Annotated[int, Number(Text("Rounds $K$"), 0, 1000, slider=(0, 300))]


def is_exact(arithmetic: str, gamma: Fraction) -> bool:
    """Floating point takes a discount up to 0.999, or 1: in between, 1/(1−γ) magnifies rounding too much."""
    if arithmetic == "float" and MAX_FLOAT_DISCOUNT < gamma < 1:
        cause = Text("Floating point takes a discount up to 0.999, or 1.")
        raise FieldError("gamma", cause, Text("Switch to exact arithmetic for this discount."))
    return arithmetic != "float"


def readings(exact: bool) -> list[Block]:
    """The caution that goes with every view of floating-point figures."""
    caution = Text("These are floating-point readings, not certificates: rounding is not allowed for.")
    return [] if exact else [Note(caution, "quiet")]


def discounted(value: object) -> object:
    """A figure that the engine leaves as None at γ = 1."""
    return NEEDS_DISCOUNT if value is None else value


def charted(steps: Sequence[Item]) -> Sequence[Item]:
    """The steps at which a smooth curve is drawn: the first ones, then evenly spaced ones, and the last."""
    if len(steps) <= MAX_CHART_POINTS:
        return steps
    early = MAX_CHART_POINTS // 3
    stride = -(-(len(steps) - early) // (MAX_CHART_POINTS - early))
    return [*steps[:early], *steps[early:-1:stride], steps[-1]]


@dataclass(frozen=True)
class Iteration:
    """Value iteration at one set of settings. Nothing is computed until `steps` is read."""

    model: MDP
    gamma: Fraction
    initial: tuple[Fraction, ...]  # for every state
    rounds: int
    exact: bool
    errors: tuple[tuple[Fraction, ...], ...] = ()  # added to the updates in turn

    @classmethod
    def of(cls, model: MDP, gamma: Fraction, v0: Mapping[str, Fraction], rounds: int, arithmetic: str) -> "Iteration":
        """From a lab's arguments."""
        zero = Fraction(0)
        initial = tuple(zero if s in model.terminal else v0.get(s, v0.get("all", zero)) for s in model.states)
        return cls(model, gamma, initial, rounds, is_exact(arithmetic, gamma))

    def shifted(self, offset: Fraction) -> "Iteration":
        return replace(self, initial=tuple(value + offset for value in self.initial))

    @cached_property
    def steps(self) -> list[Step]:
        """k = 0 … K. Moving the rounds slider reuses what is already there."""
        if (work := self.work(self.rounds)) > MAX_WORK:
            cause = Text("So many rounds would take too long on this model.")
            hint = Text("Use fewer rounds, or floating point.") if self.exact else Text("Use fewer rounds.")
            raise FieldError("rounds", cause, hint)
        done, more = _run_so_far(self.model, self.gamma, self.initial, self.exact, self.errors)
        while len(done) <= self.rounds:
            done.append(next(more))
            if work > 200_000 and len(done) % 20 == 0:
                progress.report(len(done) / (self.rounds + 1))
        return done[: self.rounds + 1]

    @property
    def last(self) -> Step:
        return self.steps[-1]

    def work(self, rounds: int) -> float:
        """Roughly how many microseconds the rounds take. Exact values grow by the same number of bits in each."""
        outcomes, rows = len(self.model.next_state), len(self.model.row_action)
        if not self.exact:
            return rounds * (outcomes / 50 + rows)  # the second term holds down the memory that is kept
        bits = rounds * (self.gamma.denominator * _common_denominator(self.model) - 1).bit_length()
        return rounds * (outcomes * (1 + bits / 5000) + rows * bits**2 / 2_000_000)

    def record(self) -> list[dict[str, object]]:
        """Every round, for the JSON download."""
        return [
            {
                "k": step.k,
                "V": step.values,
                "Q": step.q,
                "TV": step.tv,
                "d": step.d,
                "residual": step.residual,
                "span": step.span,
                "ties": step.ties,
                "greedy": step.greedy,
                "error_bound": step.error_bound,
                "lower": step.lower,
                "upper": step.upper,
                "loss_bound": step.loss_bound,
            }
            for step in self.steps
        ]


@lru_cache(maxsize=4)
def _run_so_far(
    model: MDP, gamma: Fraction, initial: tuple[Fraction, ...], exact: bool, errors: tuple[tuple[Fraction, ...], ...]
) -> tuple[list[Step], Iterator[Step]]:
    if not errors:
        return [], value_iteration(model, gamma, initial=initial, exact=exact)
    from bellmanlab.analysis.perturbed import perturbed_iteration

    return [], perturbed_iteration(model, gamma, errors, initial=initial, exact=exact)


@lru_cache(maxsize=4)
def _common_denominator(model: MDP) -> int:
    return lcm(*{chance.denominator for chance in model.probability.fractions(0, len(model.next_state))})
