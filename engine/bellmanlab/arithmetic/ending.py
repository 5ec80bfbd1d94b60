"""When the programme can be trusted at γ = 1, where a flow can circle for ever and still balance.

If every loop loses reward and saves no cost, a policy that may never end is worse than any that is sure to, and a flow
that circles is worse than the same flow without its circle. Weak duality then holds as it does below 1.
"""

from collections.abc import Iterable

import numpy as np

from bellmanlab.arithmetic.operator import Operator
from bellmanlab.errors import InputError
from bellmanlab.model.columns import Array
from bellmanlab.model.structure import distances, end_components
from bellmanlab.text import Text


def require_ending(operator: Operator, costs: Iterable[Array]) -> None:
    model, hint = operator.model, Text("Use a discount such as 0.999.")
    if not model.is_terminal.any():
        raise InputError(Text("Occupancies add up to 1/(1−γ), so flows and budgets need a discount below 1."), hint)
    if not operator.exact:
        raise InputError(Text("At γ = 1 a flow can only be certified in fractions."), Text("Solve it exactly instead."))
    acting = ~model.is_terminal[model.row_state]
    if (trapped := distances(model, acting, model.is_terminal) < 0).any():
        cause = Text("At γ = 1 a flow must end, and from “@state” it cannot.", state=model.states[trapped.argmax()])
        raise InputError(cause, hint)
    looping, _ = end_components(model, acting)
    free, _ = end_components(model, looping & (operator.rewards == 0))
    tempting = np.logical_or.reduce([operator.rewards > 0, *(cost < 0 for cost in costs)])
    if (doubtful := free | (looping & tempting)).any():
        state, action = model.label(int(doubtful.argmax()))
        cause = Text(
            "At γ = 1 a flow needs every loop to lose. One through “@action” in “@state” may not.",
            action=action,
            state=state,
        )
        raise InputError(cause, hint)
