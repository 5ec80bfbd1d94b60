"""Two models with costs, which can also be written with negative rewards."""

import re

MACHINE = [
    ("good", "run", "good", "3/4", 1),
    ("good", "run", "worn", "1/4", 1),
    ("good", "service", "good", 1, 3),
    ("worn", "run", "worn", 1, 4),
    ("worn", "repair", "good", 1, 5),
]
TRIP = [  # It has a free loop, a dead end and a terminal state.
    ("home", "wait", "home", 1, 0),
    ("home", "road", "town", 1, 5),
    ("home", "ford", "town", "9/10", 1),
    ("home", "ford", "mud", "1/10", 1),
    ("mud", "push", "mud", 1, 1),
    ("town", "", "", "", ""),
]
REWARD_WORDS = re.compile(r"(?i)reward|\bearn|\bpays\b|\bgaining|Q > V|−∞|-\\infty|奖励|收益|回报")


def table_of(rows, heading):
    """The rows as a table with a `cost` column, or with their negatives in a `reward` column."""
    signed = [(*row[:4], -row[4] if row[4] and heading == "reward" else row[4]) for row in rows]
    return f"state,action,next_state,probability,{heading}\n" + "".join(",".join(map(str, r)) + "\n" for r in signed)


# What changes sign with the model. All else, such as a policy, a slack, a price or an error bound, is the same.
SIGNED = {
    *("values", "values_at", "v", "previous", "q", "tv", "d", "start_value", "gain", "bias", "start_gain", "rewards"),
    *("objective", "priced_values", "reward", "bound", "point", "corner", "end", "ray", "vertices", "totals"),
    *("V", "Q", "TV", "U", "W", "optimum", "cost"),
}
SWAPPED = {"lower": "upper", "upper": "lower", "low": "high", "high": "low"}  # of a step, which also change sign


def negated_json(data, signed=False):
    """A record of a model of rewards, as that of its negation must read."""
    if isinstance(data, dict):
        renamed = SWAPPED | {"reward": "cost"}
        if {"before", "after"} <= data.keys():  # Its low and high are discounts.
            return data
        return {renamed.get(k, k): negated_json(v, signed or k in SIGNED or k in SWAPPED) for k, v in data.items()}
    if isinstance(data, list):
        return [negated_json(each, signed) for each in data]
    if not signed or data in (None, "0") or isinstance(data, bool):
        return data
    return -data if isinstance(data, float) else data[1:] if data[0] == "-" else f"-{data}"
