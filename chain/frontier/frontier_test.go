package frontier

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// bruteForce sums λ^size over the independent sets of at least the given size.
func bruteForce(g *graphs.Graph, fugacity *big.Rat, least int) *big.Rat {
	sum, power := new(big.Rat), chain.Powers(fugacity)
	for set := range uint(1) << g.N {
		if size := bits.OnesCount(set); size >= least && !slices.ContainsFunc(g.Edges, func(e graphs.Edge) bool { return set>>e.U&(set>>e.V)&1 != 0 }) {
			sum.Add(sum, power(size))
		}
	}
	return sum
}

func TestCountsAreThoseOfBruteForce(t *testing.T) {
	for seed := range 60 {
		g, fugacity, holes := chaintest.Graph(t, fmt.Sprintf("gnp:%d,2/5,%d", 1+seed%8, seed)), big.NewRat(int64(1+seed%3), int64(1+seed%5)), seed/8%3
		for name, c := range map[string]struct {
			plan *Plan
			want *big.Rat
		}{
			"independent sets": {IndependentSets(g), bruteForce(g, fugacity, 0)},
			"matchings":        {Matchings(g), bruteForce(graphs.Line(g), fugacity, 0)},
			"near-perfect":     {NearPerfect(g, holes), bruteForce(graphs.Line(g), fugacity, (g.N-holes+1)/2)},
		} {
			if got, err := c.plan.Count(t.Context(), fugacity, time.Second); err != nil || got.Cmp(c.want) != 0 {
				t.Errorf("seed %d, %s: %v, %v; want %v", seed, name, got, err, c.want)
			}
		}
	}
}

func TestANarrowOrderIsFound(t *testing.T) {
	one := big.NewRat(1, 1)
	if got, err := NearPerfect(chaintest.Graph(t, "grid:8x8"), 0).Count(t.Context(), one, 2*time.Millisecond); err != nil || got.RatString() != "12988816" {
		t.Errorf("domino tilings of a chessboard: %v, %v", got, err)
	}
	for _, plan := range []func(*graphs.Graph) *Plan{Matchings, IndependentSets} {
		tall, _ := plan(chaintest.Graph(t, "grid:40x6")).Count(t.Context(), one, 8*time.Millisecond)
		if wide, err := plan(chaintest.Graph(t, "grid:6x40")).Count(t.Context(), one, 8*time.Millisecond); err != nil || wide.Cmp(tall) != 0 {
			t.Errorf("a grid on its side has %v, %v; want %v", wide, err, tall)
		}
		if _, err := plan(chaintest.Graph(t, "grid:50x50")).Count(t.Context(), one, 8*time.Millisecond); !errors.Is(err, work.ErrLimit) {
			t.Errorf("a wide grid: error %v", err)
		}
	}
}

// The draws are exact only if the rounded probabilities keep within their slack.
func TestRoundingKeepsWithinItsSlack(t *testing.T) {
	d, _ := Matchings(chaintest.Graph(t, "grid:4x5")).Diagram(t.Context(), 1<<20)
	rng, banned := rand.New(rand.NewPCG(1, 2)), make([]bool, len(d.Sites))
	for _, text := range []string{"1/3", "1e25", "1e-400", "1e40"} {
		fugacity, _ := new(big.Rat).SetString(text)
		for i := range banned {
			banned[i] = rng.IntN(8) == 0
		}
		w := NewDrawer(fugacity)
		w.Choose(d, banned)
		l := w.last
		if overflows := l.slack > 1; overflows != (text == "1e40") {
			t.Fatalf("λ = %s: slack %g", text, l.slack)
		}
		exact := d.sums(fugacity.Num(), fugacity.Denom(), banned, nil)
		for node := root; node < len(d.forks); node += 7 {
			place, _ := slices.BinarySearch(d.first, int32(node+1))
			if take := d.forks[node].take; !banned[place-1] {
				want, _ := new(big.Rat).SetFrac(new(big.Int).Mul(fugacity.Num(), &exact[take]), &exact[node]).Float64()
				if gap := w.rounded*l.z[take]/l.z[node] - want; max(gap, -gap) > l.slack {
					t.Fatalf("λ = %s: node %d is off by %g", text, node, gap)
				}
			}
		}
	}
}

type drawing struct {
	chain.Walker
	*Drawer
}

// Step gives the configuration as one cell, with a bit for each place.
func (w drawing) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	set := 0
	for _, place := range w.Draw(dice, nil) {
		set |= 1 << place
	}
	return append(move, chain.Entry{Cell: set})
}

func TestBothWaysOfDrawingHaveTheLaw(t *testing.T) {
	const draws = 20000
	g, fugacity := chaintest.Graph(t, "grid:3x3"), big.NewRat(3, 2)
	d, _ := IndependentSets(g).Diagram(t.Context(), 1<<20)
	banned := make([]bool, g.N)
	banned[1], banned[5] = true, true
	total := bruteForce(graphs.Induced(g, slices.Concat(d.Sites[:1], d.Sites[2:5], d.Sites[6:])), fugacity, 0)
	for _, d.few = range [][]uint64{d.few, nil} {
		w := drawing{Drawer: NewDrawer(fugacity)}
		w.Choose(d, banned)
		seen, dice := map[int]float64{}, chain.NewDice(rand.New(rand.NewPCG(1, 2)))
		for range draws {
			seen[w.Step(chain.Site{}, dice, nil)[0].Cell]++
		}
		_ = enumerate.NewReplayer().Outcomes(t.Context(), w, chain.Site{}, func(move chain.Move, p *big.Rat) {
			set := move[0].Cell
			want := new(big.Rat).Quo(chain.Powers(fugacity)(bits.OnesCount(uint(set))), total)
			share, _ := want.Float64()
			if p.Cmp(want) != 0 || set&(1<<1|1<<5) != 0 || math.Abs(seen[set]-draws*share) > 5*math.Sqrt(draws*share) {
				t.Errorf("listed %t: %b has probability %v and was drawn %v times; want %v", d.few != nil, set, p, seen[set], want)
			}
		})
	}
}

func TestForgettingChangesNoDraw(t *testing.T) {
	d, _ := Matchings(chaintest.Graph(t, "grid:8x8")).Diagram(t.Context(), 1<<20)
	fugacity, banned := big.NewRat(2, 3), make([]bool, len(d.Sites))
	dice := func(seed int) *chain.Dice { return chain.NewDice(rand.New(rand.NewPCG(1, uint64(seed)))) }
	kept := NewDrawer(fugacity)
	for i := range 3 * maxRemembered / d.Nodes() {
		banned[i*i%7] = !banned[i*i%7]
		banned[i/4] = true
		fresh := NewDrawer(fugacity)
		fresh.Choose(d, banned)
		kept.Choose(d, banned)
		got, want := kept.Draw(dice(i), nil), fresh.Draw(dice(i), nil)
		if !slices.Equal(got, want) || slices.ContainsFunc(got, func(place int32) bool { return banned[place] }) || len(kept.floats) > maxRemembered {
			t.Fatalf("draw %d is %v, want %v", i, got, want)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	g := chaintest.Graph(b, "grid:12x40")
	for b.Loop() {
		if _, err := Matchings(g).Count(b.Context(), big.NewRat(1, 1), time.Minute); err != nil {
			b.Fatal(err)
		}
	}
}
