package main

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/oddwalk/oddwalk/internal/reference"
)

// number is a quantity as a user's script reads it.
type number struct {
	Value        float64
	Status       string
	Exact        string
	Lower, Upper float64
}

type referenceResult struct {
	States, Transitions int
	Irreducible         bool
	Period              *int
	Reversible          bool
	SecondLargest       *number `json:"second_largest"`
	Smallest            *number
	Gap                 *number
	AbsoluteGap         *number `json:"absolute_gap"`
	MixingTime          *number `json:"mixing_time"`
	Conductance         *number
	Congestion          *number
	OddWalkCongestion   *number `json:"odd_walk_congestion"`
	Contraction         *number
}

func TestReferenceCases(t *testing.T) {
	for _, c := range reference.Cases() {
		t.Run(c.Args, func(t *testing.T) {
			t.Parallel()
			run := func(command, options string) referenceResult {
				return oddwalkJSON[referenceResult](t, fmt.Sprint(command, " ", c.Args, " ", options))
			}
			got := run("spectrum", "")
			if got.States != c.States || !got.Reversible || differs(got.Transitions, c.Transitions) ||
				differs(got.Irreducible, c.Irreducible) || got.Period != nil && differs(*got.Period, c.Period) {
				t.Errorf("structure %+v", got)
			}
			near(t, "second_largest", got.SecondLargest, c.SecondLargest, false)
			near(t, "smallest", got.Smallest, c.Smallest, false)
			near(t, "gap", got.Gap, c.Gap, true)
			near(t, "absolute_gap", got.AbsoluteGap, c.AbsoluteGap, true)
			for epsilon, want := range c.MixingTime {
				if got := run("mixing", "--epsilon "+epsilon).MixingTime; want != nil {
					exactly(t, "mixing_time", got, strconv.Itoa(*want))
				} else if got != nil {
					t.Errorf("mixing_time is %+v, want null", got)
				}
			}
			if c.Conductance != "" {
				exactly(t, "conductance", run("conductance", "--time-limit 0").Conductance, c.Conductance)
			}
			if c.SelfLoopCongestion != "" {
				exactly(t, "odd_walk_congestion", run("odd-walks", "--scheme self-loop").OddWalkCongestion,
					c.SelfLoopCongestion)
			}
			if c.Congestion != "" {
				exactly(t, "congestion", run("paths", "--scheme canonical").Congestion, c.Congestion)
			}
			if c.Contraction != "" {
				exactly(t, "contraction", run("coupling", "--coupling optimal").Contraction, c.Contraction)
			}
		})
	}
}

func differs[T comparable](got T, want *T) bool { return want != nil && got != *want }

// near demands an error of at most 1e-10, in absolute or relative terms, and an
// interval that holds the reference value to its own accuracy.
func near(t *testing.T, name string, got *number, want *float64, relative bool) {
	t.Helper()
	if want == nil {
		return
	}
	scale := 1.0
	if relative {
		scale = *want
	}
	if got == nil || math.Abs(got.Value-*want) > 1e-10*scale || got.Lower > *want+1e-12*scale ||
		got.Upper < *want-1e-12*scale {
		t.Errorf("%s is %+v, want %v", name, got, *want)
	}
}

func exactly(t *testing.T, name string, got *number, want string) {
	t.Helper()
	if got == nil || got.Status != "exact" || got.Exact != want {
		t.Errorf("%s is %+v, want exactly %s", name, got, want)
	}
}
