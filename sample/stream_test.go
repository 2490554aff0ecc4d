package sample_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/sample"
)

// TestSeededOutputIsOneSequence fails if threads or parts change the samples, or if a change gives users
// who fix their steps other samples for their seeds. What the planner chooses is free to change.
func TestSeededOutputIsOneSequence(t *testing.T) {
	for _, test := range []struct {
		spec string
		opts sample.Options
		want uint32 // 0 where the planner chooses
	}{
		{"jerrum-sinclair --graph grid:3x3 --fugacity 2", sample.Options{}, 0},
		{"insert-delete --graph grid:3x15", sample.Options{}, 0},
		{"switch --degrees 2^6", sample.Options{Method: sample.Chain}, 0},
		{"ising --graph cycle:20 --interaction 1.1", sample.Options{Method: sample.Chain}, 0},
		{"switch --degrees 3^20", sample.Options{Method: sample.Chain}, 0},
		{"insert-delete --graph regular:90,3,1 --fugacity 1/2", sample.Options{}, 0},
		{"matching-block --graph torus:4x4 --block 2", sample.Options{Steps: 3}, 0x5bf5bb47},
		{"curveball --rows 2^6 --cols 3^4", sample.Options{Steps: 2, Restart: 7}, 0xbaa5c3c9},
	} {
		c, all := parse(t, test.spec), sample.Span{End: 2500}
		test.opts.Seed = 7
		for threads, parts := range map[int]int{1: 1, 3: 1, 2: 4} {
			ctx, sum := chain.WithThreads(t.Context(), threads), crc32.NewIEEE()
			s := testkit.Must(sample.New(ctx, c, test.opts))
			for i := range parts {
				testkit.Must(s.Each(ctx, all.Part(i, parts), func(i int, state chain.State) error {
					_, err := fmt.Fprintln(sum, i, chain.Spell(c.Space(), state))
					return err
				}))
			}
			test.want = cmp.Or(test.want, sum.Sum32())
			if sum.Sum32() != test.want {
				t.Errorf("%s, on %d threads in %d parts: the checksum is %#x, not %#x", test.spec, threads, parts, sum.Sum32(), test.want)
			}
		}
	}
}

func TestGivenStepsAreJustThose(t *testing.T) {
	c, from := parse(t, "walk --graph cycle:10"), chain.State{{Value: 5}}
	for _, restart := range []int{0, 3} {
		_, states := draw(t, c, sample.Options{Steps: 1, From: &from, Restart: restart}, 5000)
		last := from
		for i, s := range states {
			if restart > 0 && i%restart == 0 {
				last = from
			}
			if step := (s.At(0) - last.At(0) + 10) % 10; step != 1 && step != 9 {
				t.Fatalf("sample %d went from %v to %v", i, last, s)
			}
			last = s
		}
	}
}

func TestSummary(t *testing.T) {
	// Two states that are left with probability p have autocorrelations (1−2p)^t.
	const n, p = 4000, 0.1
	s := testkit.Must(sample.New(t.Context(), parse(t, "matrix --matrix '[0.9 0.1; 0.1 0.9]'"), sample.Options{Steps: 1}))
	summary := testkit.Must(s.Each(t.Context(), sample.Span{End: n}, func(int, chain.State) error { return nil }))
	a, ok := summary.Agreement()
	if want := n * p / (1 - p); !ok || math.Abs(a.ESS/want-1) > 0.3 || a.RHat > 1.02 {
		t.Errorf("got %+v, want an effective size near %.0f", a, want)
	}
	if summary.Steps != n || math.Abs(summary.Acceptance()-p) > 0.02 || len(summary.Traces[0].Values) != n {
		t.Errorf("%d steps, acceptance %v", summary.Steps, summary.Acceptance())
	}
	drift := sample.Summary{Samples: 100, Traces: []sample.Trace{{Values: slices.Concat(slices.Repeat([]float64{0, 1}, 25), slices.Repeat([]float64{5, 6}, 25))}}}
	if a, _ := drift.Agreement(); a.RHat < 2 || a.ESS > 10 {
		t.Errorf("a run that jumps half-way has %+v", a)
	}
}

func TestAStreamStopsAtAnError(t *testing.T) {
	s, endless := testkit.Must(sample.New(t.Context(), parse(t, "walk --graph cycle:5"), sample.Options{})), sample.Span{End: 1 << 50}
	failAt := func(i int) error {
		if i == 3000 {
			return io.ErrShortWrite
		}
		return nil
	}
	if summary, err := s.Each(t.Context(), endless, func(i int, _ chain.State) error { return failAt(i) }); !errors.Is(err, io.ErrShortWrite) || summary.Samples != 3000 {
		t.Errorf("%d samples, then %v", summary.Samples, err)
	}
	_, err := sample.Map(t.Context(), s, endless, func(i int, _ chain.State) (int, error) { return i, failAt(i) }, func(int, int) error { return nil })
	if !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("a failed conversion gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := s.Each(ctx, endless, func(int, chain.State) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, spec := range []string{"switch --degrees 4^10000", "jerrum-sinclair --graph torus:100x100", "jerrum-sinclair --graph grid:3x3"} {
		c := parse(b, spec)
		b.Run(spec, func(b *testing.B) {
			for b.Loop() {
				testkit.Must(sample.New(b.Context(), c, sample.Options{}))
			}
		})
	}
}

func BenchmarkGivenSteps(b *testing.B) {
	s := testkit.Must(sample.New(b.Context(), parse(b, "switch --degrees 4^100000"), sample.Options{Steps: b.N}))
	b.ResetTimer()
	testkit.Must(s.Each(b.Context(), sample.Span{End: 1}, func(int, chain.State) error { return nil }))
}
