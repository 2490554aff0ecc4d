package permtest

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

func test(t testing.TB, rows []Row, opts Options) Result {
	t.Helper()
	result, err := Test(context.Background(), rows, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func whole(n int) *big.Rat { return big.NewRat(int64(n), 1) }

// simulate returns rows whose y, a rounded normal plus slope·x, fell in a window that
// moves with x. So x and y are correlated even when the slope is 0.
func simulate(rng *rand.Rand, n int, slope float64, oneSided bool) (rows []Row) {
	for len(rows) < n {
		x := rng.IntN(21) - 10
		y, lower := int(math.Round(10*rng.NormFloat64()+slope*float64(x))), x-8-rng.IntN(4)
		if upper := lower + 20; y <= upper && oneSided {
			rows = append(rows, Row{whole(x), whole(y), nil, whole(upper)})
		} else if lower <= y && y <= upper {
			rows = append(rows, Row{whole(x), whole(y), whole(lower), whole(upper)})
		}
	}
	return rows
}

// byDefinition computes a statistic from all the pairs.
func byDefinition(statistic Statistic, x, y []*big.Rat) float64 {
	var dx, dy []float64
	for i := range x {
		rankX, rankY := 0.0, 0.0
		for j := range x {
			a, b := float64(x[i].Cmp(x[j])), float64(y[i].Cmp(y[j]))
			if rankX, rankY = rankX+a, rankY+b; statistic == Kendall {
				dx, dy = append(dx, a), append(dy, b)
			}
		}
		if statistic == Spearman {
			dx, dy = append(dx, rankX), append(dy, rankY)
		}
	}
	return stat.Correlation(dx, dy, nil)
}

func TestListingAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		n, statistic := 3+rng.IntN(4), Statistic(trial%2)
		var rows []Row
		var x, y []*big.Rat
		for i := range n {
			own := cmp.Or(min(i, 2)/2*rng.IntN(4), i%2) // many ties, but not all
			x, y = append(x, whole(cmp.Or(i%2, rng.IntN(2)*2))), append(y, whole(own))
			rows = append(rows, Row{x[i], y[i], whole(own - rng.IntN(3)), whole(own + rng.IntN(3))})
		}
		observed, all, atMost, atLeast := byDefinition(statistic, x, y), 0, 0, 0
	permutations:
		for _, order := range combin.Permutations(n, n) {
			for i, j := range order {
				if y[i] = rows[j].Y; (Row{x[i], y[i], rows[i].Lower, rows[i].Upper}).fault() != "" {
					continue permutations
				}
			}
			gap := byDefinition(statistic, x, y) - observed
			if all++; gap < 1e-9 {
				atMost++
			}
			if gap > -1e-9 {
				atLeast++
			}
		}
		for alternative, extreme := range map[Alternative]int{Less: atMost, Greater: atLeast, TwoSided: min(all, 2*atMost, 2*atLeast)} {
			r := test(t, rows, Options{Statistic: statistic, Alternative: alternative})
			p, exact := r.PValue.Rat()
			if !exact || p.Cmp(big.NewRat(int64(extreme), int64(all))) != 0 || r.Permutations != all || math.Abs(r.Correlation.Float64()-observed) > 1e-12 {
				t.Fatalf("%v: %+v, want %g and p = %d/%d", rows, r, observed, extreme, all)
			}
		}
		if least := ranks(t, rows).leastPermutations(); least > float64(all) {
			t.Fatalf("%v: %g is no lower bound on %d permutations", rows, least, all)
		}
	}
}

func ranks(t *testing.T, rows []Row) *ranked {
	d, err := rank(rows)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// rejections returns how many of so many simulated data sets have p ≤ 0.1.
func rejections(t *testing.T, sets int, opts Options, basis Basis, data func(*rand.Rand) []Row) (rejected int) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range sets {
		opts.Seed, opts.Samples = rng.Uint64(), 39
		r := test(t, data(rng), opts)
		if r.Basis != basis || r.PValue.Value().Sign() <= 0 {
			t.Fatalf("p = %s by %s, want a positive one by %s", r.PValue, r.Basis, basis)
		}
		if r.PValue.Value().Cmp(big.NewRat(1, 10)) <= 0 {
			rejected++
		}
	}
	return rejected
}

