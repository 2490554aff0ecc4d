package coupling_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/internal/reference"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

func TestReferenceContractions(t *testing.T) {
	tried := 0
	for _, c := range reference.Cases() {
		if c.Contraction == "" {
			continue
		}
		tried++
		p := pose(build(c.Args), "", "")
		want(t, c.Args, testkit.Must(p.Contraction(ctx, coupling.Enough)).Beta, c.Contraction)
		want(t, c.Args+", every pair", testkit.Must(p.Contraction(ctx, coupling.Every)).Beta, c.Contraction)
	}
	if tried == 0 {
		t.Fatal("no cases")
	}
}

func TestAdjacentPairsAreNotAlwaysEnough(t *testing.T) {
	p := pose(build("colouring --graph path:4 --colours 3"), "", "")
	want(t, "adjacent", testkit.Must(p.Contraction(ctx, coupling.Adjacent)).Beta, "1")
	if testkit.Must(p.Generated(ctx)) {
		t.Error("the adjacent pairs do not generate Hamming distance")
	}
	if !testkit.Must(pose(build("bipartite-switch --rows 1,1,0 --cols 1,1"), "", "").Generated(ctx)) {
		t.Error("one transition generates the distance between two states")
	}
}

// Pruning, symmetry and the pair chain must each give what all the pairs give one by one,
// and every bound must lie above the truth.
func TestRandomInstances(t *testing.T) {
	rng, applied := rand.New(rand.NewPCG(5, 7)), map[string]int{}
	for range 45 {
		text := randomInstance(rng)
		m := build(text)
		tau := testkit.Must(mixing.Time(ctx, m, mixing.Options{Epsilon: quarter})).Time
		for _, opts := range []coupling.Options{
			{}, {Coupling: coupling.Shared}, {Metric: coupling.Graph}, {Metric: coupling.Slide},
		} {
			p, err := coupling.New(ctx, m, opts)
			if errors.Is(err, coupling.ErrUnfit) {
				continue
			}
			what := text + " " + opts.Coupling + opts.Metric
			beta, pairs := testkit.Must(p.Contraction(ctx, coupling.Enough)).Beta, testkit.Must(p.PairChain(ctx))
			if beta.IsNull() {
				continue
			}
			changes, diameter := pairs.Changes(), testkit.Must(p.Diameter(ctx))
			meeting := testkit.Must(pairs.Meeting(ctx)).Time
			want(t, what+": β of the pair chain", changes.Beta, beta.Lower().RatString())
			want(t, what+": D of the pair chain", changes.Diameter, diameter.Lower().RatString())
			lemma := coupling.Bound{Name: "lemma", Time: testkit.Must(pairs.CouplingTime(ctx, quarter))}
			for _, b := range append(changes.Bounds(quarter), p.ContractionBound(beta, diameter, quarter), lemma) {
				if !b.Time.IsNull() {
					applied[b.Name]++
					atMost(t, what+": "+b.Name, tau, b.Time)
					atMost(t, what+": the lemma and "+b.Name, lemma.Time, b.Time)
				}
				if !b.Meeting.IsNull() {
					atMost(t, what+": meeting and "+b.Name, meeting, b.Meeting)
				}
			}
			if slowed := testkit.Must(p.Slowed(ctx, beta, diameter, quarter)); slowed.Hold != nil {
				applied[slowed.Name]++
				held := testkit.Must(m.Held(slowed.Hold))
				atMost(t, what+": spread", slowed.Alpha, testkit.Must(pose(held, "", opts.Metric).Spread(ctx)))
				atMost(t, what+": slowed", testkit.Must(mixing.Time(ctx, held, mixing.Options{Epsilon: quarter})).Time,
					slowed.Time)
			}
			if opts.Metric == "" && !strings.HasPrefix(text, "matrix") {
				worst := new(big.Rat)
				for pair, legs := range newNaivePairs(t, m, p).steps {
					mean := new(big.Rat)
					for _, l := range legs {
						after := chain.Hamming(m.State(l.X, nil), m.State(l.Y, nil))
						mean.Add(mean, new(big.Rat).Mul(l.P, big.NewRat(int64(after), 1)))
					}
					before := chain.Hamming(m.State(pair[0], nil), m.State(pair[1], nil))
					if mean.Quo(mean, big.NewRat(int64(before), 1)).Cmp(worst) > 0 {
						worst = mean
					}
				}
				want(t, what+": β", beta, worst.RatString())
			}
		}
	}
	if len(applied) != 8 {
		t.Errorf("only these bounds were tried: %v", applied)
	}
}

