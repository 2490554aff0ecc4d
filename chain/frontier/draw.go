package frontier

import (
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// A Drawer draws configurations with probability proportional to λ^size, exactly,
// from diagrams of matchings or of independent sets. Where holes are limited λ must be
// 1, so that each Z below is 0 or at least 1. It is for one goroutine.
//
// Unless the configurations are few, it follows a path from the root. At a node with
// partition function Z, the site is taken with probability p = λ·Z′/Z, where Z′ is
// that of the node that follows. So each configuration is one fall of the dice.
//
// The partition functions are computed in floating point, and again in integers only
// if the dice fall too near p to tell, or if they are fated. The terms are positive
// and each Z is at least 1, so a layer adds three roundings to the relative error,
// and underflow next to nothing. After s sites p is thus within (6s+4)·2⁻⁵³, and
// 8(s+1)·2⁻⁵³ covers the terms of higher order. No Z is larger than the root's, so
// that one shows any overflow, which leaves everything to the integers.
type Drawer struct {
	fugacity *big.Rat
	rounded  float64
	// function is the fugacity as a function of a parameter. It is constant unless there is a trace.
	function ratfunc.Func
	trace    *ratfunc.Trace

	// What was computed for recent diagrams and bans. All is forgotten when it fills.
	laws   []law
	index  map[lawKey]int
	floats []float64
	bans   []bool
	last   *law // nil when drawing from the menu
	menu   menu
}

// maxRemembered is the number of partition functions past which a Drawer forgets.
const maxRemembered = 1 << 19

type lawKey struct {
	diagram *Diagram
	hash    uint64
}

// A law holds the partition functions of a diagram under one set of bans.
type law struct {
	diagram *Diagram
	banned  []bool
	z       []float64
	slack   float64
	exact   []big.Int
	varying []ratfunc.Func // in place of exact, if the drawer has a trace
	coins   []*chain.Coin
}

// NewDrawer returns a drawer for a positive fugacity.
func NewDrawer(fugacity *big.Rat) *Drawer { return NewVaryingDrawer(nil, ratfunc.Const(fugacity)) }

// NewVaryingDrawer is [NewDrawer] for a fugacity that is a function of a parameter.
func NewVaryingDrawer(t *ratfunc.Trace, fugacity ratfunc.Func) *Drawer {
	w := &Drawer{fugacity: t.Fraction(fugacity), function: fugacity, trace: t, index: map[lawKey]int{}}
	w.rounded, _ = w.fugacity.Float64()
	return w
}

// Choose sets the diagram to draw from, and the places in its Sites that are banned.
func (w *Drawer) Choose(d *Diagram, banned []bool) {
	if d.few != nil {
		w.last = nil
		w.menu.fill(d.few, banned, w.trace, w.function)
		return
	}
	key := lawKey{diagram: d}
	for _, ban := range banned {
		key.hash *= 0x9e3779b97f4a7c15
		if ban {
			key.hash += 1 + key.hash>>32
		}
	}
	if i, ok := w.index[key]; ok && slices.Equal(w.laws[i].banned, banned) {
		w.last = &w.laws[i]
		return
	}
	if len(w.floats)+d.Nodes() > maxRemembered {
		clear(w.index)
		clear(w.laws)
		w.laws = w.laws[:0]
		w.floats = w.floats[:0]
		w.bans = w.bans[:0]
	}
	floats, bans := len(w.floats), len(w.bans)
	w.floats = slices.Grow(w.floats, d.Nodes())[:floats+d.Nodes()]
	w.bans = append(w.bans, banned...)
	w.index[key] = len(w.laws)
	w.laws = append(w.laws, law{diagram: d, banned: w.bans[bans:], z: w.floats[floats:]})
	w.last = &w.laws[len(w.laws)-1]
	w.last.round(w.rounded)
}

func (l *law) round(fugacity float64) {
	d, z := l.diagram, l.z
	z[0] = 0
	for end := len(d.forks); end < len(z); end++ {
		z[end] = 1
	}
	for place, banned := range slices.Backward(l.banned) {
		weight := fugacity
		if banned {
			weight = 0
		}
		forks := d.forks[d.first[place]:d.first[place+1]]
		layer := z[d.first[place]:][:len(forks)]
		for i, f := range forks {
			layer[i] = z[f.skip] + weight*z[f.take]
		}
	}
	l.slack = math.Inf(1)
	if z[root] < math.MaxFloat64 {
		l.slack = float64(len(d.Sites)+1) * 0x1p-50
	}
}

// Draw appends to taken the places of the sites of one configuration, ascending.
func (w *Drawer) Draw(dice *chain.Dice, taken []int32) []int32 {
	if w.last == nil {
		return w.menu.draw(dice, taken)
	}
	l, node := w.last, int32(root)
	forks := l.diagram.forks
	for place, banned := range l.banned {
		f := forks[node]
		exact := func() *chain.Coin { return w.coin(node) }
		if f.take != 0 && !banned && dice.FlipNear(w.rounded*l.z[f.take]/l.z[node], l.slack, exact) {
			taken = append(taken, int32(place))
			node = f.take
		} else {
			node = f.skip
		}
	}
	return taken
}

func (w *Drawer) coin(node int32) *chain.Coin {
	l := w.last
	if w.trace != nil {
		return w.varyingCoin(node)
	}
	if l.exact == nil {
		l.exact = l.diagram.sums(w.fugacity.Num(), w.fugacity.Denom(), l.banned, nil)
		l.coins = make([]*chain.Coin, len(l.z))
	}
	if l.coins[node] == nil {
		taking := new(big.Int).Mul(w.fugacity.Num(), &l.exact[l.diagram.forks[node].take])
		l.coins[node] = chain.NewCoin(new(big.Rat).SetFrac(taking, &l.exact[node]))
	}
	return l.coins[node]
}

// varyingCoin is coin, with the partition functions as functions of the parameter.
func (w *Drawer) varyingCoin(node int32) *chain.Coin {
	l, d := w.last, w.last.diagram
	if l.varying == nil {
		l.varying = make([]ratfunc.Func, len(l.z))
		l.coins = make([]*chain.Coin, len(l.z))
		for end := len(d.forks); end < len(l.z); end++ {
			l.varying[end] = ratfunc.Int(1)
		}
		for place, banned := range slices.Backward(l.banned) {
			for at := d.first[place]; at < d.first[place+1]; at++ {
				l.varying[at] = l.varying[d.forks[at].skip]
				if !banned {
					l.varying[at] = l.varying[at].Add(w.function.Mul(l.varying[d.forks[at].take]))
				}
			}
		}
	}
	if l.coins[node] == nil {
		l.coins[node] = chain.VaryingCoin(w.trace, w.function.Mul(l.varying[d.forks[node].take]).Quo(l.varying[node]))
	}
	return l.coins[node]
}
