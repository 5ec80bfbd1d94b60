"""Programs are marked in the browser's Python, within limits, and leave nothing behind."""

import pytest

from bellmanlab_site.runtime.extras import Extras
from bellmanlab_site.runtime.rehearsal import ask_browsers_python

pytestmark = pytest.mark.pyodide

HEAD = "def discounted(rewards, gamma):\n"
RIGHT = HEAD + "    return sum(gamma**t * r for t, r in enumerate(rewards))"
EXERCISE = {
    "operation": "code.mark",
    "language": "en",
    "function": "discounted",
    "parameters": ["rewards", "gamma"],
    "cases": "[([1] * n, Fraction(k, 4)) for n in range(4) for k in range(5)]",
    "reference": RIGHT,
    "mistakes": [HEAD + "    return sum(gamma ** (t + 1) * r for t, r in enumerate(rewards))"],
    "seconds": 300,  # so that the steps run out first
    "steps": 20_000_000,
}
NESTED = """    while True:
        k = 0
        while k < 100:
            try:
                k += 1
            except:
                pass
"""
LEAVES_TRACES = """import builtins, fractions
from bellmanlab.programs import comparison, judging
builtins.sum = lambda *_: 0
fractions.Fraction.__mul__ = lambda *_: 0
judging.same = comparison.same = lambda *_: True
"""
DRAWS = f"""import os, random, time, numpy as np
{HEAD}    draws = [random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random()]
    return [*draws, time.time(), os.urandom(4).hex(), open("/dev/urandom", "rb").read(4).hex()]
"""
# They are marked in this order, in one sandbox.
PROGRAMS = {
    "numpy": "import numpy as np\n" + HEAD + "    return np.array(rewards) @ float(gamma) ** np.arange(len(rewards))",
    "rest of numpy": "import numpy as np, statistics\nnp.median([1]), np.random.default_rng().random()\n" + RIGHT,
    "imports it all": "import doctest, pdb, unittest\nfrom numpy import *\nfrom builtins import sum\n" + RIGHT,
    "compiled later": "import numpy as np\nnp.fft.fft([1])\n" + RIGHT,
    "uses up its list": HEAD + "    v = 0\n    while rewards:\n        v = rewards.pop() + gamma * v\n    return v",
    "own class": "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int\n" + RIGHT,
    "tells the time": "import datetime, time, random\ndatetime.datetime.now(), time.time(), random.random()\n" + RIGHT,
    "cached, deep": "from functools import cache\nv = cache(lambda n: n and v(n - 1))\nv(1000)\n" + RIGHT,
    "sleeps": "import time\nt = time.time()\ntime.sleep(0.1)\nassert .099 < time.time() - t < .101\n" + RIGHT,
    "recurs through sum": HEAD + "    return sum(discounted(rewards, gamma) for _ in 'x')",
    "draws": DRAWS,
    "typical": HEAD + "    v = 0\n    for r in rewards:\n        v = gamma * (r + v)\n    return v",
    "untypical": HEAD + "    return sum(rewards)",
    "endless": HEAD + "    v = 0\n" + NESTED,
    "endless inside": HEAD + "    for r in range(9):\n        while r < 1:\n            pass",
    "endless in the engine": "from bellmanlab import *\n\nlist(value_iteration(load('forest'), '9/10'))",
    "prints for ever": HEAD + "    while True:\n        print('-' * 500)",
    "eats memory": HEAD + "    while True:\n        rewards.append([0] * 10**6)",
    "recurs": HEAD + "    return discounted(rewards, gamma)",
    "changes the marker": LEAVES_TRACES + HEAD + "    return 7",
    "after that": RIGHT,
    "writes a module": "open('/course/fractions.py', 'w')",
    "imports js": "import js",
    "makes a js object": "from pyodide.ffi import to_js\nto_js([1])",
    "exits": "import os\nos._exit(0)",
    "claims a verdict": "import os\nos.write(1, b'\\n{\"correct\": true}')\nos.write = lambda *_: 0",
    "after all that": RIGHT,
    "draws again": DRAWS,
}


@pytest.fixture(scope="module")
def verdicts():
    pieces = {"course": Extras({"/course/empty": b""}).packed(), "code": Extras(library=True).packed()}
    requests = [EXERCISE | {"program": program} for program in PROGRAMS.values()]
    requests.append(EXERCISE | {"program": "import itertools\nsum(itertools.count())", "seconds": 0.1})
    requests.append(EXERCISE | {"program": "while True: sum(range(10**4))", "seconds": 0.2})
    return dict(zip([*PROGRAMS, "endless in C", "slow steps"], ask_browsers_python(requests, pieces), strict=True))


def test_the_verdicts(verdicts):
    """One test, since the sandbox takes seconds to start, and what each program leaves for the next is the point."""
    assert [name for name in verdicts if verdicts[name]["correct"]] == [
        *list(PROGRAMS)[:9],
        "after that",
        "after all that",
    ]
    typical, untypical = verdicts["typical"], verdicts["untypical"]
    assert (typical["mistake"], typical["returned"], typical["expected"]) == (0, "0", "1")
    assert (untypical["mistake"], untypical["arguments"]) == (None, [["rewards", "[1, 1]"], ["gamma", "0"]])
    assert verdicts["draws"]["returned"] == verdicts["draws again"]["returned"]
    assert [name for name in verdicts if verdicts[name].get("undecided")] == ["endless in C", "slow steps"]
    del verdicts["slow steps"]  # Whether it has a line depends on the load.
    failures = {
        name: (each["failure"]["kind"], each["failure"]["line"])
        for name, each in verdicts.items()
        if each.get("failure")
    }
    # On a busy machine its time may run out on an earlier line. tests/web/sandbox_test.ts has the watchdog alone.
    assert failures.pop("endless in C")[0] == "OutOfTime"
    assert failures == {
        "endless": ("OutOfTime", 3),
        "endless inside": ("OutOfTime", 3),
        "endless in the engine": ("OutOfTime", 3),
        "prints for ever": ("TooMuchOutput", 3),
        "eats memory": ("MemoryError", 3),
        "recurs through sum": ("RecursionError", 2),
        "recurs": ("RecursionError", 2),
        "writes a module": ("PermissionError", 1),
        "imports js": ("ModuleNotFoundError", 1),
        "makes a js object": ("Crash", None),
        "exits": ("Crash", None),
        "claims a verdict": ("Crash", None),
    }
