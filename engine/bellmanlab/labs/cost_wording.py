"""The labs' sentences that read differently on a page whose model minimises.

A view is worded once, for rewards. Its sentences are then swapped as a translation swaps them, with the same blanks.
"""

from collections.abc import Mapping

from bellmanlab.model.wording import by_key
from bellmanlab.text import Text

FOR_COSTS = by_key(
    [
        (
            Text("$B = @b$ is the least feasible budget, and earns @j. Every price from @low upwards proves it."),
            Text("$B = @b$ is the least feasible budget, and the cost is @j. Every price from @low upwards proves it."),
        ),
        (
            Text("$B = @b$ is at a kink, and earns @j. Every price from @low to @high proves it."),
            Text("$B = @b$ is at a kink, and the cost is @j. Every price from @low to @high proves it."),
        ),
        (
            Text("$B = @b$ is all spent, and earns @j. Here more budget pays @low a unit."),
            Text("$B = @b$ is all spent, and the cost is @j. Here more budget saves @low a unit."),
        ),
        (
            Text("$B = @b$ does not bind: the reward is @j, as with no budget, and the price is 0."),
            Text("$B = @b$ does not bind: the cost is @j, as with no budget, and the price is 0."),
        ),
        (Text("Best reward $J(B)$"), Text("Least cost $J(B)$")),
        (Text("Bound @bound, reward @reward."), Text("Bound @bound, cost @reward.")),
        (
            Text(
                r"With no budget, the best flow earns $r^\top x = @reward$, and the values prove that none "
                "earns more."
            ),
            Text(
                r"With no budget, the best flow costs $c^\top x = @reward$, and the values prove that none "
                "costs less."
            ),
        ),
        (
            Text("The programme does not pin $V$ in: @states. The least solution, $V^*$, is shown."),
            Text("The programme does not pin $V$ in: @states. The greatest solution, $V^*$, is shown."),
        ),
        (Text("$r$"), Text("$c$")),
        (Text(r"$r^\pi$"), Text(r"$c^\pi$")),
        (
            Text(r"The linear systems $(I - \gamma P^\pi)V = r^\pi$"),
            Text(r"The linear systems $(I - \gamma P^\pi)V = c^\pi$"),
        ),
        (
            Text("A mixture earns @best. The best deterministic stationary policy earns only @plain."),
            Text("A mixture costs only @best. The best deterministic stationary policy costs @plain."),
        ),
        (
            Text("At this budget a deterministic stationary policy is enough: it earns @best."),
            Text("At this budget a deterministic stationary policy is enough: it costs @best."),
        ),
        (
            Text("Dividing each flow by its state's total gives a deterministic policy, which earns @j."),
            Text("Dividing each flow by its state's total gives a deterministic policy, which costs @j."),
        ),
        (
            Text("Dividing each flow by its state's total gives a random policy, which earns @j."),
            Text("Dividing each flow by its state's total gives a random policy, which costs @j."),
        ),
        (Text("It earns $J(B)$."), Text("It costs $J(B)$.")),
        (Text("Earned"), Text("Cost")),
        (
            Text("Proved: no policy within the budget earns more than your @j."),
            Text("Proved: no policy within the budget costs less than your @j."),
        ),
        (
            Text("Your $V$ has slack in every action of: @states. It is only an upper bound there."),
            Text("Your $V$ has slack in every action of: @states. It is only a lower bound there."),
        ),
        (
            Text(r"The slack is $V - Q + \eta u = @sum = @slack$."),
            Text(r"The slack is $Q - V + \eta u = @sum = @slack$."),
        ),
        (Text("The slack is $V - Q = @sum = @slack$."), Text("The slack is $Q - V = @sum = @slack$.")),
        (
            Text("A crossing is feasible only if no slack is negative. The least feasible objective is @least."),
            Text("A crossing is feasible only if no slack is negative. The greatest feasible objective is @least."),
        ),
        (Text("Least objective"), Text("Greatest objective")),
        (
            Text(r"Lowering $\mu^\top V$ across the feasible region ends at one corner: $V^* = (@v)$."),
            Text(r"Raising $\mu^\top V$ across the feasible region ends at one corner: $V^* = (@v)$."),
        ),
        (
            Text(r"A whole segment is optimal: $@low \le V(@s) \le @high$. Only its lower end is $V^*$."),
            Text(r"A whole segment is optimal: $@high \le V(@s) \le @low$. Only its upper end is $V^*$."),
        ),
        (
            Text(r"A whole ray is optimal: $V(@s) \ge @low$. Only its lower end is $V^*$."),
            Text(r"A whole ray is optimal: $V(@s) \le @low$. Only its upper end is $V^*$."),
        ),
        (Text(r"$(TV)(@s) = \max\{@all\} = @best$"), Text(r"$(TV)(@s) = \min\{@all\} = @best$")),
        (
            Text("After @count evaluations no action beats the policy's own. No value fell on the way."),
            Text("After @count evaluations no action beats the policy's own. No cost rose on the way."),
        ),
        (
            Text("Above 0 the first action is the better one, and below 0 the second."),
            Text("Below 0 the first action costs less, and above 0 the second."),
        ),
        (
            Text("A large, filled point is an optimal policy: none lies to its right, and none above it."),
            Text("A large, filled point is an optimal policy: none lies to its left, and none below it."),
        ),
        (
            Text("From “@state” no policy is sure to arrive, so each loses without bound."),
            Text("From “@state” no policy is sure to arrive, so the cost of each grows without bound."),
        ),
        (
            Text("Move @k, in episode @episode: in @s, “@a” pays @r and leads to @t."),
            Text("Move @k, in episode @episode: in @s, “@a” costs @r and leads to @t."),
        ),
        (
            Text(r"Target: $R + \gamma\, @formula = @r + @g \cdot @ahead = @target$"),
            Text(r"Target: $C + \gamma\, @formula = @r + @g \cdot @ahead = @target$"),
        ),
        (Text(r"$\max_{a'} Q(@s, a')$"), Text(r"$\min_{a'} Q(@s, a')$")),
        (Text("Rewards in a target $n$"), Text("Costs in a target $n$")),
        (Text("Returns while learning"), Text("Costs while learning")),
        (Text("Return of an episode"), Text("Cost of an episode")),
        (
            Text("@share% of the episodes were cut short, and their returns lack the rest."),
            Text("@share% of the episodes were cut short, and their costs lack the rest."),
        ),
        (Text("Average reward"), Text("Average cost")),
        (Text("Gain from the start"), Text("Average cost from the start")),
        (
            Text("Solved exactly, and certified: the policy has the best gain and, with that gain, the best bias."),
            Text(
                "Solved exactly, and certified: the policy has the least average cost and, with that, the least bias."
            ),
        ),
        (
            Text(
                "Solved in floating point. Every gain is within @bound of the best, "
                "and every bias within @bias of the policy's own, rounding included."
            ),
            Text(
                "Solved in floating point. Every average cost is within @bound of the least, "
                "and every bias within @bias of the policy's own, rounding included."
            ),
        ),
        (
            Text("The gain is the reward for each step in the long run. The bias is the total earned above the gain."),
            Text(
                "The average cost is the cost of a step in the long run. The bias is the total cost above that average."
            ),
        ),
        (
            Text("A terminal state pays 0 for ever, so a policy that is sure to end has a gain of 0."),
            Text("A terminal state costs 0 for ever, so a policy that is sure to end has an average cost of 0."),
        ),
        (
            Text("A dead end: no policy is sure to get out, and staying loses without bound."),
            Text("A dead end: no policy is sure to get out, and the cost of staying grows without bound."),
        ),
        (Text(r"Dead ends, which are worth $-\infty$: @states."), Text(r"Dead ends, which cost $\infty$: @states.")),
        (Text("Value of the start"), Text("Cost from the start")),
        (Text("$V^*$, with every optimal action"), Text("The least cost $V^*$, with every optimal action")),
        (Text("$V^* - Q^*$"), Text("$Q^* - V^*$")),
        (
            Text(
                r"With at most @b of @name, the best reward from the start is $@j$, and the price is $\eta = "
                "@price$."
            ),
            Text(
                r"With at most @b of @name, the least cost from the start is $@j$, and the price is $\eta = "
                "@price$."
            ),
        ),
    ]
)


def catalogue_for_costs(catalogue: Mapping[str, str]) -> Mapping[str, str]:
    """Return a catalogue that gives each sentence its wording for costs, in the language of the given one."""
    swapped = {key: catalogue.get(text.key) or text.template for key, text in FOR_COSTS.items()}
    return {**catalogue, **swapped}
