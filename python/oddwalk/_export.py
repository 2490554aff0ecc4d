"""The result of export, which the program writes in Matrix Market with the states in its comments."""

import io
import re
from collections.abc import Iterator
from typing import Any

from ._program import Run
from ._states import States, unquote

_CONTINUATION = "\\\n% oddwalk more "
_ROW_NAME = re.compile(r"^% oddwalk row \d+ (.*)$", re.MULTILINE)


class Transitions:
    """A transition matrix with its states. It unpacks as `P, states`.

    matrix  a SciPy sparse array of floats, whose row i is the law of a step from states[i]; with stationary=True,
            a NumPy vector
    states  a list of Python values
    notes   how the input was read, and any remarks
    """

    def __init__(self, matrix: Any, states: list[Any], notes: list[str]) -> None:
        self.matrix = matrix
        self.states = states
        self.notes = notes

    def __iter__(self) -> Iterator[Any]:
        return iter((self.matrix, self.states))

    def __repr__(self) -> str:
        return "\n".join([f"<Transitions: {len(self.states)} states; see .matrix and .states>", *self.notes])


def read_export(run: Run, states: States, stationary: bool) -> Transitions:
    import scipy.io
    import scipy.sparse

    file = io.BytesIO(run.output.encode())
    try:
        entries = scipy.io.mmread(file, spmatrix=False)
    except TypeError:  # SciPy before 1.15 has no such keyword
        entries = scipy.io.mmread(file)
    matrix = scipy.sparse.csr_array(entries, dtype=float)
    names = map(unquote, _ROW_NAME.findall(run.output.replace(_CONTINUATION, "")))
    return Transitions(
        matrix.toarray().ravel() if stationary else matrix, states.read_exported(names), run.messages.splitlines()
    )
