"""How often Python's garbage collector runs in a command."""

import gc


def collect_rarely() -> None:
    """A build makes millions of small objects that last, and the collector would spend a fifth of it walking them."""
    gc.set_threshold(200_000, 20, 20)
