"""What the functions take, against closed forms and against NumPy."""

import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.stats

import oddwalk

ODD_LABELS = [(0, 1), "a b", 1, "1", "", 'say "x"', "#tag", "=1+1", "x-y>z", "two\nlines", "λ", -2, 2.5, " a b", "\\"]


def reversible_floats(n):
    weights = np.random.default_rng(1).random((n, n))
    weights += weights.T
    return weights / weights.sum(axis=1, keepdims=True)


def test_matchings_of_a_cycle():
    r = oddwalk.analyze("jerrum-sinclair", graph=nx.cycle_graph(5), fugacity=Fraction(1, 2))
    named = oddwalk.analyze("jerrum-sinclair", graph="cycle:5", lambda_="1/2")
    assert r.states == 11
    assert r.pi_min.exact == Fraction(1, 19)  # 1/4 of 1 + 5/2 + 5/4
    assert isinstance(r.conductance.exact, Fraction)
    assert (r.gap.status, float(r.gap), r.conductance) == (named.gap.status, float(named.gap), named.conductance)
    assert r.instance == "jerrum-sinclair --graph graph.json --fugacity 1/2"


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.asfortranarray,
        np.ndarray.tolist,
        scipy.sparse.csr_array,
        scipy.sparse.lil_matrix,
        pd.DataFrame,
        lambda p: p.astype(np.float32),
        lambda p: pd.DataFrame(p.astype(np.float32), index=list("abcdef"), columns=list("abcdef")),
    ],
)
def test_rounded_reversible_matrix(form):
    p = reversible_floats(6)
    r = oddwalk.spectrum("matrix", matrix=form(p))
    assert r.reversible
    assert float(r.smallest) == pytest.approx(min(np.linalg.eigvals(p).real), abs=1e-6)


def test_fractions_stay_exact():
    third, tiny = Fraction(1, 3), Fraction(1, 10**5000 + 1)
    for form in (list, np.array, pd.DataFrame):
        r = oddwalk.spectrum("matrix", matrix=form([[third, 1 - third], [1, 0]]), exact=True)
        assert r.smallest.exact == Fraction(-2, 3)
    assert oddwalk.count("insert-delete", graph="empty:20000").partition_function.exact == 2**20000
    assert oddwalk._quantity.read_fraction(oddwalk._quantity.spell_number(tiny)) == tiny


def test_weighted_graph_with_any_labels():
    g = nx.cycle_graph(ODD_LABELS)
    for i, edge in enumerate(g.edges):
        g.edges[edge]["weight"] = Fraction(i + 1, 3)
    p, states = oddwalk.export("walk", graph=g)
    weights = nx.to_numpy_array(g, nodelist=states)
    assert states == ODD_LABELS
    assert p.toarray() == pytest.approx(weights / weights.sum(axis=1, keepdims=True))
    law = oddwalk.analyze("walk", graph=g).classes[0].stationary
    assert law == {v: degree / sum(d for _, d in g.degree(weight="weight")) for v, degree in g.degree(weight="weight")}


def test_frame_with_any_labels():
    n = len(ODD_LABELS)
    p = np.roll(np.eye(n), 1, axis=1) * 0.75 + np.eye(n) * 0.25
    frame = pd.DataFrame(p, index=ODD_LABELS, columns=ODD_LABELS).iloc[:, ::-1]
    matrix, states = oddwalk.export("matrix", matrix=frame)
    assert states == ODD_LABELS
    assert (matrix.toarray() == p).all()


def test_long_names_are_exported_whole():
    g = nx.path_graph(["é" * 1500, "b"])
    assert oddwalk.export("walk", graph=g).states == list(g)


def test_digraph_and_isolated_vertices():
    r = oddwalk.spectrum("walk", graph=nx.cycle_graph(3, create_using=nx.DiGraph), all=True)
    assert sorted(complex(e).imag for e in r.eigenvalues) == pytest.approx([-math.sqrt(0.75), 0, math.sqrt(0.75)])
    with pytest.raises(TypeError, match="not real"):
        float(r.eigenvalues[1])
    assert oddwalk.count("insert-delete", graph=nx.empty_graph("abc")).partition_function == 8


def test_adjacency_arrays():
    g = nx.petersen_graph()
    for array in (
        nx.to_numpy_array(g),
        nx.to_scipy_sparse_array(g),
        nx.to_pandas_adjacency(g),
        nx.to_pandas_edgelist(g),
    ):
        assert float(oddwalk.spectrum("walk", graph=array).smallest) == pytest.approx(-2 / 3)