func TestValidUnderIndependence(t *testing.T) {
	const sets, most = 300, 45 // 30 are expected, with a deviation of 5.2
	double := func(rng *rand.Rand) []Row { return simulate(rng, 30, 0, false) }
	for name, rejected := range map[string]int{
		"chain":   rejections(t, sets, Options{Method: sample.Chain, Statistic: Spearman}, BesagClifford, double),
		"unmixed": rejections(t, sets, Options{Steps: 2}, BesagClifford, double),
		"draws":   rejections(t, sets, Options{}, ExactDraws, func(rng *rand.Rand) []Row { return simulate(rng, 30, 0, true) }),
	} {
		if rejected > most || rejected < 10 {
			t.Errorf("%s: %d of %d tests reject at level 0.1", name, rejected, sets)
		}
	}
	ignored := rejections(t, 30, Options{}, ExactDraws, func(rng *rand.Rand) []Row {
		rows := double(rng)
		for i := range rows {
			rows[i].Lower, rows[i].Upper = nil, nil
		}
		return rows
	})
	if ignored < 20 {
		t.Errorf("only %d of 30 tests that ignore the bounds reject, so these data prove nothing", ignored)
	}
}

func TestPowerAgainstEitherSign(t *testing.T) {
	for _, slope := range []float64{-3, 3} {
		data := func(rng *rand.Rand) []Row { return simulate(rng, 200, slope, false) }
		with, against := Greater, Less
		if slope < 0 {
			with, against = Less, Greater
		}
		for alternative, want := range map[Alternative]int{TwoSided: 10, with: 10, against: 0} {
			got := rejections(t, 10, Options{Alternative: alternative, Method: sample.Chain}, BesagClifford, data)
			if got < want-1 || got > want {
				t.Errorf("slope %g, alternative %d: %d of 10 tests reject, want %d", slope, alternative, got, want)
			}
		}
	}
}

func TestIntervalsCoverTheExactValue(t *testing.T) {
	rows := simulate(rand.New(rand.NewPCG(3, 3)), 8, 0, false)
	exact := test(t, rows, Options{Alternative: Less}).PValue.Float64()
	for _, opts := range []Options{{MaxStates: 1}, {Method: sample.Chain}, {Steps: 4}} {
		hits := 0
		for opts.Seed = range 100 {
			opts.Samples, opts.Alternative = 500, Less
			p := test(t, rows, opts).PValue
			if lo, hi := p.Bounds(); p.Status() == quantity.Estimated && lo <= exact && exact <= hi && hi-lo < 0.4 {
				hits++
			}
		}
		if hits < 89 {
			t.Errorf("%+v: %d of 100 intervals cover %g", opts, hits, exact)
		}
	}
}

func TestASlowChainIsReported(t *testing.T) {
	rows := simulate(rand.New(rand.NewPCG(4, 4)), 200, 0, false)
	if m := test(t, rows, Options{Samples: 400, Steps: 1}).Movement; m.Mixed || m.ESS > 40 {
		t.Errorf("single steps look well mixed: %+v", m)
	}
	if m := test(t, rows, Options{Samples: 400}).Movement; !m.Mixed || m.ESS < 100 {
		t.Errorf("the default steps look badly mixed: %+v", m)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	for _, oneSided := range []bool{false, true} {
		rows, opts := simulate(rand.New(rand.NewPCG(5, 5)), 60, 0, oneSided), Options{Samples: 200}
		alone, _ := Test(chain.WithThreads(context.Background(), 1), rows, opts)
		shared, _ := Test(chain.WithThreads(context.Background(), 3), rows, opts)
		if alone.Permutations != 200 || !reflect.DeepEqual(alone.Null, shared.Null) {
			t.Errorf("%s: the null law depends on the threads", alone.Basis)
		}
	}
}

func TestRanksAreExactAndIntervalsClosed(t *testing.T) {
	near, _ := new(big.Rat).SetString("1.00000000000000000000001")
	rows := []Row{{whole(0), whole(1), whole(1), whole(1)}, {whole(1), near, whole(1), nil}, {whole(2), whole(2), near, whole(2)}}
	if got, want := ranks(t, rows).intervals, []fixtures.Interval{{Lo: 1, Hi: 1}, {Lo: 1, Hi: 3}, {Lo: 2, Hi: 3}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the intervals are %v, want %v", got, want)
	}
	rows[1].Upper = whole(1)
	_, err := Test(context.Background(), rows, Options{})
	if fault, ok := errors.AsType[*RowError](err); !ok || fault.Row != 1 {
		t.Errorf("%v, want a fault in the second row", err)
	}
}

func BenchmarkTest(b *testing.B) {
	rows := simulate(rand.New(rand.NewPCG(6, 6)), 10_000, 0, false)
	for b.Loop() {
		test(b, rows, Options{})
	}
}
