package enumerate

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxOutcomes bounds the ways in which the dice may fall at one site.
const maxOutcomes = 1 << 25

// checkEvery is the number of replays between looks at the context.
const checkEvery = 4096

// An odometer is the fate that takes a step through all its outcomes. Each
// choice that the step makes is a wheel. A replay repeats the choices on the
// wheels, and starts a new wheel for any further choice; then the last wheel
// turns, carrying into those before it.
type odometer struct {
	pool   *fraction.Pool
	dice   *chain.Dice
	wheels []wheel
	depth  int // the wheels that this replay has read
	turns  uint
	laws   map[*chain.Weights][]fraction.Code
}

// A visitor is given an outcome of a step, with its probability. The move is nil if the step was redrawn.
type visitor = func(chain.Move, fraction.Code)

// A wheel is one random choice of a step, set to one of its values.
type wheel struct {
	choice, choices int
	law             []fraction.Code // the probability of each choice, or nil if
	first, others   fraction.Code   // these two say it all
	path            fraction.Code   // the probability of the choices up to this one
}

func newOdometer() *odometer {
	o := &odometer{pool: fraction.NewPool(), wheels: make([]wheel, 0, 8), laws: map[*chain.Weights][]fraction.Code{}}
	o.dice = chain.Fated(o)
	return o
}

func (o *odometer) Pick(n int) int {
	if o.depth == len(o.wheels) {
		each := o.pool.Ratio(1, n)
		o.push(wheel{choices: n, first: each, others: each})
	}
	return o.read()
}

func (o *odometer) Odds(a, b int) bool {
	if o.depth == len(o.wheels) {
		o.push(wheel{choices: 2, first: o.pool.Ratio(a, b), others: o.pool.Ratio(b-a, b)})
	}
	return o.read() == 0
}

func (o *odometer) Choose(w *chain.Weights) int {
	if o.depth == len(o.wheels) {
		law, ok := o.laws[w]
		if !ok {
			if len(o.laws) > 1<<16 { // a rule may make its weights anew at each step
				clear(o.laws)
			}
			law = o.pool.InternAll(w.Probabilities())
			o.laws[w] = law
		}
		o.push(wheel{choices: len(law), law: law})
	}
	return o.read()
}

func (o *odometer) read() int {
	o.depth++
	return o.wheels[o.depth-1].choice
}

func (o *odometer) push(w wheel) {
	w.choice = -1
	o.wheels = append(o.wheels, w)
	o.turnLast()
}

// turnLast moves the last wheel to its next possible choice, if it has one.
func (o *odometer) turnLast() bool {
	last := len(o.wheels) - 1
	w := &o.wheels[last]
	for w.choice++; w.choice < w.choices; w.choice++ {
		p := w.others
		if w.law != nil {
			p = w.law[w.choice]
		} else if w.choice == 0 {
			p = w.first
		}
		if p != fraction.Zero {
			w.path = o.pool.Mul(o.chance(last), p)
			return true
		}
	}
	return false
}

// chance returns the probability of the choices on the first n wheels.
func (o *odometer) chance(n int) fraction.Code {
	if n == 0 {
		return fraction.One
	}
	return o.wheels[n-1].path
}

// replayAll is replay at every site of a grid, but it only counts the idle sites,
// where the step stays with no roll of the dice. On many chains they are nearly all.
func (o *odometer) replayAll(
	ctx context.Context, w chain.Walker, rows, cols int, buf *chain.Move, visit visitor,
) (idle int, err error) {
	o.wheels = o.wheels[:0]
	o.depth = 0
	for i := range rows {
		for j := range cols {
			at := chain.Site{I: i, J: j}
			move := w.Step(at, o.dice, (*buf)[:0])
			redrawn := o.dice.Redrawn()
			switch {
			case len(o.wheels) > 0:
				if err := o.finish(ctx, w, at, outcomeOf(move, redrawn, buf), buf, visit); err != nil {
					return 0, err
				}
				o.depth = 0
			case len(move) > 0 || redrawn:
				visit(outcomeOf(move, redrawn, buf), fraction.One)
			default:
				idle++
			}
			o.turns++
			if o.turns%checkEvery == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
		}
	}
	return idle, nil
}

// replay calls visit with every outcome of a step from the site, and its
// probability given the site. A redrawn step has a nil move.
func (o *odometer) replay(ctx context.Context, w chain.Walker, at chain.Site, buf *chain.Move, visit visitor) error {
	o.wheels = o.wheels[:0]
	return o.finish(ctx, w, at, o.play(w, at, buf), buf, visit)
}

// finish is replay, given the first outcome. Unless it fails, it leaves no wheels.
func (o *odometer) finish(
	ctx context.Context, w chain.Walker, at chain.Site, move chain.Move, buf *chain.Move, visit visitor,
) error {
	for outcomes := 1; ; outcomes++ {
		visit(move, o.chance(len(o.wheels)))
		o.turns++
		if o.turns%checkEvery == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			if outcomes > maxOutcomes || slices.ContainsFunc(o.wheels, func(w wheel) bool { return w.choices > maxOutcomes }) {
				return work.Limitf("one step has more than %d outcomes, too many to list", maxOutcomes)
			}
		}
		if len(o.wheels) == 0 || !o.turn() {
			return nil
		}
		move = o.play(w, at, buf)
	}
}

// play takes the step that the wheels show.
func (o *odometer) play(w chain.Walker, at chain.Site, buf *chain.Move) chain.Move {
	o.depth = 0
	move := w.Step(at, o.dice, (*buf)[:0])
	return outcomeOf(move, o.dice.Redrawn(), buf)
}

// outcomeOf returns a step's move, which is nil just if it was redrawn, and keeps its storage.
func outcomeOf(move chain.Move, redrawn bool, buf *chain.Move) chain.Move {
	if cap(move) > cap(*buf) {
		*buf = move
	}
	if redrawn {
		return nil
	}
	if move == nil {
		return (*buf)[:0]
	}
	return move
}

// turn moves the wheels to the next outcome, if there is one.
func (o *odometer) turn() bool {
	for len(o.wheels) > 0 && !o.turnLast() {
		o.wheels = o.wheels[:len(o.wheels)-1]
	}
	return len(o.wheels) > 0
}

// A Replayer gives the law of a step from one site, which the matrix sums over.
// It is for one goroutine.
type Replayer struct {
	odometer *odometer
	buf      chain.Move
}

// NewReplayer returns a replayer for any walker.
func NewReplayer() *Replayer { return &Replayer{newOdometer(), make(chain.Move, 0, 16)} }

// Outcomes calls visit for every way in which the dice can fall in the walker's
// step from the site, with its probability given the site. A redrawn step has a
// nil move. No [chain.Hold] is applied, and neither argument may be modified.
func (r *Replayer) Outcomes(
	ctx context.Context, w chain.Walker, at chain.Site, visit func(move chain.Move, p *big.Rat),
) error {
	return r.odometer.replay(ctx, w, at, &r.buf, func(move chain.Move, p fraction.Code) {
		visit(move, r.odometer.pool.Value(p))
	})
}

// Until is [Replayer.Outcomes] for a caller that stops it, by returning true. The
// walker's last step is then the one just visited, so that its move can be applied.
func (r *Replayer) Until(w chain.Walker, at chain.Site, visit func(move chain.Move, p *big.Rat) (stop bool)) {
	o := r.odometer
	o.wheels = o.wheels[:0]
	for {
		move := o.play(w, at, &r.buf)
		if visit(move, o.pool.Value(o.chance(len(o.wheels)))) || !o.turn() {
			return
		}
	}
}
