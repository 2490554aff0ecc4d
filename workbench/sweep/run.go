package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

const (
	// window is how many rows may wait behind a slow one.
	window = 1 << 15
	// saveEvery bounds the finished work that a kill can lose, besides those rows.
	saveEvery = 250 * time.Millisecond
	// After an instance that took so long, a worker lets the next use every core.
	// Small instances are faster on one. No row depends on it.
	slowInstance = 20 * time.Millisecond
)

// A task is an instance on its way from the reader, through a worker, to the writer.
type task struct {
	chosen []choice
	unit   int
	input  parts.Checksum // of the instances up to this one
	row    *row
	done   chan struct{}
}

var errOtherInput = parts.Foreign(errors.New("the output was made from other instances than the input now gives"))

// Run writes the rows of a shard, going on from where the writer was resumed, and
// returns the summary of all that the result holds.
func (s *Sweep) Run(ctx context.Context, w *parts.Writer, shard parts.Shard) (*Summary, error) {
	from, summary := w.Resumed(), s.newSummary()
	if from.State != nil {
		if err := json.Unmarshal(from.State, summary); err != nil {
			return nil, err
		}
	}
	inner, cancel := context.WithCancel(work.WithProgress(ctx, nil))
	defer cancel()
	threads := work.Threads(ctx)
	waiting, ordered := make(chan *task, 64*threads), make(chan *task, window)
	var end parts.Progress
	var readErr error
	go func() {
		defer close(ordered)
		defer close(waiting)
		end, readErr = s.read(inner, from, shard, waiting, ordered)
	}()
	for range threads {
		go s.work(inner, waiting)
	}
	c := &collector{w: w, summary: summary, at: from, saved: from.Units}
	if err := c.collect(ctx, ordered); err != nil {
		return nil, cmp.Or(c.save(), err)
	}
	// Ctrl-C also stops a program that feeds the sweep, whose end must not pass for that of its list.
	if err := cmp.Or(ctx.Err(), readErr); err != nil {
		return nil, cmp.Or(c.save(), err)
	}
	var err error
	if end.State, err = json.Marshal(summary); err != nil {
		return nil, err
	}
	return summary, w.Finish(end)
}

// read sends out the shard's instances that are not yet done. It checks that those
// before them are the ones from which the result was begun.
func (s *Sweep) read(ctx context.Context, from parts.Progress, shard parts.Shard, queues ...chan<- *task) (at parts.Progress, err error) {
	var name []byte
	combine(s.axes, make([]choice, 0, len(s.axes)), func(chosen []choice) bool {
		name = name[:0]
		for _, c := range chosen {
			if c.text == "" {
				err = c.err
				return false
			}
			name = append(append(name, c.text...), 0)
		}
		unit := at.Units
		at.Units, at.Input = unit+1, at.Input.Add(name)
		if at.Units == from.Units && at.Input != from.Input {
			err = errOtherInput
			return false
		}
		// Instances are dealt round in turn, since their cost tends to grow along a sweep.
		if unit >= from.Units && (shard.Count == 0 || unit%shard.Count == shard.Index-1) {
			t := &task{chosen: slices.Clone(chosen), unit: unit, input: at.Input, done: make(chan struct{})}
			for _, queue := range queues {
				select {
				case queue <- t:
				case <-ctx.Done():
				}
			}
		}
		err = ctx.Err()
		return err == nil
	})
	if err == nil && at.Units < from.Units {
		err = errOtherInput
	}
	return at, err
}

func (s *Sweep) work(ctx context.Context, waiting <-chan *task) {
	alone, lines := work.WithThreads(ctx, 1), newLineWriter()
	own := ctx
	for t := range waiting {
		if ctx.Err() != nil {
			return
		}
		start := time.Now()
		t.row = s.row(own, t, lines)
		t.chosen = nil
		close(t.done)
		if own = alone; time.Since(start) > slowInstance {
			own = ctx
		}
	}
}

// row returns nil for an instance that --where leaves out.
func (s *Sweep) row(ctx context.Context, t *task, lines lineWriter) *row {
	r := &row{point: s.point(t.chosen), unit: t.unit}
	s.answer(ctx, r)
	// Work that the context cuts short returns bounds, which must not become a row.
	if r.fatal = cmp.Or(ctx.Err(), r.fatal); r.left && r.fatal == nil {
		return nil
	}
	if r.instance, r.graph = r.spec.String(), nil; s.JSON {
		r.text = s.json(r)
	} else {
		r.text = s.csv(lines, r)
	}
	return r
}

// A collector writes rows in order, and saves its progress as time passes.
type collector struct {
	w       *parts.Writer
	summary *Summary
	at      parts.Progress
	saved   int // units
}

func (c *collector) collect(ctx context.Context, ordered <-chan *task) error {
	clock := time.NewTimer(saveEvery)
	defer clock.Stop()
	var next *task
	for {
		queue, done := ordered, (<-chan struct{})(nil)
		if next != nil {
			queue, done = nil, next.done
		}
		var err error
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-clock.C:
			// A slow disk is given fewer checkpoints.
			start := time.Now()
			err = c.save()
			clock.Reset(max(saveEvery, 10*time.Since(start)))
			work.Report(ctx, "instances", c.at.Units, 0)
		case next = <-queue:
			if next == nil {
				return nil
			}
		case <-done:
			err, next = c.add(next), nil
		}
		if err != nil {
			return err
		}
	}
}

func (c *collector) add(t *task) error {
	if t.row != nil {
		if t.row.fatal != nil {
			return t.row.fatal
		}
		if err := c.w.Add(t.unit, t.row.text); err != nil {
			return err
		}
	}
	c.summary.add(t.row)
	c.at.Units, c.at.Input = t.unit+1, t.input
	return nil
}

func (c *collector) save() (err error) {
	if c.at.Units == c.saved {
		return nil
	}
	if c.at.State, err = json.Marshal(c.summary); err != nil {
		return err
	}
	c.saved = c.at.Units
	return c.w.Save(c.at)
}
