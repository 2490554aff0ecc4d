package enumerate

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Build returns the exact transition matrix of a chain, computed on all cores.
// It costs one replay of the rule for every state, site and fall of the dice,
// unless the chain is [chain.Tabulated].
// It is an error for a step to leave the states that the chain lists.
func Build(ctx context.Context, c chain.Chain, opts Options) (*Matrix, error) {
	plain, hold := chain.Plain(c)
	listing, err := List(ctx, plain, opts)
	if err != nil {
		return nil, err
	}
	m := &Matrix{Chain: plain, states: listing.states, later: new(later)}
	maxTransitions := transitionsPerState * opts.room()
	index := func() error {
		if twin := m.states.index(); twin >= 0 {
			return fmt.Errorf("the state %s is listed twice", m.Spell(twin))
		}
		return nil
	}
	table := tableOf(plain)
	rows := func() (err error) {
		if table != nil {
			err = m.copyRows(ctx, table, maxTransitions)
		} else {
			err = m.fillRows(ctx, maxTransitions)
		}
		if err != nil {
			return err
		}
		return m.findStructure(ctx, listing.Weights)
	}
	parts := []func() error{index, rows}
	threads := 1
	if table != nil { // whose rows need no index, and take one thread
		threads = work.Threads(ctx)
	}
	err = work.Each(work.WithThreads(ctx, threads), len(parts), func(_, part int) error { return parts[part]() })
	if err != nil {
		return nil, err
	}
	return m.Held(hold)
}

// findStructure finds the classes, and whether the chain is reversible.
func (m *Matrix) findStructure(ctx context.Context, stated Fractions) error {
	if stated.Len() > 0 {
		m.Total = stated.Sum()
	}
	m.findBalance(ctx, stated)
	if err := ctx.Err(); err != nil {
		return err
	}
	if m.Reversible && slices.Max(m.Holds.Floats) > 0 && m.plainlyConnected() {
		m.Classes = []Class{{Size: m.Len(), Closed: true, Period: 1}}
		m.ClassOf = make([]int32, m.Len())
	} else {
		m.findClasses()
	}
	return nil
}

// The rows are made in waves of blocks: the workers fill a wave, and its blocks
// are then appended in order. So the matrix is never held twice.
const (
	maxBlockRows    = 512
	blocksPerWorker = 16
	sampledRows     = 256
)

// sitesPerTransition limits the replays of a rule that seldom moves, beside the transitions.
const sitesPerTransition = 32

// A chain with one state can only stay. Its rule is replayed to catch mistakes, up to so many sites.
const checkedSites = 1 << 20

// fillRows computes the rows by replaying the rule.
func (m *Matrix) fillRows(ctx context.Context, maxTransitions int) error {
	n := m.states.len()
	rows, cols := m.Chain.Sites()
	replays := float64(n) * float64(rows) * float64(cols)
	if n == 1 && replays > checkedSites {
		m.Offsets = []int{0, 0}
		m.Holds = NewFractions([]*big.Rat{big.NewRat(1, 1)})
		return nil
	}
	if replays > sitesPerTransition*float64(maxTransitions) {
		return work.Exceeded(work.States, 0,
			"a step begins with one of %d×%d choices, too many to try from every state", rows, cols)
	}
	makers := make([]*rowMaker, work.Threads(ctx))
	fill := func(worker int, b *block, lo, hi int) error {
		if makers[worker] == nil {
			makers[worker] = newRowMaker(m.Chain, m.states)
		}
		return makers[worker].fill(ctx, b, lo, hi)
	}
	var wave []block
	if len(makers) == 1 && n <= maxBlockRows {
		// A sweep builds many small matrices, and growing slices would take a tenth of its time.
		room := n * min(n-1, rows*cols, transitionsPerState)
		wave = []block{{
			ends: make([]int, 0, n), holds: make([]fraction.Code, 0, n),
			targets: make([]int32, 0, room), moves: make([]fraction.Code, 0, room),
		}}
	} else {
		wave = make([]block, blocksPerWorker*len(makers))
	}
	expected, err := expectTransitions(n, maxTransitions, func(x int) (int, error) {
		err := fill(0, &wave[0], x, x+1)
		return len(wave[0].targets), err
	})
	if err != nil {
		return err
	}
	if expected > maxTransitions {
		return tooManyTransitions(maxTransitions)
	}
	// Room that is never written to costs no memory, and a second copy would.
	room := expected + expected/4
	m.Offsets = make([]int, 1, n+1)
	m.Targets = make([]int32, 0, room)
	moves := coder{Fractions: Fractions{Narrow: make([]uint8, 0, room)}}
	holds := coder{Fractions: Fractions{Narrow: make([]uint8, 0, n)}}

	size := min(max(n/len(wave), 32), maxBlockRows)
	for lo := 0; lo < n; lo += size * len(wave) {
		blocks := wave[:min(len(wave), (n-lo+size-1)/size)]
		err := work.Each(ctx, len(blocks), func(worker, i int) error {
			return fill(worker, &blocks[i], lo+i*size, min(n, lo+(i+1)*size))
		})
		if err != nil {
			return err
		}
		for _, b := range blocks {
			for _, end := range b.ends {
				m.Offsets = append(m.Offsets, len(m.Targets)+end)
			}
			m.Targets = append(m.Targets, b.targets...)
			moves.append(b.pool, b.moves...)
			holds.append(b.pool, b.holds...)
		}
		if len(m.Targets) > maxTransitions {
			return tooManyTransitions(maxTransitions)
		}
		work.Report(ctx, "building the matrix", m.Len(), n)
	}
	m.Moves, m.Holds = moves.Fractions, holds.Fractions
	return nil
}

// expectTransitions estimates the size of a large matrix from a few of its rows.
// It stops once the estimate is past the limit, since a single row may be long.
func expectTransitions(n, limit int, rowLength func(x int) (int, error)) (int, error) {
	if n < 16*sampledRows {
		return 0, nil
	}
	total := 0
	for i := range sampledRows {
		// A large prime scatters the rows, where a stride could fall in step with the listing.
		length, err := rowLength((i + 1) * 2654435761 % n)
		if err != nil {
			return 0, err
		}
		total += length
		if total*n/sampledRows > limit {
			break
		}
	}
	return total * n / sampledRows, nil
}

func tooManyTransitions(limit int) error {
	return work.Exceeded(work.States, 0, "the chain has more than about %d transitions", limit)
}
