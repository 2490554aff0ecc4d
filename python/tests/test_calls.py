"""Functions, errors, interrupts and display."""

import inspect
import os
import pickle
import pydoc
import re
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import nbclient
import nbformat
import networkx as nx
import numpy as np
import pytest

import oddwalk

REPOSITORY = Path(__file__).parents[2]


def test_every_command_is_a_function_whose_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = subprocess.check_output([oddwalk.program(), "--help"], text=True)
    names = re.findall(r"^   ([a-z-]+)  ", text.partition("COMMANDS:")[2], re.MULTILINE)
    assert "odd-walks" in names
    for name in names:
        function = getattr(oddwalk, name.replace("-", "_"))
        assert function.__name__ in dir(oddwalk)
        if "chain" in inspect.signature(function).parameters:
            example = re.search(r"^Example: (.*)$", function.__doc__, re.MULTILINE)[1]
            assert repr(eval(example)) or "output=" in example


def test_help():
    assert {"chain", "from_", "max_states", "fugacity"} <= set(inspect.signature(oddwalk.mixing).parameters)
    assert "fugacity=λ: a state weighs λ^size (default: 1)" in pydoc.render_doc(oddwalk.mixing)
    assert "odd_walks(chain" in pydoc.render_doc(oddwalk, renderer=pydoc.plaintext)


