package hardcore_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

var locals = map[string]func(graph.Undirected, *big.Rat) (*hardcore.Local, error){
	"JerrumSinclair": hardcore.JerrumSinclair,
	"InsertDelete":   hardcore.InsertDelete,
	"DyerGreenhill":  hardcore.DyerGreenhill,
	"ClawFree":       hardcore.ClawFree,
	"InsertDeleteSlide": func(g graph.Undirected, fugacity *big.Rat) (*hardcore.Local, error) {
		return hardcore.InsertDeleteSlide(g, fugacity, nil)
	},
}

func TestLocalChainsConform(t *testing.T) {
	fugacities := []*big.Rat{big.NewRat(1, 1), big.NewRat(1, 3), big.NewRat(5, 2)}
	for name, build := range locals {
		for i, spec := range []string{"empty:2", "path:2", "grid:2x3", "complete:5", "gnp:7,1/2,1", "complete:1"} {
			t.Run(name+"/"+spec, func(t *testing.T) {
				c, err := build(chaintest.Graph(t, spec), fugacities[i%3])
				if err != nil {
					t.Fatal(err)
				}
				held, _ := chain.Hold(c, big.NewRat(int64(i%2), 5))
				chaintest.Conform(t, held)
			})
		}
		if _, err := build(chaintest.Graph(t, "path:2"), big.NewRat(-1, 1)); err == nil {
			t.Errorf("%s takes a negative fugacity", name)
		}
	}
}

func TestMoreThan64Sites(t *testing.T) {
	c, _ := hardcore.JerrumSinclair(chaintest.Graph(t, "bipartite:2x40"), big.NewRat(2, 1))
	m := chaintest.Conform(t, c)
	if want := big.NewRat(1+80*2+40*39*4, 1); m.Total.Cmp(want) != 0 {
		t.Errorf("partition function %v, want %v", m.Total, want)
	}
}

// Broder's states are found by a search of their own, so compare them with the
// large matchings among all matchings.
func TestBroderListsTheLargeMatchings(t *testing.T) {
	tried := 0
	for seed := range 20 {
		g := chaintest.Graph(t, fmt.Sprintf("gnp:%d,1/2,%d", 2+2*(seed%4), seed))
		all, _ := hardcore.JerrumSinclair(g, big.NewRat(1, 1))
		bySize := map[int]int{}
		_ = all.List(t.Context(), func(s chain.State) bool { bySize[len(s)]++; return true })
		half := g.Nodes().Len() / 2
		c, err := hardcore.Broder(g)
		if bySize[half] == 0 {
			if err == nil || !strings.Contains(err.Error(), "no perfect matching") {
				t.Errorf("seed %d: error %v", seed, err)
			}
			continue
		}
		tried++
		if got, want := chaintest.Conform(t, c).Len(), bySize[half]+bySize[half-1]; got != want {
			t.Errorf("seed %d: %d states, want %d", seed, got, want)
		}
	}
	if tried < 5 {
		t.Errorf("only %d graphs had a perfect matching", tried)
	}
}

func ExampleJerrumSinclair() {
	g, _ := fixtures.Graph("path:3")
	c, _ := hardcore.JerrumSinclair(g, big.NewRat(1, 2))
	m, _ := enumerate.Build(context.Background(), c, enumerate.Options{})
	for x := range m.Len() {
		fmt.Println(m.Spell(x), m.Pi.At(x))
	}
	// Output:
	// {} 1/2
	// {0-1} 1/4
	// {1-2} 1/4
}

// BenchmarkMatchingSteps sets the one rule beside a loop that does nothing else.
func BenchmarkMatchingSteps(b *testing.B) {
	for _, spec := range []string{"torus:32x32", "torus:1000x1000"} {
		g := graphs.From(chaintest.Graph(b, spec))
		b.Run("rule/"+spec, func(b *testing.B) {
			c, _ := hardcore.JerrumSinclair(g, big.NewRat(1, 1))
			run := chain.NewRun(c, nil, rand.New(rand.NewPCG(1, 2)))
			b.ResetTimer()
			run.Advance(b.N)
		})
		b.Run("plain/"+spec, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 2))
			mate := make([]int32, g.N+1)
			b.ResetTimer()
			for range b.N {
				e := g.Edges[rng.IntN(len(g.Edges))]
				switch u, v := e.U+1, e.V+1; {
				case mate[u] == v:
					mate[u], mate[v] = 0, 0
				case mate[u] == 0 || mate[v] == 0:
					mate[mate[u]|mate[v]] = 0
					mate[u], mate[v] = v, u
				}
			}
		})
	}
}
