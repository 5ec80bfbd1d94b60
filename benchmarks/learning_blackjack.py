"""Gymnasium's Blackjack-v1 as a model, written from the rules, since that environment has no table.

A state is the environment's observation, (total, dealer's card, usable ace), and then whether the hand is a natural. A
learner cannot see that last part, and loses nothing by it: with 21 it is best to stick either way.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from bellmanlab import MDP, from_functions

CARDS = {card: Fraction(4 if card == 10 else 1, 13) for card in range(1, 11)}  # from an endless deck
STICK, HIT, OVER = 0, 1, "end"
NATURAL = Fraction(43, 2)  # as a total, it beats any other 21


def add_card(total: int, usable_ace: int, card: int) -> tuple[int, int]:
    """Return the total and the usable ace of a hand after one more card."""
    low = total - 10 * usable_ace + card
    usable = (usable_ace or card == 1) and low + 10 <= 21
    return low + 10 * usable, int(usable)


@cache
def dealer_totals(total: int, usable_ace: int, cards: int = 1) -> Counter[Any]:
    """Return the probability of each final total of the dealer, who draws below 17. A bust is 0."""
    if total >= 17:
        return Counter({0 if total > 21 else NATURAL if (total, cards) == (21, 2) else total: 1})
    totals: Counter[Any] = Counter()
    for card, probability in CARDS.items():
        for final, share in dealer_totals(*add_card(total, usable_ace, card), cards + 1).items():
            totals[final] += probability * share
    return totals


def outcomes(state: Any, action: int) -> list[tuple[Any, Fraction, int]]:
    total, shown, usable_ace, natural = state
    if action == HIT:
        hands = [(*add_card(total, usable_ace, card), probability) for card, probability in CARDS.items()]
        return [(OVER, p, -1) if new > 21 else ((new, shown, ace, False), p, 0) for new, ace, p in hands]
    own = NATURAL if natural else total
    # Only the player's natural counts for more: the dealer's ties with any 21.
    finals = [(final if natural else min(final, 21), p) for final, p in dealer_totals(*add_card(0, 0, shown)).items()]
    return [(OVER, p, (own > final) - (own < final)) for final, p in finals]


def blackjack() -> MDP:
    start: Counter[Any] = Counter()
    for first, second, shown in product(CARDS, repeat=3):
        total, usable_ace = add_card(*add_card(0, 0, first), second)
        start[total, shown, usable_ace, total == 21] += CARDS[first] * CARDS[second] * CARDS[shown]
    return from_functions(dict(start), lambda state: [] if state == OVER else [STICK, HIT], outcomes)
