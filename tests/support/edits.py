"""A small course with one of each kind of input, and random edits to it."""

from tests.support.courses import PIXEL

TABLE = "state,action,next_state,probability,reward\na,stay,a,1,{}\na,go,b,1,0\nb,stay,b,1,{}\n"
FIRST = """---
model: model.csv
---
# First {title}

## Values {{#values}}

{words} {{py}}`solve(model, "1/2").values["a"]`, $x = \\py{{sums.total()}}$ and {{py}}`sums.draw({bound})`.
![A dot](dot.png)

```{{include}} _part.md
```

:::{{predict}} best
:answer: sums.total() > {threshold}
:premise: size={size}
Is it large? {{py}}`sums.draw(1000)`

- [True] Yes
- [False] No
:::

:::{{explore}} figure
:::
"""
TRANSLATION = """---
model: model.csv
---
# 第一课

## 价值 {{#values}}

{words} {{py}}`solve(model, "1/2").values["a"]`，$x = \\py{{sums.total()}}$，{{py}}`sums.draw({bound})`。

:::{{predict}} best
大吗？{{py}}`sums.draw(1000)`

- [True] 是
- [False] 否
:::

:::{{explore}} figure
:::
"""
SECOND = """---
draft: {draft}
---
# Second
See [](first.md#values), {{ref}}`part` and {{cite}}`work`. $\\M$ {{py}}`package.inner.listed()`

:::{{exercise}} twice
:variants: [{{"n": n}} for n in package.inner.NUMBERS]
:answer: {factor} * n
Multiply {{py}}`n`.
:::

{{py}}`sums.draw(10**6)` and then {{py}}`sums.draw({last})`
"""
SUMS = """import random
from pathlib import Path
import base
RNG = random.Random({seed})
FILES = ["data/1.txt", "data/2.txt"]
def total():
    return base.START + sum(int((Path(__file__).parent / name).read_text()) for name in FILES)
def draw(bound):
    return RNG.randrange(bound)
"""
FIGURE = """from typing import Annotated
from bellmanlab.labs import Note, Number, Preset, Text, lab
import sums
@lab(presets=[Preset("Small", {{"size": {preset}}})])
def figure(model, size: Annotated[int, Number("Size", 0, 9)] = 2):
    return Note(Text("The share is @share.", share={numerator} * sums.total() // size + len(model.states)))
"""
INNER = """import os
try:
    from extra import NUMBERS
except ImportError:
    NUMBERS = {numbers}
def listed():
    here = os.path.dirname(os.path.dirname(__file__))
    return [open(f"{{here}}/notes/{{name}}").read() for name in sorted(os.listdir(here + "/notes"))]
"""
WORKED = """# Worked
```{{code-cell}}
shown = 1
```
:::{{exercise}}
:label: worked
Ask.
:::
::::{{solution}} worked
:::{{include}} {file}
:end-line: 1
:::
::::
"""
PROGRAM = """::::{{exercise}} code
:function: f
:cases: cases.CASES
Write it.
:::{{solution}}
```python
def f(x):
    return 12 // x
```
:::
::::
"""


def first(title="lesson", words="Words", bound=100, threshold=5, size=3):
    return FIRST.format(**locals())


def second(draft=False, factor=2, last=10**5):
    return SECOND.format(**locals())


def settings(lessons='"first", "second"', macro="M", more=""):
    return f"studio = false\nlessons = [{lessons}]\n{more}\n[macros]\nM = '{macro}'"


def bibliography(year):
    return f"@book{{work, author = {{A. Author}}, title = {{Title}}, year = {year}}}"


