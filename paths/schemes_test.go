package paths_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/reference"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

func expect(t *testing.T, what string, got quantity.Quantity, want string) {
	t.Helper()
	if r, exact := got.Rat(); !exact || r.RatString() != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func TestReferenceCases(t *testing.T) {
	for _, c := range reference.Cases() {
		if c.Congestion != "" {
			expect(t, c.Args, score(t, pose(t, paths.AllPairs, build(t, c.Args)), paths.Canonical()).Congestion,
				c.Congestion)
		}
		if c.SelfLoopCongestion != "" {
			expect(t, c.Args, score(t, pose(t, paths.OddWalks, build(t, c.Args)), paths.SelfLoops()).Congestion,
				c.SelfLoopCongestion)
		}
	}
}

func TestClosedForms(t *testing.T) {
	// Of the n walks round an odd cycle, all but two go the same way.
	expect(t, "cycle:31", score(t, pose(t, paths.OddWalks, build(t, "walk --graph cycle:31")),
		paths.Shortest()).Congestion, fmt.Sprint(2*31*29))
	for k := 2; k <= 5; k++ {
		args := fmt.Sprintf("contingency --rows %d,%d,1 --cols %d,%d", k, k, k+1, k)
		expect(t, args, score(t, pose(t, paths.OddWalks, build(t, args)), paths.Contingency()).Congestion,
			fmt.Sprint(18*(k+1)))
	}
	for _, c := range []struct{ chain, other, want string }{
		{
			"claw-free --graph cycle:5 --fugacity 1/2 --lazy",
			"independent-block --graph cycle:5 --radius 1 --fugacity 1/2", "4/3",
		},
		{"jerrum-sinclair --graph torus:3x3 --lazy", "matching-block --graph torus:3x3 --block 2", "80/7"},
	} {
		p, err := paths.Comparison(t.Context(), build(t, c.chain), build(t, c.other), false)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, c.chain, score(t, p, paths.Canonical()).Congestion, c.want)
	}
}

// The values come from a separate program in fractions, written from the rule alone.
func TestMonotonePaths(t *testing.T) {
	for rows, want := range map[string]string{
		"1-5,1-5,1-5,1-5,1-5": "965/48", "1-2,1-4,1-4,1-5,1-5": "225/8", "1-3,1-4,2-5,3-6,3-7,4-7,6-7": "15631/150",
	} {
		expect(t, rows, score(t, pose(t, paths.AllPairs, build(t, "transposition --intervals "+rows)),
			paths.Canonical()).Congestion, want)
	}
}

func spelled(t *testing.T, m *enumerate.Matrix, r *paths.Result, from, to string) string {
	t.Helper()
	x, xErr := m.Find(from)
	y, yErr := m.Find(to)
	routes, err := r.Routes(x, y)
	if err := errors.Join(xErr, yErr, err); err != nil {
		t.Fatal(err)
	}
	var states []string
	for _, z := range routes[0].States {
		states = append(states, m.Spell(z))
	}
	return strings.Join(states, "|")
}

// The routes were worked out by hand from the papers' rules.
func TestThePapersRoutes(t *testing.T) {
	for _, c := range []struct{ chain, route string }{
		{"jerrum-sinclair --graph cycle:6", "{0-1 2-3 4-5}|{2-3 4-5}|{1-2 4-5}|{1-2 3-4}|{0-5 1-2 3-4}"},
		{"jerrum-sinclair --graph cycle:6", "{0-5}|{0-1}|{0-1 4-5}"},
		{"claw-free --graph cycle:6", "{1 3 5}|{3 5}|{2 5}|{2 4}|{0 2 4}"},
		{"claw-free --graph cycle:6", "{0 2 4}|{2 4}|{2 5}|{3 5}|{1 3 5}"},
		{"broder --graph cycle:6", "{1-2 4-5}|{0-1 4-5}|{0-1 2-3 4-5}|{0-1 2-3}"},
		{"transposition --intervals 1-3,1-3,1-3", "[1 2 3]|[2 1 3]|[2 3 1]"},
		{"transposition --intervals 1-3,1-3,1-3", "[2 3 1]|[2 1 3]|[1 2 3]"},
		{"transposition --intervals 1-3,1-2,1-3", "[1 2 3]|[2 1 3]|[3 1 2]"},
		{"contingency --rows 2,1,1 --cols 2,2", "[1 1; 0 1; 1 0]|[2 0; 0 1; 0 1]|[1 1; 1 0; 0 1]|[1 1; 0 1; 1 0]"},
		{"contingency --rows 2,1,1 --cols 2,1,1", "[2 0 0; 0 1 0; 0 0 1]|[1 1 0; 1 0 0; 0 0 1]|[1 0 1; 1 0 0; 0 1 0]|" +
			"[0 1 1; 1 0 0; 1 0 0]|[1 0 1; 0 1 0; 1 0 0]|[2 0 0; 0 1 0; 0 0 1]"},
	} {
		m, states := build(t, c.chain), strings.Split(c.route, "|")
		poser, scheme := poser(paths.AllPairs), paths.Canonical()
		if states[0] == states[len(states)-1] {
			poser, scheme = paths.OddWalks, paths.Contingency()
		}
		if got := spelled(t, m, score(t, pose(t, poser, m), scheme), states[0], states[len(states)-1]); got != c.route {
			t.Errorf("%s: got %s, want %s", c.chain, got, c.route)
		}
	}
}

