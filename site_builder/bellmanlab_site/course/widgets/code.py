"""Live cells."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LiveCell:
    source: str
    number: int
    line: int  # of the source's first line
    id: str  # under which the reader's edits are kept
    label: str
    seconds: float
    unseen: bool  # it only prepares names for the cells below
    may_fail: bool
