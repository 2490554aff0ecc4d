"""States and samples, in the user's own labels."""

import itertools
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from test_inputs import ODD_LABELS

import oddwalk

PATH = nx.path_graph([(0, 1), "a b", 'x-"y"'])
A, B, C = PATH
SCRIPT = """
def states(): return [(1/2, "a b", set([10, 9])), (True, "", set()), (-3, "w", set([(1, 2)]))]
def step(x): return pick(states())
"""


@pytest.mark.parametrize(
    ("chain", "flags", "states"),
    [
        ("walk", {"graph": PATH}, [A, B, C]),
        ("walk", {"graph": "path:2"}, [0, 1]),
        ("insert-delete", {"graph": PATH}, map(frozenset, [[], [A], [B], [C], [A, C]])),
        ("jerrum-sinclair", {"graph": PATH}, map(frozenset, [[], [(A, B)], [(B, C)]])),
        (
            "directed-switch",
            {"graph": nx.DiGraph([(A, B), (C, -1)])},
            map(frozenset, [[(A, B), (C, -1)], [(A, -1), (C, B)]]),
        ),
        ("colouring", {"graph": nx.path_graph("10"), "colours": 3}, itertools.permutations(range(3), 2)),
        ("ising", {"graph": "path:2", "interaction": 2}, itertools.product([-1, 1], repeat=2)),
        ("transposition", {"table": pd.DataFrame(1, index=["r", "s"], columns=[B, C])}, [(B, C), (C, B)]),
        ("curveball", {"rows": [1, 1], "cols": [1, 1]}, [((1, 0), (0, 1)), ((0, 1), (1, 0))]),
        (
            "script",
            {"script": SCRIPT},
            [(Fraction(1, 2), "a b", frozenset([9, 10])), (True, "", frozenset()), (-3, "w", frozenset([(1, 2)]))],
        ),
    ],
)
def test_states_come_back_and_go_in(chain, flags, states):
    states = list(states)
    assert set(oddwalk.export(chain, **flags).states) == set(states)
    r = oddwalk.hitting(chain, **flags, from_=states[0], to=states[1:])
    assert r.from_ == states[0]
    assert set(r.to) == set(states[1:])


def strings_in(value, key=""):
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, oddwalk.Record):
        for inner in value:
            yield from strings_in(value[inner], inner)
    elif isinstance(value, (list, dict)):
        for item in value:
            yield from strings_in(item, key)


def test_no_state_is_left_as_text():
    """This fails when a command's JSON gains a key of states that the package does not know."""
    graph = nx.relabel_nodes(nx.cycle_graph(5), lambda v: ("vertex", v))
    first = ("vertex", 0)
    needed = {"compare": {"with_": "walk --lazy"}, "mixing": {"law": 1}, "odd_walks": {"show": first}}
    results = [oddwalk.coupling("walk", graph=graph, simulate=True, runs=20)]
    for name, command in oddwalk._declarations.load().commands.items():
        if "walk" in command.chains and command.takes("json") and name not in ("sweep", "sample"):
            results.append(getattr(oddwalk, name)("walk", graph=graph, json=True, **needed.get(name, {})))
    results.append(oddwalk.analyze("walk", graph=nx.DiGraph([(first, ("vertex", 1)), (("vertex", 1), ("vertex", 1))])))
    assert len(results) > 10
    for result in results:
        assert [key for key, text in strings_in(result) if text.startswith("('vertex'")] == []


def test_sampled_graphs_keep_labels_and_degrees():
    g = nx.path_graph(ODD_LABELS)
    g.add_node("alone")
    samples = oddwalk.sample("switch", graph=g, samples=5, seed=1)
    assert (len(samples), samples.seed) == (5, 1)
    for h in samples:
        assert dict(h.degree) == dict(g.degree)
    assert dict(oddwalk.sample("switch", degrees=[1, 0, 1])[0].degree) == {0: 1, 1: 0, 2: 1}
    matchings = oddwalk.sample("jerrum-sinclair", graph=g, samples=5, seed=1)
    assert all(nx.is_matching(g, set(m)) for m in matchings)
    assert all(list(h) == list(g) for h in matchings.graphs())


def test_sampled_tables_keep_margins():
    table = np.array([[12, 0, 3], [1, 5, 2]])
    tables = np.asarray(oddwalk.sample("contingency", table=table, samples=4, seed=1))
    assert tables.shape == (4, 2, 3)
    assert (tables.sum(axis=1) == table.sum(axis=0)).all()
    assert (tables.sum(axis=2) == table.sum(axis=1)).all()
    women = nx.davis_southern_women_graph()
    [shuffled] = oddwalk.sample("curveball", graph=women, steps=100, seed=1).graphs()
    assert dict(shuffled.degree) == dict(women.degree)


def test_colourings_follow_the_vertices():
    g = nx.Graph([(30, 2), (2, 10), (10, 7)])
    samples = oddwalk.sample("colouring", graph=g, colours=3, samples=30, seed=1)
    assert samples.vertices == [2, 7, 10, 30]
    for state in samples:
        colour = dict(zip(samples.vertices, state, strict=True))
        assert all(colour[u] != colour[v] for u, v in g.edges)


@pytest.mark.parametrize("floats", [None, True, False])
def test_stationary_vector(floats):
    law, states = oddwalk.export("walk", graph=PATH, stationary=True, floats=floats)
    assert dict(zip(states, law, strict=True)) == {A: 0.25, B: 0.5, C: 0.25}
