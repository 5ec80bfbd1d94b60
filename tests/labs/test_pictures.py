"""Boards and diagrams, on the starter models and on others."""

import itertools
import random
import re
from fractions import Fraction

import pytest

from bellmanlab import Grid, from_functions, load, read_model, solve
from bellmanlab.labs import Board, Change, Diagram
from bellmanlab.labs.display import Display
from bellmanlab.labs.views.block import Serialiser
from bellmanlab.model.starters import starter_paths
from tests.support.labs import elements, read

PHONE_WIDTH = 300  # of a figure's inside on a 360 px screen


def drawn(block):
    return block.data(Serialiser(Display()))


def model_of(rows):
    lines = ["state,action,next_state,probability,reward", *(",".join(map(str, row)) for row in rows)]
    return read_model("\n".join(lines), "model.csv")


def random_model(seed):
    chance = random.Random(seed)
    states = [f"state {k}" for k in range(chance.randint(1, 9))]
    rows = []
    for state in states:
        for action in ["wait", "replace", "repair"][: chance.randint(1, 3)]:
            targets = chance.sample(states, min(len(states), chance.randint(1, 2)))
            rows += [(state, action, target, f"1/{len(targets)}", chance.randint(-9, 9)) for target in targets]
    return model_of(rows)


@pytest.mark.parametrize("source", [*starter_paths(), *range(12)])
def test_a_diagram_is_legible_on_a_phone_and_no_boxes_overlap(source):
    model = load(source) if isinstance(source, str) else random_model(source)
    best = solve(model, "9/10")
    data = drawn(Diagram(model, values=best.values, chosen=best.optimal_actions))
    assert read(data)["kind"] == ("board" if model.grid or source == "sutton-barto" else "diagram")
    if read(data)["kind"] == "diagram":
        width = int(re.search(r"'viewBox': '\S+ \S+ (\d+)", str(data))[1])
        assert 14 * PHONE_WIDTH / width > 9.5
        shapes = elements(data, "state") + elements(data, "action")
        boxes = [[float(shape[1][name]) for name in ("x", "y", "width", "height")] for shape in shapes]
        for (x, y, w, h), (other_x, other_y, other_w, other_h) in itertools.combinations(boxes, 2):
            assert x + w <= other_x or other_x + other_w <= x or y + h <= other_y or other_y + other_h <= y


def test_states_named_by_coordinates_make_a_board_the_right_way_up():
    moves = {"North": (0, 1), "South": (0, -1), "West": (-1, 0), "East": (1, 0)}
    cells = {(x, y) for x in range(3) for y in range(2)} - {(1, 0)}
    rows = [
        (f"x{x}y{y}", move, "x{}y{}".format(*((x + dx, y + dy) if (x + dx, y + dy) in cells else (x, y))), 1, 0)
        for x, y in sorted(cells)
        for move, (dx, dy) in moves.items()
    ]
    board = read(drawn(Diagram(model_of(rows), chosen={"x0y0": "North"})))
    assert [tile["state"] for tile in board["tiles"]] == ["x0y1", "x1y1", "x2y1", "x0y0", None, "x2y0"]
    assert [tile["arrows"] for tile in board["tiles"]] == [[], [], [], ["up"], [], []]


def test_many_states_are_charted():
    model = model_of([(k, f"stake {a}", (k + a) % 40, 1, a) for k in range(40) for a in (1, 2)])
    best = solve(model, "1/2")
    data = drawn(Diagram(model, values=best.values, chosen=best.optimal_actions))
    assert [column[0]["kind"] for column in read(data)["columns"]] == ["chart", "chart"]


def test_a_board_takes_plain_dicts_and_writes_one_form_of_number():
    model = Grid(("..G",)).to_mdp()
    values = {"s0": Fraction(1, 2), "s1": Fraction(1234, 3125)}
    tiles = read(drawn(Board(model, values=values, chosen={"s0": "right"})))["tiles"]
    assert [tile["text"] for tile in tiles] == ["0.5", "≈0.395", ""]
    assert tiles[0]["heat"] == 1 > tiles[1]["heat"] > 0
    assert [tile["arrows"] for tile in tiles] == [["right"], [], []]


@pytest.mark.parametrize(
    ("name", "agent", "count"), [("gridworld", "s4", 4), ("camp-mine", "mine", 2), ("queue", "3", 2)]
)
def test_only_an_agents_actions_can_be_tapped(name, agent, count):
    model, serialiser = load(name), Serialiser(Display())
    Diagram(model, agent=agent, act=lambda *pair: Change({"pair": pair})).data(serialiser)
    tapped = [serialiser.tapped(number) for number in range(count + 1)]
    assert tapped == [*(Change({"pair": (agent, action)}) for action in model.actions(agent)), []]


def test_a_diagram_takes_a_policy():
    model = load("forest")
    policy = solve(model).policy
    assert drawn(Diagram(model, chosen=policy)) == drawn(Diagram(model, chosen={s: [policy[s]] for s in policy}))
    assert str(drawn(Diagram(model, chosen=policy))).count("✓") == 3


def test_a_picture_takes_the_models_own_keys():
    model = from_functions((0, 0), lambda at: [(1, 0)] * (at == (0, 0)), lambda at, move: [(move, 1, 5)])
    text = str(drawn(Diagram(model, values={(1, 0): 77}, chosen={(0, 0): (1, 0)}, agent=(0, 0))))
    assert all(part in text for part in ("'77'", "✓", "'agent'"))
