"""Blocks made of words, single figures and buttons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bellmanlab.labs.controls import setting_text
from bellmanlab.labs.display import authored
from bellmanlab.labs.views.block import Block, Data, Serialiser, Tabular, Tone, keep
from bellmanlab.labs.views.table import Table
from bellmanlab.text import Text


@dataclass(frozen=True)
class Note(Block):
    """A paragraph. As a `Text` it may hold `$…$` and `$$…$$` maths. The first note of a view is read aloud."""

    text: object
    tone: Tone = "plain"

    def data(self, serialiser: Serialiser) -> Data:
        return {"kind": "note", "tone": self.tone, "text": serialiser.rich(self.text)}


@dataclass(frozen=True)
class Facts(Block):
    """A few headline figures, as (label, value) pairs."""

    pairs: Sequence[tuple[object, object]]

    def __post_init__(self) -> None:
        keep(self, "pairs")

    def data(self, serialiser: Serialiser) -> Data:
        return {
            "kind": "facts",
            "pairs": [[serialiser.rich(label), serialiser.cell(value)] for label, value in self.pairs],
        }

    def tables(self) -> list[Table]:
        return [Table([Text("Quantity"), Text("Value")], self.pairs)]


@dataclass(frozen=True)
class Check:
    label: Text | str
    passed: bool
    detail: object = ""


@dataclass(frozen=True)
class Checks(Block):
    """Verdicts, one for each condition."""

    checks: Sequence[Check]

    def __post_init__(self) -> None:
        keep(self, "checks")

    def data(self, serialiser: Serialiser) -> Data:
        checks = [
            {
                "label": serialiser.rich(authored(each.label)),
                "passed": bool(each.passed),
                "detail": serialiser.rich(each.detail),
            }
            for each in self.checks
        ]
        return {"kind": "checks", "checks": checks}

    def tables(self) -> list[Table]:
        rows = [(authored(check.label), bool(check.passed), check.detail) for check in self.checks]
        return [Table([Text("Condition"), Text("Holds"), Text("Evidence")], rows)]


@dataclass(frozen=True)
class Button:
    """Changes the given settings. With `repeat` it presses itself again until it is disabled or paused."""

    label: Text | str
    settings: Mapping[str, object]
    enabled: bool = True
    repeat: bool = False
    primary: bool = False


@dataclass(frozen=True)
class Buttons(Block):
    buttons: Sequence[Button]

    def __post_init__(self) -> None:
        keep(self, "buttons")

    def data(self, serialiser: Serialiser) -> Data:
        buttons = [
            {
                "label": serialiser.rich(authored(button.label)),
                "settings": {name: setting_text(value) for name, value in button.settings.items()},
                "enabled": bool(button.enabled),
                "repeat": button.repeat,
                "primary": button.primary,
            }
            for button in self.buttons
        ]
        return {"kind": "buttons", "buttons": buttons}


@dataclass(frozen=True)
class SideBySide(Block):
    """Columns of blocks, stacked where the screen is narrow."""

    columns: Sequence[Sequence[Block]]

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", list(map(list, self.columns)))

    def data(self, serialiser: Serialiser) -> Data:
        columns = [serialiser.blocks(column) for column in self.columns]
        # Small boards are worth more side by side than large and stacked.
        narrow = all(each["kind"] == "board" and len(each["rows"][0]) <= 3 for column in columns for each in column)
        return {"kind": "columns", "columns": columns, "narrow": narrow}

    def tables(self) -> list[Tabular]:
        return [table for column in self.columns for block in column for table in block.tables()]
