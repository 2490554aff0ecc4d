package enumerate

import (
	"context"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/work"
)

// The limits of [Matrix.Power].
const (
	maxPowerCost  = 120e9 // in the rough nanoseconds of [Powers.Cost]
	maxPowerBytes = 1 << 30
)

// An Entry is a place in a row where the probability is not 0.
type Entry struct {
	To   int32
	Prob *big.Rat
}

// Entries appends row x to buf in ascending order, with P(x,x) in its place.
func (m *Matrix) Entries(x int, buf []Entry) []Entry {
	start := len(buf)
	first, targets := m.Row(x)
	for i, y := range targets {
		buf = append(buf, Entry{y, m.Moves.At(first + i)})
	}
	if hold := m.Holds.At(x); hold.Sign() > 0 {
		before, _ := slices.BinarySearch(targets, int32(x))
		buf = slices.Insert(buf, start+before, Entry{int32(x), hold})
	}
	return buf
}

// Power returns the rows of Pᵗ, exactly. It refuses work of more than about two
// minutes on one core, and a result of more than 1 GiB.
func (m *Matrix) Power(ctx context.Context, t int) ([][]Entry, error) {
	first, err := m.NewPowers()
	if err != nil {
		return nil, err
	}
	n := float64(m.Len())
	words := first.Bits(float64(t)) / 64
	lowestTerms := n * (10 + 20*words*words)
	if n*(first.Cost(float64(t))+lowestTerms) > maxPowerCost {
		return nil, work.Exceeded(work.Power, 0,
			"the exact power %d of a matrix of %d states is past the limit of about two minutes' work", t, m.Len())
	}
	var size, done atomic.Int64
	rows := make([][]Entry, m.Len())
	steppers := make([]*Powers, work.Threads(ctx))
	err = work.Each(ctx, m.Len(), func(worker, x int) (err error) {
		if steppers[worker] == nil {
			if steppers[worker], err = m.NewPowers(); err != nil {
				return err
			}
		}
		p := steppers[worker]
		p.Start(x)
		for range t {
			if err := p.Step(ctx); err != nil {
				return err
			}
		}
		numerators, denominator := p.Law()
		for y := range numerators {
			if numerators[y].Sign() == 0 {
				continue
			}
			if size.Add(int64(160+denominator.BitLen()/4)) > maxPowerBytes {
				return work.Exceeded(work.Power, 0, "the exact power %d takes more than the limit of 1 GiB", t)
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			rows[x] = append(rows[x], Entry{int32(y), new(big.Rat).SetFrac(&numerators[y], denominator)})
		}
		work.Report(ctx, "rows of the power", int(done.Add(1)), m.Len())
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}