def test_tables_as_pandas_makes_them():
    data = pd.DataFrame({"cyl": [4] * 7 + [6] * 6, "am": [0] * 6 + [1] + [0] * 2 + [1] * 4})
    want = scipy.stats.fisher_exact([[6, 1], [2, 4]]).pvalue
    with_names = pd.DataFrame({"kind": ["a", "b"], "x": [6, 2], "y": [1, 4]})
    for table in (pd.crosstab(data.cyl, data.am, margins=True), data.value_counts(), with_names, [[6, 1], [2, 4]]):
        factors = ["cyl", "am"] if isinstance(table, pd.Series) else None
        r = oddwalk.nulltest("hypergeometric", table=table, statistic="probability", factors=factors)
        assert float(r.p_value) == pytest.approx(want)


def test_observations():
    data = {"x": [1, 2, 3, 4], "y": [1.5, 2.5, 3.5, 4.5]}
    for form in (dict, pd.DataFrame):
        assert oddwalk.permtest(data=form(data), x="x", y="y").p_value == Fraction(2, 24)


def test_lists():
    assert oddwalk.count("switch", degrees=np.array([2] * 5)).partition_function == 12
    assert oddwalk.count("transposition", intervals=[(1, 2), (1, 3), range(2, 4)]).partition_function == 3
    assert oddwalk.count("knapsack", weights=[Fraction(1, 2)] * 2 + [0.75], capacity=1).partition_function == 5
    assert oddwalk.spectrum("script", script="top-to-random", param={"n": 3}).states == 6


def test_laws_cuts_and_routes():
    labels = ODD_LABELS[:9]
    g = nx.cycle_graph(labels)
    r = oddwalk.mixing("walk", graph=g, from_law={(0, 1): Fraction(1, 2), "": 0.5}, law=1)
    assert {row.state: float(row.probability) for row in r.law if row.probability} == dict.fromkeys(
        [*g[0, 1], *g[""]], 0.25
    )
    assert oddwalk.conductance("walk", graph=g, cut=labels[3:7]).cut_conductance == Fraction(1, 4)
    walks = [[labels[(start + i) % 9] for i in range(10)] for start in range(9)]
    assert oddwalk.odd_walks("walk", graph=g, walks=walks).odd_walk_bound == -1 + Fraction(1, 81)


def test_vectors_of_numbered_states():
    assert oddwalk.hitting("walk", graph="path:5", to=np.array([0, 4]), from_=2).hitting_time == 4
    r = oddwalk.mixing("matrix", matrix=[[0.5, 0.5], [1, 0]], from_law=np.array([0.5, 0.5]), law=1)
    assert float(r.law[0].probability) == pytest.approx(0.75)
    with pytest.raises(oddwalk.InputError, match="give a dict"):
        oddwalk.mixing("walk", graph=nx.Graph([(1, 0)]), from_law=[1, 0])


def test_sweep():
    frame = oddwalk.sweep("walk", graphs="connected:4", columns=["gap"])
    assert isinstance(frame, pd.DataFrame)
    assert len(frame) == 6
    assert frame.gap.max() == pytest.approx(4 / 3)
    graphs = [nx.complete_graph(n) for n in (3, 4)]
    frame = oddwalk.sweep("walk", graphs=graphs, hold=[0, Fraction(1, 2)], columns=["n", "max(gap,0)"])
    assert list(frame["max(gap,0)"]) == pytest.approx([3 / 2, 3 / 4, 4 / 3, 2 / 3])
    assert frame.instance[2] == "walk --graph graphs-1.json --hold 0"
    rows = oddwalk.sweep("switch", degrees=[[2] * 4, [2] * 5], columns="states", json=True)
    assert [row.states for row in rows] == [3, 12]
    assert list(oddwalk.sweep("switch", degrees=[2] * 4, columns="states").states) == [3]


def test_sweep_of_objects_resumes(tmp_path):
    def sweep(n):
        return oddwalk.sweep("walk", graphs=nx.cycle_graph(n), columns="states", output=tmp_path / "rows.csv")

    assert list(sweep(5).states) == list(sweep(5).states) == [5]
    with pytest.raises(oddwalk.InputError, match="overwrite"):
        sweep(6)
