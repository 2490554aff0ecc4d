"""The benchmark's jobs on chains that are not reversible: stationary laws and hitting times."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import io, sparse
from scipy.sparse import linalg

from harness import Bench, timed

Vector = NDArray[np.float64]


def save_chain(path: Path, targets: NDArray[np.int64], weights: Vector) -> None:
    """Writes the chain that goes from x to targets[x, k] with a probability in proportion to weights[x, k]."""
    n, width = targets.shape
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    io.mmwrite(path, sparse.csr_array((probabilities.ravel(), (np.repeat(np.arange(n), width), targets.ravel())), shape=(n, n)))


def read_law(path: Path) -> Vector:
    """Returns the numbers in the second column of a CSV file with a header."""
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=1)


def by_eigs(path: Path) -> Vector:
    vector = linalg.eigs(io.mmread(path).tocsr().T, k=1)[1][:, 0].real
    return np.asarray(vector / vector.sum())


def by_spsolve(path: Path) -> Vector:
    p = io.mmread(path).tocsr()
    a = (sparse.identity(p.shape[0]) - p).T.tocsc()
    vector = np.append(1, linalg.spsolve(a[1:, 1:], -a[1:, 0].toarray().ravel()))
    return np.asarray(vector / vector.sum())


def stationary(bench: Bench) -> None:
    """Both sides read the file, and only oddwalk writes one."""
    rng = np.random.default_rng(2)
    n = 10**6
    targets = rng.integers(n, size=(n, 5))
    targets[:, 0] = np.roll(np.arange(n), -1)
    save_chain(bench.folder / "sparse.mtx", targets, rng.random((n, 5)) + 0.05)
    grid = np.arange(223 * 223).reshape(223, 223)
    targets = np.column_stack([np.roll(grid, step, axis).ravel() for axis in (0, 1) for step in (-1, 1)])
    save_chain(bench.folder / "torus.mtx", targets, rng.random(targets.shape) + [2, 0.2, 1, 0.5])
    for name, peer, solve, target in [("sparse.mtx", "SciPy `eigs`", by_eigs, 2), ("torus.mtx", "SciPy `spsolve`", by_spsolve, 1)]:
        job = f"export matrix --matrix {name} --stationary --floats"
        ours = bench.run(job + " --output pi.csv")
        theirs, seconds = timed(partial(solve, bench.folder / name))
        law = read_law(bench.folder / "pi.csv")
        bench.versus(job, ours, peer, seconds, target, right=np.allclose(law, theirs, rtol=1e-6, atol=1e-15))

    dense = rng.random((500, 500))
    dense /= dense.sum(axis=1, keepdims=True)
    np.savetxt(bench.folder / "dense.txt", dense)
    job = "export matrix --matrix dense.txt --stationary --floats"
    ours = bench.run(job + " --output pi.csv")
    law = read_law(bench.folder / "pi.csv")
    bench.within(job, ours, "500 states", 0.1, right=np.allclose(law @ dense, law, rtol=1e-8, atol=0))


def hitting(bench: Bench) -> None:
    job = "hitting walk --graph cycle:200001 --from 0 --to 70000"
    listed = bench.run(job + " --json")
    right = abs(listed.value("hitting_time") / (70_000 * 130_001) - 1) < 1e-9
    bench.within(job, bench.run(job), f"{listed.seconds:.3g} s with the JSON of every state's time", 1, right=right)
