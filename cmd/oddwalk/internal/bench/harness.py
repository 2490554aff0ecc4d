"""Runs and times the command, and prints the results as a Markdown table."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from scipy import io, sparse

T = TypeVar("T")
ROOT = Path(__file__).parents[4]


def timed(job: Callable[[], T]) -> tuple[T, float]:
    """Returns a job's result and its least time, in up to five runs or five seconds."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        if len(times) == 5 or sum(times) > 5:
            return result, min(times)


@dataclass
class Run:
    stdout: str
    stderr: str
    seconds: float
    megabytes: float

    def field(self, name: str, key: str) -> str:
        """Returns one key of a quantity in the JSON, as text."""
        return str(json.loads(self.stdout)[name].get(key))

    def value(self, name: str) -> float:
        return float(self.field(name, "value"))


class Bench:
    """A fresh build of the command, and a folder for its files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.wrong = 0
        subprocess.run(["go", "build", "-o", folder, "./cmd/oddwalk"], cwd=ROOT, check=True)
        # GNU time reads the command's peak memory, which Python's own would hide.
        self.meter = ["/usr/bin/time", "--quiet", "-f", "%M", "-o", os.fspath(folder / "peak")]

    def peak(self) -> float:
        """Returns the megabytes of the last run under the meter."""
        return int((self.folder / "peak").read_text()) * 1024 / 1e6

    def attempt(self, arguments: str, *before: str) -> subprocess.CompletedProcess[str]:
        words = [*before, str(self.folder / "oddwalk"), *shlex.split(arguments)]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)

    def once(self, arguments: str, *before: str) -> subprocess.CompletedProcess[str]:
        done = self.attempt(arguments, *before)
        if done.returncode != 0:
            sys.exit(f"oddwalk {arguments}: {done.stderr}")
        return done

    def run(self, arguments: str) -> Run:
        """Times the whole command: a quick one again without the meter, which takes a millisecond to start."""
        done, seconds = timed(lambda: self.once(arguments, *self.meter))
        if seconds < 0.1:
            _, seconds = timed(lambda: self.once(arguments))
        return Run(done.stdout, done.stderr, seconds, self.peak())

    def matrix(self, instance: str) -> sparse.csr_array:
        """Returns the matrix for a peer, which is not charged for building it."""
        self.once(f"export {instance} --output p.mtx")
        return sparse.csr_array(io.mmread(self.folder / "p.mtx"))

    def row(self, job: str, ours: str, peer: str, result: str, target: str, *, met: bool, right: bool) -> None:
        self.wrong += not right
        verdict = ("" if met else " **missed**") + ("" if right else " **WRONG ANSWER**")
        print(f"| {job} | {ours} | {peer} | {result} | {target}{verdict} |", flush=True)

    def versus(self, job: str, ours: Run, peer: str, seconds: float, target: float, *, right: bool) -> None:
        ratio = seconds / ours.seconds
        self.row(f"`{job}`", describe(ours), f"{peer}: {seconds:.3g} s", f"{ratio:.3g}x", f"{target:g}x", met=ratio >= target, right=right)

    def within(self, job: str, ours: Run, result: str, limit: float, *, right: bool) -> None:
        self.row(f"`{job}`", describe(ours), "", result, f"{limit:g} s", met=ours.seconds <= limit, right=right)


def describe(run: Run) -> str:
    return f"{run.seconds:.3g} s, {run.megabytes:.0f} MB"
