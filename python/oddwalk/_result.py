"""The program's JSON as objects whose keys are attributes."""

from collections.abc import Iterator
from typing import Any

from . import _display
from ._display import Figure
from ._program import Run
from ._quantity import Quantity, read_fraction
from ._states import States

# The keys whose strings, or lists of them, are states.
STATE_KEYS = frozenset(
    {"state", "states", "from", "to", "worst_start", "law_start", "starts", "cut", "transition"}
    | {"contraction_pair", "meeting_pair"}
)
# Those whose strings are vertices or rows, and those whose strings are fractions.
LABEL_KEYS = frozenset({"labels", "row_names", "claw"})
FRACTION_KEYS = frozenset({"exact", "share", "characteristic_coefficients"})


class Record:
    """An object of the program's JSON. Its keys are attributes and items; `raw` has it as it was written.

    A number with a status is a Quantity, a state is a Python value, and null is None.
    """

    def __init__(self, raw: dict[str, Any], states: States) -> None:
        self.raw = raw
        self._states = states
        self._values: dict[str, Any] = {}  # each is read when it is first used, since a cut may be huge

    def keys(self) -> list[str]:
        return list(self.raw)

    def __iter__(self) -> Iterator[str]:
        return iter(self.raw)

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, key: str) -> Any:
        if key not in self._values:
            self._values[key] = self._read(key, self.raw[key])
        return self._values[key]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "raw":
            raise AttributeError(name)
        key = name.removesuffix("_")  # as in from_
        if key not in self.raw:
            raise AttributeError(f"the result has no {key}, but has {', '.join(self.raw)}")
        return self[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.raw]

    def __repr__(self) -> str:
        return "Record(" + ", ".join(f"{key}={_display.brief(self[key])}" for key in self) + ")"

    def _repr_html_(self) -> str:
        return _display.html_of(self)

    def _read(self, key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return self._read_object(key, value)
        if isinstance(value, list):
            if value and isinstance(value[0], str) and key in STATE_KEYS:
                return self._states.read_all(value)
            return [self._read(key, item) for item in value]
        return self._read_text(key, value) if isinstance(value, str) else value

    def _read_object(self, key: str, value: dict[str, Any]) -> Any:
        if key == "stationary":
            return dict(zip(self._states.read_all(value), map(read_fraction, value.values()), strict=True))
        if {"value", "status", "lower", "upper"} <= value.keys():
            return Quantity(value)
        return Record(value, self._states)

    def _read_text(self, key: str, text: str) -> Any:
        if key == "law_start" and "from_law" in self.raw:
            return text  # the law's file
        if key in STATE_KEYS:
            return self._states.read(text)
        if key == "labels" and "entries" in self.raw:
            return self._states.read_exported([text])[0]
        if key in LABEL_KEYS:
            return self._states.label(text)
        if key == "column_names":
            return self._states.column(text)
        return read_fraction(text) if key in FRACTION_KEYS else text


class Result(Record):
    """What a command found. The keys of its JSON are attributes and items; see Record.

    passed  False if a check failed, None if one stayed undecided, and otherwise True; the result is true only then
    figure  the Figure that `plot` asked for, or None
    notes   remarks, among them why any quantity is None
    """

    def __init__(self, raw: dict[str, Any], states: States, run: Run, figure: Figure | None) -> None:
        super().__init__(raw, states)
        self.passed = run.passed
        self.figure = figure
        self._cause = run.cause

    def __bool__(self) -> bool:
        return self.passed is True

    def _shown(self) -> dict[str, Any]:
        shown = {key: self[key] for key in self if key not in ("version", "chain", "notes")}
        return shown if self.passed else {"verdict": self._cause, **shown}

    def __repr__(self) -> str:
        return _display.text_table(self._shown(), self.raw.get("notes", []))

    def _repr_html_(self) -> str:
        return _display.html_result(self._shown(), self.raw.get("notes", []), self.figure)
