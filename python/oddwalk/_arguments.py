"""Spells the values of keywords as the program's arguments. How follows from what a flag's help calls its value."""

import itertools
import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _files
from ._declarations import Flag, python_name
from ._errors import InputError
from ._quantity import spell_number
from ._states import States

STATE_VALUES = ("STATE", "FROM", "TO")

# The words in the help of a value that can name a file.
FILE_WORDS = ("FILE", "PATH", "GRAPH", "CHAIN")

# How deeply the lists are nested that make up one value, where that is not a single number or word.
DEPTHS = {"LIST": 1, "ROWS": 2}


class Arguments:
    def __init__(self, flags: dict[str, Flag], states: States, folder: Path) -> None:
        self._flags = flags
        self._states = states
        self._folder = folder

    def words(self, given: dict[str, Any]) -> list[str]:
        if "data" in given and not _is_name(given["data"]):
            given = {"header": True, **given}  # which the file will have
        # States come last, since they are spelt with the labels of the graph or the table.
        flags = sorted((self._flags[name] for name in given if name in self._flags), key=_holds_states)
        words = []
        for flag in flags:
            try:
                words += self._words(flag, given[flag.name])
            except (TypeError, ValueError) as error:
                raise InputError(f"{python_name(flag.name)}: {error}") from error
        return words

    def names_files(self, given: dict[str, Any]) -> bool:
        """Report whether a value may hold a relative path, and so depend on the working folder."""
        flags = (flag for name, flag in self._flags.items() if name in given)
        files = (given[flag.name] for flag in flags if any(word in flag.value for word in FILE_WORDS))
        return not all(os.path.isabs(value) if _is_name(value) else _files.is_one_input(value) for value in files)

    def _words(self, flag: Flag, value: Any) -> list[str]:
        if not flag.value:
            if value not in (True, False):
                raise ValueError(f"give True or False, not {value!r}")
            return [f"--{flag.name}"] if value else []
        values = _several(flag, value, self._states)
        if not values:
            raise ValueError("the list is empty")
        # The files of a list are numbered as its items are, so that a sweep's rows can be traced to them.
        stems = [flag.name] if len(values) == 1 else [f"{flag.name}-{i}" for i in range(len(values))]
        return [f"--{flag.name}={self._spell(flag, one, stem)}" for one, stem in zip(values, stems, strict=True)]

    def _spell(self, flag: Flag, value: Any, stem: str) -> str:
        if flag.value in STATE_VALUES:
            return self._states.spell(value)
        if _reads_file(flag) and not _is_name(value):
            return self._save(stem, *_files.encode(flag.name, value, self._states))
        if flag.value == "yes|no" and value in (True, False):
            return "yes" if value else "no"
        if flag.value == "TIME" and isinstance(value, float):
            return f"{value:.9f}"  # seconds, with no exponent
        if isinstance(value, Mapping):
            return ",".join(f"{name}={_join(item)}" for name, item in value.items())
        if flag.value == "ROWS" and _is_collection(value):
            return ",".join(_interval(row) for row in value)
        if flag.value == "LIST" and _is_collection(value) and flag.name != "columns":
            return _runs(value)
        return _join(value)

    def _save(self, stem: str, ending: str, content: bytes) -> str:
        """Write an input to a file, under a name that is the same whenever the same call is made."""
        path = self._folder / f"{stem}.{ending}"
        self._folder.mkdir(exist_ok=True)
        if path.exists() and path.read_bytes() != content:
            # An earlier run was begun on other inputs, and may yet be resumed.
            import hashlib

            path = path.with_stem(f"{path.stem}-{hashlib.sha256(content).hexdigest()[:16]}")
        if not path.exists():
            path.write_bytes(content)
        return str(path)


def _holds_states(flag: Flag) -> bool:
    return flag.value in STATE_VALUES or flag.name in _files.OF_STATES


def _reads_file(flag: Flag) -> bool:
    return flag.value in ("FILE", "GRAPH", "GRAPHS")


def _is_name(value: Any) -> bool:
    """Report whether a value is a path or a spec. A string of several lines is a file's content."""
    return isinstance(value, os.PathLike) or isinstance(value, str) and "\n" not in value


def _is_collection(value: Any) -> bool:
    if isinstance(value, (str, os.PathLike, Mapping)) or getattr(value, "ndim", None) == 0:
        return False
    # Sage's fractions can be iterated, and are numbers all the same.
    return isinstance(value, Iterable) and not hasattr(value, "denominator")


def _several(flag: Flag, value: Any, states: States) -> list[Any]:
    """Return the values with which a flag is repeated, or else its one value."""
    if not flag.repeats or not _is_collection(value):
        return [value]
    if flag.value in STATE_VALUES:
        cannot_be_a_name = states.kind == "name" and not isinstance(value, Hashable)
        return list(value) if isinstance(value, (list, range)) or cannot_be_a_name else [value]
    if _reads_file(flag) and _files.is_one_input(value):
        return [value]
    values = list(value)
    depth = DEPTHS.get(flag.value, 0)
    are_specs = all(isinstance(item, str) for item in values)
    return values if are_specs or _depth(values) > depth else [values]


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if _is_collection(value) and not _files.is_graph(value) else 0


def _join(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    return ",".join(map(spell_number, value)) if _is_collection(value) else spell_number(value)


def _runs(values: Iterable[Any]) -> str:
    """Spell a list with 3^4 for four threes, since a command line is short."""
    runs = ((text, len(list(run))) for text, run in itertools.groupby(map(spell_number, values)))
    return ",".join(text if times == 1 else f"{text}^{times}" for text, times in runs)


def _interval(row: Any) -> str:
    if isinstance(row, range):
        row = (row.start, row.stop - 1) if row.step == 1 else ()
    if not _is_collection(row):
        return spell_number(row)
    if len(row) != 2:
        raise ValueError("an interval is a pair: its first column and its last, counted from 1")
    return "-".join(map(spell_number, row))
