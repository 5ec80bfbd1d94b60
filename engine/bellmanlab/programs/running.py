"""Call a program's function on each case. This side has the arguments only: no reference, and no verdict."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display
from bellmanlab.model.mdp import MDP
from bellmanlab.programs.cases import global_names, thaw
from bellmanlab.programs.failures import describe
from bellmanlab.programs.limits import READERS_FILE, OutOfTime, Printed, TooMuchOutput, limited
from bellmanlab.programs.replies import OutcomeData, RunReply
from bellmanlab.programs.values import encode
from bellmanlab.text import Text

FILE = f"{READERS_FILE}>"
MODULE = "program"  # not `__main__`, so a program's own trials under `if __name__ == "__main__":` are left out
Names = Mapping[str, Callable[[], object]]  # what a program can use unasked; each is made only if it is used
remembered = lru_cache(maxsize=None)  # The sandbox replaces `lru_cache` later, with one whose calls count as steps.


def load_function(program: str, name: str, names: Names) -> Callable[..., object]:
    code = compile(program, FILE, "exec", dont_inherit=True)
    module = sys.modules[MODULE] = ModuleType(MODULE)
    vars(module).update({each: names[each]() for each in names.keys() & set(global_names(code))})
    exec(code, vars(module))
    function: Callable[..., object] | None = vars(module).get(name)
    if not callable(function):
        raise InputError(Text("Define a function called @name. Keep the first line that you were given.", name=name))
    return function


def check_parameters(function: Callable[..., object], name: str, arguments: tuple[Any, ...]) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        words = Text(
            "The parameters of @name do not fit. It is called with this many arguments: @count.",
            name=name,
            count=len(arguments),
        )
        raise InputError(words) from None


def arguments_of(case: str) -> tuple[Any, ...]:
    """A student's loops ask a model the same thing in every sweep, so its answers are kept."""
    arguments = thaw(case)
    for model in (each for each in arguments if isinstance(each, MDP)):
        for method in ("actions", "outcomes", "expected_reward"):
            vars(model)[method] = remembered(getattr(model, method))
    return arguments


def hide(secret_files: Sequence[str]) -> None:
    """Delete files from the sandbox's memory, and forget their modules. `web/code/guard.ts` puts them back."""
    if not secret_files:
        return
    for name, module in list(sys.modules.items()):
        if vars(module).get("__file__") in secret_files:
            del sys.modules[name]
    for path in secret_files:
        Path(path).unlink()


def run_program(
    program: str, name: str, cases: list[str], names: Names, display: Display, secret_files: Sequence[str] = ()
) -> RunReply:
    """Call the function on each case. A program that is stopped has no outcomes after that case."""
    outcomes: list[OutcomeData] = []
    reply: RunReply = {"outcomes": outcomes}
    current: OutcomeData = reply
    printed = Printed()
    calls = list(map(arguments_of, cases))  # A case may need a secret module.
    hide(secret_files)
    try:
        with limited():
            with redirect_stdout(printed), redirect_stderr(printed):
                function = load_function(program, name, names)
            if calls:
                check_parameters(function, name, calls[0])
            for arguments in calls:
                current, printed = {}, Printed()
                outcomes.append(current)
                try:
                    with redirect_stdout(printed), redirect_stderr(printed):
                        current["value"] = encode(function(*arguments))
                except (OutOfTime, TooMuchOutput, MemoryError):
                    raise
                except BaseException as error:
                    current["failure"] = describe(error, {FILE: program}, display)
                current["printed"] = printed.getvalue()
    except BaseException as error:
        current["failure"], current["printed"] = describe(error, {FILE: program}, display), printed.getvalue()
    return reply
