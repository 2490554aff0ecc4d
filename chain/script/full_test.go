package script_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/paths/coupling"
)

func TestStartReachesOnlyWhatIsPossible(t *testing.T) {
	m := testkit.Must(build(t.Context(), `
def start(): return 0
def step(x):
    if flip(0) or not flip(1): return 100
    return (x + choose([0, 1, 0, 1]) + 1) % 12`))
	if m.Len() != 6 || m.Spell(1) != "2" || m.Prob(0, 2).RatString() != "1/2" {
		t.Errorf("%d states, of which the second is %s", m.Len(), m.Spell(1))
	}
}

// The rule would fail if it were given a list for a tuple, or a set in another order.
const shapes = `
def start(): return (set(), [0], "1")
def step(state):
    held, counts, word = state
    if list(held) != sorted(held) or type(state) != "tuple": fail("not standard")
    return [held ^ set([pick([(2, 1), (1, 2)])]), ((counts + [1])[0] ^ pick(2),), pick(["1", "a b"])]`

func TestUnlistedRunsAsListed(t *testing.T) {
	m := testkit.Must(build(t.Context(), shapes))
	c := testkit.Must(script.New(t.Context(), "s", []byte(shapes), script.Inputs{Unlisted: true})).Chain
	start := testkit.Must(c.(chain.Starter).Start(t.Context(), 0, nil))
	run := chain.NewRun(c, start, rand.New(rand.NewPCG(1, 2)))
	seen := map[int]bool{}
	x, walker := 0, run.Walker()
	for range 300 {
		run.Advance(1)
		state := walker.State(nil)
		y := testkit.Must(m.Find(chain.Spell(c.Space(), state)))
		if m.Prob(x, y).Sign() == 0 || walker.(chain.Fallible).Err() != nil {
			t.Fatalf("a step from %s to %s: %v", m.Spell(x), m.Spell(y), walker.(chain.Fallible).Err())
		}
		walker.Load(state)
		x, seen[y] = y, true
	}
	if m.Len() != 16 || len(seen) != 16 {
		t.Errorf("the run met %d of %d states", len(seen), m.Len())
	}
}

func FuzzUnlistedState(f *testing.F) {
	space := testkit.Must(script.New(f.Context(), "s", []byte(shapes), script.Inputs{Unlisted: true})).Chain.Space()
	f.Add(`[{[1 2] 3} [-1/2 True] "a b"]`)
	f.Add(`[{{1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := space.Parse(text); err == nil && chain.Spell(space, s) == "" {
			t.Errorf("%q has no spelling", text)
		}
	})
}

func TestWrongSymmetriesAreNotUsed(t *testing.T) {
	for symmetry, orbits := range map[string]int{
		"4 - x": 3, "(x + 1) % 5": 5, "x + 1": 5, "0": 5, "4 - x + 0 // (4 - x)": 5,
	} {
		m := testkit.Must(build(t.Context(), `
def states(): return range(5)
def step(x): return min(4, max(0, x + pick([-1, 1])))
def symmetries(): return [lambda x: `+symmetry+`]`))
		if got := len(m.Symmetries(t.Context()).Leaders); got != orbits {
			t.Errorf("%s leaves %d orbits, want %d", symmetry, got, orbits)
		}
	}
}

func TestDistanceIsCheckedToBeAMetric(t *testing.T) {
	for distance, want := range map[string]string{
		"abs(x - y) / 3":          "",
		"(x - y) * (x - y)":       "from 0 to 2 it is shorter by way of 1",
		"1":                       "0 is not at distance 0 from itself",
		"abs(x - y) % 2":          "between 0 and 2 is not positive",
		"max(x - y, 2 * (y - x))": "between 0 and 1 depends on their order",
		"0.5":                     "s.star:4: distance: 0.5 is a float",
	} {
		// Ehrenfest's urn, with a ball that is put into a random urn, contracts by 1 − 1/n.
		m := testkit.Must(build(t.Context(), `
def states(): return range(5)
def step(k): return k - int(flip(k / 4)) + pick(2)
def distance(x, y): return `+distance))
		p, err := coupling.New(t.Context(), m, coupling.Options{})
		if want != "" {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: error %v, want %s", distance, err, want)
			}
			continue
		}
		beta, _ := testkit.Must(p.Contraction(t.Context(), coupling.Enough)).Beta.Rat()
		diameter, _ := testkit.Must(p.Diameter(t.Context())).Rat()
		if p.Metric() != coupling.Script || beta.RatString() != "3/4" || diameter.RatString() != "4/3" {
			t.Errorf("the metric %s has β = %v and D = %v", p.Metric(), beta, diameter)
		}
	}
}

func TestOnlyACommonFirstPickIsASite(t *testing.T) {
	const head = "all = tuples([0, 1], 3)\ndef states(): return all\ndef step(x): return "
	for step, sites := range map[string]int{
		"pick(all)":                         8,
		"x if flip(1/2) else pick(all)":     8,
		"all[pick(1 + sum(x))]":             1,
		"all[choose([1] * 8)]":              1,
		"all[pick(2) + 2 * pick(2 + x[0])]": 2,
	} {
		m := testkit.Must(build(t.Context(), head+step))
		if got, _ := m.Chain.Sites(); got != sites {
			t.Errorf("%s has %d sites, want %d", step, got, sites)
		}
	}
}

func TestExpKeepsMetropolisReversible(t *testing.T) {
	const source = `
def states(): return range(6)
def weight(x): return exp(-0.3 * x * x)
def step(x):
    y = (x + pick([-1, 1])) % 6
    return y if flip(min(1, exp(3/10 * (x * x - y * y)))) else x`
	s := testkit.Must(script.New(t.Context(), "s", []byte(source), script.Inputs{}))
	m := testkit.Must(enumerate.Build(t.Context(), s.Chain, enumerate.Options{}))
	got, _ := m.Prob(2, 3).Float64()
	if !s.Rounded || !m.Reversible || math.Abs(got-math.Exp(-1.5)/2) > 1e-15 {
		t.Errorf("rounded %v, reversible %v, P(2,3) = %v", s.Rounded, m.Reversible, got)
	}
	m = testkit.Must(build(t.Context(), "def start(): return exp(1) * pow(10, 29)\ndef step(x): return x"))
	if m.Spell(0) != "271828182845904523536028747135" {
		t.Errorf("e is rounded to %s", m.Spell(0))
	}
	if _, err := build(t.Context(), "x = exp(1 << 40)"); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("error %v", err)
	}
}
