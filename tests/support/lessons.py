"""The source of lessons 1 to 3, cut into headings, text and directives."""

import re
from dataclasses import dataclass, field
from importlib import import_module
from inspect import ismodule

from bellmanlab.labs import Lab
from tests.engine.support import REPO

CONTENT = REPO / "content"
LESSONS = {"gridworld": "gridworld", "bellman": "camp-mine", "algorithms": "camp-mine"}  # with their models
CHARACTERS_IN_A_WORD = 1.6  # of Chinese, which is what these lessons' two languages come to


@dataclass
class Piece:
    """A heading, a run of text, or an outermost directive."""

    kind: str
    argument: str = ""
    lines: list[str] = field(default_factory=list)

    def option(self, name):
        return next(
            (line.partition(f":{name}:")[2].strip() for line in self.lines if line.startswith(f":{name}:")), None
        )

    @property
    def words(self):
        """A formula or a computed figure counts as one word."""
        text = re.sub(r"\$\$.*?\$\$|\$[^$]*\$|\{\w+\}`[^`]*`|^:.*?$", " x ", "\n".join(self.lines), flags=re.S | re.M)
        return len(re.findall(r"[A-Za-z0-9'-]+", text)) + len(re.findall(r"[一-鿿]", text)) / CHARACTERS_IN_A_WORD


def source_of(lesson, language):
    return (CONTENT / lesson / f"{lesson}.{language}.md").read_text("utf-8")


def pieces_of(lesson, language):
    body = source_of(lesson, language).split("---\n", 2)[2]
    pieces, fence = [Piece("text")], None
    for line in body.splitlines():
        if line == fence:
            pieces.append(Piece("text"))
            fence = None
        elif not fence and (opening := re.match(r"(:{3,})\{(\w+)\} ?(.*)", line)):
            pieces.append(Piece(opening[2], opening[3]))
            fence = opening[1]
        elif not fence and line.startswith("## "):
            pieces += [Piece("heading", line), Piece("text")]
        else:
            pieces[-1].lines.append(line)
    return [piece for piece in pieces if piece.kind != "text" or piece.words]


def package_of(lesson):
    """It is imported as `content.LESSON`, so that it cannot be taken for a module of another test's course."""
    for file in (CONTENT / lesson).glob("[!_]*.py"):
        import_module(f"content.{lesson}.{file.stem}")
    return import_module(f"content.{lesson}")


def labs_of(lesson):
    """The lesson's own labs, by name."""
    modules = (each for each in vars(package_of(lesson)).values() if ismodule(each))
    return {name: each for module in modules for name, each in vars(module).items() if isinstance(each, Lab)}
