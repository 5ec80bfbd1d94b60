"""A lesson whose model minimises: its table, its picture and its answers."""

from bellmanlab import read_model
from bellmanlab.programs import is_optimal
from bellmanlab.questions.values import canonical
from tests.support.costs import MACHINE, REWARD_WORDS, table_of
from tests.support.courses import main_text, pages

LESSON = r"""---
model: machine.csv
---
:::{model}
:::

A worn machine costs {py}`solve(model, "4/5").values["worn"]`.

:::{predict} worn
:answer: solve(model, "4/5").policy["worn"]
What is best?

- ["run"] Run it
- ["repair"] Repair it
:::
"""


def test_the_page_shows_costs(write_course):
    text = main_text(pages(write_course({"a.md": LESSON, "machine.csv": table_of(MACHINE, "cost")}))["en/a"])
    assert all(words in text for words in ("Cost", "c = 5", "35/3"))
    assert not REWARD_WORDS.findall(text)


def test_the_cheapest_policy_is_the_right_answer():
    costs = read_model(table_of(MACHINE, "cost"), "m.csv")
    assert is_optimal({"good": "run", "worn": "repair"}, costs, 0.8)
    assert not is_optimal({"good": "service", "worn": "run"}, costs, 0.8)
    # An answer that was given to a model of rewards is no answer to the same numbers as costs.
    assert canonical(costs) != canonical(costs.with_details(minimise=False))
