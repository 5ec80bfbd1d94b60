"""The sentences that read differently for a model that minimises.

The solvers word their conditions and refusals for rewards. Each sentence that names a reward, or a direction, has its
counterpart for costs here, with the same blanks.
"""

from collections.abc import Iterable

from bellmanlab.text import Text


def by_key(pairs: Iterable[tuple[Text, Text]]) -> dict[str, Text]:
    """Return the second sentence of each pair, under the catalogue key of the first."""
    return {for_rewards.key: for_costs for for_rewards, for_costs in pairs}


FOR_COSTS = by_key(
    [
        (Text("Reward"), Text("Cost")),
        (Text("No action has $Q > V$."), Text("No action has $Q < V$.")),
        (
            Text("$V ≥ 0$ wherever one can loop for ever at no reward."),
            Text("$V ≤ 0$ wherever one can loop for ever at no cost."),
        ),
        (
            Text("No loop of best actions gains and loses by turns."),
            Text("No loop of best actions has a total cost that rises and falls by turns."),
        ),
        (
            Text("Where $V = −∞$, no policy is sure to reach a terminal state."),
            Text("Where $V = ∞$, no policy is sure to reach a terminal state."),
        ),
        (
            Text("Where $V = −∞$, every policy risks a loop that loses without bound."),
            Text("Where $V = ∞$, every policy risks a loop whose cost grows without bound."),
        ),
        (Text("No action leads to a higher gain."), Text("No action leads to a lower average cost.")),
        (
            Text("No action that keeps the gain has $r + Ph > g + h$."),
            Text("No action that keeps the average cost has $c + Ph < g + h$."),
        ),
        (
            Text("The policy's actions keep the gain and have $r + Ph = g + h$."),
            Text("The policy's actions keep the average cost and have $c + Ph = g + h$."),
        ),
        (
            Text("The bias is the policy's own, and no policy with this gain has more."),
            Text("The bias is the policy's own, and no policy with this average cost has less."),
        ),
        (Text("The reward equals the bound."), Text("The cost equals the bound.")),
        (
            Text("From “@state” one can loop through “@loop” for ever, gaining without bound."),
            Text("From “@state” one can loop through “@loop” for ever, and the total cost falls without bound."),
        ),
        (
            Text("From “@state” one may loop through “@loop” for ever, losing without bound."),
            Text("From “@state” one may loop through “@loop” for ever, and the total cost grows without bound."),
        ),
        (
            Text("At γ = 1 the total reward is then not a finite number. Use a discount below 1, or a finite horizon."),
            Text("At γ = 1 the total cost is then not a finite number. Use a discount below 1, or a finite horizon."),
        ),
        (
            Text("“@state” is on a loop that cannot be left, and whose rewards never stop."),
            Text("“@state” is on a loop that cannot be left, and whose costs never stop."),
        ),
        (
            Text("At γ = 1 a flow needs every loop to lose. One through “@action” in “@state” may not."),
            Text("At γ = 1 a flow needs every loop to cost more than 0. One through “@action” in “@state” may not."),
        ),
    ]
)


def for_costs(text: Text) -> Text:
    """Return the sentence as it reads for a model that minimises."""
    return Text(FOR_COSTS[text.key].template, **text.values) if text.key in FOR_COSTS else text
