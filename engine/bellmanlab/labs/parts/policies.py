"""How the labs write a policy: by its actions, and as a linear system."""

from collections.abc import Sequence

from bellmanlab import Evaluation, Policy
from bellmanlab.labs import Joined, Rows, Table, Text

MAX_NAMED_ACTIONS = 6


def policy_name(policy: Policy) -> Joined:
    """A deterministic policy's actions, in the order of the states."""
    states = policy.model.nonterminal
    return Joined([*(policy[s] for s in states[:MAX_NAMED_ACTIONS]), *["…"] * (len(states) > MAX_NAMED_ACTIONS)], " / ")


def systems_table(heading: Text, labelled: Sequence[tuple[object, Evaluation]], folded: bool = False) -> Table:
    """`heading` names the column that holds each evaluation's label."""
    states = labelled[0][1].model.states

    def row(index: int) -> list[object]:
        which, place = divmod(index, len(states))
        (label, each), state = labelled[which], states[place]
        return [label, state, *each.matrix[place], each.rewards[state], each.determinant]

    columns = [
        *(heading, Text("Equation of")),
        *(Text(r"$\times V(@s)$", s=state) for state in states),
        *(Text(r"$r^\pi$"), Text("Determinant")),
    ]
    caption = Text(r"The linear systems $(I - \gamma P^\pi)V = r^\pi$")
    return Table(columns, Rows(len(labelled) * len(states), row), caption, folded=folded)
