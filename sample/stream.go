package sample

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A Summary describes the samples that were handed out.
type Summary struct {
	Samples      int
	Steps, Moves int     // the steps taken for them, and those that changed the state
	Traces       []Trace // of the first few thousand, if there are at least 16
}

// A Trace is the value of one observable at each sample in turn.
type Trace struct {
	Name   string
	Values []float64
}

// MinTraced is the fewest samples that have traces, and maxTraced the most that are in them.
const MinTraced, maxTraced = 16, 4096

// Acceptance returns the share of the steps that changed the state, or 0 if there were none.
func (s Summary) Acceptance() float64 { return float64(s.Moves) / float64(max(1, s.Steps)) }

// Agreement judges the traces, as two runs, with the effective size scaled up to all the
// samples. It reports false if there are none, or if no observable varied.
func (s Summary) Agreement() (Agreement, bool) {
	worst := Agreement{ESS: float64(s.Samples)}
	varied := false
	for _, trace := range s.Traces {
		half := len(trace.Values) / 2
		if half < MinTraced/2 {
			break
		}
		if a, ok := Judge([][]float64{trace.Values[:half], trace.Values[half : 2*half]}); ok {
			worst.RHat = max(worst.RHat, a.RHat)
			worst.ESS = min(worst.ESS, a.ESS*float64(s.Samples)/float64(2*half))
			varied = true
		}
	}
	return worst, varied
}

// Each calls emit with the samples of a span in order, on the caller's goroutine.
// It may keep the states.
func (s *Sampler) Each(ctx context.Context, span Span, emit func(i int, state chain.State) error) (Summary, error) {
	clone := func(_ int, state chain.State) (chain.State, error) { return slices.Clone(state), nil }
	return Map(ctx, s, span, clone, emit)
}

// A batch is some samples of one block, on their way to the caller.
type batch[T any] struct {
	items        []T
	values       []float64 // for each item that is traced, one for each observable
	steps, moves int
}

// batchLength returns the samples of a batch, which is soon made and takes little memory.
func (s *Sampler) batchLength() int {
	return max(1, min(maxBatch, blockEntries/s.size, blockSteps/s.cost))
}

// waitingEntries bounds how far a long block gets ahead of its turn.
const waitingEntries = 1 << 18

// A job is the part of a block that lies in the span.
type job[T any] struct {
	span    Span
	batches chan batch[T]
}

// Map is [Sampler.Each] with each state converted first, by whichever goroutine drew
// it. The state is valid only during that call. Memory does not grow with the span.
// After an error the summary counts the samples that were emitted.
func Map[T any](ctx context.Context, s *Sampler, span Span,
	convert func(i int, state chain.State) (T, error), emit func(i int, item T) error,
) (Summary, error) {
	var summary Summary
	if span.First < 0 || span.Len() < 0 {
		return summary, errors.New("the span of samples is not in order")
	}
	var watched []chain.Observable
	if span.Len() >= MinTraced {
		watched = s.observables()
	}
	for _, o := range watched {
		summary.Traces = append(summary.Traces, Trace{Name: o.Name})
	}
	inner, stop := context.WithCancel(ctx)
	defer stop()
	group, inner := errgroup.WithContext(inner)
	// A job enters the queue, whose length bounds the memory, before any worker has it.
	jobs := make(chan job[T])
	queue := make(chan job[T], 2*work.Threads(ctx))
	group.Go(func() error {
		defer close(jobs)
		defer close(queue)
		for first := span.First; first < span.End; {
			n := min(span.End-first, s.length-first%s.length)
			j := job[T]{Span{first, first + n}, make(chan batch[T], 1+min(n, waitingEntries/s.size)/s.batchLength())}
			first = j.span.End
			if !send(inner, queue, j) || !send(inner, jobs, j) {
				close(j.batches)
				return inner.Err()
			}
		}
		return nil
	})
	for range work.Threads(ctx) {
		group.Go(func() error {
			w := worker[T]{Sampler: s, convert: convert, watched: watched, traced: span.First + maxTraced}
			for j := range jobs {
				err := w.do(inner, j)
				close(j.batches)
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	failure := drain(ctx, queue, span, &summary, emit)
	if failure != nil && !errors.Is(failure, errCutShort) {
		stop()
		_ = group.Wait() // they end because of stop
		return summary, failure
	}
	return summary, group.Wait()
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

// errCutShort says that a worker gave up a job, and has the reason.
var errCutShort = errors.New("a block was cut short")

func drain[T any](ctx context.Context, queue <-chan job[T], span Span, summary *Summary, emit func(int, T) error,
) error {
	for j := range queue {
		for b := range j.batches {
			summary.Steps += b.steps
			summary.Moves += b.moves
			for k, value := range b.values {
				trace := &summary.Traces[k%len(summary.Traces)]
				trace.Values = append(trace.Values, value)
			}
			for _, item := range b.items {
				if err := emit(span.First+summary.Samples, item); err != nil {
					return err
				}
				summary.Samples++
			}
			work.Report(ctx, "sampling", summary.Samples, span.Len())
		}
		if span.First+summary.Samples < j.span.End {
			return errCutShort
		}
	}
	return nil
}

// A worker draws one block after another, in the same storage.
type worker[T any] struct {
	*Sampler
	convert func(int, chain.State) (T, error)
	watched []chain.Observable
	traced  int // the first sample that is not

	run   runner
	draw  chain.Draw
	dice  *chain.Dice
	state chain.State
}

// begin sets out on a block.
func (w *worker[T]) begin(ctx context.Context, block int) error {
	rng := generator(w.seed, forBlock, block)
	if w.source == nil {
		w.run.restart(w.chain, w.starts[block%len(w.starts)], rng)
		return w.run.advance(ctx, w.settle, false)
	}
	w.dice = chain.NewDice(rng)
	if w.draw == nil {
		w.draw = w.source.NewDraw()
	}
	return ctx.Err()
}

// next moves on by one sample, and sets the state if it is wanted.
func (w *worker[T]) next(ctx context.Context, wanted bool) (err error) {
	if w.source != nil {
		w.state, err = w.draw(ctx, w.dice, w.state)
		return err
	}
	err = w.run.advance(ctx, w.Steps, w.jitter)
	if wanted {
		w.state = w.run.Walker().State(w.state)
	}
	return err
}

func (w *worker[T]) do(ctx context.Context, j job[T]) error {
	if err := w.begin(ctx, j.span.First/w.length); err != nil {
		return err
	}
	var b batch[T]
	for i := j.span.First - j.span.First%w.length; i < j.span.End; i++ {
		if err := w.next(ctx, i >= j.span.First); err != nil {
			return err
		}
		if i < j.span.First {
			continue
		}
		item, err := w.convert(i, w.state)
		if err != nil {
			return err
		}
		b.items = append(b.items, item)
		for k := 0; k < len(w.watched) && i < w.traced; k++ {
			b.values = append(b.values, w.watched[k].Of(w.state))
		}
		if w.source == nil {
			b.steps += w.run.Steps
			b.moves += w.run.Moves
			w.run.Steps = 0
			w.run.Moves = 0
		}
		if i+1 == j.span.End || len(b.items) == w.batchLength() {
			if !send(ctx, j.batches, b) {
				return ctx.Err()
			}
			b = batch[T]{}
		}
	}
	return nil
}
