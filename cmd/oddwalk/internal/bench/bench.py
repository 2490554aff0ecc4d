"""Times the whole command beside outside tools, and checks that their answers agree.

Usage: python3 cmd/oddwalk/internal/bench/bench.py [JOB ...]
It exits with 1 if an answer is wrong. A missed target is only marked, since timings are noisy.
"""

import csv
import json
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import networkx as nx
import numpy as np

import draws
import exact
import laws
import peers
from harness import Bench, Run, describe, timed

MATCHINGS = "jerrum-sinclair --graph "
ASYMMETRIC = MATCHINGS + "gnp:13,0.35,7"  # 5,020 states


def spectrum(bench: Bench) -> None:
    for graph, target in [("grid:4x5", 2), ("grid:4x6", 4)]:
        job = f"spectrum {MATCHINGS}{graph}"
        ours = bench.run(job + " --json")
        ends, seconds = timed(partial(peers.eigsh_ends, peers.symmetrised(bench.matrix(MATCHINGS + graph))))
        right = np.allclose(ends, [ours.value("second_largest"), ours.value("smallest")], rtol=0, atol=1e-10)
        bench.versus(job, ours, "SciPy `eigsh`", seconds, target, right=right)
    bench.row("the same, peak memory", describe(ours), "", f"{ours.megabytes:.0f} MB", "600 MB", met=ours.megabytes < 600, right=right)


def weights(bench: Bench) -> None:
    """A walk in which few transitions have the same probability, so that the exact matrix is dear."""
    n, rng = 200_000, np.random.default_rng(1)
    ends = np.column_stack([np.tile(np.arange(n), 3), np.concatenate([np.roll(np.arange(n), 1), rng.integers(n, size=2 * n)])])
    for name, values, form in [("whole", rng.integers(1, 100, 3 * n), "%d"), ("decimal", rng.random(3 * n) + 0.01, "%.6f")]:
        np.savetxt(bench.folder / name, np.column_stack([ends, values]), fmt=["%d", "%d", form])
        job = f"spectrum walk --graph {name}"
        ours = bench.run(job + " --json")
        theirs, seconds = timed(partial(peers.eigsh_ends, peers.symmetrised(bench.matrix(f"walk --graph {name}"))))
        right = np.allclose(theirs, [ours.value("second_largest"), ours.value("smallest")], rtol=0, atol=1e-9)
        bench.versus(job, ours, "SciPy `eigsh`", seconds, 2, right=right)


def eigenvalues(bench: Bench) -> None:
    for instance, target in [(MATCHINGS + "grid:3x5", 2), (ASYMMETRIC, 2), (MATCHINGS + "grid:3x4", 1), (MATCHINGS + "gnp:10,0.45,5", 1)]:
        job = f"spectrum {instance} --all"
        ours = bench.run(job + " --json")
        values, seconds = timed(partial(np.linalg.eigvalsh, peers.symmetrised(bench.matrix(instance)).toarray()))
        bench.versus(job, ours, "NumPy `eigvalsh`", seconds, target, right=lists(ours, values))


def solvers(bench: Bench) -> None:
    """The strongest eigensolvers, on one thread. The last three instances for SLEPc, and the last for LAPACK, had no part in any tuning."""
    with peers.serial_openblas() as lapack:
        matchings = [MATCHINGS + graph for graph in ["grid:4x5", "grid:4x6", "gnp:18,0.25,1", "gnp:18,0.27,11", "gnp:19,0.22,8"]]
        for instance in [*matchings, "insert-delete --graph regular:28,3,2", "ising --graph gnp:17,0.25,3 --interaction 3/2"]:
            job = f"spectrum {instance} --threads 1"
            ours = bench.run(job + " --json")
            ends, seconds = timed(partial(peers.slepc_ends, peers.symmetrised(bench.matrix(instance))))
            right = np.allclose(ends, [ours.value("second_largest"), ours.value("smallest")], rtol=0, atol=1e-9)
            bench.versus(job, ours, "SLEPc", seconds, 4, right=right)
        for instance in [ASYMMETRIC, MATCHINGS + "gnp:13,0.33,12"]:
            job = f"spectrum {instance} --all --threads 1"
            ours = bench.run(job + " --json")
            values, seconds = timed(partial(peers.dsyev_2stage, lapack, peers.symmetrised(bench.matrix(instance))))
            bench.versus(job, ours, "LAPACK `dsyev_2stage`", seconds, 2, right=lists(ours, values))


