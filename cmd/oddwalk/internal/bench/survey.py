"""Times every command and the library on every chain, on uneven instances that grow tenfold, and ranks the slowest.

Usage: python3 cmd/oddwalk/internal/bench/survey.py [--seed N] [CHAIN or JOB ...]
Another seed gives other instances. It exits with 1 if a run ends in anything but an answer, a refusal or the cutoff.
"""

import argparse
import json
import math
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Bench

CUTOFF = 10  # seconds
REFUSED, CUT_OFF = 3, 124
SCRIPT = shlex.quote(str(ROOT / "docs/examples/metropolis.star"))
STATES = [40, 400, 4_000, 40_000]
SITES = [100, 1_000, 10_000, 100_000]

# Jobs on the matrix. Those that are quadratic or worse are left out past QUADRATIC_STATES.
QUADRATIC_STATES = 8_000
LINEAR = {
    "spectrum": "spectrum {}",
    "analyze": "analyze {} --time-limit 300ms",
    "conductance": "conductance {} --time-limit 300ms",
    "odd-walks": "odd-walks {}",
    "compare": "compare {} --with {lazy}",
    "export": "export {} --format mtx",
    "report": "report {} --time-limit 300ms --output page.html",
    "sweep": "sweep {} --hold 0,1/3",
}
QUADRATIC = {"all": "spectrum {} --all", "mixing": "mixing {}", "paths": "paths {}", "coupling": "coupling {}"}
SAMPLING = {"sample": "sample {} --seed 1 --output sample.mtx", "count": "count {} --seed 1"}
LIBRARY = "library"  # the job that runs BenchmarkQuantities
LINEAR_QUANTITIES = "^(transitions|gap|conductance|odd_walk_congestion)$"


class Instances:
    """The flags of each chain's instance with about k sites. None is regular, and weights are not uniform."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.seed = folder, seed

    def draws(self, k: int, low: int, high: int, stream: int = 0) -> list[int]:
        rng = random.Random(2 * self.seed + stream)
        return [rng.randint(low, high) for _ in range(k)]

    def file(self, name: str, lines: Iterator[str]) -> str:
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return name

    def edges(self, k: int) -> list[tuple[int, int]]:
        """A path with short chords of odd span: connected, bipartite, and with a perfect matching if k is even."""
        chords = [(v, v + 2 * span + 1) for v, span in enumerate(self.draws(k, 0, 3)) if span and v + 2 * span + 1 < k]
        return [(v, v + 1) for v in range(k - 1)] + chords

    def ladder(self, k: int) -> str:
        return "--graph " + self.file("ladder.txt", (f"{u} {v}" for u, v in self.edges(k + k % 2)))

    def sparse(self, k: int) -> str:
        return f"gnp:{k},5/{2 * k},{self.seed}"

    def listed(self, values: list[int]) -> str:
        """A list in runs, which keeps a long one within the system's limit on an argument."""
        return ",".join(f"{v}^{values.count(v)}" for v in sorted(set(values), reverse=True))

    def margins(self, k: int, first: str, second: str) -> str:
        sums = self.listed(self.draws(k, 1, 3))
        return f"--{first} {sums} --{second} {sums}"

    def degrees(self, k: int) -> str:
        degrees = self.draws(k, 1, 3)
        return "--degrees " + self.listed([*degrees, 2 - sum(degrees) % 2])

    def band(self, k: int) -> str:
        spans = zip(self.draws(k, 1, 3), self.draws(k, 1, 2, 1), strict=True)
        cells = [f"{i + 1} {j + 1}" for i, (left, right) in enumerate(spans) for j in range(max(0, i - left), min(k, i + right + 1))]
        return "--table " + self.file(
            "band.mtx", iter(["%%MatrixMarket matrix coordinate pattern general", f"{k} {k} {len(cells)}", *cells])
        )

    def weighted(self, k: int) -> list[tuple[int, int, int]]:
        """A cycle with random chords, in both directions, with weights from 1 to 99."""
        rng = random.Random(self.seed)
        pairs = {(min(u, v), max(u, v)) for u in range(k) for v in ((u + 1) % k, rng.randrange(k), rng.randrange(k)) if u != v}
        return [(u, v, rng.randint(1, 99)) for u, v in sorted(pairs)]

    def matrix(self, k: int) -> str:
        cells = [f"{v + 1} {u + 1} {w}" for u, v, w in self.weighted(k)]
        lines = ["%%MatrixMarket matrix coordinate integer symmetric", f"{k} {k} {len(cells)}", *cells]
        return "--normalize --matrix " + self.file("weights.mtx", iter(lines))

    def families(self) -> dict[str, Callable[[int], str]]:
        def on_sparse(flags: str) -> Callable[[int], str]:
            return lambda k: f"--graph {self.sparse(k)} {flags}"

        def tables(k: int) -> str:
            return self.margins(k, "rows", "cols")

        return {
            "jerrum-sinclair": on_sparse("--fugacity 7/5"),
            "insert-delete-slide": on_sparse("--fugacity 0.35"),
            "broder": self.ladder,
            "jsv": self.ladder,
            "matching-block": lambda k: f"--graph torus:3x{max(3, k // 3)} --block 2 --fugacity 5/7",
            "insert-delete": on_sparse("--fugacity 6/5"),
            "dyer-greenhill": on_sparse("--fugacity 0.7"),
            "claw-free": lambda k: f"--graph line:{self.sparse(k)} --fugacity 9/4",
            "independent-block": on_sparse("--radius 1 --fugacity 4/3"),
            "colouring": lambda k: f"{self.ladder(k)} --colours {4 if k < SITES[0] else 12}",
            "ising": on_sparse("--interaction 7/5"),
            "transposition": self.band,
            "adjacent-transposition": self.band,
            "switch": self.degrees,
            "directed-switch": lambda k: self.margins(k, "out-degrees", "in-degrees"),
            "bipartite-switch": tables,
            "edge-switch": tables,
            "curveball": tables,
            "contingency": tables,
            "hypergeometric": tables,
            "knapsack": lambda k: f"--weights {self.listed(self.draws(k, 1, 60))} --capacity {12 * k}",
            "walk": lambda k: "--graph " + self.file("weights.txt", (f"{u} {v} {w}" for u, v, w in self.weighted(k))),
            "matrix": self.matrix,
            "script": lambda k: f"--script {SCRIPT} --param power=2 --graph regular:{k + k % 2},3,{self.seed}",
        }