def test_no_library_is_imported_unless_needed():
    code = """
import sys, oddwalk
repr(oddwalk.analyze("matrix", matrix=[[0.5, 0.5], [1, 0]]))
list(oddwalk.sample("insert-delete", graph="path:3"))
assert not {"numpy", "scipy", "pandas", "networkx", "IPython"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_quantities():
    r = oddwalk.spectrum("walk", graph="cycle:5", exact=True)
    assert (r.second_largest.status, r.second_largest.exact) == ("exact", None)
    assert r.second_largest.polynomial.replace(" ", "") in ("4x^2+2x-1", "4*x^2+2*x-1")
    assert r.second_largest.lower <= np.cos(2 * np.pi / 5) + 1e-16 and r.second_largest.upper < 0.30902
    assert (repr(r.second_largest), f"{r.second_largest:.3f}") == ("0.309016994375 (exact)", "0.309")
    assert [e.multiplicity for e in r.eigenvalues] == [1, 2, 2]
    with pytest.raises(TypeError, match="not a fraction"):
        _ = r.second_largest == 0.3
    assert pickle.loads(pickle.dumps(r)).gap == r.gap
    assert oddwalk.mixing("walk", graph="cycle:4").mixing_time is None
    assert int(oddwalk.mixing("walk", graph="complete:3", epsilon=Fraction(1, 10)).mixing_time) == 3  # 2/3 · 2⁻ᵗ


def test_order_is_decided_by_bounds():
    clockwise = [[(start + i) % 5 for i in range(6)] for start in range(5)]  # which give −1 + 1/n²
    r = oddwalk.odd_walks("walk", graph="cycle:5", walks=clockwise)
    assert repr(r.odd_walk_bound) == "-24/25 ≈ -0.96 (exact)"
    assert r.odd_walk_bound <= Fraction(-24, 25) <= r.odd_walk_bound < r.smallest < -0.8
    assert not r.odd_walk_bound > Fraction(-24, 25)
    wide = oddwalk.Quantity({"status": "certified", "value": 0.4, "lower": 0.25, "upper": 0.5})
    assert 0.25 <= wide <= 0.5
    with pytest.raises(ValueError, match="do not order"):
        _ = wide < 0.5


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ({"status": "certified", "value": 0.4, "lower": 1 / 3, "upper": 0.5}, "[0.333333, 0.5]"),
        ({"status": "certified", "value": None, "lower": 120, "upper": None}, "[120, Infinity]"),
        ({"status": "numerical", "value": 0.25, "lower": 0.25 - 1e-8, "upper": 0.25 + 1e-8}, "0.2500000"),
        ({"status": "estimated", "value": 0.3, "lower": 0.25, "upper": 0.375}, "0.3 [0.25, 0.375]"),
        ({"status": "numerical", "value": 1, "lower": 1 - 2e-15, "upper": 1 - 1e-15}, "1 - [9.992e-16, 1.99841e-15]"),
    ],
)
def test_only_known_digits_are_shown(raw, text):
    assert str(oddwalk.Quantity(raw)) == text


def test_a_failed_check_is_a_result():
    frame = oddwalk.sweep("walk", graphs="cycle:3..4", check="smallest > -1")
    assert list(frame.check) == ["holds", "fails"]
    assert frame.attrs["passed"] is False
    assert "smallest counterexample: walk --graph cycle:4" in frame.attrs["summary"]
    with pytest.warns(UserWarning, match="no value"):
        assert oddwalk.sweep("walk", graphs="trees:4", check="girth > 3").attrs["passed"] is None
    assert oddwalk.verify("stationary", on="walk --graph cycle:3")
    refuted = oddwalk.verify("comparison-reversible", as_printed=True, up_to=3)
    assert (refuted.passed, bool(refuted), refuted.claims[0].verdict) == (False, False, "fails")


@pytest.mark.parametrize(
    ("chain", "flags", "kind", "message"),
    [
        (np.eye(2), {}, oddwalk.InputError, "name a chain first"),
        ("wlak", {}, oddwalk.InputError, "did you mean walk"),
        ("walk", {"grahp": "path:3"}, oddwalk.InputError, "did you mean graph"),
        ("walk", {"graph": [(0, 1), (1, 2)]}, oddwalk.InputError, "give a networkx graph"),
        ("walk", {"graph": "path:3", "lazy": "no"}, oddwalk.InputError, "True or False"),
        ("matrix", {"matrix": np.ones((2, 2))}, oddwalk.InputError, "^matrix.npy: .*sum"),
        ("matrix", {"matrix": [[1], [0, 1]]}, oddwalk.InputError, "one length"),
        ("walk", {"graph": "path:30", "max_states": 5}, oddwalk.Refused, "max-states"),
    ],
)
def test_errors(chain, flags, kind, message):
    with pytest.raises(oddwalk.Error, match=message) as caught:
        oddwalk.analyze(chain, **flags)
    assert type(caught.value) is kind


def test_a_time_limit_keeps_the_samples_so_far():
    with pytest.raises(oddwalk.Refused) as caught:
        oddwalk.sample("walk", graph="cycle:5", steps=10_000, samples=10**9, time_limit=0.3)
    assert set(caught.value.partial) <= set(range(5))


@pytest.mark.skipif(os.name == "nt", reason="needs alarms")
def test_an_interrupt_stops_the_program(monkeypatch):
    children = []

    class Watched(subprocess.Popen):
        def communicate(self):
            children.append(self)
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            return super().communicate()

    sample = oddwalk.sample
    monkeypatch.setattr(subprocess, "Popen", Watched)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        sample("walk", graph="cycle:5", steps=10**14)
    signal.signal(signal.SIGALRM, previous)
    assert children[0].returncode in (130, -signal.SIGTERM)


def test_labels_stay_text_in_html():
    g = nx.cycle_graph(["<script>a", "<script>b", '"><script>c'])
    for shown in (oddwalk.analyze("walk", graph=g), oddwalk.sample("walk", graph=g), oddwalk.report("walk", graph=g)):
        assert "<script" not in shown._repr_html_()
        assert "&lt;script&gt;" in shown._repr_html_()


def test_relative_paths_beside_objects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.star").write_text("def start(): return 0\ndef step(v): return pick(graph.neighbours[v])\n")
    r = oddwalk.spectrum("script", script="mine.star", graph=nx.cycle_graph(3))
    assert r.instance == "script --script mine.star --graph graph.json"
    oddwalk.spectrum("walk", graph=nx.cycle_graph(3), plot="figure.svg")
    assert "oddwalk-" not in Path("figure.svg").read_text(encoding="utf-8")
    oddwalk.spectrum("walk", graph=nx.cycle_graph(3), vectors="vectors.csv")
    assert Path("vectors.csv").exists()


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_the_notebook(tmp_path):
    notebook = nbformat.read(REPOSITORY / "python/example.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert "odd_walk_bound</th>" in html
    assert html.count('src="data:image/svg+xml') == 2
    assert "<iframe" in html
    assert [output for output in outputs if output.get("name") == "stderr"] == []
