"""Where the states and actions of a small model stand, so that the whole diagram fits a phone at a legible size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bellmanlab.labs.views.shapes import Box, along, bowed

HALF_WIDTH = 180
STEP = 22  # between the places that an action may take
BEND, LOOP_BEND = 12, 30
CROSSING_COST = 160

# Centres for each number of states, with y downward. Taller than wide, since a page scrolls down.
CENTRES: dict[int, Sequence[complex]] = {
    1: [0j],
    2: [-120 + 0j, 120 + 0j],
    3: [-150j, 125 + 70j, -125 + 70j],
    4: [-125 - 120j, 125 - 120j, 125 + 120j, -125 + 120j],
    5: [-250j, 130 - 80j, 115 + 190j, -115 + 190j, -130 - 80j],
}


@dataclass(frozen=True)
class ActionBox:
    """An action to be placed: its box, and the places in the list of states of its origin and its next states."""

    box: Box
    origin: int
    targets: tuple[int, ...]


@lru_cache(maxsize=16)
def action_centres(states: tuple[Box, ...], actions: tuple[ActionBox, ...]) -> list[complex]:
    """Give each action in turn the free place where its arrows are shortest and pass behind the fewest boxes."""
    boxes, trails, centres = list(states), list[complex](), dict[int, complex]()
    # An action that only loops can go anywhere beside its state, so it chooses last.
    for place in sorted(range(len(actions)), key=lambda k: set(actions[k].targets) == {actions[k].origin}):
        box, points = best_place(actions[place], states, boxes, trails)
        boxes.append(box)
        trails += points
        centres[place] = box.centre
    return [centres[place] for place in range(len(actions))]


def best_place(
    action: ActionBox, states: Sequence[Box], boxes: list[Box], trails: list[complex]
) -> tuple[Box, list[complex]]:
    origin = states[action.origin]
    others = [states[target].centre for target in action.targets if target != action.origin]
    # Beside the way to its next states, and to the left of it, so that the way back is on the other side.
    goal = sum(others) / len(others) if others else origin.centre - 2j
    ideal = origin.centre + (goal - origin.centre) * (0.46 - 0.17j)
    columns = int(max(HALF_WIDTH - action.box.half.real, 0) // STEP)
    spots = [complex(STEP * x, ideal.imag + STEP * y) for x in range(-columns, columns + 1) for y in range(-24, 25)]
    best: tuple[float, Box, list[complex]] | None = None
    for spot in sorted(spots, key=lambda each: abs(each - ideal)):
        if best and abs(spot - ideal) >= best[0]:
            break
        box = replace(action.box, centre=spot)
        if any(box.crowds(other, 34 if other is origin else 14) for other in boxes):
            continue
        curves = [bowed(origin, box, BEND), *(bowed(box, states[target], BEND) for target in action.targets)]
        points = [along(curve, share) for curve in curves for share in (0.2, 0.35, 0.5, 0.65, 0.8)]
        hidden = sum(covers(other, point) for other in boxes for point in points)
        cost = abs(spot - ideal) + CROSSING_COST / 2 * (hidden + sum(covers(box, point) for point in trails))
        if best is None or cost < best[0]:
            best = cost, box, points
    return (best[1], best[2]) if best else (replace(action.box, centre=ideal), [])


def covers(box: Box, point: complex) -> bool:
    apart = point - box.centre
    return abs(apart.real) < box.half.real and abs(apart.imag) < box.half.imag