def lists(ours: Run, ascending: peers.Vector) -> bool:
    """Tells whether a run listed the given eigenvalues."""
    listed = [e["value"] for e in json.loads(ours.stdout)["eigenvalues"] for _ in range(e["multiplicity"])]
    return np.allclose(listed, ascending[::-1], rtol=0, atol=1e-10)


def mixing(bench: Bench) -> None:
    for instance, target in [(ASYMMETRIC, 8), (MATCHINGS + "grid:4x4", 25)]:
        ours, p = bench.run(f"mixing {instance} --json"), bench.matrix(instance)
        steps, seconds = timed(partial(peers.mixing_by_stepping, p, peers.stationary(p)))
        bench.versus(f"mixing {instance}", ours, "SciPy stepping", seconds, target, right=ours.field("mixing_time", "exact") == str(steps))
    for instance in ["insert-delete --graph gnp:19,0.2,1 --fugacity 30", "transposition --intervals biconvex-trap:12"]:
        ours, p = bench.run(f"mixing {instance} --json"), bench.matrix(instance)
        steps, seconds = timed(partial(peers.mixing_by_squaring, p.toarray(), peers.stationary(p)))
        bench.versus(f"mixing {instance}", ours, "NumPy squaring", seconds, 1, right=ours.field("mixing_time", "exact") == str(steps))
    job = "mixing broder --graph bipartite:7x7"
    ours = bench.run(job + " --json")
    bench.within(job, ours, "τ = " + ours.field("mixing_time", "exact"), 2, right=ours.field("mixing_time", "status") == "exact")


def conductance(bench: Bench) -> None:
    job = f"conductance {MATCHINGS}path:8"
    ours = bench.run(job + " --json")
    phi, seconds = timed(partial(peers.highs_conductance, bench.matrix(MATCHINGS + "path:8")))
    bench.versus(job, ours, "HiGHS", seconds, 100, right=ours.field("conductance", "exact") == str(phi))
    for graph, phi_text, limit in [("path:11", "11/68", 15), ("path:13", "12/89", 180)]:
        job = f"conductance {MATCHINGS}{graph}"
        ours = bench.run(job + " --json")
        bench.within(job, ours, "Φ = " + ours.field("conductance", "exact"), limit, right=ours.field("conductance", "exact") == phi_text)
    # The irregular instances had no part in any tuning.
    for instance, most in [("gnp:10,0.4,22 --fugacity 2/3", 1), ("gnp:10,0.4,28 --fugacity 3/2", 1), ("grid:3x4", 1.05)]:
        job = f"conductance {MATCHINGS}{instance} --time-limit 1m"
        ours = bench.run(job + " --json")
        ratio = round(float(ours.field("conductance", "upper")) / float(ours.field("conductance", "lower")), 12)
        result = f"{json.loads(ours.stdout)['states']} states, upper/lower {ratio:.4g}"
        bench.row(f"`{job}`", describe(ours), "", result, f"{most}", met=ratio <= most, right=ratio >= 1)


def exactness(bench: Bench) -> None:
    for instance, option, status in [(MATCHINGS + "path:13", "--exact", "exact"), (ASYMMETRIC, "--certify", "certified")]:
        job = f"spectrum {instance} {option}"
        ours = bench.run(job + " --json")
        second, _ = peers.eigsh_ends(peers.symmetrised(bench.matrix(instance)))
        right = ours.field("second_largest", "status") == status and abs(ours.value("second_largest") - second) < 1e-10
        bench.within(job, ours, f"{json.loads(ours.stdout)['states']} states", 10, right=right)


