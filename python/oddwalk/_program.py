"""Finds the program and runs it."""

import errno
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ._errors import Error, InputError, Refused

# The program's exit codes.
DONE, CHECK_FAILED, BAD_INPUT, PAST_LIMIT = 0, 1, 2, 3

# How long an interrupted program has to save its work before it is killed.
GRACE_SECONDS = 3


def program() -> str:
    """Return the path of the program: that in the wheel, or else that on PATH."""
    own = Path(__file__).with_name("bin") / ("oddwalk.exe" if os.name == "nt" else "oddwalk")
    found = str(own) if own.exists() else shutil.which("oddwalk")
    if found is None:
        raise Error("the program oddwalk is not on PATH; install it, or a wheel of this package that holds it")
    return os.path.abspath(found)


class Run(NamedTuple):
    """What the program wrote, and how it ended."""

    code: int
    output: str
    messages: str

    @property
    def passed(self) -> bool | None:
        """False if a check failed, and None if it stayed undecided."""
        return {DONE: True, CHECK_FAILED: False}.get(self.code)

    @property
    def cause(self) -> str | None:
        """The message with which the program ended, if it did not succeed."""
        last_line = self.messages.rstrip("\n").rpartition("\n")[2]
        return last_line.removeprefix("oddwalk: ") if last_line.startswith("oddwalk: ") else None

    def error(self) -> Error:
        if self.cause is None:
            return Error(f"the program ended with code {self.code}\n{self.messages}".strip())
        return {BAD_INPUT: InputError, PAST_LIMIT: Refused}.get(self.code, Error)(self.cause)


def run(words: Sequence[str], folder: str | None = None) -> Run:
    """Run the program. If the wait is interrupted, the program is stopped before the exception goes on."""
    try:
        child = subprocess.Popen(
            [program(), *words], cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise InputError("the keywords are too long for a command line; give a graph, a table or a file") from None
        raise
    with child:
        try:
            output, messages = child.communicate()
        except BaseException:
            _stop(child)
            raise
    return Run(child.returncode, output.decode(errors="replace"), messages.decode(errors="replace"))


def _stop(child: "subprocess.Popen[bytes]") -> None:
    child.terminate()
    try:
        child.wait(GRACE_SECONDS)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        child.kill()
        child.wait()