// Score checks every step, so these pass only if all the paths are legal and arrive.
func TestCanonicalPathsAreLegalAndEncoded(t *testing.T) {
	most := map[string]int{ // pairs to a code; 0 for no encoding
		"jerrum-sinclair --graph complete:5": 1, "insert-delete-slide --graph grid:2x4 --fugacity 1e-20": 1,
		"jerrum-sinclair --graph star:70": 1, "claw-free --graph line:grid:2x4": 3, "dyer-greenhill --graph cycle:8": 1,
		"claw-free --graph line:complete:5": 5, "broder --graph complete:6": 0, "broder --graph petersen": 0,
		"jsv --graph hexagons:1": 0, "transposition --intervals convex-trap:2": 0,
		"transposition --intervals biconvex-trap:4":     0,
		"transposition --intervals 1-5,1-5,1-5,1-5,1-5": 100,
	}
	for rows := range fixtures.IntervalFamilies(4) {
		most["transposition --intervals "+fixtures.IntervalsSpec(rows)] = -1
	}
	for args, limit := range most {
		p := pose(t, paths.AllPairs, build(t, args))
		if r := score(t, p, paths.Canonical()); r.Congestion.IsNull() {
			t.Errorf("%s: %s", args, r.Congestion.Why())
		}
		e, err := p.Encoding(t.Context())
		if errors.Is(err, paths.ErrUnfit) && limit <= 0 {
			continue
		}
		if err != nil || !e.Valid || limit >= 0 && (e.Multiplicity < 1 || e.Multiplicity > limit) {
			t.Errorf("%s: encoding %+v, %v", args, e, err)
		}
	}
}

// Isolated vertices change no path, but spread the others over several words.
func TestMatchingPathsPastSixtyFourVertices(t *testing.T) {
	var edges []graphs.Edge
	for _, e := range chaintest.Graph(t, "grid:2x4").Edges {
		edges = append(edges, graphs.Edge{U: 23 * e.U, V: 23 * e.V})
	}
	c, err := hardcore.JerrumSinclair(graphs.New(170, edges), big.NewRat(1, 1))
	if err != nil {
		t.Fatal(err)
	}
	want := score(t, pose(t, paths.AllPairs, build(t, "jerrum-sinclair --graph grid:2x4")), paths.Canonical())
	expect(t, "spread", score(t, pose(t, paths.AllPairs, chaintest.Matrix(t, c)), paths.Canonical()).Congestion,
		want.Congestion.String())
}

// A spoilt chain has faulty paths, or faulty codes.
type spoilt struct {
	*hardcore.Local
	steps func([]int32) []int32
	code  func(chain.State) chain.State
}

type spoiltRouter struct {
	chain.Router
	spoilt
}

func (c spoilt) NewRouter() (chain.Router, error) {
	r, err := c.Local.NewRouter()
	return spoiltRouter{r, c}, err
}

func (r spoiltRouter) To(s chain.State, steps []int32) []int32 { return r.steps(r.Router.To(s, steps)) }

