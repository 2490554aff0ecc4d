package verify

import (
	"math/big"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A fault spoils a part of a claim, or the instance that it is tried on.
type fault func(*testing.T, *Claim, *Part, *catalog.Instance)

// reading changes the comparison.
func reading(was, now string) fault {
	return func(t *testing.T, _ *Claim, p *Part, _ *catalog.Instance) {
		if !strings.Contains(p.Check, was) {
			t.Fatalf("%s has no %s", p.Check, was)
		}
		p.Check = strings.Replace(p.Check, was, now, 1)
	}
}

// unconditional drops every hypothesis.
func unconditional(_ *testing.T, c *Claim, p *Part, _ *catalog.Instance) {
	c.chains = nil
	c.Given = nil
	p.Given = nil
}

// running swaps the chain for another, under the old name and parameters.
func running(other string) fault {
	return func(t *testing.T, _ *Claim, _ *Part, in *catalog.Instance) { in.Chain = parse(t, other).Chain }
}

// evenWeights states weights that the chain does not have.
type evenWeights struct{ chain.Chain }

func (evenWeights) Weight(chain.State) *big.Rat { return big.NewRat(1, 1) }

func misstated(_ *testing.T, _ *Claim, _ *Part, in *catalog.Instance) {
	in.Chain = evenWeights{in.Chain}
}

// both applies two faults.
func both(first, second fault) fault {
	return func(t *testing.T, c *Claim, p *Part, in *catalog.Instance) {
		first(t, c, p, in)
		second(t, c, p, in)
	}
}

// printedAligned offers the printed coupling as the mended one.
type printedAligned struct {
	chain.Chain
	permutations *permutation.Chain
}

func (c printedAligned) RightmostMetric() chain.Metric { return c.permutations.RightmostMetric() }
func (c printedAligned) LeftAlignedCoupling() (chain.Coupling, error) {
	return c.permutations.PrintedCoupling(), nil
}

func miscoupled(_ *testing.T, _ *Claim, _ *Part, in *catalog.Instance) {
	in.Chain = printedAligned{in.Chain, in.Chain.(*permutation.Chain)}
}

// miscoded has the right paths, with every site in every code.
type miscoded struct{ chain.Chain }

type fullCodes struct{ chain.Router }

func (c miscoded) NewRouter() (chain.Router, error) {
	r, err := c.Chain.(chain.Routed).NewRouter()
	return fullCodes{r}, err
}

func (r fullCodes) Encode(s chain.State, yield func(chain.State)) {
	for range r.To(s, nil) {
		yield(chain.State{{Cell: 0, Value: 1}, {Cell: 1, Value: 1}})
	}
}

func withBadCodes(_ *testing.T, _ *Claim, _ *Part, in *catalog.Instance) {
	in.Chain = miscoded{in.Chain}
}

// emptyCodes gives every step the same code.
type (
	uncoded    struct{ chain.Chain }
	emptyCodes struct{ chain.Router }
)

func (c uncoded) NewRouter() (chain.Router, error) {
	r, err := c.Chain.(chain.Routed).NewRouter()
	return emptyCodes{r}, err
}

func (r emptyCodes) Encode(s chain.State, yield func(chain.State)) {
	for range r.To(s, nil) {
		yield(nil)
	}
}

func withOneCode(_ *testing.T, _ *Claim, _ *Part, in *catalog.Instance) {
	in.Chain = uncoded{in.Chain}
}

// slower holds the chain back, unknown to the hypotheses.
func slower(t *testing.T, _ *Claim, _ *Part, in *catalog.Instance) {
	var err error
	if in.Chain, err = chain.Hold(in.Chain, big.NewRat(9999, 10000)); err != nil {
		t.Fatal(err)
	}
}

type falsehood struct {
	on    string
	fault fault
}

// falsehoods has one for each part of each claim, in order.
func falsehoods() map[string][]falsehood {
	const (
		flip      = "matrix --matrix '[1/10 9/10; 9/10 1/10]'"
		sticky    = "matrix --matrix '[9/10 1/10; 1/10 9/10]'"
		cube      = "walk --graph hypercube:3 --lazy"
		triangle  = "walk --graph cycle:3"
		sets      = "insert-delete --graph path:3"
		matchings = "jerrum-sinclair --graph cycle:4"
		noClaws   = "claw-free --graph cycle:6"
		tables    = "contingency --rows 3,2,2 --cols 3,2,2"
		knapsack  = "knapsack --weights 1,2 --capacity 1"
		slides    = "insert-delete-slide --graph star:4"
		torus     = "matching-block --graph torus:3x3 --block 2"
		rings     = "independent-block --graph cycle:5 --radius 1 --fugacity 1/2"
		aligned   = "transposition --intervals 1-2,1-3,1-3"
		hexagon   = "transposition --table '[1 1 0; 0 1 1; 1 0 1]'"
		hexagons  = "jerrum-sinclair --graph hexagons:2 --fugacity 2"
		convex    = "transposition --intervals convex-trap:2"
		biconvex  = "transposition --intervals biconvex-trap:4"
	)
	noCeiling := reading("ceil(e * ", "(1/100 * ")
	return map[string][]falsehood{
		"stationary": {{sets + " --fugacity 2", misstated}, {sets + " --fugacity 2", running(sets + " --fugacity 3")}},
		"detailed-balance": {
			{sets + " --fugacity 2", both(misstated, unconditional)},
			{"colouring --graph complete:3 --colours 3", unconditional},
		},
		"spectral-upper": {{flip, reading("absolute_gap", "gap")}},
		"spectral-lower": {{sticky, reading("(2*absolute_gap)", "(absolute_gap/2)")}},
		"cheeger":        {{"walk --graph cycle:9", reading("^2/2", "")}, {cube, reading("2*", "1.999*")}},
		"heat-bath":      {{sets, running("claw-free --graph path:3")}},

		"odd-walk": {
			{flip, reading("/2", "/2.001")},
			{flip, reading("/2", "/2.1")},
			{tables, reading("/2", "/2000")},
		},
		"odd-walk-weighted": {{flip, reading("/2", "/2.001")}},
		"self-loop":         {{flip, reading("2*", "2.001*")}},
		"switch-smallest": {
			{"switch --degrees 1^4", reading("1/3", "1/2")},
			{"switch --degrees 1^4", running(triangle)},
		},
		"broder-smallest": {
			{"broder --graph path:2", unconditional},
			{"broder --graph cycle:4", reading("m/2", "m/4")},
		},
		"contingency-walks": {

			{"contingency --rows 1,1,1 --cols 1,1,1", unconditional},
			{tables, reading("12*", "1*")},
			{"contingency --rows 4,4 --cols 3,3,2", reading("12*", "1*")},
			{"contingency --rows 2,2,2 --cols 2,2,2", reading("72*", "0*")},
		},
		"contingency-smallest": {{tables, running("walk --graph cycle:4 --hold 1e-6")}},
		"knapsack-odd-walks": {
			{knapsack, running("claw-free --graph path:3")},
			{knapsack, reading(">=", ">")},
			{knapsack, reading("1/", "1.1/")},
		},

		"poincare": {
			{sticky, reading("<=", "<")},
			{"jerrum-sinclair --graph path:2 --fugacity 2", reading("<=", "<")},
		},
		"congestion-time":       {{sticky, reading("2*congestion", "congestion/2")}, {flip, unconditional}},
		"comparison-reversible": {{sticky, reading("edge_congestion", "1/10")}},
		"comparison": {
			{flip, reading("flow_congestion", "1")},
			{"walk --graph cycle:4 --hold 1/100", unconditional},
		},

		"coupling-lemma": {
			{sticky, reading("coupling_time(optimal)", "coupling_time(optimal)/2")},
			{sets, reading("coupling_time(shared)", "coupling_time(shared)/3")},
		},
		"path-coupling":    {{"colouring --graph path:4 --colours 3", unconditional}},
		"contraction-time": {{"matrix --matrix '[.37 .63; .07 .93]'", reading("ceil", "floor")}},
		"bordewich-dyer":   {{sticky, reading("p *", "3*p *")}},
		"insert-delete-time": {
			{sets, reading("max_degree-1", "max_degree-2")}, {sets + " --fugacity 1/2", slower}, {sets, slower},
		},
		"boundary-constant": {{sticky, reading("<=", "<")}, {sticky, noCeiling}},
		"boundary-variance": {{sticky, reading("<=", "<")}, {sticky, noCeiling}},
		"boundary-linear":   {{sticky, reading("2*D^2", "0.99*D^2")}, {sticky, noCeiling}},
		"boundary-absolute": {
			{"matrix --matrix '[1/2 1/2; 1/2 1/2]'", reading("8*", "0.99*")},
			{sticky, reading("ceil(e * ", "(1/1000 * ")},
		},
		"dyer-greenhill-boundary": {
			{"dyer-greenhill --graph star:4 --fugacity 2", running("insert-delete --graph star:4 --fugacity 2")},
			{"dyer-greenhill --graph star:4 --fugacity 2", slower},
		},
		"colouring-boundary": {
			{"colouring --graph path:4 --colours 3", unconditional},
			{"colouring --graph torus:4x4 --colours 9", unconditional},
		},

		"colouring-continuous": {
			{"colouring --graph complete:3 --colours 3", both(unconditional, reading("> 0", "> 1/1000"))},
			{"colouring --graph path:3 --colours 4", reading("8*e", "1/100")},
		},

		"matching-congestion": {{matchings, withBadCodes}, {matchings, withOneCode}, {matchings, slower}},
		"matching-time":       {{matchings + " --lazy", slower}},
		"counting-ratios": {
			{matchings, reading(">=", ">")},
			{matchings, reading("1/matchings", "1/(matchings-1)")},
		},
		"hexagon-bottleneck": {

			{hexagons, reading("hexagons+1", "hexagons")},
			{hexagons, reading("4^", "2^")},
			{hexagons, running("insert-delete-slide --graph hexagons:2 --fugacity 2")},
		},
		"hexagon-time":      {{"jerrum-sinclair --graph hexagons:1 --fugacity 64", running(matchings)}},
		"slide-contraction": {{"insert-delete-slide --graph grid:2x3 --fugacity 3", unconditional}},
		"slide-time":        {{slides, slower}},

		"block-disagreement":   {{torus, reading("max_degree-1", "1/max_degree")}},
		"block-contraction":    {{torus, reading("12*block*", "")}, {torus, reading("4*block", "block")}},
		"torus-flow":           {{torus, reading("8 *", "2 *")}},
		"ball-disagreement":    {{rings, reading("3*max_degree-1", "1/4")}},
		"ball-time":            {{"independent-block --graph cycle:5 --radius 2", slower}},
		"ball-comparison-time": {{"independent-block --graph cycle:14 --radius 6", reading("block_sites^2", "1")}},
		"ball-flow":            {{rings, reading("2 *", "")}},

		"claw-free-difference": {{"claw-free --graph star:4", unconditional}},
		"claw-free-congestion": {{"claw-free --graph path:3 --fugacity 1/10", reading("2 *", "")}},
		"claw-free-encoding":   {{noClaws, withBadCodes}, {noClaws, withOneCode}, {noClaws, withOneCode}},
		"claw-free-time":       {{noClaws + " --lazy", slower}},
		"claw-free-lattices":   {{"claw-free --graph hexagonal:3x3", unconditional}},

		"convex-connected":   {{hexagon, unconditional}, {hexagon, unconditional}},
		"convex-trap":        {{convex, reading("- 4", "- 2")}, {convex, reading("<=", "<")}},
		"biconvex-trap":      {{biconvex, reading("- 1", "+ 1")}, {biconvex, reading("<=", "<")}},
		"convex-trap-time":   {{convex, running(biconvex)}},
		"biconvex-trap-time": {{biconvex, running(aligned)}},
		"monotone-paths": {
			{"transposition --intervals 1-3,1-2,1-3", unconditional},
			{aligned, running(hexagon)},
			{aligned, slower},
		},
		"monotone-time":         {{"transposition --intervals 1-2,1-2", slower}},
		"left-aligned-coupling": {{aligned, miscoupled}, {aligned, reading("<= 0", "< 0")}},
		"commute-time":          {{"matrix --matrix '[0 1 0; 0 0 1; 1/2 1/2 0]'", unconditional}},
		"mixing-hitting":        {{"matrix --matrix '[1/100 99/100; 99/100 1/100]'", unconditional}},
		"kemeny": {
			{sticky, reading("<=", "<")},
			{triangle, reading("states-1", "states-2")},
			{triangle, reading("(1-pi_min)", "pi_min")},
		},
		"left-aligned-time": {{aligned, slower}},
		"left-aligned-count": {
			{"transposition --intervals 1-2,1-3,2-3", unconditional},
			{"transposition --intervals 1-2,1-3,2-3", unconditional},
		},
	}
}

func TestEveryPartCanFail(t *testing.T) {
	table := falsehoods()
	for _, whole := range Catalogue() {
		if len(table[whole.ID]) != len(whole.Parts) {
			t.Errorf("%s has %d parts and %d falsehoods", whole.ID, len(whole.Parts), len(table[whole.ID]))
			continue
		}
		for i, f := range table[whole.ID] {
			t.Run(whole.ID, func(t *testing.T) {
				c := *whole
				c.Parts = []Part{whole.Parts[i]}
				opts := Options{On: only(t, f.on)}
				if r := try(t, &c, opts); r.Verdict != Holds && r.Verdict != NotApplicable {
					t.Fatalf("before the fault, %s: %+v", c.Parts[0].Check, r.Outcome)
				}
				f.fault(t, &c, &c.Parts[0], opts.On[0])
				if r := try(t, &c, opts); r.Verdict != Fails {
					t.Errorf("%s on %s: %s %s %+v", c.Parts[0].Check, f.on, r.Verdict, r.Reason, r.Tightest)
				}
			})
		}
	}
}
