"""Arrays with labels are matched by those, in whatever order each has them."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import bellmanlab as bl

LONG = pd.DataFrame(
    [
        ("good", "run", "good", 0.75, -1),
        ("good", "run", "worn", 0.25, -1),
        ("worn", "run", "worn", 1, -4),
        ("worn", "repair", "good", 1, -5),
    ],
    columns=["state", "action", "next_state", "probability", "reward"],
)
P = LONG.pivot(index=["state", "action"], columns="next_state", values="probability").iloc[::-1]
BY_OUTCOME = LONG.pivot(index=["state", "action"], columns="next_state", values="reward")
BY_PAIR = LONG.groupby(["state", "action"])["reward"].first()
R = BY_PAIR.unstack()
BY_ACTION = {action: P.xs(action, level="action") for action in ("run", "repair")}
PLAIN = [[[0.75, 0.25], [0, 0]], [[0, 1], [1, 0]]]
NAMES = {"states": ["good", "worn"], "actions": ["run", "repair"]}
WAYS = {
    "two levels": lambda: bl.from_arrays(P, R, axes="sat"),
    "named levels in the other order": lambda: bl.from_arrays(P.swaplevel(), BY_PAIR, axes="sat"),
    "unnamed levels": lambda: bl.from_arrays(P.swaplevel().rename_axis([None, None]), R, axes="ast"),
    "rewards by outcome": lambda: bl.from_arrays(P, BY_OUTCOME, axes="sat"),
    "a mapping by action": lambda: bl.from_arrays(BY_ACTION, R, axes="ast"),
    "a list by action": lambda: bl.from_arrays(list(BY_ACTION.values()), R, axes="sta", actions=list(BY_ACTION)),
    "only the rewards": lambda: bl.from_arrays(PLAIN, R.iloc[::-1], axes="sat", **NAMES),
    "only the transitions": lambda: bl.from_arrays(P, [[-1, 0], [-4, -5]], axes="sat", **NAMES),
    "pairs": lambda: bl.from_pairs(P.iloc[:, ::-1], BY_PAIR, [1, 1, 0], [0, 1, 0], **NAMES),
    "new rewards": lambda: bl.from_arrays(PLAIN, [0, 0], axes="sat", **NAMES).with_rewards(BY_PAIR),
}


@pytest.mark.parametrize("way", WAYS)
def test_labels_decide(way):
    # V(good) = −1 + 0.8 (0.75 V(good) + 0.25 V(worn)), and V(worn) = −5 + 0.8 V(good).
    solution = bl.solve(WAYS[way](), 0.8)
    assert solution.values == {"good": Fraction(-25, 3), "worn": Fraction(-35, 3)}
    assert solution.policy["worn"] == "repair"


CHAIN = pd.DataFrame({"sick": [0.1, 0.5], "well": [0.9, 0.5]}, index=["well", "sick"])


@pytest.mark.parametrize(
    ("transitions", "rewards", "well"),
    [
        (CHAIN, [1, 0], "well"),
        (CHAIN, pd.Series({"sick": 0, "well": 1}), "well"),
        (CHAIN, pd.DataFrame({"well": [0, 1], "sick": [0, 1]}, index=["sick", "well"]), "well"),
        (pd.DataFrame([[0.9, 0.1], [0.5, 0.5]], columns=["well", "sick"]), [1, 0], "well"),
        (pd.DataFrame([[0.1, 0.9], [0.5, 0.5]], columns=["1", "0"]), pd.Series([0, 1], [1, 0]), 0),
        (np.array([[0.9, 0.1], [0.5, 0.5]]), pd.Series([0, 1], [1, 0]), 0),
    ],
)
def test_a_chain_is_well_for_five_steps_in_six(transitions, rewards, well):
    gain = bl.evaluate_average(bl.from_arrays(transitions, rewards, axes="sat"), None).gain
    assert (next(iter(gain)), gain[well]) == (well, Fraction(5, 6))


@pytest.mark.parametrize(
    ("transitions", "rewards", "message"),
    [
        (CHAIN, pd.Series({"sikc": 0, "well": 1}), "Did you mean “sick”"),
        (CHAIN, pd.Series({"well": 1}), "“sick” has a reward that is not"),
        (CHAIN.rename(columns={"sick": "ill"}), pd.Series({"sick": 0, "well": 1}), "“ill” has no action"),
        (CHAIN.set_axis(["well", "well"]), [1, 0], "appears twice"),
        (P, R.T, "is not one of those"),
    ],
)
def test_labels_that_do_not_match_are_refused(transitions, rewards, message):
    with pytest.raises(bl.InputError, match=message):
        bl.from_arrays(transitions, rewards, axes="sat")


def test_the_costs_of_a_budget_are_matched_by_label():
    model = bl.from_arrays(PLAIN, [0, 0], axes="sat", costs={"money": -R.iloc[::-1]}, **NAMES)
    assert model.costs["money"] == {("good", "run"): 1, ("worn", "run"): 4, ("worn", "repair"): 5}
