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
