"""Evaluation stopped after K sweeps, and whether a gain that it shows can be trusted."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np

from bellmanlab import MDP, Policy, Sweep, evaluate, evaluation_sweeps
from bellmanlab.arithmetic.operator import Scalar
from bellmanlab.labs import Axis, Block, Cell, Chart, Facts, FieldError, Line, Note, Rows, Rule, Table, Text
from bellmanlab.labs.builtin.algorithms.problem import pair_name
from bellmanlab.labs.builtin.algorithms.refusals import undiscounted
from bellmanlab.labs.parts.iteration import MAX_WORK, Iteration, charted, readings
from bellmanlab.labs.parts.policies import policy_name
from bellmanlab.labs.parts.rounds import MAX_DOTTED_ROUNDS, is_narrow, pairs_of
from bellmanlab.labs.working import explain_q, q_formula


def sweeps_of(run: Iteration, policy: Policy) -> list[Sweep]:
    """k = 0 … K. Moving the rounds slider reuses what is already there."""
    if run.work(run.rounds) > MAX_WORK:
        raise FieldError("rounds", Text("So many rounds would take too long on this model."), Text("Use fewer rounds."))
    done, more = _so_far(run.model, run.gamma, run.initial, run.exact, tuple(policy.rows.tolist()))
    while len(done) <= run.rounds:
        done.append(next(more))
    return done[: run.rounds + 1]


@lru_cache(maxsize=4)
def _so_far(
    model: MDP, gamma: Fraction, initial: tuple[Fraction, ...], exact: bool, rows: tuple[int, ...]
) -> tuple[list[Sweep], Iterator[Sweep]]:
    return [], evaluation_sweeps(model, gamma, Policy(model, np.array(rows)), initial=initial, exact=exact)


def largest_gain(sweep: Sweep) -> Scalar:
    return max(sweep.advantage.array.tolist())


def first_proof(sweeps: list[Sweep], true_gain: Scalar) -> int | None:
    """No sweep can prove a gain that is not there, so an optimal policy needs no search."""
    return next((sweep.k for sweep in sweeps if sweep.proven.array.any()), None) if true_gain > 0 else None


def gain_cell(sweep: Sweep, state: str, action: str) -> Cell:
    def explain() -> list[Block]:
        model, gamma, q, own = sweep.model, sweep.operator.discount, sweep.q[state], sweep.policy[state]
        formula, diagram = explain_q(model, gamma, sweep.values, state, action, q[action])
        difference = Text("The apparent gain is the difference, @gain.", gain=sweep.gains[state][action])
        return [formula, q_formula(model, gamma, sweep.values, state, own, q[own]), Note(difference), diagram]

    return Cell(sweep.gains[state][action], explain, "good" if action in sweep.proven[state] else "plain")


def threshold_cell(sweep: Sweep) -> Cell:
    formula = Text(
        r"$2\gamma\delta/(1-\gamma) = 2 \cdot @g \cdot @delta \div (1 - @g) = @threshold$",
        g=sweep.operator.gamma,
        delta=sweep.residual,
        threshold=sweep.threshold,
    )
    return Cell(sweep.threshold, lambda: [Note(formula)])


def headline(last: Sweep) -> Text:
    blanks = {"k": last.k, "gain": largest_gain(last), "threshold": last.threshold}
    if last.proven.array.any():
        return Text(r"At sweep @k a gain of @gain is above $2\gamma b = @threshold$: the switch is proved.", **blanks)
    if not blanks["gain"] > 0:
        return Text("At sweep @k no other action looks better, so there is no switch to prove.", k=last.k)
    return Text(
        r"At sweep @k the best gain, @gain, is not above $2\gamma b = @threshold$: it proves nothing either way.",
        **blanks,
    )


def truncated_view(run: Iteration, policy: Policy) -> list[Block]:
    if run.gamma == 1:
        return undiscounted(run.model)
    model, sweeps = run.model, sweeps_of(run, policy)
    truth = evaluate(model, run.gamma, policy, exact=run.exact)
    last, first = sweeps[-1], first_proof(sweeps, largest_gain(truth))
    states = model.nonterminal if is_narrow(model) else ()
    others = [(state, action) for state, action in pairs_of(model) if states and action != policy[state]]

    def row(k: int) -> list[object]:
        sweep = sweeps[k]
        gains = [gain_cell(sweep, *pair) for pair in others] if states else [largest_gain(sweep)]
        bounds = [sweep.residual, sweep.error_bound, sweep.distance(truth.values)]
        proved = bool(sweep.proven.array.any())
        return [k, *gains, threshold_cell(sweep), proved, *bounds, *(sweep.values[state] for state in states)]

    gain_columns = [Text("Gain of @action", action=pair_name(model, *pair)) for pair in others]
    columns = [
        Text("$k$"),
        *(gain_columns if states else [Text("Best apparent gain")]),
        *(Text(r"$2\gamma b$"), Text("Proved"), Text(r"$\delta$"), Text("$b$"), Text("True error")),
        *(Text("$V_k(@s)$", s=state) for state in states),
    ]
    shown, dots = charted(sweeps), len(sweeps) <= MAX_DOTTED_ROUNDS
    marks = [
        Line(Text("Best apparent gain"), [(each.k, largest_gain(each)) for each in shown], dots=dots),
        Line(Text(r"Threshold $2\gamma b$"), [(each.k, each.threshold) for each in shown], dots=dots),
    ]
    proof = [] if first is None else [Rule(x=first, label=Text("proved"))]
    facts = [
        (Text("Policy"), policy_name(policy)),
        (Text("First proved at sweep"), Text("not by sweep @k", k=last.k) if first is None else first),
        (Text("Best true gain"), largest_gain(truth)),
    ]
    return [
        Note(headline(last)),
        *readings(run.exact),
        Chart([*marks, *proof], Axis(Text("Sweep $k$"), whole=True), Text("Gain")),
        Facts(facts),
        Table(columns, Rows(len(sweeps), row), Text("Every sweep. Tap a gain for its arithmetic."), focus=last.k),
    ]
