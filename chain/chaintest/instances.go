package chaintest

import (
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Matrix returns the matrix of a chain, or ends the test if it cannot be built.
func Matrix(t testing.TB, c chain.Chain) *enumerate.Matrix {
	t.Helper()
	m, err := enumerate.Build(t.Context(), c, enumerate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Graph returns the graph that a spec such as "grid:2x3" names, or ends the test.
func Graph(t testing.TB, spec string) *graphs.Graph {
	t.Helper()
	g, err := fixtures.Graph(spec)
	if err != nil {
		t.Fatal(err)
	}
	return graphs.From(g)
}
