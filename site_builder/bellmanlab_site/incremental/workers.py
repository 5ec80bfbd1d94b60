"""Spread work over the machine's cores. This process works too, and starts the others only if the work lasts."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Self, TypeVar

from bellmanlab.errors import InputError
from bellmanlab_site.incremental.collecting import collect_rarely

Value = TypeVar("Value")

PATIENCE_SECONDS = 0.5  # about as long as another process takes to start
MAX_CORES = 8  # Each process holds its own Python, and perhaps a Pyodide.


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_CORES)


def end_with_parent() -> None:
    """Leave Ctrl+C to the process that started this one, and stop when that does, even in an endless loop."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def load(module: str) -> None:
    import_module(module)


class Workers:
    def __init__(self) -> None:
        self._count = core_count() - 1
        self._pools: dict[int, ProcessPoolExecutor] = {}  # of one process each
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._count = 0
        for pool in list(self._pools.values()):
            for process in list(pool._processes.values()):  # `shutdown` alone would wait for its task.
                process.kill()
            pool.shutdown()

    def _ready(self, number: int, module: str) -> ProcessPoolExecutor:
        """Start a worker if need be, and wait until it has imported a module."""
        with self._lock:
            if number >= self._count:
                raise BrokenProcessPool
            if number not in self._pools:
                # A forked process would hold the pipes to Deno open.
                self._pools[number] = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), end_with_parent)
            loading = self._pools[number].submit(load, module)
        loading.result()
        return self._pools[number]

    def run(self, tasks: Sequence[Callable[[], Value]], module: str) -> Iterator[tuple[int, Value]]:
        """Yield each task's index and value, as it ends. Both can be pickled, and the tasks need `module`."""
        waiting, over = deque(enumerate(tasks)), threading.Event()
        done: SimpleQueue[tuple[int, Future[Value]]] = SimpleQueue()

        def feed(number: int) -> None:
            if number not in self._pools and (over.wait(PATIENCE_SECONDS) or not waiting):
                return
            with suppress(BrokenProcessPool, IndexError):  # A worker that cannot start leaves its share to the others.
                pool = self._ready(number, module)
                while True:
                    index, task = waiting.pop()
                    (future := pool.submit(task)).exception()
                    if has_died := isinstance(future.exception(), BrokenProcessPool):
                        del self._pools[number]
                    done.put((index, future))
                    if has_died:
                        return

        first = [waiting.popleft()] if waiting else []
        for number in range(min(self._count, len(waiting))):
            threading.Thread(target=feed, args=(number,), daemon=True).start()
        try:
            for _ in tasks:
                with suppress(IndexError):
                    first = first or ([waiting.popleft()] if done.empty() else [])
                if first:
                    index, task = first.pop()
                    yield index, task()
                else:
                    index, future = done.get()
                    yield index, future.result()
        except BrokenProcessPool:
            hint = "Look in the course's Python for a crash, or for work that needs too much memory."
            raise InputError("Python stopped while it ran the course's code", hint) from None
        finally:
            waiting.clear()
            over.set()
