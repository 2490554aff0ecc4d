package hardcore_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/hardcore"
)

func TestPerfectDrawsFitTheListedLaw(t *testing.T) {
	for _, spec := range []string{"grid:4x4", "complete:6", "bipartite:4x4"} {
		c, err := hardcore.BroderPerfect(chaintest.Graph(t, spec))
		if err != nil {
			t.Fatal(err)
		}
		source, _ := c.Exact(t.Context(), time.Second)
		if p := chaintest.Fit(t, c, source, 50); p < 1e-4 {
			t.Errorf("%s: p = %g", spec, p)
		}
	}
}

// Of the five tilings of a 2×4 board, each should be seen a fifth of the time.
func TestPerfectStepsKeepTheUniformLaw(t *testing.T) {
	const steps = 40_000
	c, err := hardcore.BroderPerfect(chaintest.Graph(t, "grid:2x4"))
	if err != nil {
		t.Fatal(err)
	}
	start, _ := c.Start(t.Context(), 0, nil)
	walker := c.NewWalker()
	dice := chain.NewDice(rand.New(rand.NewPCG(1, 2)))
	walker.Load(start)
	edges, _ := c.Sites()
	shares := map[string]float64{}
	for range steps {
		walker.Apply(walker.Step(chain.Site{I: dice.Pick(edges)}, dice, nil))
		shares[chain.Spell(c.Space(), walker.State(nil))] += 1.0 / steps
	}
	for state, share := range shares {
		if math.Abs(share-0.2) > 0.025 {
			t.Errorf("%s was seen %.3f of the time", state, share)
		}
	}
}