# Each file's versions. The course starts with the first of each, and `None` is a file that is not there.
VERSIONS = {
    "course.toml": [settings(), settings('"second", "first"'), settings(macro="N"), settings(more="title = 'T'"), "="],
    "first.en.md": [first(), first("step"), first(words="Other"), first(threshold=50), first(size=0), first(bound=7)],
    "first.zh.md": [TRANSLATION.format(words=words, bound=100) for words in ("文字", "别的", "$\\bad$")] + [None],
    "second.md": [second(), second(factor=3), second(draft=True), second(last=10**7)],
    "third.md": [None, "# Third", "# Third\n(part)=\n## A twin"],
    "worked.md": [WORKED.format(file="notes/a.txt"), WORKED.format(file="aside.md")],
    "aside.md": ["# Aside\nMore"],
    "_config.yml": [None, "exclude_patterns: [aside.md]", "sphinx: {config: {hide_solutions: true}}"],
    "myst.yml": [None, "extends: base.yml"],
    "base.yml": ["project: {exclude: [worked.md]}", "project: {title: Based}"],
    "conf.py": [None, "nb_remove_code_source = True"],
    "_part.md": ["(part)=\n## A part", "(part)=\n## Another part", "No label", None],
    "model.csv": [TABLE.format(1, 3), TABLE.format(2, 3), TABLE.format(1, 9), TABLE.format("x", 3)],
    "dot.png": [PIXEL, PIXEL + b"\0", None],
    "works.bib": [bibliography(1957), bibliography(1960)],
    "locales/zh.toml": [
        None,
        *(f"'The share is @share.' = '{each}'" for each in ("份额 @share", "是 @share", "$\\bad$")),
    ],
    "sums.py": [SUMS.format(seed=seed) for seed in (1, 2, 3)],
    "base.py": ["START = 1", "START = 2", "START = 70", "START = ", None],
    "data/1.txt": ["3", "4", "5", None],
    "data/2.txt": ["6", "7"],
    "figures.py": [FIGURE.format(preset=preset, numerator=top) for preset, top in [(1, 6), (1, 7), (1, 8), ("'x'", 6)]],
    "package/__init__.py": [""],
    "package/inner.py": [INNER.format(numbers=numbers) for numbers in ([1, 2], [1, 3], [])],
    "extra.py": [None, "NUMBERS = [8, 9]"],
    "notes/a.txt": ["one", "two"],
    "notes/b.txt": [None, "three"],
}
# These differ only in what the browser's Python makes of them.
IN_BROWSER = {
    "extra.py": ["NUMBERS = [8, 9]", "NUMBERS = [1]"],  # A browser needs every module that is imported.
    "base.py": ["START = 1", "import sys\nSTART = 1 + 90 * (sys.platform == 'emscripten')", "START = 2"],
    "data/2.txt": ["6", "7"],
    "figures.py": [
        FIGURE.format(preset=1, numerator=top)
        for top in (6, "len(__import__('sym' + 'py').__name__)", "__import__('stat' + 'istics').mode([6])")
    ],
}
PROGRAMS = {"code.md": [PROGRAM.format()], "cases.py": ["CASES = [(1,), (2,)]", "CASES = [(3,)]", "CASES = [(0,)]"]}


class Edits:
    """Every version of every file comes up once in each round, in a random order."""

    def __init__(self, folder, rng, further=()):
        """With `further` files, only those are edited."""
        self.folder, self.rng, self.history = folder, rng, []
        self.versions, self.now, self.waiting = VERSIONS | dict(further), {}, []
        self.round = [(name, index) for name in further or VERSIONS for index in range(1, len(self.versions[name]))]
        for name in self.versions:
            self.put(name, 0)

    def put(self, name, index):
        self.now[name], content, path = index, self.versions[name][index], self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def make_one(self, is_broken):
        """A broken course is mostly mended first, so that mistakes do not pile up and hide all else."""
        if is_broken and self.rng.random() < 0.9:
            changes = [(name, 0) for name, index in self.now.items() if index]
        else:
            self.waiting = self.waiting or self.rng.sample(self.round, len(self.round))
            changes = [self.waiting.pop()]
        self.history.append(changes)
        for change in changes:
            self.put(*change)
