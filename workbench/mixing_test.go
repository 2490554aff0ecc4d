package workbench

import (
	"context"
	"math/big"
	"testing"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func TestMixingTimesAreRememberedOnlyWhenWhole(t *testing.T) {
	spec := catalog.Spec{Chain: "jerrum-sinclair", Flags: map[string]string{"graph": "grid:2x3", "fugacity": "2"}}
	in, err := catalog.Build(t.Context(), spec, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	a := For(in, Options{})
	if _, err := a.LazyMatrix(t.Context()); err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	cut, err := a.LazyMixing(ended)
	if err != nil || !work.Stopped(cut.Ended) || cut.Time.Status() != quantity.Certified {
		t.Errorf("cut short: %+v, %v", cut, err)
	}
	if cut, err := a.MixingTimes(ended, true); err != nil || cut[0].Status() != quantity.Certified {
		t.Errorf("cut short: %v, %v", cut, err)
	}
	for denominator, want := range map[int64]int{4: 17, 100: 61} {
		at := a.AtEpsilon(big.NewRat(1, denominator))
		got, err := at.Compute(t.Context(), "lazy_mixing_time", "", Quick)
		if err != nil || quantity.Equal(got, quantity.Int(want)) != quantity.True {
			t.Errorf("at ε = 1/%d: %v, %v; want %d", denominator, got, err, want)
		}
		each, err := at.MixingTimes(t.Context(), true)
		if err != nil || quantity.Equal(quantity.Max(each...), got) != quantity.True {
			t.Errorf("at ε = 1/%d the times are %v, %v", denominator, each, err)
		}
	}
}

func TestEigenvaluesNarrowAMixingTimeThatEndsEarly(t *testing.T) {
	a := cubeAnalysis(t, "7", Options{})
	opts := a.MixingOptions()
	opts.Continuous = true
	whole, err := a.MixingWith(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	opts.Budget = 1
	early, err := a.MixingWith(t.Context(), opts)
	lo, hi := early.Time.Bounds()
	truth := whole.Time.Float64()
	if err != nil || early.Ended == nil || lo < truth/4 || lo > truth || hi < truth || hi > 4*truth {
		t.Errorf("got %v (%v) for %v", early.Time, err, whole.Time)
	}
}
