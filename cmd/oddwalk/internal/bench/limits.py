"""Tries each limit of docs/limits.md from both sides, under a cap on memory.

Usage: python3 cmd/oddwalk/internal/bench/limits.py [WORD ...]
Words choose the limits whose names hold one. It exits with 1 if a run ends otherwise than the page says.
"""

import gzip
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

from harness import Bench

CAP = 12 << 30  # bytes of address space
CUTOFF = 900  # seconds
MIB = 1 << 20
BAD_INPUT, REFUSED = 2, 3
ONE_STEP = "--steps 1 --seed 1 --output out"


@dataclass
class Limit:
    """A command with {} for a size. A limit that is a budget of work may have no size inside it."""

    name: str
    arguments: str
    inside: int | None
    outside: int
    code: int = REFUSED  # outside; 0 where the answer only gets weaker
    file: Callable[[int], Iterable[str]] | None = None  # the text of the file that is named `in`
    ending: str = ""  # of that name


def edges(count: int) -> Iterable[str]:
    star = "".join(f"U {v}\n" for v in range(5000, 15000))
    return chain((star.replace("U", str(u)) for u in range(count // 10000)), repeat("0 1\n", count % 10000))


def padded(size: int, start: str = "0 1\n1 2\n", comment: str = "#") -> Iterable[str]:
    lines, rest = divmod(size - len(start), 1024)
    return chain([start], repeat(comment.ljust(1023, "x") + "\n", lines), ["\n" * rest])


def directed(n: int, strides: Callable[[random.Random], Iterable[int]]) -> Iterable[str]:
    """An uneven chain on a circle, which is not reversible."""
    rng = random.Random(1)
    cells = [f"{x + 1} {(x + stride) % n + 1} {rng.randint(1, 3)}\n" for x in range(n) for stride in strides(rng)]
    return [f"%%MatrixMarket matrix coordinate integer general\n{n} {n} {len(cells)}\n", *cells]


def half_full(n: int) -> Iterable[str]:
    rng = random.Random(1)
    return (" ".join(str(int(i == j or rng.random() < 0.5)) for j in range(n)) + "\n" for i in range(n))


def uneven_star(n: int) -> Iterable[str]:
    return (f"0 {v + 1} 1/{10**30 + 2 * v + 1}\n" for v in range(n))


def script(states: str, step: str = "x") -> Iterable[str]:
    return [f"def states():\n    return {states}\ndef step(x):\n    return {step}\n"]


SMALL = "walk --graph cycle:5"
MATRIX = "matrix --normalize --matrix in"
LIMITS = [
    Limit("named vertices", "inspect --graph path:{}", 20_000_000, 20_000_001),
    Limit("named edges", "inspect --graph complete:{}", 10_000, 10_001),
    Limit("family", "sweep walk --graphs trees:{} --shard 1/100000 --columns n --where 'n < 2'", 14, 33),
    Limit("file vertices", "inspect --graph in", 10**7, 10**7 + 1, BAD_INPUT, lambda n: [f"p edge {n} 1\ne 1 2\n"]),
    Limit("file edges", "inspect --graph in", 5 * 10**7, 5 * 10**7 + 1, BAD_INPUT, edges),
    Limit("file cells", "inspect --table in", 7071, 7072, BAD_INPUT, lambda n: repeat(",".join("1" * n) + "\n", n)),
    Limit("file text", "inspect --graph in", 1 << 30, (1 << 30) + 1, BAD_INPUT, padded),
    Limit("file of DOT", "inspect --graph in", 64 * MIB, 64 * MIB + 1, BAD_INPUT, lambda n: padded(n, "graph {a--b}\n", "//"), ".dot"),
    Limit("file line", "inspect --graph in", 128 * MIB - 1, 128 * MIB + 1, BAD_INPUT, lambda n: ["0 1\n1 2\n", "#".ljust(n, "x"), "\n"]),
    Limit("file nesting", "inspect --graph in", 99, 101, BAD_INPUT, lambda n: ["graph [ node [ id 1 ] " + "a [ " * n + "] " * n + "]"]),
    Limit("file in gzip", "inspect --graph in", 48 * MIB, 96 * MIB, BAD_INPUT, padded, ".gz"),
    Limit("number length", "spectrum walk --graph in", 100_000, 100_001, BAD_INPUT, lambda n: [f"0 1 {'7' * n}\n1 2 3\n2 0 2\n"]),
    Limit("number exponent", f"analyze {SMALL} --hold 1e-{{}}", 10_000, 10_001, BAD_INPUT),
    Limit("list", f"sample switch --degrees 2^{{}} {ONE_STEP}", 10**7, 10**7 + 1),
    Limit("margins", f"sample switch --degrees 64^{{}} {ONE_STEP}", 1 << 20, (1 << 20) + 1),
    Limit("margin line", f"sample contingency --rows {{0}},5 --cols {{0}},5 {ONE_STEP}", 1 << 38, (1 << 38) + 1),
    Limit("expression", f"sweep {SMALL} --columns 'n+{{0:0{{0}}}}'", 4094, 4095, BAD_INPUT),
    Limit("jsv", f"sample jsv --graph cycle:{{}} {ONE_STEP}", 1000, 1002),
    Limit("square block", f"sample matching-block --graph torus:20x20 --block {{}} {ONE_STEP}", 15, 16),
    Limit("wrapped block", f"sample matching-block --graph torus:{{0}}x{{0}} --block {{0}} {ONE_STEP}", 8, 9),
    Limit("ball", f"sample independent-block --graph star:{{}} --radius 2 {ONE_STEP}", 4096, 4097),
    Limit("balls together", f"sample independent-block --graph path:{{}} --radius 5000 {ONE_STEP}", 2000, 4096),
    Limit("first colouring", f"sample colouring --graph gnp:300,1/2,1 --colours {{}} {ONE_STEP}", 60, 30),
    Limit("script length", "spectrum script --script in", 1 << 17, (1 << 17) + 1, REFUSED, lambda n: padded(n, *script("[1]"))),
    Limit("script states", "spectrum script --script in", 2_000_000, 2_000_001, REFUSED, lambda n: script(f"range({n})")),
    Limit("states", "spectrum insert-delete --graph cycle:{}", 32, 33),
    Limit("wide states", "export knapsack --weights 1^{} --capacity 2 --stationary --format mtx --output out", 1300, 1400),
    Limit("transitions", "spectrum colouring --graph empty:2 --colours {}", 540, 545),
    Limit("choices", "spectrum bipartite-switch --rows 1^2,0^{0} --cols 1^2,0^{0}", 260, 398),
    Limit("outcomes", "spectrum script --script in", 1 << 25, (1 << 25) + 1, REFUSED, lambda n: script("[0]", f"0 * pick({n})")),
    Limit("table cells", "spectrum curveball --rows 1,0^{0} --cols 1,0^{0}", 5791, 5792),
    Limit("listing", "spectrum colouring --graph gnp:{},1/10,1 --colours 5", None, 120),
    Limit("law in fractions", f"sample {MATRIX} --seed 1", 1500, 3500, REFUSED, lambda n: directed(n, lambda _: range(n))),
    Limit("all eigenvalues", "spectrum walk --graph regular:{},4,1 --all", 20_000, 20_001),
    Limit("certify", "spectrum walk --graph regular:{},4,1 --certify", 20_000, 20_001),
    Limit("top", "spectrum walk --graph regular:20002,4,1 --top {}", 100, 1001),
    Limit("exact spectrum", "spectrum walk --graph regular:{},4,1 --exact", 3000, 8000),
    Limit("complex spectrum", f"spectrum {MATRIX} --all", 2000, 2001, REFUSED, lambda n: directed(n, lambda rng: [1, rng.randrange(2, n)])),
    Limit("comparison", "sweep walk --graph regular:{},4,1 --check 'gap >= 1/100'", 5000, 20_001),
    Limit("conductance", "conductance walk --graph regular:{},32,1", 131_072, 131_074, 0),
    Limit("slow mixing", "mixing insert-delete --graph bipartite:12x{} --fugacity 9", 12, 13, 0),
    Limit("paths", "paths walk --graph regular:{},3,1", 50_000, 50_002),
    Limit("encoding", "paths jerrum-sinclair --graph path:{} --encoding", 17, 18),
    Limit("best paths", "paths walk --graph regular:{},3,1 --scheme best", 3400, 5000, 0),
    Limit("exact congestion", "odd-walks walk --graph in --lazy", 1000, 3000, REFUSED, uneven_star),
    Limit("contraction", "coupling jerrum-sinclair --graph gnp:{},0.35,7", 13, 15, 0),
    Limit("pair chain", "coupling walk --graph regular:{},3,1 --lazy", 1400, 1500, 0),
    Limit("coupled step", "coupling walk --graph bipartite:{0}x{0} --lazy", 600, 4100),
    Limit("influence", "coupling insert-delete --graph complete:{} --influence", 1624, 1626),
    Limit("exact draws", "sample knapsack --weights 1^{0} --capacity {0} --method exact --seed 1", 22, 23),
    Limit("slow chain", "sample ising --graph complete:{} --interaction 2 --method chain --seed 1", None, 200),
    Limit("permanent", "count transposition --table in --method exact --effort 9", 34, 35, REFUSED, half_full),
    Limit("estimate", "count jerrum-sinclair --graph regular:{},3,1 --method estimate --seed 1", 10_000, 100_000),
    Limit(
        "permtest",
        "permtest --data in --x x --y y --samples 19 --seed 1",
        1 << 21,
        (1 << 21) + 1,
        REFUSED,
        lambda n: chain(["x,y\n"], (f"{i},{i * 7919 % 1000}\n" for i in range(n))),
    ),
    Limit("export csv", "export walk --graph cycle:{} --output out.csv", 7070, 7071),
    Limit("export latex", "export walk --graph cycle:{} --format latex", 64, 65),
    Limit("export power", "export walk --graph regular:{},3,1 --power 30 --output out.mtx", 2400, 2600),
    Limit("sampled table", f"sample curveball --rows 1^{{0}} --cols 1^{{0}} {ONE_STEP}", 11_585, 11_586),
    Limit("report", "report walk --graph regular:{},40,1 --output out.html", 300, 302, 0),
    Limit("sweep states", "sweep walk --graph star:{} --columns states", 10**6, 10**6 + 1, 0),
    Limit("parts", f"sweep {SMALL} --shard 1/{{}}", 100_000, 100_001, BAD_INPUT),
    Limit("exercise", "exercise --seed 1 --count {}", 72, 73),
]


def attempt(bench: Bench, limit: Limit, size: int, code: int) -> str:
    """Runs one side of a limit, and returns its cell of the table."""
    arguments, path = limit.arguments.format(size), bench.folder / f"in{limit.ending}"
    if limit.file:
        with gzip.open(path, "wt") if limit.ending == ".gz" else path.open("w") as file:
            file.writelines(limit.file(size))
        arguments = " ".join(path.name if word == "in" else word for word in arguments.split(" "))
    start = time.perf_counter()
    done = bench.attempt(arguments, *bench.meter, "prlimit", f"--as={CAP}", "timeout", str(CUTOFF))
    cell = f"{size:,}: {time.perf_counter() - start:.1f} s, {bench.peak():.0f} MB"
    for used in [path, *bench.folder.glob("out*")]:
        used.unlink(missing_ok=True)
    print(f"{limit.name}, {size:,}: {done.stderr.strip()[:300]}", file=sys.stderr)
    # A crash of the runtime has the exit code of bad input, but not its one line.
    if done.returncode != code or code != 0 and not done.stderr.splitlines()[-1].startswith("oddwalk: "):
        bench.wrong += 1
        cell += f", **exit {done.returncode}**"
    return cell


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        print("| Limit | Inside | Outside |\n|---|---|---|")
        for limit in LIMITS:
            if any(word in limit.name for word in sys.argv[1:] or [""]):
                inside = "" if limit.inside is None else attempt(bench, limit, limit.inside, 0)
                print(f"| {limit.name} | {inside} | {attempt(bench, limit, limit.outside, limit.code)} |", flush=True)
    sys.exit(min(bench.wrong, 1))


if __name__ == "__main__":
    main()
