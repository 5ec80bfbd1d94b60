"""The steps that both methods are made of. A stage is the values and the policy after some of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache

from bellmanlab import MDP, InputError, Policy, Round, Solution, Sweep, as_policy, bellman_operator, solve
from bellmanlab.arithmetic.operator import Operator, Scalar
from bellmanlab.model.columns import Array
from bellmanlab.model.structure import mask
from bellmanlab.model.views import ActionSets, ByState
from bellmanlab.solvers.evaluation import evaluate_with
from bellmanlab.solvers.total.divergence import Endless

# The letters by which a link lists the steps taken.
SWEEP, SWEEPS, EVALUATE, IMPROVE, VALUE_SWEEP = LETTERS = "s", "t", "e", "i", "v"

MAX_SWEEPS = 1000  # in one evaluation, or one run of value iteration
MAX_EXACT_STATES = 50
MAX_EXACT_BITS = 640  # every sweep lengthens the fractions; past this a run goes on in floats


@dataclass(frozen=True)
class Setup:
    model: MDP
    gamma: Fraction
    first_policy: str
    tolerance: Fraction
    order: str

    @property
    def exact(self) -> bool:
        return len(self.model.states) <= MAX_EXACT_STATES

    @cached_property
    def operator(self) -> Operator:
        return bellman_operator(self.model, self.gamma, self.exact)

    @cached_property
    def floats(self) -> Operator:
        return bellman_operator(self.model, self.gamma, exact=False)

    @cached_property
    def indices(self) -> list[int]:
        """The order in which a sweep in place visits the states. Empty if sweeps are synchronous."""
        forward = list(range(len(self.model.states)))
        return {"synchronous": [], "forward": forward, "backward": forward[::-1]}[self.order]

    @property
    def start(self) -> "Stage":
        return Stage(self, self.operator, self.operator.vector(), as_policy(self.model, self.first_policy))


@lru_cache(maxsize=8)
def optimum(model: MDP, gamma: Fraction) -> Solution | InputError:
    """At γ = 1 a board may have no optimum, and the error then says why."""
    try:
        return solve(model, gamma, exact=len(model.states) <= MAX_EXACT_STATES)
    except InputError as error:
        return error


@dataclass(frozen=True, eq=False)
class Stage:
    setup: Setup
    operator: Operator
    v: Array
    policy: Policy
    step: str = ""  # the letter of the last step
    written_by: str = ""  # the letter of the step that wrote `v`
    before: Array | None = None  # the values that the last sweep started from
    run: int = 0  # sweeps of the same kind in a row
    switched: int = 0  # states whose action the last improvement changed
    endless: dict[str, Endless] = field(default_factory=dict)
    sweeps: int = 0  # passes over the board, improvements included
    lookaheads: int = 0  # Q values that those passes need
    improvements: int = 0  # that changed the policy

    @property
    def view(self) -> Sweep:
        """What the values imply: Q, the greedy actions and the improved policy."""
        kind = Round if self.step == EVALUATE else Sweep
        return kind(self.operator, self.v, self.run, self.before, policy=self.policy)

    @property
    def values(self) -> ByState:
        values = self.v.astype(object)
        values[[self.setup.model.index(state) for state in self.endless]] = None
        return ByState(self.setup.model, values)

    @property
    def actions(self) -> ActionSets:
        return ActionSets(self.setup.model, mask(len(self.setup.model.row_action), self.policy.rows))

    @property
    def backups(self) -> int:
        return self.sweeps * len(self.setup.model.nonterminal)

    @cached_property
    def change(self) -> Scalar:
        return self.view.change

    @property
    def settled(self) -> bool:
        return self.change is not None and self.change < self.setup.tolerance

    @property
    def bound(self) -> Scalar:
        """After a sweep the fixed point is within γΔ/(1−γ), in place or not."""
        gamma = self.operator.gamma
        return None if gamma == 1 else gamma * self.change / (1 - gamma)

    def swept(self, letter: str) -> "Stage":
        """One sweep of evaluation, or of value iteration."""
        operator, v = self.operator, self.v
        if operator.exact and max(value.denominator for value in v).bit_length() > MAX_EXACT_BITS:
            operator, v = self.setup.floats, v.astype(float)
        policy = self.policy if letter == SWEEP else None
        if self.setup.indices:
            new = operator.sweep_in_place(v, self.setup.indices, policy)
        else:
            new = operator.backup(v) if policy is None else operator.average(operator.lookahead(v), policy)
        run = self.run + 1 if self.step == letter else 1
        return self._after_pass(policy, operator=operator, v=new, before=v, step=letter, written_by=letter, run=run)

    def until_settled(self, letter: str) -> Iterator["Stage"]:
        stage = self
        for _ in range(MAX_SWEEPS):
            yield (stage := stage.swept(letter))
            if stage.settled:
                return

    def evaluated(self) -> "Stage":
        result = evaluate_with(self.setup.operator, self.policy)
        found = replace(self, operator=result.operator, v=result.v, before=None, endless=result.endless)
        return replace(found, step=EVALUATE, written_by=EVALUATE)

    def improved(self) -> "Stage":
        old, new = self.policy, self.view.improved
        kept = (old.rows[old.first[:-1]] == new.rows) & (old.first[1:] - old.first[:-1] == 1)
        switched = int((~kept).sum())
        count = self.improvements + bool(switched)
        return self._after_pass(None, policy=new, step=IMPROVE, switched=switched, improvements=count)

    def after(self, letter: str) -> "Stage":
        if letter == SWEEPS:
            *_, last = self.until_settled(SWEEP)
            return last
        return self.evaluated() if letter == EVALUATE else self.improved() if letter == IMPROVE else self.swept(letter)

    def _after_pass(self, followed: Policy | None, /, **changes: Scalar) -> "Stage":
        model = self.setup.model
        rows = len(model.row_action if followed is None else followed.rows) - len(model.terminal)
        return replace(self, sweeps=self.sweeps + 1, lookaheads=self.lookaheads + rows, **changes)


@lru_cache(maxsize=2)
def _last_trail(setup: Setup) -> list[tuple[str, Stage]]:
    return [("", setup.start)]


def trail(setup: Setup, letters: str) -> list[Stage]:
    """The start, and the stage after each step. It ends early at a policy with no finite value."""
    known = _last_trail(setup)
    for place, letter in enumerate(letters, 1):
        stage = known[place - 1][1]
        if stage.endless:
            letters = letters[: place - 1]
            break
        if place >= len(known) or known[place][0] != letter:
            known[place:] = [(letter, stage.after(letter))]
    return [stage for _, stage in known[: len(letters) + 1]]


@lru_cache(maxsize=4)
def first_run(setup: Setup, letter: str) -> list[Stage]:
    """From zero values, sweeps of one kind until the change is below the tolerance."""
    return [setup.start, *setup.start.until_settled(letter)]
