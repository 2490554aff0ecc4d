"""How results show in a terminal and in a notebook. All text passes through `escape` on its way into HTML."""

import itertools
import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from ._program import Run
from ._quantity import Quantity, spell_number

# The most that is shown of a list and of one value. The result itself holds all.
MOST_ROWS, MOST_ITEMS, MOST_CHARACTERS = 60, 8, 400

IMAGE_TYPES = {".svg": "image/svg+xml", ".png": "image/png", ".pdf": "application/pdf"}


class Figure(NamedTuple):
    """The figure that `plot` drew. A notebook shows it, unless it is PDF."""

    mime_type: str
    content: bytes

    @staticmethod
    def read(path: "str | os.PathLike[str]") -> "Figure | None":
        file = Path(path)
        return Figure(IMAGE_TYPES[file.suffix.lower()], file.read_bytes()) if file.is_file() else None

    def __repr__(self) -> str:
        return f"<Figure: {self.mime_type}, {len(self.content)} bytes>"

    def _repr_html_(self) -> str | None:
        import base64

        if not self.mime_type.startswith("image/"):
            return None
        source = f"data:{self.mime_type};base64,{base64.b64encode(self.content).decode()}"
        return f'<img alt="figure" style="max-width:100%;background:white" src="{source}">'


class Text(str):
    """What a command wrote: a page, LaTeX, a script. A notebook shows a page inline.

    messages  what the program said beside it, such as notes
    passed    as in Result
    """

    messages = ""
    passed: bool | None = True
    _is_markdown = False

    @staticmethod
    def of(run: Run, is_markdown: bool) -> "Text":
        text = Text(run.output)
        text.messages = run.messages
        text.passed = run.passed
        text._is_markdown = is_markdown
        return text

    def _is_page(self) -> bool:
        return self[:20].lower().startswith("<!doctype html")

    def __repr__(self) -> str:
        return f"<Text: a web page of {len(self)} characters>" if self._is_page() else str(self) or self.messages

    def _repr_html_(self) -> str | None:
        if not self._is_page():
            return None
        # The frame keeps the page's styles and scripts apart from the notebook's.
        style = "width:100%;height:760px;border:0;background:white"
        frame = f'<iframe title="oddwalk" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'
        return f"<div>{frame}</div>"

    def _repr_markdown_(self) -> str | None:
        return str(self) if self._is_markdown and self else None


def _is_record(value: Any) -> bool:
    return hasattr(value, "keys") and hasattr(value, "raw")


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_record, value[:MOST_ROWS]))


def brief(value: Any) -> str:
    """Return a value on one short line."""
    text = value if isinstance(value, str) else _spelt(value)
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"


def _spelt(value: Any) -> str:
    if isinstance(value, Fraction):
        return spell_number(value)
    if isinstance(value, dict):
        return "{" + _first((f"{_spelt(key)}: {_spelt(item)}" for key, item in value.items()), len(value)) + "}"
    if isinstance(value, list):
        return "[" + _first(map(_spelt, value), len(value)) + "]"
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(_spelt, value), key=lambda text: (len(text), text))) + "}"
    return repr(value)


def _first(items: Iterable[str], count: int) -> str:
    return ", ".join(itertools.islice(items, MOST_ITEMS)) + (f", … ({count} in all)" if count > MOST_ITEMS else "")


def text_table(values: dict[str, Any], notes: Sequence[str]) -> str:
    width = max(map(len, values), default=0)
    lines = []
    for key, value in values.items():
        if _is_table(value):
            lines.append(key)
            lines += ["  " + ", ".join(f"{k}: {brief(row[k])}" for k in row) for row in value[:MOST_ROWS]]
            lines += [f"  … ({len(value)} in all)"] * (len(value) > MOST_ROWS)
        else:
            lines.append(f"{key:{width}}  {brief(value)}")
    return "\n".join([*lines, *(f"note: {note}" for note in notes)])


def html_result(values: dict[str, Any], notes: Sequence[str], figure: Figure | None) -> str:
    remarks = "".join(f"<li>{escape(note)}</li>" for note in notes)
    image = figure and figure._repr_html_() or ""
    # The classes keep MathJax off a label with dollars in it.
    return f'<div class="tex2jax_ignore mathjax_ignore">{_rows(values)}<ul>{remarks}</ul>{image}</div>'


def html_of(record: Any) -> str:
    return html_result({key: record[key] for key in record}, [], None)


def _cells(tag: str, contents: Iterable[str]) -> str:
    return "".join(f'<{tag} style="text-align:left;vertical-align:top">{content}</{tag}>' for content in contents)


def _rows(values: dict[str, Any]) -> str:
    rows = (f"<tr>{_cells('th', [escape(key)])}{_cells('td', [_html(value)])}</tr>" for key, value in values.items())
    return f"<table>{''.join(rows)}</table>"


def _columns(records: list[Any]) -> str:
    shown = records[:MOST_ROWS]
    keys = list(dict.fromkeys(key for record in shown for key in record))
    rows = [_cells("th", map(escape, keys))]
    rows += [_cells("td", (_html(record[key]) if key in record else "" for key in keys)) for record in shown]
    table = "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    return table + (f"… ({len(records)} in all)" if len(records) > len(shown) else "")


def _html(value: Any) -> str:
    if isinstance(value, Quantity):
        return escape(repr(value))
    if _is_record(value):
        return f"<details><summary>{len(value)} entries</summary>{_rows({key: value[key] for key in value})}</details>"
    return _columns(value) if _is_table(value) else escape(brief(value))
