"""The outside tools, used as a careful researcher would use them."""

import contextlib
import ctypes
import importlib
import itertools
import multiprocessing
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.sparse import linalg

Vector = NDArray[np.float64]


def symmetrised(p: sparse.csr_array) -> sparse.csr_array:
    """Returns the symmetric matrix that has the eigenvalues of a reversible P."""
    return sparse.csr_array(p.multiply(p.T).sqrt())


def stationary(p: sparse.csr_array) -> Vector:
    """Returns π of a reversible P, by detailed balance along a spanning tree."""
    order, parent = sparse.csgraph.breadth_first_order(p, 0)
    pi = np.ones(p.shape[0])
    for y in order[1:]:
        pi[y] = pi[parent[y]] * p[parent[y], y] / p[y, parent[y]]
    return np.asarray(pi / pi.sum())


def eigsh_ends(s: sparse.csr_array) -> tuple[float, float]:
    smallest, second, _ = linalg.eigsh(s, k=3, which="BE", return_eigenvectors=False)
    return float(second), float(smallest)


def slepc_ends(s: sparse.csr_array) -> tuple[float, float]:
    """Returns λ₂ and λ_min by SLEPc's Krylov-Schur method, which takes one run for each end."""
    petsc, eps = importlib.import_module("petsc4py.PETSc"), importlib.import_module("slepc4py.SLEPc").EPS
    matrix = petsc.Mat().createAIJ(s.shape, csr=(s.indptr, s.indices, s.data))

    def nth(which: int, n: int) -> float:
        solver = eps().create()
        solver.setOperators(matrix)
        solver.setProblemType(eps.ProblemType.HEP)
        solver.setWhichEigenpairs(which)
        solver.setDimensions(n)
        solver.solve()
        return float(solver.getEigenvalue(n - 1).real)

    return nth(eps.Which.LARGEST_REAL, 2), nth(eps.Which.SMALLEST_REAL, 1)


@contextlib.contextmanager
def serial_openblas() -> Iterator[ctypes.CDLL]:
    """Gives the OpenBLAS that SLEPc uses, held to one thread."""
    library = ctypes.CDLL("libopenblas.so.0")
    threads = library.openblas_get_num_threads()
    library.openblas_set_num_threads(1)
    try:
        yield library
    finally:
        library.openblas_set_num_threads(threads)


def dsyev_2stage(lapack: ctypes.CDLL, s: sparse.csr_array) -> Vector:
    """Returns all the eigenvalues, ascending, by LAPACK's reduction through a band."""
    a, values = s.toarray(), np.empty(s.shape[0])
    n, info, letters = ctypes.byref(ctypes.c_int(len(a))), ctypes.c_int(), ctypes.c_size_t(1)

    def call(work: Vector, size: int) -> None:
        length = ctypes.byref(ctypes.c_int(size))
        lapack.dsyev_2stage_(b"N", b"L", n, a.ctypes, n, values.ctypes, work.ctypes, length, ctypes.byref(info), letters, letters)
        if info.value != 0:
            raise ArithmeticError(f"dsyev_2stage returned {info.value}")

    wanted = np.empty(1)
    call(wanted, -1)
    call(np.empty(int(wanted[0])), int(wanted[0]))
    return values


def worst_distance(rows: Vector, pi: Vector) -> float:
    return float(np.abs(rows - pi).sum(axis=1).max() / 2)


def mixing_by_stepping(p: sparse.csr_array, pi: Vector) -> int:
    """Steps every start until it is within 1/4, in blocks that stay in cache."""
    n, forward, worst = len(pi), sparse.csr_array(p.T), 0
    for first in range(0, n, 64):
        laws, t = np.eye(n, min(64, n - first), -first), 0
        while t < worst or worst_distance(laws.T, pi) > 0.25:
            laws, t = forward @ laws, t + 1
        worst = t
    return worst


def mixing_by_squaring(p: Vector, pi: Vector) -> int:
    powers = [p]
    while worst_distance(powers[-1], pi) > 0.25:
        powers.append(powers[-1] @ powers[-1])
    if len(powers) == 1:
        return 1
    t, far = 1 << (len(powers) - 2), powers[-2]
    for k in reversed(range(len(powers) - 2)):
        if worst_distance(trial := far @ powers[k], pi) > 0.25:
            t, far = t + (1 << k), trial
    return t + 1


def highs_conductance(p: sparse.csr_array) -> Fraction:
    """Dinkelbach's iteration over integer programs, for a uniform π."""
    n, upper = p.shape[0], sparse.triu(p, 1).tocoo()
    edges = np.arange(upper.nnz)
    ends = np.concatenate([upper.row, upper.col])
    difference = sparse.csr_array((np.repeat([1, -1], upper.nnz), (np.tile(edges, 2), ends)), shape=(upper.nnz, n))
    cut = sparse.eye_array(upper.nnz)
    is_state = np.concatenate([np.ones(n), np.zeros(upper.nnz)])
    constraints = [
        optimize.LinearConstraint(sparse.block_array([[difference, cut], [-difference, cut]]), lb=0),
        optimize.LinearConstraint(is_state, 1, n // 2),
    ]
    ratio = 1.0
    while True:
        cost = np.concatenate([np.full(n, -ratio), upper.data])
        best = optimize.milp(cost, constraints=constraints, integrality=is_state, bounds=optimize.Bounds(0, 1))
        if best.fun > -1e-9:
            return Fraction(ratio).limit_denominator(10**6)
        inside = best.x[:n].round()
        ratio = float(np.abs(difference @ inside) @ upper.data / inside.sum())


def igraph_trials_a_second(vertices: int, trials: int) -> float:
    graph = igraph.Graph.K_Regular(vertices, 4)
    start = time.perf_counter()
    graph.rewire(n=trials)
    return trials / (time.perf_counter() - start)


def matching_ends(line: bytes) -> tuple[float, float]:
    """Returns λ₂ and λ_min of the Jerrum-Sinclair chain on a graph6 graph."""
    edges = list(nx.from_graph6_bytes(line).edges)
    states: list[frozenset[tuple[int, int]]] = [frozenset()]
    for edge in edges:
        states += [s | {edge} for s in states if not any(u in edge for u in itertools.chain(*s))]
    index = {s: i for i, s in enumerate(states)}
    p = np.zeros((len(states), len(states)))
    for s, i in index.items():
        cover = {v: e for e in s for v in e}
        for edge in edges:
            blockers = {cover[v] for v in edge if v in cover}
            after = s - {edge} if edge in s else s - blockers | {edge} if len(blockers) < 2 else s
            p[i, index[after]] += 1 / len(edges)
    values = np.linalg.eigvalsh(p)
    return float(values[-2]), float(values[0])


def sweep_matching_ends(graphs: Path) -> list[tuple[float, float]]:
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        return pool.map(matching_ends, graphs.read_bytes().split(), chunksize=50)
