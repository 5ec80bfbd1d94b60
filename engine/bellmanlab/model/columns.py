"""Long runs of numbers, held without a Python object for each."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, TypeAlias

import numpy as np

from bellmanlab.model.numbers import parse_number

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


def objects(items: Iterable[object]) -> Array:
    """An array of Python objects: fractions, or integers of any size."""
    return np.fromiter(items, dtype=object)


def offsets(counts: Array | Sequence[int]) -> Array:
    """Where each run begins, and last where they all end."""
    first = np.zeros(len(counts) + 1, dtype=np.intp)
    np.cumsum(counts, out=first[1:])
    return first


def gather_runs(first: Array, chosen: Array) -> tuple[Array, Array]:
    """The offsets of the chosen runs once they are laid end to end, and where each of their items was."""
    begin = first[chosen]
    counts = first[chosen + 1] - begin
    packed = offsets(counts)
    return packed, np.arange(packed[-1]) + np.repeat(begin - packed[:-1], counts)


class Column:
    """Floats, each standing for an exact number: an entry of a palette, or else the decimal that it prints as."""

    def __init__(self, floats: Array) -> None:
        self.floats = floats

    @classmethod
    def from_palette(cls, palette: Sequence[Fraction], codes: Array | Sequence[int]) -> "Column":
        codes = np.asarray(codes, dtype=np.intp)
        column = cls(np.array([number.numerator / number.denominator for number in palette], dtype=float)[codes])
        column.coded = palette, codes
        return column

    @cached_property
    def coded(self) -> tuple[Sequence[Fraction], Array]:
        """The distinct numbers, and for each entry its place among them."""
        places: dict[float, int] = {}
        codes = [places.setdefault(number, len(places)) for number in self.floats.tolist()]
        return [parse_number(number) for number in places], np.array(codes, dtype=np.intp)

    def fractions(self, begin: int, end: int) -> list[Fraction]:
        if "coded" not in vars(self):
            return [parse_number(number) for number in self.floats[begin:end].tolist()]
        palette, codes = self.coded
        return [palette[code] for code in codes[begin:end].tolist()]

    def underflows(self) -> bool:
        """Whether some number is not 0 although its float is."""
        return "coded" in vars(self) and any(number and not float(number) for number in self.coded[0])

    def take(self, places: Array) -> "Column":
        column = Column(self.floats[places])
        if "coded" in vars(self):
            column.coded = self.coded[0], self.coded[1][places]
        return column

    def replace(self, changes: Mapping[int, Fraction]) -> "Column":
        palette, codes = self.coded
        added: dict[Fraction, int] = {}
        codes = codes.copy()
        codes[list(changes)] = [added.setdefault(number, len(palette) + len(added)) for number in changes.values()]
        return Column.from_palette([*palette, *added], codes)

    def over_common_denominators(self, first: Array) -> tuple[Array, Array]:
        """Numerators over one denominator for each run: 64-bit where that leaves room for sums, or else objects."""
        palette, codes = self.coded
        common = 1
        for denominator in {number.denominator for number in palette}:
            common = lcm(common, denominator)
            if common >> 40:
                break
        kind = object if common * (1 + int(np.abs(self.floats).max())) >> 40 else np.int64
        tops = objects(number.numerator for number in palette)[codes].astype(kind)
        bottoms = np.array([number.denominator for number in palette], dtype=kind)[codes]
        scale = np.lcm.reduceat(bottoms, first[:-1])
        return tops * (np.repeat(scale, np.diff(first)) // bottoms), scale
