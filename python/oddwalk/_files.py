"""Turns Python's objects into the files that the program reads.

A library's objects are recognised without importing it: if the user has one, the library is loaded already.
"""

import csv
import io
import json
import numbers
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ._quantity import spell_number
from ._states import Labels, States

# The flags whose files are lines of states.
OF_STATES = ("cut", "from-law", "walks", "paths")


def _is_a(value: Any, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_graph(value: Any) -> bool:
    return _is_a(value, "networkx", "Graph")


def _is_sparse(value: Any) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def is_one_input(value: Any) -> bool:
    """Report whether a collection is one graph or matrix, and not several."""
    if is_graph(value) or getattr(value, "ndim", None) == 2:
        return True
    if not isinstance(value, (list, tuple)) or not value:
        return False
    first_row = value[0]
    return isinstance(first_row, (list, tuple)) and not any(isinstance(cell, (list, tuple)) for cell in first_row)


def encode(flag: str, value: Any, states: States) -> tuple[str, bytes]:
    """Return the ending and the content of the file for a flag's value, and note its labels."""
    if isinstance(value, str):
        is_script = flag == "script" or flag in ("walks", "paths") and "def " in value
        return "star" if is_script else "txt", value.encode()
    if flag in OF_STATES:
        return "txt", _lines_of_states(flag, value, states)
    if is_graph(value):
        return "json", _node_link(value, states.rows)
    if flag == "data":
        return "csv", _observations(value)
    if _is_a(value, "pandas", "Series"):
        value = value.reset_index()  # long form, as value_counts makes it
    if _is_a(value, "pandas", "DataFrame"):
        return _frame(flag, value, states)
    if _is_sparse(value):
        content = io.BytesIO()
        sys.modules["scipy.sparse"].save_npz(content, value.tocsr(), compressed=False)
        return "npz", content.getvalue()
    if _is_a(value, "numpy", "ndarray") and value.dtype.kind not in "OU":
        return "npy", _npy(value)
    if flag not in ("matrix", "table"):
        wanted = "a networkx graph, an adjacency array, a DataFrame" if flag.startswith("graph") else "a file's text"
        raise TypeError(f"give {wanted} or a name, not a {type(value).__name__}")
    return "mtx", _matrix_market(value.tolist() if hasattr(value, "tolist") else value)


def _node_link(graph: Any, labels: Labels) -> bytes:
    labels.clear()  # of an earlier graph in a sweep
    number = {node: i for i, node in enumerate(graph)}
    nodes = []
    for node, side in graph.nodes(data="bipartite"):
        record = {"id": number[node], "label": labels.add(node)}
        if side is not None:
            record["bipartite"] = str(side)
        nodes.append(json.dumps(record))
    edges = [
        f'{{"source":{number[u]},"target":{number[v]}}}'
        if weight is None
        else f'{{"source":{number[u]},"target":{number[v]},"weight":{json.dumps(spell_number(weight))}}}'
        for u, v, weight in graph.edges(data="weight")
    ]
    directed = json.dumps(graph.is_directed())
    return f'{{"directed":{directed},"nodes":[{",".join(nodes)}],"edges":[{",".join(edges)}]}}'.encode()


def _npy(array: Any) -> bytes:
    """Save an array as it is, so that the program knows the precision of its floats."""
    import numpy

    if numpy.ma.is_masked(array):
        raise ValueError("the array has masked entries")
    content = io.BytesIO()
    numpy.save(content, numpy.asarray(array), allow_pickle=False)
    return content.getvalue()


def _matrix_market(matrix: Any) -> bytes:
    """Write rows of any numbers in a form whose layout is never in doubt."""
    if isinstance(matrix, Mapping) or not isinstance(matrix, Iterable):
        raise TypeError(f"give an array, a DataFrame, a list of rows or a name, not a {type(matrix).__name__}")
    rows = [[spell_number(cell) for cell in row] for row in matrix]
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("give one or more rows, all of one length")
    cells = [f"{i} {j} {cell}" for i, row in enumerate(rows, 1) for j, cell in enumerate(row, 1) if cell != "0"]
    head = ["%%MatrixMarket matrix coordinate real general", f"{len(rows)} {len(rows[0])} {len(cells)}"]
    return "\n".join([*head, *cells, ""]).encode()


def _frame(flag: str, frame: Any, states: States) -> tuple[str, bytes]:
    """Write a DataFrame as pandas does, so that the program finds its totals, its names or its long form."""
    import pandas

    in_single_precision = all(dtype == "float32" for dtype in frame.dtypes)
    if flag == "matrix" and in_single_precision and set(frame.index) == set(frame.columns):
        # Text would hide the precision. An array has no names, so the states are known by their places.
        for place, label in enumerate(frame.index):
            states.rows.assign(label, str(place))
        return "npy", _npy(frame.loc[:, frame.index].to_numpy())

    def text_of(cell: Any) -> Any:
        if pandas.isna(cell) is True:
            return None
        return spell_number(cell) if isinstance(cell, numbers.Number) else states.rows.add(cell)

    index = [states.rows.add(label) for label in frame.index]
    for label in frame.columns:
        if label in states.rows.texts:  # the program matches columns with rows by their texts
            states.columns.assign(label, states.rows.texts[label])
    header = [states.columns.add(label) for label in frame.columns]
    frame = frame.reset_index(drop=True).set_axis(range(len(header)), axis=1)
    for place, dtype in enumerate(frame.dtypes):
        if not pandas.api.types.is_numeric_dtype(dtype):
            frame[place] = pandas.Series([text_of(cell) for cell in frame[place]], dtype=object)
    # The corner stays empty, which says that the first row and column are names, even if they are numbers.
    return "csv", frame.set_axis(index, axis=0).to_csv(header=header).encode()


def _observations(data: Any) -> bytes:
    if _is_a(data, "pandas", "DataFrame"):
        return str(data.to_csv(index=False)).encode()
    if not isinstance(data, Mapping):
        raise TypeError(f"give a DataFrame, a dict of columns or a name, not a {type(data).__name__}")
    columns = [[spell_number(cell) for cell in column] for column in data.values()]
    if len(set(map(len, columns))) != 1:
        raise ValueError("give one or more columns, all of one length")
    return _csv([list(data), *zip(*columns, strict=True)])


def _csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _lines_of_states(flag: str, value: Any, states: States) -> bytes:
    if flag == "from-law":
        if not hasattr(value, "items") and (states.kind != "name" or states.rows.texts):
            raise TypeError("give a dict from states to probabilities; a vector serves only for numbered states")
        law = value.items() if hasattr(value, "items") else enumerate(value)
        return _csv([("state", "probability"), *((states.spell(state), spell_number(p)) for state, p in law)])
    if flag == "cut":
        lines = [states.spell(state) for state in value]
    else:
        routes = value.values() if isinstance(value, Mapping) else value
        lines = [" -> ".join(json.dumps(states.spell(x), ensure_ascii=False) for x in route) for route in routes]
    return "\n".join([*lines, ""]).encode()
