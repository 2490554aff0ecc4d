"""Reads the program's spellings of states as Python values in the user's own labels, and writes them back."""

import json
import re
from collections.abc import Hashable, Iterable, Iterator, Set
from typing import Any

from ._quantity import read_fraction, spell_number

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_WORD = re.compile(_QUOTED + r'|[^\s{}\[\]"]+')
_END_OF_EDGE = re.compile(_QUOTED + r'|[^\s{}">-]+')
_TOKEN = re.compile(_QUOTED + r'|[{}\[\]]|[^ {}\[\]"]+')
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_FRACTION = re.compile(r"-?[1-9][0-9]*/[1-9][0-9]*")
_MARK = re.compile(r'[\s{}\[\],;">-]')
_SPINS = {"+": 1, "-": -1}


def unquote(word: str) -> str:
    """Undo Go's quoting, whose escapes are Python's too."""
    if not word.startswith('"'):
        return word
    if "\\" not in word:
        return word[1:-1]
    import ast

    return str(ast.literal_eval(word))


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _plain_label(text: str) -> Hashable:
    """Return a label that the user gave in a file or a spec, which is text unless it is an integer."""
    return int(read_fraction(text)) if _INTEGER.fullmatch(text) else text


class Labels:
    """The user's labels, each with the text by which the program knows it."""

    def __init__(self) -> None:
        self.by_text: dict[str, Hashable] = {}
        self.texts: dict[Hashable, str] = {}

    def clear(self) -> None:
        self.by_text.clear()
        self.texts.clear()

    def add(self, label: Hashable) -> str:
        """Return a label's text. It is as print shows it, unless that is taken or a file would alter it."""
        if label not in self.texts:
            text = str(label)
            is_plain = text.isprintable() and text == text.strip() and text[:1] not in ("", '"', "'", "#", "%")
            while not is_plain or text in self.by_text:
                text, is_plain = f"<{text!a}>", True
            self.assign(label, text)
        return self.texts[label]

    def assign(self, label: Hashable, text: str) -> None:
        self.texts[label] = text
        self.by_text[text] = label


class _Cache(dict[str, Any]):
    """Reads each word once, since the states of a chain repeat few words many times."""

    def __init__(self, read: Any) -> None:
        self._read = read

    def __missing__(self, word: str) -> Any:
        value = self[word] = self._read(unquote(word))
        return value


