package hardcore

import (
	"fmt"
	"math/big"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// Local is a chain that inserts, deletes or slides at one site.
type Local struct {
	model
	rule    rule
	chances chances
}

// chances gives the probabilities of a rule's three moves, as functions of the fugacity.
// One above 1 stands for 1.
type chances func(fugacity ratfunc.Func) (insert, remove, slide ratfunc.Func)

// rule chooses a site. If it is held, it is deleted; if nothing blocks it, it is
// inserted; if one held site blocks it, that one slides onto it. Each happens
// with its own probability.
type rule struct {
	insert, delete, slide *chain.Coin
	// least is the size at which deleting stops.
	least int
}

// slides reports whether a slide is possible. Coin.Chance would round a tiny one to 0.
func (r *rule) slides() bool { return *r.slide != *chain.NewCoin(new(big.Rat)) }

// What a site finds, if not the one held site that blocks it.
const (
	unblocked = -1
	crowded   = -2
)

// step is the rule at a site. A held site is its own blocker. Many sites are crowded, and
// this much is inlined, so that they cost no further call.
func (r *rule) step(site, blocker, size int, dice *chain.Dice, move chain.Move) chain.Move {
	if blocker == crowded {
		return move
	}
	return r.act(site, blocker, size, dice, move)
}

func (r *rule) act(site, blocker, size int, dice *chain.Dice, move chain.Move) chain.Move {
	switch blocker {
	case site:
		if size > r.least && dice.Flip(r.delete) {
			move = append(move, chain.Entry{Cell: site, Value: -1})
		}
	case unblocked:
		if dice.Flip(r.insert) {
			move = append(move, chain.Entry{Cell: site, Value: 1})
		}
	default:
		if dice.Flip(r.slide) {
			move = append(move, chain.Entry{Cell: blocker, Value: -1}, chain.Entry{Cell: site, Value: 1})
		}
	}
	return move
}

// Sites implements [chain.Chain].
func (c *Local) Sites() (rows, cols int) {
	sites, _ := c.Space().Cells()
	return sites, 1
}

// NewWalker implements [chain.Chain].
func (c *Local) NewWalker() chain.Walker { return c.localWalker(c.rule) }

func one() *big.Rat { return big.NewRat(1, 1) }

func checkFugacity(fugacity *big.Rat) error {
	if fugacity.Sign() <= 0 {
		return fmt.Errorf("the fugacity must be positive, not %s", fugacity.RatString())
	}
	return nil
}

func newLocal(m model, fugacity *big.Rat, of chances) (*Local, error) {
	c := &Local{model: m, chances: of}
	if err := c.Vary(nil, ratfunc.Const(fugacity)); err != nil {
		return nil, err
	}
	return c, nil
}

// Vary makes the coins functions of a parameter, given the fugacity as one. It must be called
// before the chain is used, and the chain's own fugacity must be the value at the trace.
func (c *Local) Vary(t *ratfunc.Trace, fugacity ratfunc.Func) error {
	if t.Sign(fugacity) <= 0 {
		return checkFugacity(t.Fraction(fugacity))
	}
	insert, remove, slide := c.chances(fugacity)
	c.rule.insert = chain.VaryingCoin(t, insert)
	c.rule.delete = chain.VaryingCoin(t, remove)
	c.rule.slide = chain.VaryingCoin(t, slide)
	return nil
}

// VarySlide sets the probability of a slide to a function. It must follow [Local.Vary].
func (c *Local) VarySlide(t *ratfunc.Trace, slide ratfunc.Func) error {
	if t.Sign(slide) < 0 || t.Compare(slide, ratfunc.Int(1)) > 0 {
		return fmt.Errorf("the probability of a slide must be from 0 to 1, not %s", t.Fraction(slide).RatString())
	}
	c.rule.slide = chain.VaryingCoin(t, slide)
	return nil
}

// metropolis inserts with probability min(1,λ), deletes with min(1,1/λ) and always slides.
func metropolis(m model, fugacity *big.Rat) (*Local, error) {
	return newLocal(m, fugacity, func(fugacity ratfunc.Func) (insert, remove, slide ratfunc.Func) {
		return fugacity, fugacity.Inv(), ratfunc.Int(1)
	})
}

// heatBath inserts with probability λ/(1+λ) and deletes with 1/(1+λ). The probability of a
// slide is a function of the fugacity and of that of an insertion.
func heatBath(m model, fugacity *big.Rat, sliding func(fugacity, insert ratfunc.Func) ratfunc.Func) (*Local, error) {
	return newLocal(m, fugacity, func(fugacity ratfunc.Func) (insert, remove, slide ratfunc.Func) {
		remove = fugacity.Add(ratfunc.Int(1)).Inv()
		insert = fugacity.Mul(remove)
		return insert, remove, sliding(fugacity, insert)
	})
}

// JerrumSinclair returns the Metropolis chain on the matchings of g (Matthews
// 2008, Definition 2.25).
func JerrumSinclair(g graph.Undirected, fugacity *big.Rat) (*Local, error) {
	return metropolis(newMatchings(g, fugacity), fugacity)
}

// InsertDeleteSlide returns the heat-bath chain on the matchings of g that slides
// with the given probability (Matthews 2008, Definition 4.3). If that is nil it is
// λ/(2(λΔ+1)), as in Theorem 4.5.
func InsertDeleteSlide(g graph.Undirected, fugacity, slide *big.Rat) (*Local, error) {
	m := newMatchings(g, fugacity)
	c, err := heatBath(m, fugacity, func(fugacity, _ ratfunc.Func) ratfunc.Func {
		return fugacity.Quo(fugacity.Mul(ratfunc.Int(2 * m.graph.MaxDegree())).Add(ratfunc.Int(2)))
	})
	if err != nil || slide == nil {
		return c, err
	}
	if err := c.VarySlide(nil, ratfunc.Const(slide)); err != nil {
		return nil, err
	}
	return c, nil
}

// InsertDelete returns the heat-bath chain on the independent sets of g, which
// never slides (Matthews 2008, Definition 2.10).
func InsertDelete(g graph.Undirected, fugacity *big.Rat) (*Local, error) {
	return heatBath(newIndependentSets(g, fugacity), fugacity, func(_, _ ratfunc.Func) ratfunc.Func {
		return ratfunc.Int(0)
	})
}

// DyerGreenhill returns the chain on the independent sets of g that slides a
// quarter as often as it inserts (Matthews 2008, Definition 3.4).
func DyerGreenhill(g graph.Undirected, fugacity *big.Rat) (*Local, error) {
	return heatBath(newIndependentSets(g, fugacity), fugacity, func(_, insert ratfunc.Func) ratfunc.Func {
		return insert.Quo(ratfunc.Int(4))
	})
}

// ClawFree returns the Metropolis chain on the independent sets of g (Matthews
// 2008, Definition 5.3). It runs on any graph, but its theorems need no claw.
func ClawFree(g graph.Undirected, fugacity *big.Rat) (*Local, error) {
	return metropolis(newIndependentSets(g, fugacity), fugacity)
}

// Broder returns the uniform chain on the matchings of g that are perfect or have
// two holes (Greenhill 2013, §2.2). The graph must have a perfect matching.
func Broder(g graph.Undirected) (*Local, error) {
	m, err := newNearPerfect(graphs.From(g))
	if err != nil {
		return nil, err
	}
	c, err := metropolis(m, one())
	if err == nil {
		c.rule.least = m.graph.N/2 - 1
	}
	return c, err
}
