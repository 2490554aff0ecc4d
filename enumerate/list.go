package enumerate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/work"
)

// DefaultMaxStates is the most states that are listed unless [Options] say otherwise.
const DefaultMaxStates = 5_000_000

// For each state of the default limit, or of a higher one, a chain may have this
// many words of packed states and this many transitions.
const (
	wordsPerState       = 4
	transitionsPerState = 64
)

// Options limit the size of a chain. Past a limit, the error matches [chain.ErrLimit].
type Options struct {
	MaxStates int // 0 means DefaultMaxStates
}

func (o Options) maxStates() int { return min(cmp.Or(o.MaxStates, DefaultMaxStates), math.MaxInt32-1) }

// room is the number of states by which the limits on memory are set.
func (o Options) room() int { return max(o.maxStates(), DefaultMaxStates) }

// A Listing holds a chain's states in order, without its transitions.
type Listing struct {
	// Weights has each state's stated weight. It is empty unless the chain is [chain.Weighted].
	Weights Fractions

	states *stateTable
}

// Len returns the number of states.
func (l *Listing) Len() int { return l.states.len() }

// State returns state x, in buf's storage if there is room.
func (l *Listing) State(x int, buf chain.State) chain.State { return l.states.unpack(x, buf) }

// List lists the states of a chain.
func List(ctx context.Context, c chain.Chain, opts Options) (*Listing, error) {
	t := newStateTable(c.Space())
	most := min(opts.maxStates(), wordsPerState*opts.room()/t.width)
	weights := newWeigher(c)
	var failure error
	var chunks [][]uint64
	n := 0
	err := c.List(ctx, func(s chain.State) bool {
		if n == most {
			failure = tooManyStates(most, opts.maxStates(), t.width)
			return false
		}
		if len(t.words)+t.width > max(cap(t.words), chunkWords) {
			chunks = append(chunks, t.words)
			t.words = make([]uint64, 0, max(chunkWords, t.width))
		}
		t.words = append(t.words, make([]uint64, t.width)...)
		if !t.add(t.words[len(t.words)-t.width:], s) {
			failure = fmt.Errorf("state %d of the listing does not fit the chain's space", n)
			return false
		}
		failure = weights.add(s)
		n++
		if n*t.width%4096 < t.width && failure == nil {
			work.Report(ctx, "listing states", n, 0)
			failure = ctx.Err()
		}
		return failure == nil
	})
	if err := cmp.Or(failure, err); err != nil {
		return nil, err
	}
	if n == 0 {
		return nil, chain.Undefinedf("the chain has no states")
	}
	if chunks != nil {
		t.words = slices.Concat(append(chunks, t.words)...)
	}
	return &Listing{Weights: weights.coder.Fractions, states: t}, nil
}

// A long listing is kept in chunks of so many words until it ends. One slice that grew
// would leave behind several times its size, which a refusal would pay for in vain.
const chunkWords = 1 << 16

func tooManyStates(listed, limit, width int) error {
	if listed == limit {
		return work.Exceeded(work.States, float64(limit), "the chain has more than %d states", limit)
	}
	return work.Exceeded(work.States, float64(listed),
		"the chain has more than %d states of %d bytes each, which is too much to hold", listed, 8*width)
}

// A weigher collects the stated weights, reading each distinct pointer once.
type weigher struct {
	chain chain.Weighted // nil if none are stated
	coder coder
	pool  *fraction.Pool
	seen  map[*big.Rat]fraction.Code

	last     *big.Rat
	lastCode fraction.Code
}

func newWeigher(c chain.Chain) *weigher {
	weighted, _ := chain.As[chain.Weighted](c)
	return &weigher{chain: weighted, pool: fraction.NewPool(), seen: map[*big.Rat]fraction.Code{}}
}

func (w *weigher) add(s chain.State) error {
	if w.chain == nil {
		return nil
	}
	weight := w.chain.Weight(s)
	code, ok := w.lastCode, weight == w.last
	if !ok {
		code, ok = w.seen[weight]
	}
	if !ok {
		if weight.Sign() <= 0 {
			return fmt.Errorf("a state has the weight %s, which is not positive", weight.RatString())
		}
		if len(w.seen) > 1<<16 {
			clear(w.seen)
		}
		code = w.pool.Intern(weight)
		w.seen[weight] = code
	}
	w.last, w.lastCode = weight, code
	w.coder.append(w.pool, code)
	return nil
}
