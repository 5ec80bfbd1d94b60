"""The lab's controls, and what their fields mean for a model."""

from collections.abc import Mapping
from fractions import Fraction

from bellmanlab import MDP, Policy, as_policy
from bellmanlab.arithmetic.programme import budget_names, start_of
from bellmanlab.labs import Choice, Number, PerState, Switch, Text
from bellmanlab.labs.parts.iteration import MAX_OWN_CONTROLS
from bellmanlab.labs.parts.rounds import is_narrow, pairs_of

BUDGETED = ("budget", "candidates", "recovered", "journeys", "verdict")
IMPROVING = ("improvement", "truncated", "plane")

BUDGET = Number(
    Text("Budget $B$"),
    -(10**9),
    10**9,
    step="0.01",
    slider=(0, 3),
    help=Text("Limits the expected discounted use. It affects the views from Budget on."),
)
ZOOM = Switch(Text("Close up"), views=["plane"], help=Text("Shows only the neighbourhood of the optimum."))
SEED = Number(
    Text("Seed"), 0, 10**9, slider=(1, 50), views=["journeys"], help=Text("The same seed gives the same journeys.")
)


def choosing_states(model: MDP) -> list[str]:
    return [state for state in model.nonterminal if len(model.actions(state)) > 1]


def first_actions(model: MDP) -> dict[str, Choice]:
    """A model with many states has one action to take wherever it exists."""
    words = Text("The policy that is evaluated first.")
    states = choosing_states(model)
    if len(states) > MAX_OWN_CONTROLS:
        names = model.action_names
        return {"all": Choice(Text(r"$\pi_0$"), names, default=names[0], views=IMPROVING, help=words)}
    # The last state starts at its last action, so that there is usually something to improve.
    return {
        state: Choice(
            Text(r"$\pi_0(@s)$", s=state),
            model.actions(state),
            default=model.actions(state)[-1 if state == states[-1] else 0],
            views=IMPROVING,
            help=words,
        )
        for state in states
    }


def policy_from(model: MDP, first: Mapping[str, str]) -> Policy:
    return as_policy(model, first["all"] if len(choosing_states(model)) > MAX_OWN_CONTROLS else first)


def weighted_state(model: MDP) -> str:
    """The state whose weight the reader sets: the likeliest start."""
    start = start_of(model)
    return max(start, key=start.__getitem__)


def start_weight(model: MDP) -> dict[str, Number]:
    state = weighted_state(model)
    words = Text("The chance of starting here. The other states share the rest.")
    views = ("plane", "crossings", "flow", *BUDGETED)
    weight = Number(Text(r"$\mu(@s)$", s=state), 0, 1, default=start_of(model)[state], views=views, help=words)
    return {state: weight} if len(model.nonterminal) > 1 else {}


def start_from(model: MDP, mu: Mapping[str, Fraction]) -> Mapping[str, Fraction]:
    """The other states keep their proportions, or share equally if the model gives them nothing."""
    start = start_of(model)
    for state, weight in mu.items():
        others = {other: share for other, share in start.items() if other != state and share}
        others = others or {other: Fraction(1) for other in model.nonterminal if other != state}
        total = sum(others.values())
        start = {state: weight} | {other: (1 - weight) * share / total for other, share in others.items()}
    return start


def limited(model: MDP) -> dict[str, Choice]:
    """By default the model's first named cost, or else the action with the lowest reward."""
    acting = model.row_action >= 0
    dearest = model.action_names[model.row_action[acting][model.float_rewards[acting].argmin()]]
    words = Text("The action, or the named cost, that the budget limits.")
    default = next(iter(model.costs), dearest)
    return {"on": Choice(Text("Budget on"), budget_names(model), default=default, views=BUDGETED, help=words)}


def value_key(model: MDP, state: str) -> str:
    """Keys go by position, so that no name can make two of them the same."""
    return f"v{model.index(state) + 1}"


def flow_key(model: MDP, state: str, action: str) -> str:
    return f"x{model.row(state, action) + 1}"


def own_certificate(model: MDP) -> dict[str, Number]:
    if not is_narrow(model):
        return {}
    labels = {
        **{value_key(model, state): Text("$V(@s)$", s=state) for state in model.nonterminal},
        **{flow_key(model, s, a): Text("$x(@s, @a)$", s=s, a=a) for s, a in pairs_of(model)},
        "price": Text(r"Price $\eta$"),
    }
    return {key: Number(label, default=0, views=["verdict"]) for key, label in labels.items()}


FIRST_ACTIONS = PerState(first_actions)
START = PerState(start_weight)
LIMITED = PerState(limited)
OWN = PerState(own_certificate)
