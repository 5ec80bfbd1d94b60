"""The reader's own V, x and η, put before the checker."""

from collections.abc import Mapping
from fractions import Fraction

from bellmanlab import InfeasibleBudgetError, check_flow
from bellmanlab.arithmetic.programme import programme_of
from bellmanlab.certificates.flow import FlowCertificate
from bellmanlab.labs import Block, Button, Buttons, Cell, Facts, Note, Table, Text
from bellmanlab.labs.builtin.algorithms.cells import checks, slack_cell, some
from bellmanlab.labs.builtin.algorithms.controls import flow_key, value_key
from bellmanlab.labs.builtin.algorithms.problem import Problem, fits_field
from bellmanlab.labs.builtin.algorithms.refusals import explained
from bellmanlab.labs.parts.rounds import MAX_Q_COLUMNS, pairs_of


def own_values(problem: Problem, own: Mapping[str, Fraction]) -> dict[str, Fraction]:
    return {state: own.get(value_key(problem.model, state), Fraction(0)) for state in problem.model.states}


def own_verdict(problem: Problem, own: Mapping[str, Fraction]) -> FlowCertificate:
    model, name = problem.model, problem.name
    flow = [own[flow_key(model, *pair)] for pair in pairs_of(model)]
    budgets, prices, values = {name: problem.budget}, {name: own["price"]}, own_values(problem, own)
    return check_flow(model, problem.gamma, values, flow, start=problem.start, budgets=budgets, prices=prices)


def solver_fields(problem: Problem) -> dict[str, Fraction]:
    """The solver's certificate as settings, or none if it has none that the fields can hold."""
    model = problem.model
    try:
        solution = problem.limited
    except InfeasibleBudgetError:
        return {}
    fields = {
        **{value_key(model, state): solution.priced_values[state] for state in model.nonterminal},
        **{flow_key(model, state, action): solution.flow[state][action] for state, action in pairs_of(model)},
        "price": solution.prices[problem.name],
    }
    return {f"own.{key}": value for key, value in fields.items()} if all(map(fits_field, fields.values())) else {}


def headline(certificate: FlowCertificate) -> Note:
    if certificate.holds:
        return Note(Text("Proved: no policy within the budget earns more than your @j.", j=certificate.reward), "good")
    failed = {condition.name for condition in certificate.conditions if not condition.holds}
    if failed == {"gap"}:
        blanks = {"low": certificate.reward, "high": certificate.bound}
        return Note(Text(r"Both sides are feasible, so you have proved $@low \le J(B) \le @high$.", **blanks))
    if "gap" not in failed and certificate.visits.array.any():
        return Note(Text("The two objectives are equal, but that alone proves nothing: a condition fails."), "bad")
    return Note(Text(r"Not a proof yet. Enter $V$, $x$ and $\eta$, and see which conditions hold."))


@explained
def verdict_view(problem: Problem, own: Mapping[str, Fraction]) -> list[Block]:
    model = problem.model
    if not own:
        words = Text(
            "This form takes up to @count state-action pairs. In Python, check_flow takes any number.",
            count=MAX_Q_COLUMNS,
        )
        return [Note(words, "quiet")]
    certificate, values, filled = own_verdict(problem, own), own_values(problem, own), solver_fields(problem)
    programme = programme_of(model, problem.gamma, problem.start, {problem.name: problem.budget})
    charges = programme.charges({problem.name: own["price"]})

    def slack(s: str, a: str) -> Cell:
        return slack_cell(model, problem.gamma, values, (s, a), certificate.slacks[s][a], charges[model.row(s, a)])

    slacks = [[s, a, own[flow_key(model, s, a)], slack(s, a)] for s, a in pairs_of(model)]
    balances = [[state, certificate.arrivals[state], certificate.visits[state]] for state in model.states]
    facts = [
        (Text("Gap"), certificate.gap),
        (Text("Flow times slack"), certificate.slack_term),
        (Text("Price times unspent"), certificate.budget_term),
    ]
    loose = Text(
        "Your $V$ has slack in every action of: @states. It is only an upper bound there.",
        states=some(certificate.every_state.fails_in),
    )
    buttons = [
        Button(Text("Fill in the solver's"), filled, enabled=bool(filled)),
        Button(Text("Clear"), {f"own.{key}": 0 for key in own}),
    ]
    return [
        headline(certificate),
        checks(certificate),
        *([Note(loose, "quiet")] if certificate.holds and not certificate.every_state.holds else []),
        Facts(facts),
        Buttons(buttons),
        Table([Text("State"), Text("Action"), Text("$x$"), Text("Slack")], slacks, Text("Your slacks")),
        Table([Text("State"), Text("Inflow"), Text("Outflow $z$")], balances, Text("Your flow balance")),
    ]
