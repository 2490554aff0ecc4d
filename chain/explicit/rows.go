package explicit

import (
	"context"
	"math/big"
	"math/rand/v2"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
)

// rows is a chain that steps from x to one of the targets in its row.
type rows struct {
	space   *space.Named
	offsets []int
	targets []int32
	weights []*big.Rat                 // beside the targets, if they were given so
	compile func(x int) *chain.Weights // the law on the targets of x; nil if each row's are equally likely
	laws    []atomic.Pointer[chain.Weights]
}

func (r *rows) len() int { return len(r.offsets) - 1 }

func (r *rows) row(x int) []int32 { return r.targets[r.offsets[x]:r.offsets[x+1]] }

// setLaws says how to compile the law of a row.
func (r *rows) setLaws(compile func(x int) *chain.Weights) {
	r.compile = compile
	r.laws = make([]atomic.Pointer[chain.Weights], r.len())
}

// weigh makes each step's probability proportional to the weight beside its target.
func (r *rows) weigh(weights []*big.Rat, compile func([]*big.Rat) *chain.Weights) {
	r.weights = weights
	r.setLaws(func(x int) *chain.Weights { return compile(weights[r.offsets[x]:r.offsets[x+1]]) })
}

// law compiles a row when it is first needed, since a run on a large instance may
// never reach most of them.
func (r *rows) law(x int) *chain.Weights {
	law := r.laws[x].Load()
	if law == nil {
		law = r.compile(x)
		r.laws[x].Store(law)
	}
	return law
}

// Space implements [chain.Chain].
func (r *rows) Space() chain.Space { return r.space }

// List implements [chain.Chain].
func (r *rows) List(_ context.Context, yield func(chain.State) bool) error {
	var s chain.State
	for x := range r.len() {
		s = r.space.State(x, s)
		if !yield(s) {
			break
		}
	}
	return nil
}

// Sites implements [chain.Chain].
func (*rows) Sites() (rows, cols int) { return 1, 1 }

// NewWalker implements [chain.Chain].
func (r *rows) NewWalker() chain.Walker { return &walker{rows: r} }

// Check implements [chain.Starter]. Whatever the space can spell is a state.
func (*rows) Check(chain.State) error { return nil }

// farthest returns the state that a breadth-first search from x reaches last, or
// the last state that it does not reach.
func (r *rows) farthest(x int) int {
	seen := make([]bool, r.len())
	queue := []int32{int32(x)}
	seen[x] = true
	for i := 0; i < len(queue); i++ {
		for _, y := range r.row(int(queue[i])) {
			if !seen[y] {
				seen[y] = true
				queue = append(queue, y)
			}
		}
	}
	for y := len(seen) - 1; y >= 0; y-- {
		if !seen[y] {
			return y
		}
	}
	return int(queue[len(queue)-1])
}

// Start implements [chain.Starter]. The starts are the first state, the one
// farthest from it, and then random states and those farthest from random states.
func (r *rows) Start(_ context.Context, k int, rng *rand.Rand) (chain.State, error) {
	x := 0
	if k > 1 {
		x = rng.IntN(r.len())
	}
	if k%2 == 1 {
		x = r.farthest(x)
	}
	return r.space.State(x, nil), nil
}

type walker struct {
	_    cpu.CacheLinePad
	rows *rows
	at   int
	_    cpu.CacheLinePad
}

func (w *walker) Load(s chain.State) { w.at = s.At(0) }

func (w *walker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	row := w.rows.row(w.at)
	var next int
	if w.rows.compile == nil {
		next = int(row[dice.Pick(len(row))])
	} else {
		next = int(row[dice.Choose(w.rows.law(w.at))])
	}
	if next == w.at {
		return move
	}
	return append(move, chain.Entry{Value: next - w.at})
}

func (w *walker) Apply(move chain.Move) {
	for _, change := range move {
		w.at += change.Value
	}
}

func (w *walker) State(buf chain.State) chain.State { return w.rows.space.State(w.at, buf) }