// These couplings have no ties, so the pair chain is the same with and without symmetry.
func TestMeetingAgainstTheNaivePairChain(t *testing.T) {
	for text, name := range map[string]string{
		"insert-delete --graph cycle:6 --fugacity 1/2":                coupling.Shared,
		"insert-delete --graph gnp:7,1/2,3 --fugacity 2/3 --hold 1/4": coupling.Shared,
		"ising --graph path:4 --interaction 3/2":                      coupling.Shared,
		"transposition --intervals 1-2,1-4,1-4,1-4":                   coupling.LeftAligned,
	} {
		m := build(text)
		p := pose(m, name, "")
		times, first := newNaivePairs(t, m, p).follow(0.01)
		pairs := testkit.Must(p.PairChain(ctx))
		got, exact := testkit.Must(pairs.Meeting(ctx)), testkit.Must(pairs.ExactMeeting(ctx))
		if math.Abs(exact.Time.Float64()-slices.Max(times)) > 1e-9 ||
			math.Abs(times[got.X*m.Len()+got.Y]-slices.Max(times)) > 1e-9 {
			t.Errorf("%s: meeting time %v, want %v", text, exact.Time, slices.Max(times))
		}
		lo, hi := got.Time.Bounds()
		if got.Time.Lower().Cmp(exact.Time.Lower()) > 0 || got.Time.Upper().Cmp(exact.Time.Lower()) < 0 ||
			hi-lo > 1e-8 {
			t.Errorf("%s: %v does not enclose %v closely", text, got.Time, exact.Time)
		}
		want(t, text, testkit.Must(pairs.CouplingTime(ctx, big.NewRat(1, 100))),
			big.NewRat(int64(first), 1).RatString())
	}
}

// On the empty graph copies meet once every site has been drawn: the coupon collector.
func TestClosedForms(t *testing.T) {
	p := pose(build("insert-delete --graph empty:4 --fugacity 1e-30"), coupling.Shared, "")
	pairs := testkit.Must(p.PairChain(ctx))
	want(t, "β", testkit.Must(p.Contraction(ctx, coupling.Unit)).Beta, "3/4")
	want(t, "meeting", testkit.Must(pairs.Meeting(ctx)).Time, "25/3")
	changes := pairs.Changes()
	want(t, "variance", changes.Variance, "1/4")
	want(t, "absolute", changes.Absolute, "1/4")
	want(t, "rise", changes.Rise, "0")
	want(t, "linear α", changes.Thresholds[0].Linear, "1")
	for i, meeting := range []string{"64", "64", "64", "32", "512"} {
		want(t, "bound", changes.Bounds(quarter)[i].Meeting, meeting)
	}
	// P(not met) is 2⁻ᵗ, which ties with these ε and goes below the range of floats.
	halving := testkit.Must(pose(build("matrix --matrix '[3/4 1/4; 1/4 3/4]'"), "", "").PairChain(ctx))
	for _, steps := range []int64{2, 40, 1200} {
		epsilon := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), uint(steps)))
		want(t, "tie", testkit.Must(halving.CouplingTime(ctx, epsilon)), big.NewRat(steps, 1).RatString())
	}
	// Copies that can meet at once change their distance by 1.
	want(t, "spread", testkit.Must(pose(build("matrix --matrix '[1/2 1/2; 1/2 1/2]'"), "", "").Spread(ctx)), "1")
}

func TestCopiesThatNeverMeet(t *testing.T) {
	for _, text := range []string{
		"walk --graph cycle:6", "colouring --graph complete:3 --colours 3", "matrix --matrix '[1 0; 0 1]'",
		"matrix --matrix '[0 1 0; 0 0 1; 1 0 0]'",
	} {
		pairs := testkit.Must(pose(build(text), "", "").PairChain(ctx))
		meeting := testkit.Must(pairs.Meeting(ctx))
		if !strings.Contains(meeting.Time.Why(), "never meet") ||
			!testkit.Must(pairs.CouplingTime(ctx, quarter)).IsNull() {
			t.Errorf("%s: meeting time %v", text, meeting.Time)
		}
		for _, b := range pairs.Changes().Bounds(quarter) {
			if !b.Time.IsNull() || b.Time.Why() == "" {
				t.Errorf("%s: %s gives %v", text, b.Name, b.Time)
			}
		}
	}
	absorbed := testkit.Must(pose(build("matrix --matrix '[1 0; 1/3 2/3]'"), "", "").PairChain(ctx))
	want(t, "absorbed", testkit.Must(absorbed.Meeting(ctx)).Time, "3")
	single := pose(build("matrix --matrix '[1]'"), "", "")
	want(t, "one state", testkit.Must(testkit.Must(single.PairChain(ctx)).Meeting(ctx)).Time, "0")
	if !testkit.Must(single.Contraction(ctx, coupling.Enough)).Beta.IsNull() {
		t.Error("one state has no β")
	}
}

