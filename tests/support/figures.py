"""A small course with one figure of each kind, and the ways in which a reader handles them."""

from playwright.sync_api import expect

LABS = r"""
from fractions import Fraction
from typing import Annotated

from bellmanlab import Grid
from bellmanlab.labs import *

def ranged(label):
    return Annotated[Fraction, Number(label, 0, 10)]

@lab
def switch(gamma: Annotated[Fraction, Number("Discount", 0, 1)] = Fraction(4, 5), scale: ranged("Scale") = 1):
    def curve():
        yield Note(Text(r"The discount is $@g$.", g=gamma))
        yield Chart([Line("twice", [(0, 0), (1, 2 * scale)]), Handle("discount", x=Drag("gamma"))], "discount", "worth")
    def words():
        yield Facts({"Secret double": 2 * gamma})
        yield Checks([Check("It is small", gamma < 1)])
        yield SideBySide([[Note("left")], [Table(["a", "b"], [(Cell(1, lambda: Note("One.")), Fraction(1, 30001))])]])
        yield Buttons([Button("Halve", {"gamma": gamma / 2})])
    def long():
        yield Buttons([Button("Play", {"scale": (scale + 1) % 10}, repeat=True)])
        yield Table(range(30), [[1000 * scale + row] * 30 for row in range(40)])
    views = {
        "curve": View("Curve", curve, group="Pictures"),
        "wide": View("Wide", lambda: [Table(range(30), [range(1000, 1030)])], group="Pictures"),
        "long": View("Long", long, group="Pictures"),
        "words": View("Words", words, group="Numbers", controls=["gamma"]),
    }
    return Run(views, marks={"gamma": [Fraction(7, 11)]})

@lab
def plane(x: ranged("x") = 2, y: ranged("y") = 3):
    marks = [Region("near", [(0, 0), (9, 0), (0, 9)]), Arrow("to", [(x, y), (5, 5)]), Label("middle", 5, 5)]
    return [Facts({"x": x, "y": y}), Chart([*marks, Handle("guess", Drag("x"), Drag("y"))], "x", "y", square=True)]

@lab
def walk(route: Annotated[str, Hidden()] = "s0"):
    model, path = Grid(("...G", "SCC.")).to_mdp(), route.split()
    def step(state, action):
        return Change({"route": " ".join([*path, *model.next_states(state, action)])})
    return [Note(route), Board(model, values={"s4": -1}, agent=path[-1], path=path, act=step)]

@lab
def choose(model, last: Annotated[str, Hidden()] = "nothing"):
    return [Note(last), Diagram(model, act=lambda state, action: Change({"last": action}))]

@lab
def count(to: Annotated[int, Number("Count to", 1, 10**9)] = 3):
    for k in range(1, to + 1):
        yield Frame(lambda: Note(str(k)), done=k / to)
"""

LESSON = """---
title: Figures
model: camp-mine
---
:::{explore} switch
:label: line
:controls: gamma
An open caption.
:::

:::{explore} plane
:label: point
:::

:::{explore} walk
:label: board
:::

:::{explore} choose
:label: diagram
:::

:::{explore} count
:label: frames
:controls: to
:::

:::{predict} half
:answer: 2 * Fraction(1, 2)
:premise: gamma=1/2
What is twice a half?

- [1] One
  > Secret feedback.
- [2] Two
:::

:::{explore} switch
:label: gated
:view: words
:controls: gamma
:gamma: 3/7
A secret caption.
:::

:::{lab} switch
:::

:::{show} Chart([Bars("v", {"a": 1, "b": -2})], y="Shown")
:::
"""

FIGURES = {"course.toml": 'id = "figures"\ntitle = "Figures"', "drawn.py": LABS, "figures.en.md": LESSON}


def ready(figure):
    """Scroll to a figure, and wait until it is drawn for its settings."""
    figure.evaluate("figure => figure.scrollIntoView({block: 'center'})")
    expect(figure).to_have_attribute("state", "ready")
    return figure


def figure_of(reader, label):
    return ready(reader.page.locator(f'bl-explore[id="{label}"]'))


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def spot(figure, across, up):
    """The screen's coordinates of a place in a figure's plot, given as shares of its width and height."""
    box = figure.locator(".plot").first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]
