package mixing

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

func TestNarrowedIntervalsHoldTheTime(t *testing.T) {
	r, raised := rand.New(rand.NewPCG(5, 5)), 0
	for trial := range 120 {
		m := randomChain(r, 2+r.IntN(5), true)
		if whyNoLimit(m, true) != "" {
			continue
		}
		opts := Options{
			Epsilon: rat([]string{"1/4", "1/1000", "1/2", "9/10", "1/50"}[trial%5]), Continuous: trial%3 == 0,
		}
		if trial%4 == 0 {
			opts.From = []int{r.IntN(m.Len())}
		}
		ends := testkit.Must(testkit.Must(spectrum.Extremes(t.Context(), m)).Certify(t.Context()))
		gap := ends.AbsoluteGap()
		if opts.Continuous {
			gap = ends.Gap()
		}
		unknown := Result{Time: quantity.Between(quantity.Certified, new(big.Rat), nil), Ended: work.ErrBudget}
		got, want := unknown.Narrowed(m, gap, opts).Time, testkit.Must(Time(t.Context(), m, opts)).Time
		if got.Upper() == nil || quantity.Equal(got, want) == quantity.False {
			t.Fatalf("trial %d: %v does not hold %v", trial, got, want)
		}
		raised += got.Lower().Sign()
	}
	if raised < 20 {
		t.Errorf("only %d lower ends were raised", raised)
	}
}

func TestLikelyStartsPassTheirBoundsToTheirOrbits(t *testing.T) {
	m := local(hardcore.JerrumSinclair, "grid:3x3", "3")
	p, want := testProblem(m, Options{}), testkit.Must(Time(t.Context(), m, Options{}))
	scouts := p.boundLikelyStarts(t.Context())
	starts, standIn := p.representatives(t.Context())
	bounds := p.initialBounds(t.Context(), starts, false)
	bounds.merge(scouts, standIn)
	if got := bounds.lo[bounds.slowest]; got.Cmp(one) <= 0 || got.Cmp(scouts.lo[scouts.slowest]) != 0 {
		t.Errorf("the lower bound is %v", got)
	}
	if err := p.decide(t.Context(), bounds); err != nil || bounds.worstStart(true) != want.Start {
		t.Errorf("the worst start is %d (%v), want %d", bounds.worstStart(true), err, want.Start)
	}
	wantExact(t, "after scouts", p.mixingTimeWithin(bounds.lo[bounds.slowest], bounds.upperBound()), want.Time)
}
