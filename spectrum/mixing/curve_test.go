package mixing

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

func TestCurveAndLawMatchTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for trial := range 30 {
		m := randomChain(r, 1+r.IntN(6), trial%2 == 0)
		const steps = 12
		worst := make([]big.Rat, steps+1)
		for x := range m.Len() {
			o := newModel(m, x)
			for step := range worst {
				if d := o.distance(); d.Cmp(&worst[step]) > 0 {
					worst[step].Set(d)
				}
				o.step()
			}
			for y, q := range testkit.Must(Law(t.Context(), m, x, big.NewRat(steps+1, 1), Options{})) {
				wantExact(t, "law", q, quantity.Rat(&o.law[y]))
			}
		}
		points := testkit.Must(Curve(t.Context(), m, big.NewRat(steps, 1), Options{}))
		if len(points) != len(worst) && whyNoLimit(m, false) == "" {
			t.Fatalf("trial %d: %d points", trial, len(points))
		}
		for step, p := range points {
			if lo, hi := p.Distance.Bounds(); !holds(p.Distance, &worst[step]) || hi-lo > 1e-12 ||
				p.Time.Cmp(big.NewRat(int64(step), 1)) != 0 {
				t.Errorf("trial %d: d(%v) = %v, want %v at step %d", trial, p.Time, p.Distance, &worst[step], step)
			}
		}
	}
}

// Two states left at rates a and 3a: in continuous time the lighter keeps ¼ + ¾e^(−4at).
func TestLongTimes(t *testing.T) {
	for _, c := range []struct{ rows, rate, time string }{
		{"* 1e-20; 3e-20 *", "4e-20", "1e20"},
		{"* 1/10; 3/10 *", "0.4", "10/3"},
	} {
		m, opts := matrix(c.rows), Options{Continuous: true, From: []int{1}}
		distance := func(t *big.Rat) quantity.Quantity {
			return quantity.Rat(t).Mul(quantity.Rat(rat(c.rate))).Neg().Exp().Mul(quantity.Frac(3, 4))
		}
		points := testkit.Must(Curve(t.Context(), m, rat(c.time), opts))
		if len(points) < 51 || len(points) > 101 || points[len(points)-1].Time.Cmp(rat(c.time)) < 0 {
			t.Errorf("%s: %d points, to %v", c.rows, len(points), points[len(points)-1].Time)
		}
		for _, p := range points {
			wantClose(t, "distance", p.Distance, distance(p.Time), 1e-6)
		}
		law := testkit.Must(Law(t.Context(), m, 1, rat(c.time), opts))
		wantClose(t, "law", law[1], distance(rat(c.time)).Add(quantity.Frac(1, 4)), 1e-15)
	}
	// After an odd number of flips, however large, the chain is in the other state.
	law := testkit.Must(Law(t.Context(), matrix("0 1; 1 0"), 0, rat("1000000000000000000000001"), Options{}))
	wantClose(t, "law", law[1], quantity.Int(1), 1e-15)
}

func TestCurveAndLawAtTheirLimits(t *testing.T) {
	m := local(hardcore.JerrumSinclair, "grid:3x3", "1")
	if _, err := Curve(t.Context(), m, rat("50"), Options{Budget: 1000}); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("a curve beyond the budget: %v", err)
	}
	// Long after mixing the law is π, at any time at all.
	wantClose(t, "late law", testkit.Must(Law(t.Context(), m, 0, rat("1e5000"), Options{}))[7],
		quantity.Frac(1, 131), 1e-9)
	// Fractions with a denominator of 33,000 bits are not affordable.
	fine := testkit.Must(Law(t.Context(), matrix("* 1e-10000; 1/2 *"), 1, rat("2"), Options{}))[1]
	if wantClose(t, "law", fine, quantity.Frac(1, 4), 1e-15); fine.Status() != quantity.Certified {
		t.Errorf("the law is %v", fine.Status())
	}
	if _, err := Law(t.Context(), m, 0, rat("1e9"), Options{Budget: 1000}); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("a law beyond the budget: %v", err)
	}
	for _, time := range []string{"-1", "1/2"} {
		if _, err := Law(t.Context(), m, 0, rat(time), Options{}); err == nil {
			t.Errorf("the law after %s steps was given", time)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	whole := testkit.Must(Curve(t.Context(), m, rat("20"), Options{}))
	for i, p := range testkit.Must(Curve(chain.WithProgress(ctx, func(string, int, int) { cancel() }), m, rat("20"),
		Options{})) {
		if !holds(p.Distance, whole[i].Distance.Value()) || i > 1 && p.Distance.Lower().Sign() > 0 {
			t.Errorf("cancelled: d(%d) = %v, but it is %v", i, p.Distance, whole[i].Distance)
		}
	}
}
