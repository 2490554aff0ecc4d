package paths_test

import (
	"context"
	"testing"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

type poser func(context.Context, *enumerate.Matrix) (*paths.Problem, error)

func build(t testing.TB, text string) *enumerate.Matrix {
	t.Helper()
	in, err := catalog.Parse(t.Context(), text, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	return chaintest.Matrix(t, in.Chain)
}

func pose(t testing.TB, poser poser, m *enumerate.Matrix) *paths.Problem {
	t.Helper()
	p, err := poser(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func score(t testing.TB, p *paths.Problem, scheme paths.Scheme) *paths.Result {
	t.Helper()
	r, err := p.Score(t.Context(), scheme)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
