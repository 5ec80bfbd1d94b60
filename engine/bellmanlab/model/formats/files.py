"""From a file, or its text, to a model."""

import os

from bellmanlab.errors import InputError
from bellmanlab.model.mdp import MDP
from bellmanlab.model.names import choices
from bellmanlab.text import Text

MAX_BYTES = 500_000_000


def read_model(text: str, name: str) -> MDP:
    """The model in `text`. The suffix of `name` gives the format, and errors quote the name as their path."""
    try:
        model = _read(text.removeprefix("\ufeff"), name.rpartition(".")[2].lower())
    except InputError as error:
        raise error.at(name, 1) from None
    if model.inexact:
        model.inexact.at(name)
    return model


def _read(text: str, suffix: str) -> MDP:
    if suffix not in ("toml", "csv", "tsv", "txt"):
        raise _unknown_format()
    if "\0" in text:
        raise _wrong_encoding("utf-8", 1)
    if suffix == "toml":
        from bellmanlab.model.formats.toml import read_toml

        return read_toml(text)
    from bellmanlab.model.formats.table import read_table

    return read_table(text)


def decode(data: bytes, name: str, encoding: str = "utf-8") -> str:
    """The text of a model file. No encoding is ever guessed."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # a workbook, whatever it is called
        raise _unknown_format().at(name)
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise _wrong_encoding(encoding, data.count(b"\n", 0, getattr(error, "start", 0)) + 1).at(name) from None
    except LookupError:
        cause = Text("“@encoding” is not an encoding.", encoding=encoding)
        raise InputError(cause, choices(encoding, ["utf-8", "utf-16", "gbk", "big5", "cp1252"]), path=name) from None


def load(path: str | os.PathLike[str], encoding: str = "utf-8") -> MDP:
    """The model in a CSV, TSV or TOML file, or the starter model of that name."""
    from pathlib import Path

    from bellmanlab.model.starters import starter_paths

    file = Path(path)
    if not file.is_file():
        starters = starter_paths()
        if str(path) not in starters:
            hint = Text("Check the path, or name a starter model: @names.", names=", ".join(starters))
            raise InputError(Text("There is no such file."), hint, path=str(path))
        file, encoding = starters[str(path)], "utf-8"
    if file.stat().st_size > MAX_BYTES:
        cause = Text("A model file may have at most @limit MB.", limit=MAX_BYTES // 10**6)
        raise InputError(cause, Text("Pass a larger model as sparse arrays, from Python."), path=str(file))
    return read_model(decode(file.read_bytes(), str(file), encoding), str(file))


def _unknown_format() -> InputError:
    return InputError(
        Text("A model must be a .csv, .tsv or .toml file."), Text("In a spreadsheet, save it as “CSV UTF-8”.")
    )


def _wrong_encoding(encoding: str, line: int) -> InputError:
    return InputError(
        Text("The file is not @encoding text.", encoding=encoding.upper()),
        Text("Save it as “CSV UTF-8”, or name its encoding, such as --encoding gbk or --encoding utf-16."),
        line=line,
    )
