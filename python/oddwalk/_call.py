"""One call of a command: from Python's values to the program's arguments, and from its output to a result."""

import io
import json
import os
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import _declarations, _program
from ._arguments import Arguments
from ._declarations import Command, python_name
from ._display import Figure, Text
from ._errors import InputError, Refused
from ._export import read_export
from ._program import Run
from ._result import Record, Result
from ._samples import Samples
from ._states import States

# The commands whose exit code 3, after a result, says that a check is undecided.
CHECKING_COMMANDS = ("sweep", "verify")

# The flags with which a command writes only a part of its result, or leaves it to a scheduler.
PART_FLAGS = ("shard", "slurm")


def call(command: Command, operands: Sequence[Any], keywords: dict[str, Any]) -> Any:
    words = [command.name, *(_operand(command, operand) for operand in operands)]
    chain = _chain(command, words[1]) if command.chains else _declarations.Chain("", "name")
    given = _by_flag(command, chain.name, keywords)
    form = _form(command, words, given)
    given["json"] = command.takes("json") and (form in ("result", "samples") or given.get("json") is True)
    if form == "export":
        given["format"] = "mtx"
        given.setdefault("floats", True)  # the arrays hold floats, so fractions would be worked out in vain

    with tempfile.TemporaryDirectory(prefix="oddwalk-") as scratch:
        if given.get("plot") is True:
            given["plot"] = Path(scratch, "plot.svg")
        states = States(chain.states)
        flags = {flag.name: flag for flag in command.keywords(chain.name).values()}
        arguments = Arguments(flags, states, _input_folder(command, given) or Path(scratch))
        if _is_path(given.get("plot")):
            given["plot"] = os.path.abspath(given["plot"])
        words += arguments.words(given)
        if command.operands or arguments.names_files(given):
            run = _without_folder(_program.run(words), scratch)
        else:
            # Run among the inputs, so that not even a figure's title has the name of their folder.
            run = _program.run([word.replace(scratch + os.sep, "") for word in words], scratch)
        _check(command, run, form, states)
        figure = Figure.read(given["plot"]) if given.get("plot") else None
    return _result(command, form, given, run, states, figure)


def _is_path(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike))


def _operand(command: Command, operand: Any) -> str:
    if _is_path(operand):
        return str(os.fspath(operand))
    if command.chains:
        function = python_name(command.name)
        raise InputError(f'name a chain first, as in {function}("matrix", matrix=P) or {function}("walk", graph=G)')
    raise InputError(f"an operand of {command.name} is a string or a path, not a {type(operand).__name__}")


def _chain(command: Command, name: str) -> _declarations.Chain:
    chain = _declarations.load().chains.get(name)
    if chain is None or chain.name not in command.chains:
        if name.split()[1:]:
            raise InputError(f"give the chain by its name alone, and its flags as keywords, not as {name!r}")
        raise _program.run([command.name, name]).error()  # which says what may have been meant
    return chain


def _by_flag(command: Command, chain: str, keywords: dict[str, Any]) -> dict[str, Any]:
    """Return the values that were given, by the names of their flags."""
    flags = command.keywords(chain)
    given: dict[str, Any] = {}
    for keyword, value in keywords.items():
        if value is None:
            continue
        flag = flags.get(python_name(keyword))
        if flag is None:
            import difflib

            near = difflib.get_close_matches(keyword, flags, n=1)
            advice = f"did you mean {near[0]}?" if near else f"it takes {', '.join(flags) or 'none'}"
            raise InputError(f"{f'{command.name} {chain}'.strip()} has no keyword {keyword}; {advice}")
        if flag.name in given:
            raise InputError(f"{python_name(flag.name)} is given twice")
        given[flag.name] = value
    if given.get("plot") is False:
        del given["plot"]
    return given


def _form(command: Command, words: list[str], given: dict[str, Any]) -> str:
    """Choose what the function returns."""
    wants_json = given.get("json")
    if wants_json is False or any(name in given for name in ("format", *PART_FLAGS)):
        return "text"
    if command.name == "sweep":
        return "rows" if wants_json else "frame"
    if "output" in given or not command.takes("json"):
        return "text"
    if command.name == "sample":
        return "samples"
    if wants_json:
        return "result"
    if command.name == "export":
        return "export"
    is_document = command.name == "exercise" or words[:2] == ["list", "scripts"] and len(words) > 2
    return "text" if is_document else "result"


def _input_folder(command: Command, given: dict[str, Any]) -> Path | None:
    """Return a lasting folder for the inputs of a run that can be resumed, which must find them again."""
    if "output" in given and command.takes("overwrite"):
        return Path(f"{Path(given['output'])}.inputs")
    return None


def _without_folder(run: Run, folder: str) -> Run:
    """Leave only the names of temporary files in what the program wrote."""
    prefix = folder + os.sep
    for spelling in {prefix, json.dumps(prefix, ensure_ascii=False)[1:-1]}:
        run = Run(run.code, run.output.replace(spelling, ""), run.messages.replace(spelling, ""))
    return run


def _check(command: Command, run: Run, form: str, states: States) -> None:
    """Raise the error with which the program ended, unless it only found a check false or undecided."""
    if run.code == _program.DONE or run.code == _program.CHECK_FAILED and run.cause is not None:
        return
    error = run.error()
    if isinstance(error, Refused):
        has_result = run.output != "" or run.messages.count("\n") > 1  # a sweep sums up the rows that it saved
        if command.name in CHECKING_COMMANDS and has_result:
            warnings.warn(str(error), stacklevel=4)
            return
        if form == "samples" and run.output:
            error.partial = Samples.read(run, states, None)
    raise error


def _result(command: Command, form: str, given: dict[str, Any], run: Run, states: States, figure: Figure | None) -> Any:
    if form == "result":
        return Result(json.loads(run.output), states, run, figure)
    if form == "samples":
        return Samples.read(run, states, figure)
    if form == "export":
        return read_export(run, states, stationary=bool(given.get("stationary")))
    if figure is not None:
        _show(figure)
    if form == "text":
        return Text.of(run, is_markdown=command.name == "exercise" and given.get("format", "markdown") == "markdown")
    rows = Path(given["output"]).read_text(encoding="utf-8") if "output" in given else run.output
    if form == "rows":
        return [Record(json.loads(line), states) for line in rows.split("\n") if line]
    return _frame(rows, run, figure)


def _frame(rows: str, run: Run, figure: Figure | None) -> Any:
    import pandas

    frame = pandas.read_csv(io.StringIO(rows), float_precision="round_trip", dtype={"exact": str, "note": str})
    frame.attrs.update(passed=run.passed, summary=Text(run.messages))
    if figure is not None:
        frame.attrs["figure"] = figure
    return frame


def _show(figure: Figure) -> None:
    """Show in a notebook the figure of a result that cannot show it itself."""
    ipython = sys.modules.get("IPython")
    if ipython is not None and ipython.get_ipython() is not None:
        from IPython.display import display

        display(figure)
