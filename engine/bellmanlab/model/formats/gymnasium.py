"""Gymnasium's transition tables: `env.unwrapped.P[state][action] = [(probability, next_state, reward, terminated)]`."""

from collections.abc import Mapping, Sequence
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.model.builder import Builder
from bellmanlab.model.grid import END
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import parse_number
from bellmanlab.text import Text


def from_gymnasium(source: Any, *, actions: Sequence[str] | None = None, **details: Any) -> MDP:
    """From an environment or its table. States and actions are named by their numbers, unless `actions` names them.

    An outcome that is flagged `terminated` leads to the added terminal state `end`, whatever state the table gives.
    """
    table = source if isinstance(source, Mapping) else getattr(getattr(source, "unwrapped", source), "P", None)
    if not isinstance(table, Mapping):
        raise InputError(
            "The environment has no table of transitions.", "Use one that has `P`, such as FrozenLake or Taxi."
        )
    builder, ends = Builder(), False
    for state, choices in table.items():
        builder.add_state(str(state))
        for action, outcomes in choices.items():
            if actions is not None and action not in range(len(actions)):
                raise InputError(f"The action {action} has no name.", "Give `actions` one name for each action.")
            name = str(action if actions is None else actions[action])
            for outcome in outcomes:
                if len(outcome) != 4:
                    hint = Text("They are: @names.", names="probability, next_state, reward, terminated")
                    raise InputError(f"An outcome of the action {action} in state {state} must have four parts.", hint)
                chance, target, reward, terminated = outcome
                builder.add(str(state), name, END if terminated else str(target), chance, reward)
                ends = ends or bool(terminated)
    if ends:
        builder.add_terminal(END)
    chances = getattr(getattr(source, "unwrapped", source), "initial_state_distrib", ())
    if weights := {str(state): parse_number(chance) for state, chance in enumerate(chances) if chance}:
        total = sum(weights.values())
        details.setdefault("start", {state: weight / total for state, weight in weights.items()})
    return builder.build().with_details(**details)
