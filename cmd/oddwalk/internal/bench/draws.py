"""The benchmark's jobs on samples and counts, under default settings."""

import math
import subprocess
from collections import Counter
from functools import partial
from pathlib import Path

import flint
import networkit
import numpy as np

from harness import Bench, timed

FASTBALL = """
arguments <- commandArgs(TRUE)
suppressMessages(library(backbone))
m <- unname(as.matrix(read.table(arguments[1])))
cat(system.time(for (i in seq_len(as.integer(arguments[2]))) m <- fastball(m, trades = 20 * nrow(m)))[["elapsed"]])
"""


def ising(bench: Bench) -> None:
    # Onsager's share of the edges that agree on the infinite lattice, and how far a mean of 100 may be from it.
    for interaction, agreeing, tolerance in [("2.414", 0.8536, 0.015), ("3", 0.96252, 0.003)]:
        job = f"sample ising --graph torus:64x64 --interaction {interaction} --samples 100"
        ours = bench.run(job + " --seed 1")
        spins = np.array([[c == "+" for c in line if c in "+-"] for line in ours.stdout.splitlines()]).reshape(100, 64, 64)
        share = np.mean([spins == np.roll(spins, 1, axis) for axis in (1, 2)])
        bench.within(job, ours, f"{share:.4f} agree", 10, right=bool(abs(share - agreeing) < tolerance))


def kasteleyn_matrix(side: int) -> flint.fmpz_mat:
    """Returns the matrix whose determinant counts the tilings of a square board by dominoes."""
    matrix = flint.fmpz_mat(side * side // 2, side * side // 2)
    for i in range(side):
        for j in range(i % 2, side, 2):
            for row, column in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if 0 <= row < side and 0 <= column < side:
                    matrix[(i * side + j) // 2, (row * side + column) // 2] = -1 if column == j and j % 2 else 1
    return matrix


def matchings(bench: Bench) -> None:
    job = "count transposition --graph grid:32x32"
    ours = bench.run(job + " --json")
    determinant, seconds = timed(kasteleyn_matrix(32).det)
    bench.versus(job, ours, "FLINT `det`", seconds, 2, right=ours.field("partition_function", "exact") == str(abs(determinant)))

    job = "sample broder --perfect --graph grid:100x100 --samples 1"
    ours = bench.run(job + " --seed 1")
    covered = ours.stdout.strip("{}\n").replace("-", " ").split()
    bench.within(job, ours, "", 10, right=sorted(map(int, covered)) == list(range(10_000)))

    table = np.random.default_rng(3).random((50, 50)) < 0.6
    np.savetxt(bench.folder / "dense.txt", table, fmt="%d")
    job = "sample transposition --table dense.txt --samples 1"
    ours = bench.run(job + " --seed 1")
    columns = [int(word) - 1 for word in ours.stdout.strip("[]\n").split()]
    bench.within(job, ours, "50×50", 10, right=len(set(columns)) == 50 and bool(table[range(50), columns].all()))
    job = "count transposition --table dense.txt --error 0.05"
    ours = bench.run(job + " --seed 1 --json")
    typical = math.factorial(50) * table.mean() ** 50  # the mean permanent of tables of that density
    bench.within(job, ours, ours.field("partition_function", "status"), 10, right=0.2 < ours.value("partition_function") / typical < 5)


def save_heavy_tailed(path: Path, edges: int) -> None:
    """Writes a graph of Chung and Lu's model, with exponent 2.5 and mean degree about 8."""
    rng = np.random.default_rng(edges)
    weights = np.arange(1.0, edges // 4) ** (-1 / 1.5)
    pairs = np.unique(np.sort(rng.choice(len(weights), (2 * edges, 2), p=weights / weights.sum())), axis=0)
    pairs = rng.permutation(pairs[pairs[:, 0] != pairs[:, 1]])[:edges]
    np.savetxt(path, np.unique(pairs, return_inverse=True)[1].reshape(-1, 2), fmt="%d")


def global_curveball(graph: networkit.Graph, samples: int) -> None:
    for _ in range(samples):
        trades = networkit.randomization.GlobalCurveball(graph, 20)
        trades.run()
        graph = trades.getGraph()


def nulls(bench: Bench) -> None:
    """The peers get 20 trades a vertex or row for each sample, and neither read nor write."""
    for edges in [10**4, 10**5]:
        path = bench.folder / f"{edges}-edges.txt"
        save_heavy_tailed(path, edges)
        job = f"sample switch --graph {path.name} --samples 100"
        ours = bench.run(job + " --seed 1")
        _, seconds = timed(partial(global_curveball, networkit.graphio.EdgeListReader(" ", 0).read(str(path)), 100))
        ends = ours.stdout.splitlines()[-1].strip("{}").replace("-", " ").split()
        bench.versus(job, ours, "NetworKit `GlobalCurveball`", seconds, 3, right=Counter(ends) == Counter(path.read_text().split()))
    for side, samples in [(100, 1000), (500, 50)]:
        rng = np.random.default_rng(side)
        table = rng.random((side, side)) < np.outer(rng.uniform(0.2, 0.9, side), rng.uniform(0.2, 0.9, side))
        path = bench.folder / f"{side}-rows.txt"
        np.savetxt(path, table, fmt="%d")
        job = f"sample curveball --table {path.name} --samples {samples}"
        ours = bench.run(job + " --seed 1")
        seconds = float(subprocess.run(["Rscript", "-e", FASTBALL, path, str(samples)], capture_output=True, check=True).stdout)
        last = np.array([int(c) for c in ours.stdout.splitlines()[-1] if c in "01"]).reshape(side, side)
        bench.versus(job, ours, "fastball", seconds, 3, right=all((last.sum(axis) == table.sum(axis)).all() for axis in (0, 1)))