@dataclass
class Timing:
    job: str
    chain: str
    size: str
    seconds: float
    megabytes: float
    code: int

    def __str__(self) -> str:
        ending = {0: "", REFUSED: "refused", CUT_OFF: "cut off"}.get(self.code, f"**exit {self.code}**")
        return f"| {self.job} | {self.chain} | {self.size} | {self.seconds:.3f} | {self.megabytes:.0f} | {ending} |"


def time_once(bench: Bench, job: str, chain: str, size: str, arguments: str) -> Timing:
    start = time.perf_counter()
    done = bench.attempt(arguments, *bench.meter, "timeout", str(CUTOFF))
    timing = Timing(job, chain, size, time.perf_counter() - start, bench.peak(), done.returncode)
    print(timing, flush=True)
    if done.returncode != 0:
        print(f"oddwalk {arguments}: {done.stderr.strip()}", file=sys.stderr)
    return timing


def time_library(bench: Bench, chain: str, states: int, instance: str) -> Iterator[Timing]:
    chosen = "" if states <= QUADRATIC_STATES else LINEAR_QUANTITIES
    words = ["./bench.test", "-test.run=none", f"-test.bench=Quantities/{chosen}", "-test.benchtime=1x", "-instance", instance]
    output = subprocess.run([*bench.meter, *words], cwd=bench.folder, capture_output=True, text=True, check=True).stdout
    for name, nanoseconds in re.findall(r"Quantities/(\w+)\S*\s+1\s+(\d+)", output):
        yield (timing := Timing(f"{LIBRARY} {name}", chain, f"{states} states", int(nanoseconds) / 1e9, bench.peak(), 0))
        print(timing, flush=True)


def rungs(bench: Bench, chain: str, family: Callable[[int], str]) -> dict[int, int]:
    """Returns the sizes whose numbers of states are nearest to STATES, with those numbers."""
    if chain in ("walk", "matrix", "script"):  # their sites are their states
        return {k: k for k in STATES}
    found: dict[int, int] = {}
    for k in range(3, SITES[0]):
        done = bench.attempt(f"sweep {chain} {family(k)} --columns states --json")
        found[k] = json.loads(done.stdout or "{}").get("states") or 1
        if found[k] >= STATES[-1]:
            break
    return dict(min(found.items(), key=lambda size: abs(math.log(size[1] / wanted))) for wanted in STATES)


def survey(bench: Bench, chain: str, family: Callable[[int], str], jobs: set[str]) -> Iterator[Timing]:
    for k, states in rungs(bench, chain, family).items():
        instance = f"{chain} {family(k)}"
        for job, arguments in (LINEAR | QUADRATIC if states <= QUADRATIC_STATES else LINEAR).items():
            if job in jobs:
                yield time_once(bench, job, chain, f"{states} states", arguments.format(instance, lazy=shlex.quote(instance + " --lazy")))
        if LIBRARY in jobs:
            yield from time_library(bench, chain, states, instance)
    for job, arguments in SAMPLING.items():
        for k in SITES if job in jobs else []:
            yield (timing := time_once(bench, job, chain, f"{k} sites", arguments.format(f"{chain} {family(k)}")))
            if timing.code != 0:
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("names", nargs="*")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench, families = Bench(Path(folder)), Instances(Path(folder), given.seed).families()
        names, jobs = set(given.names), {*LINEAR, *QUADRATIC, *SAMPLING, LIBRARY}
        if unknown := names - jobs - families.keys():
            sys.exit(f"{unknown.pop()} is neither a chain nor a job; the jobs are {', '.join(sorted(jobs))}")
        subprocess.run(["go", "test", "-c", "-o", folder, "./cmd/oddwalk/internal/bench"], cwd=ROOT, check=True)
        header = "| Job | Chain | Size | Seconds | MB | Ending |\n|---|---|---|---|---|---|"
        print(header)
        chains = [chain for chain in families if chain in names] or families
        timings = [t for chain in chains for t in survey(bench, chain, families[chain], names & jobs or jobs)]
    print("\nThe slowest:\n", header, *sorted(timings, key=lambda t: -t.seconds)[:30], sep="\n")
    sys.exit(any(t.code not in (0, REFUSED, CUT_OFF) for t in timings))


if __name__ == "__main__":
    main()
