"""A policy's Markov chain."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from bellmanlab import MDP, InputError, load
from bellmanlab.analysis.chain import markov_chain
from tests.engine.support import models, seeded


@pytest.mark.parametrize("exact", [True, False])
def test_each_recurrent_class_has_its_own_distribution(exact):
    moves = {"in": {"a": 0.5, "x": 0.25, "end": 0.25}, "a": {"b": 1}, "b": {"a": 1}, "x": {"y": 1}}
    moves["y"] = {"x": "1/3", "y": "2/3"}
    rows = [(state, "go", target, chance, 1) for state, row in moves.items() for target, chance in row.items()]
    chain = markov_chain(MDP.from_outcomes(rows, ["end"]), "go", exact=exact)
    assert (chain.classes, chain.transient) == ([("a", "b"), ("x", "y"), ("end",)], ("in",))
    assert np.allclose(chain.stationary, [[0, 0.5, 0.5, 0, 0, 0], [0, 0, 0, 0.25, 0.75, 0], [0, 0, 0, 0, 0, 1]])
    assert type(chain.stationary[1]["y"]) is (Fraction if exact else float)
    assert chain.matrix.toarray()[0].tolist() == [0, 0.5, 0, 0.25, 0, 0.25]


def test_the_camps_reward_for_each_day():
    chain = markov_chain(load("camp-mine"), {"camp": "travel", "mine": "harvest"})
    assert sum(share * chain.rewards[state] for state, share in chain.stationary[0].items()) == Fraction(16, 7)
    with pytest.raises(InputError):
        markov_chain("camp-mine", None)


@seeded
@given(models())
def test_a_random_policys_distributions_are_left_as_they_are(model):
    chain = markov_chain(model, "uniform")
    expected = np.diag(model.is_terminal.astype(float))
    for state in model.nonterminal:
        for action in model.actions(state):
            for target, chance, _ in model.outcomes(state, action):
                expected[model.index(state), model.index(target)] += chance / len(model.actions(state))
    shares = np.asarray(chain.stationary)
    assert np.allclose(chain.matrix.toarray(), expected)
    assert np.allclose(shares @ expected, shares) and np.allclose(shares.sum(axis=1), 1)
    assert len(shares) == len(expected) - np.linalg.matrix_rank(expected - np.eye(len(expected)), tol=1e-9)
