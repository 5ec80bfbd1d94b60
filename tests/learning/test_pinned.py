"""A seed gives the run that it gave in release 0.2.0. That release wrote runs-0.2.0.json, from `pinned.py`."""

import json
from pathlib import Path

from tests.learning.pinned import runs, summary


def test_seeds_give_the_released_runs():
    released = json.loads(Path(__file__).with_name("runs-0.2.0.json").read_text("utf-8"))
    assert {name: summary(run()) for name, run in runs().items()} == released
