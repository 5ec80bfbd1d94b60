"""The cases of the code exercises in the lesson on three solvers."""

from collections.abc import Iterator
from fractions import Fraction

from bellmanlab import MDP, occupancy
from bellmanlab.programs import model_cases, random_mixed_policy, random_policy, small_boards

Flow = dict[str, dict[str, Fraction]]


def last_actions(model: MDP) -> dict[str, str]:
    return {state: model.actions(state)[-1] for state in model.nonterminal}


def first_policies() -> list[tuple[MDP, Fraction, dict[str, str]]]:
    """Starting from the last actions shows whether a tied one is kept."""
    problems = [*model_cases(4), *((board, Fraction(9, 10)) for board in small_boards()[:4])]
    return [
        (model, gamma, policy) for model, gamma in problems for policy in (last_actions(model), random_policy(model))
    ]


def combined(weight: Fraction | int, one: Flow, other_weight: Fraction | int, other: Flow) -> Flow:
    return {s: {a: weight * x + other_weight * other[s][a] for a, x in row.items()} for s, row in one.items()}


def claims(model: MDP, gamma: Fraction, start: dict[str, Fraction]) -> Iterator[Flow]:
    """Two true flows, and then claims that each pass some of the checks."""
    plain = dict(occupancy(model, gamma, last_actions(model), start).flow)
    mixed = dict(occupancy(model, gamma, random_mixed_policy(model), start).flow)
    yield plain
    yield mixed
    yield combined(2, plain, -1, mixed)  # It balances, but may be negative.
    yield combined(1 - gamma, plain, 0, plain)  # It adds up to 1.
    yield dict(occupancy(model, gamma, last_actions(model), model.states[-1]).flow)  # It has the right total.
    for state in (model.states[0], model.states[-1]):
        action = model.actions(state)[0]
        yield mixed | {state: mixed[state] | {action: mixed[state][action] + Fraction(1, 100)}}


def claimed_flows() -> list[tuple[MDP, Fraction, dict[str, Fraction], Flow]]:
    cases = []
    for model, gamma in model_cases(4):
        if not model.terminal:
            start = dict.fromkeys(model.states, Fraction(1, len(model.states)))
            cases += [(model, gamma, start, claim) for claim in claims(model, gamma, start)]
    return cases
