"""A Jupyter Book, built by us and by Sphinx with MyST-NB. Neither runs a cell, and neither has built it before.

    python -m benchmarks.book [BOOK] [--sphinx PATH]

BOOK is a folder with a _toc.yml, such as `lectures` in QuantEcon/lecture-python.myst. Without it, a book is made up.
We typeset every formula and also write the offline file. Sphinx leaves formulas to the reader's browser.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bellmanlab_site.runtime.cache import cache_folder
from bellmanlab_site.runtime.web import web_files
from benchmarks.timing import Timed, duration, medians, print_table, timed

PROGRAMS = Path(sys.executable).parent
# Its default theme is much quicker than a book's, and it may use every core.
SPHINX_SETTINGS = """
extensions = ["myst_nb", "sphinx_external_toc", "sphinx_proof", "sphinx_exercise", "sphinx_togglebutton",
              "sphinxcontrib.bibtex", "sphinxcontrib.youtube"]
myst_enable_extensions = ["amsmath", "colon_fence", "deflist", "dollarmath", "html_image"]
nb_execution_mode = "off"
external_toc_exclude_missing = True
numfig = True
bibtex_reference_style = "author_year"
"""
FRONT_MATTER = """---
jupytext: {text_representation: {format_name: myst}}
kernelspec: {name: python3, display_name: Python}
---
"""
SECTION = """
## Part {k}

After {k} rounds, $V_{{{k}}}(s_{{{page}}})$ obeys {{eq}}`bound-{page}-{k}`, as {{doc}}`page0` says.

```{{math}}
:label: bound-{page}-{k}
\\|V_{{{k}}} - V^*\\| \\le \\frac{{\\gamma^{{{k}}}}}{{1 - \\gamma}} r_{{{page}}}
```

```{{code-cell}} python
values = [max(reward + 0.9 * value for reward, value in row) for row in table_{k}]
```
"""


def write_book(folder: Path, pages: int = 100) -> Path:
    folder.mkdir()
    for page in range(pages):
        sections = "".join(SECTION.format(page=page, k=k) for k in range(25))
        (folder / f"page{page}.md").write_text(f"{FRONT_MATTER}# Page {page}\n{sections}")
    chapters = "".join(f"- file: page{page}\n" for page in range(1, pages))
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: page0\nchapters:\n{chapters}")
    return folder


def build(command: list[str | Path], stale: list[Path], cache: Path) -> Timed:
    """Its result is the processor time that it took, in seconds."""
    for folder in stale:
        shutil.rmtree(folder, ignore_errors=True)
    environment = os.environ | {"BELLMANLAB_CACHE": str(cache)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = timed(lambda: subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)).seconds
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timed(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main(book: Path | None = None, sphinx: Path = PROGRAMS / "sphinx-build") -> None:
    web_files()  # KaTeX is now fetched.
    with TemporaryDirectory() as name:
        scratch = Path(name)
        source = shutil.copytree(book, scratch / "book") if book else write_book(scratch / "book")
        cache = shutil.copytree(cache_folder("web").parent, scratch / "cache")
        bibliographies = [str(path) for path in source.rglob("*.bib")]
        (scratch / "conf.py").write_text(f"{SPHINX_SETTINGS}bibtex_bibfiles = {bibliographies!r}\n")
        theirs, own = scratch / "sphinx", scratch / "site"
        peer, ours = medians(
            lambda: build([sphinx, "-Q", "-j", "auto", "-c", scratch, source, theirs / "html"], [theirs], cache),
            lambda: build([PROGRAMS / "bellmanlab", "build", source, "-o", own], [own, cache / "formulas"], cache),
            repeats=3,
            patience=60,
        )
    ratios = f"{peer.seconds / ours.seconds:.1f}× faster, with {peer.result / ours.result:.1f}× less processor time"
    rows = [
        ("Sphinx with MyST-NB", duration(peer.seconds), duration(peer.result), ""),
        ("`bellmanlab build`", duration(ours.seconds), duration(ours.result), ratios),
    ]
    print_table([f"Building {book or 'a book of 100 pages'}", "Time", "Processor time", "Ratio"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", nargs="?", type=Path)
    parser.add_argument("--sphinx", type=Path, default=PROGRAMS / "sphinx-build", help="if it is installed apart")
    main(**vars(parser.parse_args()))
