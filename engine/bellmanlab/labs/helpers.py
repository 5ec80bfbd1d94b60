"""Pieces of the built-in labs that a course's own figures may use. They are listed in `helpers.pyi`.

Each is imported when it is first used, so a figure starts no slower for those that it does not need.
"""

from bellmanlab.lazy import LazyNames

_NAMES = LazyNames(__name__, __file__)
__all__ = sorted(_NAMES.homes)
__getattr__ = _NAMES.load


def __dir__() -> list[str]:
    return __all__