class States:
    """The states of one instance. Their kind is as `oddwalk list commands --json` declares it."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.rows = Labels()  # a graph's vertices, or a table's rows
        self.columns = Labels()
        self._label_of_word = _Cache(self.label)

    def label(self, text: str) -> Hashable:
        """Return a vertex, a row or a named state."""
        return self._look_up(text, self.rows, self.columns)

    def column(self, text: str) -> Hashable:
        return self._look_up(text, self.columns, self.rows)

    @staticmethod
    def _look_up(text: str, *places: Labels) -> Hashable:
        for labels in places:
            if text in labels.by_text:
                return labels.by_text[text]
        return _plain_label(text)

    def read(self, spelling: str) -> Any:
        return self.read_all([spelling])[0]

    def read_exported(self, names: Iterable[str]) -> list[Any]:
        """Read states as export writes them, which puts no name in quotes."""
        if self.kind == "name":
            return [self.label(name) for name in names]
        return [_script_state(name) for name in names] if self.kind == "value" else self.read_all(names)

    def read_edges(self, spelling: str) -> Iterator[tuple[Any, Any]]:
        """Read a set of edges in the order of its spelling, on which no hash of a label bears."""
        return _pairs(map(self._label_of_word.__getitem__, _END_OF_EDGE.findall(spelling)))

    def read_all(self, spellings: Iterable[str]) -> list[Any]:
        label = self._label_of_word.__getitem__
        match self.kind:
            case "name":
                return list(map(label, spellings))
            case "set":
                return [frozenset(map(label, _WORD.findall(text))) for text in spellings]
            case "edges" | "graph" | "digraph":
                return [frozenset(self.read_edges(text)) for text in spellings]
            case "labelling" | "spins" | "permutation":
                read = {"labelling": _plain_label, "spins": _SPINS.get, "permutation": self.column}[self.kind]
                item = _Cache(read).__getitem__
                return [tuple(map(item, _WORD.findall(text))) for text in spellings]
            case "table":
                return [tuple(tuple(map(int, row.split())) for row in text[1:-1].split(";")) for text in spellings]
            case "value":
                return [_script_state(unquote(text)) for text in spellings]
        return list(spellings)  # of a kind that is newer than this package

    def spell(self, state: Any) -> str:
        """Return the spelling of a state. A string that is not a label is taken to be one already."""
        if self.kind == "name":
            return self._text(state, self.rows, self.columns)
        if isinstance(state, str):
            return state
        match self.kind:
            case "set":
                return "{" + " ".join(self._word(v, self.rows) for v in state) + "}"
            case "edges" | "graph" | "digraph":
                mark = ">" if self.kind == "digraph" else "-"
                edges = state.edges() if hasattr(state, "edges") else state
                return (
                    "{" + " ".join(self._word(u, self.rows) + mark + self._word(v, self.rows) for u, v in edges) + "}"
                )
            case "labelling":
                return "[" + " ".join(map(self._word, _in_order(state))) + "]"
            case "spins":
                signs = {spin: sign for sign, spin in _SPINS.items()}
                return "[" + " ".join(signs.get(spin, str(spin)) for spin in _in_order(state)) + "]"
            case "permutation":
                return "[" + " ".join(self._word(c, self.columns, self.rows) for c in _in_order(state)) + "]"
            case "table":
                rows = state.to_numpy() if hasattr(state, "to_numpy") else state
                return "[" + "; ".join(" ".join(map(spell_number, row)) for row in rows) + "]"
        return _spell_script_value(state)

    @staticmethod
    def _text(label: Hashable, *places: Labels) -> str:
        for labels in places:
            if label in labels.texts:
                return labels.texts[label]
        return str(label)

    def _word(self, label: Hashable, *places: Labels) -> str:
        text = self._text(label, *places)
        return _quote(text) if _MARK.search(text) else text


def _pairs(ends: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(ends, ends, strict=True)


def _in_order(state: Any) -> Iterable[Any]:
    if isinstance(state, (dict, Set)):
        raise TypeError(f"this chain's state is a sequence, not a {type(state).__name__}")
    return state  # type: ignore[no-any-return]


def _script_state(text: str) -> Any:
    """Read the state of a script. It is known by its spelling, so the string "1" is the number 1."""
    if not text.startswith(("[", "{")):
        return _script_word(text)
    open_lists: list[list[Any]] = [[]]
    for token in _TOKEN.findall(text):
        if token in ("[", "{"):
            open_lists.append([])
        elif token in ("]", "}") and len(open_lists) > 1:
            items = open_lists.pop()
            open_lists[-1].append(tuple(items) if token == "]" else frozenset(items))
        else:
            open_lists[-1].append(unquote(token) if token.startswith('"') else _script_word(token))
    is_one_value = len(open_lists) == 1 and len(open_lists[0]) == 1
    return open_lists[0][0] if is_one_value else text  # a string that only begins with a bracket


def _script_word(word: str) -> Any:
    if word in ("True", "False"):
        return word == "True"
    if _FRACTION.fullmatch(word) and spell_number(read_fraction(word)) == word:
        return read_fraction(word)
    return _plain_label(word)


def _spell_script_value(value: Any) -> str:
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, str):
        return _quote(value) if re.search(r'^$|[ \[\]{}"]', value) else value
    if isinstance(value, Set):
        members = sorted((_spell_script_value(member).encode() for member in value), key=lambda m: (len(m), m))
        return "{" + b" ".join(members).decode() + "}"
    if isinstance(value, Iterable):
        return "[" + " ".join(map(_spell_script_value, value)) + "]"
    return spell_number(value)
