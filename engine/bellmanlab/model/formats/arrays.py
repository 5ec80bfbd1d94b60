"""Models from NumPy and SciPy arrays. A sparse input stays sparse."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bellmanlab.errors import InputError
from bellmanlab.model.balance import RowPlace, balance
from bellmanlab.model.builder import check_size, no_action, no_outcomes
from bellmanlab.model.columns import Array, Column, offsets
from bellmanlab.model.mdp import MDP, NO_ACTION
from bellmanlab.model.names import unknown_state
from bellmanlab.model.numbers import MAX_POWER, parse_number
from bellmanlab.text import Text

AXES = ("sat", "ast")


class _Entries(NamedTuple):
    """The probabilities that are not 0. `pair` is state × action count + action."""

    pair: Array
    target: Array
    chance: Array
    state_count: int
    action_count: int


def from_arrays(
    transitions: Any,
    rewards: Any,
    *,
    axes: str,
    states: Sequence[str] | None = None,
    actions: Sequence[str] | None = None,
    terminal: Iterable[str | int] = (),
    **details: Any,
) -> MDP:
    """`axes` is the order of the axes of `transitions`: `"sat"` for [state, action, next state], or `"ast"`.

    `transitions` is an array with those three axes, a list of matrices (dense or sparse), or one matrix in which the
    first two axes are merged. `rewards` is indexed [state] or [state, action], or is shaped like `transitions`. An
    action whose probabilities are all 0, or whose reward is −inf, is left out. A `terminal` state's rows are ignored.
    """
    if axes not in AXES:
        raise InputError(f"“{axes}” is not an order of axes.", 'Give "sat" for P[state, action, next], or "ast".')
    matrix = _merged(transitions, "transitions", axes)
    entries = _entries(matrix, axes)
    paid = _rewards(rewards, matrix.shape, entries, axes)
    state_names = _names(states, entries.state_count, "states")
    action_names = _names(actions, entries.action_count, "actions")
    ended = _terminal(terminal, state_names)
    return _assemble(entries, paid, state_names, action_names, ended).with_details(**details)


def _is_sparse(array: object) -> bool:
    return hasattr(array, "tocoo")


def _holds_sparse(array: Any) -> bool:
    listed = isinstance(array, list | tuple) or (isinstance(array, np.ndarray) and array.ndim == 1)
    return listed and len(array) > 0 and _is_sparse(array[0])


def _dense(array: Any, what: str) -> Array:
    try:
        is_masked = isinstance(array, np.ndarray) and hasattr(array, "mask")  # what is masked is not available
        dense = np.asarray(array.astype(float).filled(-np.inf if what == "rewards" else 0) if is_masked else array)
    except ValueError:
        dense = np.empty(0)
    if not dense.size or dense.dtype.kind not in "biufOU":
        raise InputError(f"The {what} are not a rectangular array of real numbers.", "Check the length of each row.")
    if dense.dtype.kind in "OU":
        exact = [-np.inf if number == -np.inf else parse_number(number) for number in dense.ravel().tolist()]
        return np.array(exact, dtype=object).reshape(dense.shape)
    return dense


def _merged(array: Any, what: str, axes: str) -> Any:
    """One matrix, whose columns are next states."""
    if _holds_sparse(array):
        from scipy.sparse import vstack

        if len({part.shape for part in array}) > 1:
            raise InputError(f"The matrices of {what} differ in shape.", "Give each a column for every state.")
        _check_axes((len(array), *array[0].shape), what, axes)
        return vstack(list(array), format="csr")
    array = array if _is_sparse(array) else _dense(array, what)
    _check_axes(array.shape, what, axes)
    return array.reshape((-1, array.shape[-1]))


def _check_axes(shape: tuple[int, ...], what: str, axes: str) -> None:
    merged = len(shape) == 2 and all(shape) and shape[0] % shape[1] == 0
    if not merged and not (len(shape) == 3 and all(shape) and shape[axes.index("s")] == shape[2]):
        raise InputError(
            f"The shape {shape} of the {what} does not fit the axes “{axes}”.",
            'The axes "sat" are [state, action, next state], and "ast" are [action, state, next state].',
        )


def _entries(matrix: Any, axes: str) -> _Entries:
    height, state_count = matrix.shape
    action_count = height // state_count
    if _is_sparse(matrix):
        listed = matrix.tocoo()
        row, target, chance = listed.row, listed.col, listed.data
    else:
        row, target = np.nonzero(matrix)
        chance = matrix[row, target]
    check_size(len(row))
    row = row.astype(np.int64)
    pair = row if axes == "sat" else row % state_count * action_count + row // state_count
    return _Entries(pair, target, chance, state_count, action_count)


def _rewards(rewards: Any, shape: tuple[int, int], entries: _Entries, axes: str) -> Array:
    """The reward of each entry."""
    states, actions = entries.state_count, entries.action_count
    if not _is_sparse(rewards) and not _holds_sparse(rewards):
        rewards = _dense(rewards, "rewards")
        if rewards.shape == (states,):
            return np.asarray(rewards[entries.pair // actions])
        if rewards.shape == (states, actions):
            return np.asarray(rewards.ravel()[entries.pair])
    elif _is_sparse(rewards) and rewards.shape == (states, actions):
        return np.asarray(rewards.toarray().ravel()[entries.pair])
    by_outcome = _holds_sparse(rewards) or rewards.ndim == 3 or rewards.shape == shape
    if by_outcome and (matrix := _merged(rewards, "rewards", axes)).shape == shape:
        row = entries.pair if axes == "sat" else entries.pair % actions * states + entries.pair // actions
        return np.asarray((matrix.tocsr() if _is_sparse(matrix) else matrix)[row, entries.target]).ravel()
    raise InputError(
        f"The shape of the rewards does not fit {states} states and {actions} actions.",
        f"Give the shape ({states},) or ({states}, {actions}), or that of the transitions.",
    )


def _names(given: Sequence[str] | None, count: int, what: str) -> tuple[str, ...]:
    names = tuple(map(str, range(count) if given is None else given))
    if given is not None and (len(names) != count or len(set(names) - {""}) != count):
        raise InputError(f"The arrays have {count} {what}.", f"Give `{what}` that many different names.")
    return names


def _terminal(terminal: Iterable[str | int], states: tuple[str, ...]) -> Array:
    ended = np.zeros(len(states), dtype=bool)
    listed = [terminal] if isinstance(terminal, str) else list(terminal)
    places = {state: place for place, state in enumerate(states)} if listed else {}
    for state in listed:
        if isinstance(state, bool | np.bool_) or state not in (
            places if isinstance(state, str) else range(len(states))
        ):
            raise unknown_state(state, states)
        ended[places[state] if isinstance(state, str) else state] = True
    return ended


def _column(numbers: Array) -> Column:
    if numbers.dtype == object or (numbers.dtype.kind in "iu" and np.abs(numbers.astype(float)).max() >= 2**53):
        return Column.from_palette([parse_number(number) for number in numbers.tolist()], np.arange(len(numbers)))
    if numbers.dtype.kind == "f" and numbers.itemsize < 8:
        numbers = numbers.astype(str)  # a short float also means the decimal that it prints as
    return Column(numbers.astype(float, copy=False))


def _widened(first: Array, chance: Array) -> Array | None:
    """Short floats, with each row that misses 1 only by their rounding scaled to reach it. None if no row does."""
    wide, counts = _column(chance).floats, np.diff(first)
    totals = np.add.reduceat(wide, first[:-1])
    miss = np.abs(totals - 1) / counts
    is_rounded = (miss > np.finfo(float).eps) & (miss <= np.finfo(chance.dtype).eps)
    return wide / np.repeat(np.where(is_rounded, totals, 1), counts) if is_rounded.any() else None


def _available(entries: _Entries, paid: Array, ended: Array, place: Callable[[int], RowPlace]) -> Array:
    """Marks the entries that belong in the model, and refuses any among them that is no proper number."""
    pair, _, chance, state_count, width = entries

    def refuse(wrong: Array, what: str, hint: str) -> None:
        if wrong.any():
            state, action, _ = place(int(pair[wrong.argmax()]))
            raise InputError(f"The action “{action}” in state “{state}” has {what}.", hint)

    usable = np.ones(state_count * width, dtype=bool)
    usable[pair[(paid == -np.inf) & (chance != 0)]] = False
    kept: Array = usable[pair] & ~ended[pair // width] & (chance != 0)
    refuse(kept & ~((chance > 0) & (chance <= 2)), "a probability outside [0, 1]", "Check for signs and NaN.")
    too_large = ~(np.abs(paid if paid.dtype == object else paid.astype(float, copy=False)) <= 10.0**MAX_POWER)
    refuse(kept & too_large, "a reward that is not a finite number", "Only −inf has a meaning: not available.")
    if not kept.any():
        raise no_outcomes()
    return kept


def _with_terminal_rows(entries: _Entries, paid: Array, kept: Array, ended: Array) -> list[Array]:
    """The pair, target, chance and reward of each outcome, in order of pair."""
    pair, target, chance, _, width = entries
    stops = np.flatnonzero(ended)
    added = stops * width, stops, np.ones(len(stops), chance.dtype), np.zeros(len(stops), paid.dtype)
    parts = [np.concatenate([old[kept], new]) for old, new in zip((pair, target, chance, paid), added, strict=True)]
    if (np.diff(parts[0]) >= 0).all():
        return parts
    order = np.argsort(parts[0], kind="stable")
    return [part[order] for part in parts]


def _without_dust(chance: Array) -> Array | None:
    """Floats such as 1 − 0.9 − 0.1, which fall just below 0, as 0. None if there are none."""
    if chance.dtype.kind != "f" or not (dust := (chance < 0) & (chance > -np.finfo(chance.dtype).eps)).any():
        return None
    return np.where(dust, 0, chance)


def _assemble(entries: _Entries, paid: Array, states: tuple[str, ...], actions: tuple[str, ...], ended: Array) -> MDP:
    width = entries.action_count

    def place(pair: int) -> RowPlace:
        return RowPlace(states[pair // width], actions[pair % width])

    if (swept := _without_dust(entries.chance)) is not None:
        entries = entries._replace(chance=swept)
    pair, target, chance, paid = _with_terminal_rows(entries, paid, _available(entries, paid, ended, place), ended)
    lengths = np.bincount(pair, minlength=len(states) * width)
    rows = np.flatnonzero(lengths)
    counts = np.bincount(rows // width, minlength=len(states))
    if not counts.all():
        raise no_action(states[counts.argmin()])
    first = offsets(lengths[rows])
    widened = _widened(first, chance) if chance.dtype == np.float32 else None
    chances = _column(chance if widened is None else widened)
    probability, notes, inexact = balance(first, chances, lambda row: place(rows[row]))
    if swept is not None or widened is not None:
        notes += (Text("Some probabilities were moved in their last bit, so that they add up to 1."),)
    row_action = np.where(ended[rows // width], NO_ACTION, rows % width)
    layout = offsets(counts), row_action, first, target
    return MDP(states, actions, *layout, probability, _column(paid), notes=notes, inexact=inexact)
