"""The result of sample."""

import functools
import json
from collections.abc import Hashable, Sequence
from typing import Any

from . import _display
from ._display import Figure
from ._program import Run
from ._result import Result
from ._states import States


class Samples(Sequence[Any]):
    """A sequence of samples: networkx graphs if the states are graphs, NumPy arrays if tables, and otherwise states.

    states    all of them as plain Python values
    graphs()  as networkx graphs; also for matchings, and for 0/1 tables, whose rows and columns are the two sides
    report    how they were drawn, and on what ground; its keys, such as seed, are attributes here too

    numpy.asarray(samples) stacks tables and sequences.
    """

    def __init__(self, spellings: list[str], states: States, report: Result) -> None:
        self._spellings = spellings
        self._states = states
        self.report = report

    @staticmethod
    def read(run: Run, states: States, figure: Figure | None) -> "Samples":
        lines = json.loads("[" + run.output.rstrip("\n").replace("\n", ",") + "]")
        reports = [line for line in run.messages.split("\n") if line.startswith('{"version"')]
        report = Result(json.loads(reports[-1]) if reports else {}, states, run, figure)
        return Samples([line["state"] for line in lines], states, report)

    @functools.cached_property
    def states(self) -> list[Any]:
        return self._states.read_all(self._spellings)

    @property
    def vertices(self) -> Sequence[Hashable]:
        """The vertices of the graph, in the order in which a colouring lists them."""
        return self.report["labels"] if "labels" in self.report else range(self.report.vertices)

    def __len__(self) -> int:
        return len(self._spellings)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Samples(self._spellings[index], self._states, self.report)
        if self._states.kind in ("graph", "digraph"):
            return self._graph(self._spellings[index])
        if self._states.kind == "table":
            return _array(self._spellings[index])
        return self.states[index]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "report":
            raise AttributeError(name)
        return getattr(self.report, name)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if self._states.kind in ("graph", "digraph", "edges", "set"):
            raise TypeError("these samples are sets or graphs, and do not stack; see states and graphs()")
        return numpy.array(list(self) if self._states.kind == "table" else self.states, dtype=dtype)

    def graphs(self) -> list[Any]:
        return [self._graph(spelling) for spelling in self._spellings]

    def _graph(self, spelling: str) -> Any:
        import networkx

        if self._states.kind == "table":
            return self._bipartite_graph(_array(spelling))
        if self._states.kind not in ("graph", "digraph", "edges"):
            raise TypeError("these samples are neither sets of edges nor tables, so they are not graphs")
        graph = networkx.DiGraph() if self._states.kind == "digraph" else networkx.Graph()
        graph.add_nodes_from(self.vertices)
        graph.add_edges_from(self._states.read_edges(spelling))
        return graph

    def _bipartite_graph(self, table: Any) -> Any:
        import networkx

        height, width = table.shape
        rows = self.report["row_names"] if "row_names" in self.report else range(height)
        columns = self.report["column_names"] if "column_names" in self.report else range(height, height + width)
        if len({*rows, *columns}) < height + width:
            raise ValueError("some rows or columns share a name, so they cannot be the vertices of a graph")
        graph = networkx.Graph()
        graph.add_nodes_from(rows, bipartite=0)
        graph.add_nodes_from(columns, bipartite=1)
        cells = zip(*table.nonzero(), strict=True)
        graph.add_weighted_edges_from((rows[i], columns[j], int(table[i, j])) for i, j in cells)
        return graph

    def _shown(self) -> dict[str, Any]:
        hidden = ("samples", "labels", "row_names", "column_names")
        report = {key: value for key, value in self.report._shown().items() if key not in hidden}
        first = self[: _display.MOST_ITEMS].states
        return {**report, "samples": len(self), **{f"[{i}]": state for i, state in enumerate(first)}}

    def __repr__(self) -> str:
        return _display.text_table(self._shown(), self.report.raw.get("notes", []))

    def _repr_html_(self) -> str:
        return _display.html_result(self._shown(), self.report.raw.get("notes", []), self.report.figure)


def _array(spelling: str) -> Any:
    import numpy

    cells = numpy.fromstring(spelling[1:-1].replace(";", ""), dtype=numpy.int64, sep=" ")
    return cells.reshape(spelling.count(";") + 1, -1)
