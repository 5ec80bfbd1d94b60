"""SciPy, which speeds up large models where it is installed. The browser has none."""

from functools import cache
from types import ModuleType


@cache
def scipy_sparse() -> ModuleType | None:
    """`scipy.sparse`, or None. Importing it takes a quarter of a second, so ask only for a large job."""
    try:
        import scipy.sparse
    except ImportError:
        return None
    module: ModuleType = scipy.sparse
    return module