func (r spoiltRouter) Encode(s chain.State, yield func(chain.State)) {
	r.Router.(chain.Encoder).Encode(s, func(code chain.State) { yield(r.code(code)) })
}

func TestFaultyPathsAndCodesAreCaught(t *testing.T) {
	plain := build(t, "jerrum-sinclair --graph cycle:4").Chain.(*hardcore.Local)
	withSteps := func(spoil func([]int32) []int32) error {
		_, err := pose(t, paths.AllPairs, chaintest.Matrix(t, spoilt{Local: plain, steps: spoil})).Score(t.Context(),
			paths.Canonical())
		return err
	}
	expectError(t, withSteps(func(steps []int32) []int32 { return steps[:len(steps)-1] }), "it ends at {}")
	expectError(t, withSteps(func(steps []int32) []int32 { return append(steps, 3, 1) }), "is not a transition")
	withCode := func(code chain.State) paths.Encoding {
		c := spoilt{plain, func(steps []int32) []int32 { return steps }, func(chain.State) chain.State { return code }}
		e, err := pose(t, paths.AllPairs, chaintest.Matrix(t, c)).Encoding(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	if e := withCode(nil); !e.Valid || e.Multiplicity < 2 {
		t.Errorf("a constant code gives %+v", e)
	}
	if e := withCode(chain.State{{Cell: 0, Value: 1}, {Cell: 1, Value: 1}}); e.Valid {
		t.Errorf("a code that is no matching gives %+v", e)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		chain  string
		pose   poser
		scheme paths.Scheme
		want   string
	}{
		{"claw-free --graph star:4", paths.AllPairs, paths.Canonical(), "claw: vertex 0 is adjacent to 1, 2 and 3"},
		{"insert-delete --graph path:3", paths.AllPairs, paths.Canonical(), "never does"},
		{"walk --graph cycle:5", paths.AllPairs, paths.Canonical(), "the papers give paths only"},
		{"adjacent-transposition --intervals 1-2,1-2", paths.AllPairs, paths.Canonical(), "not neighbours"},
		{"jerrum-sinclair --graph path:3", paths.OddWalks, paths.SelfLoops(), "the state {} has no loop"},
		{"curveball --rows 1,1,1 --cols 1,1,1", paths.OddWalks, paths.Contingency(), "tables of counts"},
		{"contingency --rows 2,2 --cols 2,2", paths.OddWalks, paths.Contingency(), "has no walk"},
	} {
		_, err := pose(t, c.pose, build(t, c.chain)).Score(t.Context(), c.scheme)
		if expectError(t, err, c.want); !errors.Is(err, paths.ErrUnfit) {
			t.Errorf("%s: %v is no misfit", c.chain, err)
		}
	}
	walks := pose(t, paths.OddWalks, build(t, "walk --graph cycle:5"))
	for want, route := range map[string]func(x, _ int) []int{
		"2 steps, an even number": func(x, _ int) []int { return []int{x, (x + 1) % 5, x} },
		"step 1 is illegal":       func(x, _ int) []int { return []int{x, x} },
		"leads out":               func(x, _ int) []int { return []int{x, 5, x} },
		"does not join":           func(int, int) []int { return nil },
	} {
		_, err := walks.Score(t.Context(), paths.NewScheme("own", route))
		expectError(t, err, want)
	}
	for other, want := range map[string]string{
		"jerrum-sinclair --graph path:4":              "only the second has {0-1 2-3}",
		"jerrum-sinclair --graph path:2":              "only the first has {1-2}",
		"jerrum-sinclair --graph path:3 --fugacity 2": "{} has probability 1/3 in the first and 1/5 in the second",
	} {
		_, err := paths.Comparison(t.Context(), build(t, "jerrum-sinclair --graph path:3"), build(t, other), false)
		expectError(t, err, want)
	}
}

func TestAPathCountsOnceOnATransition(t *testing.T) {
	p := pose(t, paths.AllPairs, build(t, "walk --graph path:2"))
	r := score(t, p, paths.NewScheme("dithering", func(x, y int) []int { return []int{x, y, x, y} }))
	expect(t, "two paths of 3 steps, each carrying 1/4, over 1/2", r.Congestion, "3")
}

func TestBestIsNeverWorseAndNearItsFloor(t *testing.T) {
	for _, args := range []string{
		"jerrum-sinclair --graph grid:2x3", "jerrum-sinclair --graph cycle:6 --fugacity 1/30", "broder --graph cycle:6",
		"contingency --rows 3,2,2 --cols 3,2,2", "knapsack --weights 1,2,3,4,5 --capacity 12", "walk --graph petersen",
		"insert-delete --graph path:9 --fugacity 1e20",
	} {
		m := build(t, args)
		for _, poser := range []poser{paths.OddWalks, paths.AllPairs} {
			p := pose(t, poser, m)
			var results []*paths.Result
			for threads := 1; threads <= 3; threads += 2 {
				best, err := p.Best(chain.WithThreads(t.Context(), threads), paths.Options{Gap: 0.05})
				if err != nil || best.Ended != nil || best.Congestion.Float64() > 1.051*best.Floor.Float64() {
					t.Fatalf("%s: %+v, %v", args, best, err)
				}
				results = append(results, best)
			}
			expect(t, args+" on three threads", results[1].Congestion, results[0].Congestion.Lower().RatString())
			for _, scheme := range []paths.Scheme{
				paths.Shortest(), paths.SelfLoops(), paths.Contingency(), paths.Canonical(),
			} {
				r, err := p.Score(t.Context(), scheme)
				if err == nil && quantity.LessEq(results[0].Congestion, r.Congestion) != quantity.True {
					t.Errorf("%s: best has %v, and %s %v", args, results[0].Congestion, scheme, r.Congestion)
				}
			}
		}
	}
}

// On an odd cycle the least η is n², with half of each state's weight each way round.
func TestTheFloorIsTight(t *testing.T) {
	best := bestOf(t, pose(t, paths.OddWalks, build(t, "walk --graph cycle:7")))
	if floor := best.Floor.Float64(); floor > 49 || floor < 48.9 {
		t.Errorf("the floor is %v", best.Floor)
	}
}

// On an even cycle the least ρ needs half of the weight of each opposite pair to go each way round.
// On 14 states a transition then carries (1² + … + 6² + 7²/2)/14² and has Q = 1/28.
func TestBestHitsAnOptimumWithSimpleShares(t *testing.T) {
	for cycle, eta := range map[string]string{"5": "25", "7": "49", "9": "81"} {
		best := bestOf(t, pose(t, paths.OddWalks, build(t, "walk --graph cycle:"+cycle)))
		expect(t, "η on a cycle of "+cycle, best.Congestion, eta)
	}
	expect(t, "ρ on a cycle of 14", bestOf(t, pose(t, paths.AllPairs, build(t, "walk --graph cycle:14"))).Congestion,
		"33/2")
}

func TestAStoppedSchemeGivesALowerBound(t *testing.T) {
	m := build(t, "jerrum-sinclair --graph grid:2x5")
	p := pose(t, paths.AllPairs, m)
	ctx, cancel := context.WithCancel(chain.WithThreads(t.Context(), 1))
	defer cancel()
	var reports atomic.Int32
	part, err := p.Score(chain.WithProgress(ctx, func(string, int, int) {
		if reports.Add(1) == 3 {
			cancel()
		}
	}), paths.Canonical())
	if err != nil || part.Ended == nil || part.Congestion.Upper() != nil ||
		part.Congestion.Lower().Cmp(score(t, p, paths.Canonical()).Congestion.Lower()) > 0 {
		t.Errorf("got %+v, %v", part, err)
	}
	if _, err := p.Best(ctx, paths.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a search that never began gives %v", err)
	}
}

func TestScoringKeepsToItsBudget(t *testing.T) {
	m := chaintest.Matrix(t, testkit.Must(explicit.Walk(fixtures.Cycle(301))))
	for _, pose := range []func(context.Context, *enumerate.Matrix) (*paths.Problem, error){
		paths.OddWalks, paths.AllPairs,
	} {
		p := testkit.Must(pose(t.Context(), m))
		if _, err := p.ScoreWithin(t.Context(), paths.Shortest(), time.Microsecond); !errors.Is(err, chain.ErrBudget) {
			t.Errorf("a small budget gave %v", err)
		}
		if _, err := p.ScoreWithin(t.Context(), paths.Shortest(), time.Second); err != nil {
			t.Errorf("an ample budget gave %v", err)
		}
	}
}