def paths(bench: Bench) -> None:
    for job, name, limit in [
        (f"paths {MATCHINGS}grid:3x5 --scheme canonical", "congestion", 5),
        (f"odd-walks {MATCHINGS}grid:4x4 --scheme shortest", "odd_walk_congestion", 1),
    ]:
        ours = bench.run(job + " --json")
        bench.within(job, ours, ours.field(name, "exact"), limit, right=ours.field(name, "status") == "exact")
    for command, name in [("odd-walks", "odd_walk_congestion"), ("paths", "congestion")]:
        job = f"{command} {MATCHINGS}gnp:10,0.4,3 --scheme best"
        ours = bench.run(job + " --json")
        excess = ours.value(name) / float(ours.field("least_congestion", "lower")) - 1
        result = f"{json.loads(ours.stdout)['states']} states, {excess:.1%} above its floor"
        bench.row(f"`{job}`", describe(ours), "", result, "10% in 10 s", met=excess <= 0.1 and ours.seconds <= 10.5, right=excess >= 0)


def switches(bench: Bench) -> None:
    for vertices in [10**5, 10**6]:
        job = f"sample switch --degrees 4^{vertices} --steps 1e8 --threads 1"
        ours = bench.run(job + " --seed 1")
        moves = re.search(r"(\d+) moves", ours.stderr)
        rate, theirs = int(moves[1]) / ours.seconds if moves else 0, peers.igraph_trials_a_second(vertices, 10**7)
        degrees = np.bincount([int(v) for v in re.findall(r"\d+", ours.stdout)])
        peer, ratio = f"igraph `rewire`: {theirs / 1e6:.3g} M/s", rate / theirs
        bench.row(
            f"`{job}`",
            f"{rate / 1e6:.3g} M switches/s, {ours.megabytes:.0f} MB",
            peer,
            f"{ratio:.3g}x",
            "5x",
            met=ratio >= 5,
            right=bool((degrees == 4).all()),
        )


def sweep(bench: Bench) -> None:
    job = "sweep jerrum-sinclair --graphs connected:8 --columns second_largest,smallest"
    ours, alone = bench.run(job), bench.run(job + " --threads 1")
    rows = list(csv.DictReader(ours.stdout.splitlines()))
    graphs = bench.folder / "graphs.g6"
    graphs.write_text("\n".join(shlex.split(row["instance"])[-1].removeprefix("g6:") for row in rows))
    with mock.patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"):  # two processes fill the cores
        ends, seconds = timed(partial(peers.sweep_matching_ends, graphs))
    right = len(rows) == 11117 and np.allclose(ends, [[float(r["second_largest"]), float(r["smallest"])] for r in rows], rtol=0, atol=1e-9)
    bench.versus(job, ours, "networkx and NumPy", seconds, 10, right=right)
    bench.versus("the same", ours, "itself on one thread", alone.seconds, 1.7, right=ours.stdout == alone.stdout)


def everyday(bench: Bench) -> None:
    job = f"analyze {MATCHINGS}grid:2x3"
    ours = bench.run(job + " --json")
    bench.within(job, ours, "", 0.05, right=ours.field("conductance", "exact") == "19/77")
    edges = bench.folder / "million.txt"
    np.savetxt(edges, np.random.default_rng(1).integers(300_000, size=(10**6, 2)), fmt="%d")
    ours = bench.run("inspect --graph million.txt --json")
    graph, seconds = timed(partial(nx.read_edgelist, edges, nodetype=int))
    right = json.loads(ours.stdout)["edges"] == graph.number_of_edges() - nx.number_of_selfloops(graph)
    bench.versus("inspect --graph million.txt", ours, "networkx `read_edgelist`", seconds, 2, right=right)


JOBS: list[Callable[[Bench], None]] = [
    spectrum,
    weights,
    eigenvalues,
    solvers,
    mixing,
    conductance,
    exactness,
    paths,
    switches,
    sweep,
    everyday,
    exact.spectra,
    laws.stationary,
    laws.hitting,
    draws.ising,
    draws.matchings,
    draws.nulls,
]


def main() -> None:
    jobs = {job.__name__: job for job in JOBS}
    if unknown := set(sys.argv[1:]) - jobs.keys():
        sys.exit(f"unknown job {unknown.pop()}; choose from {', '.join(jobs)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        print("| Job | oddwalk | Peer | Result | Target |\n|---|---|---|---|---|")
        for name in sys.argv[1:] or jobs:
            jobs[name](bench)
    sys.exit(min(bench.wrong, 1))


if __name__ == "__main__":
    main()
