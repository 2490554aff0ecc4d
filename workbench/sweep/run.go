package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

const (
	// maxWaitingRows is how many rows may wait behind a slow one.
	maxWaitingRows = 1 << 15
	// queuedPerWorker is how many instances are read ahead for each worker.
	queuedPerWorker = 64
	// saveEvery bounds the finished work that a kill can lose, besides the rows that wait.
	saveEvery = 250 * time.Millisecond
	// After an instance that took so long, a worker lets the next use every core.
	// Small instances are faster on one. No row depends on it.
	slowInstance = 20 * time.Millisecond
)

// Run computes the rows on all cores, and returns their summary. It calls visit, unless
// that is nil, with each row in order and on the caller's goroutine. An instance that
// [Options].Where leaves out has no row.
//
// An instance that fails gets a row with a [Trouble], and the sweep goes on. It stops,
// with the error, if visit returns one, if ctx ends, or if the instances cannot be read.
func (s *Sweep) Run(ctx context.Context, visit func(*Row) error) (*Summary, error) {
	summary := s.newSummary()
	p := pipeline{Sweep: s, save: func() error { return nil }}
	p.accept = func(t *task) error {
		summary.add(t.row)
		if visit == nil || t.row.leftOut {
			return nil
		}
		return visit(t.row)
	}
	if _, err := p.run(ctx); err != nil {
		return nil, err
	}
	return summary, nil
}

// A task is an instance on its way from the reader, through a worker, to the collector.
type task struct {
	chosen []choice
	index  int
	input  parts.Checksum // of the instances up to this one
	row    *Row
	done   chan struct{} // closed once row is set
}

// A pipeline is one run of a sweep. A reader sends each task both to the workers and
// to a collector, which waits for the tasks in the order in which they were read.
type pipeline struct {
	*Sweep
	from  parts.Progress // the instances before it are done already
	shard parts.Shard
	// newSpeller, if set, gives each worker a function that spells a row as a line.
	newSpeller func() func(*Row) []byte
	// The collector calls accept with each finished task, and save as time passes.
	accept func(*task) error
	save   func() error
}

var errOtherInput = parts.Foreign(errors.New("the output was made from other instances than the input now gives"))

// run takes every instance through the pipeline, and returns the progress at the end.
func (p *pipeline) run(ctx context.Context) (parts.Progress, error) {
	inner, cancel := context.WithCancel(work.WithProgress(ctx, nil))
	defer cancel()
	threads := work.Threads(ctx)
	waiting := make(chan *task, queuedPerWorker*threads)
	ordered := make(chan *task, maxWaitingRows)
	var end parts.Progress
	var readErr error
	go func() {
		defer close(ordered)
		defer close(waiting)
		end, readErr = p.read(inner, waiting, ordered)
	}()
	for range threads {
		go p.answerTasks(inner, waiting)
	}
	if err := p.collect(ctx, ordered); err != nil {
		return parts.Progress{}, err
	}
	// Ctrl-C also stops a program that feeds the sweep, whose end must not pass for that of its list.
	return end, cmp.Or(ctx.Err(), readErr)
}

// read sends out the shard's instances that are not yet done. It checks that those
// before them are the ones from which the result was begun.
func (p *pipeline) read(ctx context.Context, queues ...chan<- *task) (at parts.Progress, err error) {
	var name []byte
	combine(p.axes, make([]choice, 0, len(p.axes)), func(chosen []choice) bool {
		name = name[:0]
		for _, c := range chosen {
			if c.endsInput() {
				err = c.err
				return false
			}
			name = append(append(name, c.text...), 0)
		}
		index := at.Units
		at.Units++
		at.Input = at.Input.Add(name)
		if at.Units == p.from.Units && at.Input != p.from.Input {
			err = errOtherInput
			return false
		}
		if index >= p.from.Units && p.inShard(index) {
			t := &task{chosen: slices.Clone(chosen), index: index, input: at.Input, done: make(chan struct{})}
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
	if err == nil && at.Units < p.from.Units {
		err = errOtherInput
	}
	return at, err
}

// inShard reports whether an instance is this run's. Instances are dealt round in
// turn, since their cost tends to grow along a sweep.
func (p *pipeline) inShard(index int) bool {
	return p.shard.Count == 0 || index%p.shard.Count == p.shard.Index-1
}

// answerTasks answers tasks until there are no more.
func (p *pipeline) answerTasks(ctx context.Context, waiting <-chan *task) {
	var spell func(*Row) []byte
	if p.newSpeller != nil {
		spell = p.newSpeller()
	}
	oneCore := work.WithThreads(ctx, 1)
	instanceCtx := ctx // which says how many threads the next instance may use
	for t := range waiting {
		if ctx.Err() != nil {
			return
		}
		start := time.Now()
		r := p.answer(instanceCtx, p.combination(t.chosen), t.index)
		// Work that the context cuts short returns bounds, which must not become a row.
		r.fatal = cmp.Or(ctx.Err(), r.fatal)
		if spell != nil && !r.leftOut {
			r.line = spell(r)
		}
		t.row = r
		t.chosen = nil // it may hold a large graph
		close(t.done)
		instanceCtx = oneCore
		if time.Since(start) > slowInstance {
			instanceCtx = ctx
		}
	}
}

// collect accepts the tasks in order as they finish, and saves as time passes.
func (p *pipeline) collect(ctx context.Context, ordered <-chan *task) error {
	timer := time.NewTimer(saveEvery)
	defer timer.Stop()
	done := p.from.Units
	var next *task
	for {
		// It waits for a task if it has none, and otherwise for that task's row.
		queue := ordered
		var finished <-chan struct{}
		if next != nil {
			queue, finished = nil, next.done
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
			start := time.Now()
			if err := p.save(); err != nil {
				return err
			}
			timer.Reset(max(saveEvery, 10*time.Since(start))) // a slow disk is given fewer checkpoints
			work.Report(ctx, "instances", done, 0)
		case next = <-queue:
			if next == nil {
				return nil
			}
		case <-finished:
			if next.row.fatal != nil {
				return next.row.fatal
			}
			if err := p.accept(next); err != nil {
				return err
			}
			done = next.index + 1
			next = nil
		}
	}
}