func TestLeftAlignedCoupling(t *testing.T) {
	for _, rows := range []string{"1-2,1-3,1-3", "1-4,1-2,1-4,1-3 --hold 1/3", "1-2,1-4,1-4,1-5,1-5"} {
		m := build("transposition --intervals " + rows)
		want(t, rows, testkit.Must(pose(m, coupling.LeftAligned, coupling.Rightmost).PairChain(ctx)).Changes().Rise,
			"0")
	}
	m := build("transposition --intervals 1-2,1-3,1-3")
	c, _ := chain.As[*permutation.Chain](m.Chain)
	x, y, half := testkit.Must(m.Find("[1 2 3]")), testkit.Must(m.Find("[2 3 1]")), big.NewRat(1, 2)
	for why, custom := range map[string]chain.Coupling{
		"the second copy goes to": c.PrintedCoupling(),
		"the first copy goes to":  func(_, _ chain.State) []chain.Joint { return nil },
		"add up to 3/2": func(x, y chain.State) []chain.Joint {
			return slices.Repeat([]chain.Joint{{X: x, Y: y, P: half}}, 3)
		},
		"not a state": func(x, _ chain.State) []chain.Joint { return []chain.Joint{{X: x, P: half}} },
		"missing":     func(x, y chain.State) []chain.Joint { return []chain.Joint{{X: x, Y: y}} },
	} {
		p := testkit.Must(coupling.New(ctx, m, coupling.Options{Custom: custom}))
		if _, err := p.Step(ctx, x, y); !errors.Is(err, coupling.ErrUnfaithful) || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v", why, err)
		}
		if _, err := p.Contraction(ctx, coupling.Enough); !errors.Is(err, coupling.ErrUnfaithful) {
			t.Errorf("%s: β gives %v", why, err)
		}
	}
}

func TestSlideMetricIsThatOfShortestPaths(t *testing.T) {
	for _, text := range []string{"--graph grid:2x4 --fugacity 5/4", "--graph complete:5 --fugacity 2"} {
		m := build("insert-delete-slide " + text)
		sliding, _ := chain.As[chain.Sliding](m.Chain)
		metric := testkit.Must(sliding.SlideMetric())
		slide := map[int64]int64{10: 19, 2: 3}[metric.Unit] // x is 9/10 and 1/2
		for x := range m.Len() {
			far := slices.Repeat([]int64{1 << 40}, m.Len())
			far[x] = 0
			for range 6 {
				for e, to := range m.Targets {
					from := m.Source(e)
					far[to] = min(far[to], far[from]+[3]int64{0, metric.Unit, slide}[m.Hamming(from, int(to))])
				}
			}
			for y, d := range far {
				if got := metric.Distance(m.State(x, nil), m.State(y, nil)); got != d {
					t.Fatalf("%s to %s is %d, want %d", m.Spell(x), m.Spell(y), got, d)
				}
			}
		}
	}
	p := pose(build("insert-delete-slide --graph bipartite:3x3 --fugacity 1.3483"), "", coupling.Slide)
	atMost(t, "Theorem 4.5", testkit.Must(p.Contraction(ctx, coupling.Enough)).Beta, quantity.Int(1))
}

func TestLargeGraphsNeedOnlyNearDistances(t *testing.T) {
	// The lazy walk on the d-cube has β = 1 − 1/d.
	cube := pose(build("walk --graph hypercube:9 --lazy"), "", "")
	want(t, "β", testkit.Must(cube.Contraction(ctx, coupling.Enough)).Beta, "8/9")
}

func TestLimitsLeaveWhatIsProved(t *testing.T) {
	m := build("insert-delete --graph gnp:13,1/5,1")
	beta := testkit.Must(pose(m, "", "").Contraction(ctx, coupling.Enough))
	poor := testkit.Must(coupling.New(ctx, m, coupling.Options{Budget: 1}))
	part := testkit.Must(poor.Contraction(ctx, coupling.Enough))
	if !errors.Is(part.Ended, work.ErrBudget) || part.Beta.Upper() != nil ||
		part.Beta.Lower().Cmp(beta.Beta.Lower()) > 0 {
		t.Errorf("got %+v", part)
	}
	if _, err := poor.PairChain(ctx); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("the pair chain gives %v", err)
	}
	alone := testkit.Must(pose(m, "", "").Contraction(chain.WithThreads(ctx, 1), coupling.Enough))
	if !reflect.DeepEqual(alone, beta) {
		t.Errorf("one thread gives %+v, and all %+v", alone, beta)
	}
	over, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := pose(m, "", "").Contraction(over, coupling.Enough); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	// The time is ⌈ln 4 / −ln(1 − 2·10⁻⁶)⌉.
	const stickyChain = "matrix --matrix '[0.999999 0.000001; 0.000001 0.999999]'"
	sticky := testkit.Must(pose(build(stickyChain), "", "").PairChain(ctx))
	want(t, "forecast", testkit.Must(sticky.CouplingTime(ctx, quarter)), "693147")
	slow := testkit.Must(coupling.New(ctx, build(stickyChain), coupling.Options{Budget: 1e3}))
	lo, hi := testkit.Must(testkit.Must(slow.PairChain(ctx)).CouplingTime(ctx, quarter)).Bounds()
	if lo > 693147 || hi < 693147 || hi > 8e5 {
		t.Errorf("the time is in [%v, %v]", lo, hi)
	}
}
