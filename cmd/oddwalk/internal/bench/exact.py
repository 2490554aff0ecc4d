"""The benchmark's job on exact spectra."""

import json
from fractions import Fraction
from functools import partial

import flint

from harness import Bench, timed

MATCHINGS = "jerrum-sinclair --graph "


def factored(matrix: flint.fmpz_mat) -> list[tuple[int, int]]:
    """Returns the degree and the multiplicity of each irreducible factor of the characteristic polynomial."""
    return sorted((factor.degree(), power) for factor, power in matrix.charpoly().factor()[1])


def spectra(bench: Bench) -> None:
    for graph in ["gnp:10,0.4,5", "gnp:10,0.4,25"]:
        job = f"spectrum {MATCHINGS}{graph} --exact"
        ours = bench.run(job)
        p = bench.matrix(MATCHINGS + graph)
        scale = Fraction(p.data.min()).limit_denominator(1000).denominator  # every entry is a multiple of the least
        factors, seconds = timed(partial(factored, flint.fmpz_mat((scale * p).toarray().round().astype(int).tolist())))
        as_json = bench.run(job + " --json")
        listed = sorted(e["multiplicity"] for e in json.loads(as_json.stdout)["eigenvalues"])
        right = listed == sorted(power for degree, power in factors for _ in range(degree))
        bench.versus(job, ours, f"FLINT, {p.shape[0]} states", seconds, 15, right=right)
        bench.versus(job + " --json", as_json, f"FLINT, {p.shape[0]} states", seconds, 15, right=right)
    for instance, limit in [
        (MATCHINGS + "grid:3x4", 2),
        (MATCHINGS + "gnp:12,0.4,7", 60),
        (MATCHINGS + "complete:10", 10),
        ("broder --graph bipartite:7x7", 10),
        ("transposition --graph bipartite:9x9", 10),
    ]:
        job = f"spectrum {instance} --exact"
        ours = bench.run(job)
        result = json.loads(bench.once(job + " --json").stdout)
        right = sum(e["multiplicity"] for e in result["eigenvalues"]) == result["states"]
        bench.within(job, ours, f"{result['states']} states", limit, right=right)
