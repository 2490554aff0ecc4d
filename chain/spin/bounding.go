package spin

import (
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/cftp"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// spinBounds is the bounding chain for the Ising model.
//
// A sweep visits the vertices in order, and makes each + if a uniform number is below its chance
// of that. The chance is monotone in the sum of the neighbours' spins, so the number is compared
// with the chances at the two ends of the range of that sum. For a ferromagnet this is the
// monotone coupling.
type spinBounds struct {
	*Ising
	chances   []float64 // of +, by the sum of the neighbours plus Δ
	spin      []int8    // by vertex: +1, −1, or 0 if it is undecided
	undecided int
}

func (c *Ising) newSpinBounds() cftp.Bounds {
	degree := c.graph.MaxDegree()
	b := &spinBounds{Ising: c, spin: chain.Padded[int8](c.graph.N)}
	odds, _ := c.odds.Float64()
	for pull := -degree; pull <= degree; pull++ {
		b.chances = append(b.chances, 1/(1+math.Pow(odds, float64(pull))))
	}
	return b
}

func (b *spinBounds) Reset() {
	clear(b.spin)
	b.undecided = len(b.spin)
}

func (b *spinBounds) Sweep(dice *chain.Dice) chain.Budget {
	b.undecided = 0
	for v := range b.spin {
		pull, unknown := 0, 0
		for _, u := range b.graph.Neighbours(v) {
			pull += int(b.spin[u])
			unknown += int(^b.spin[u] & 1)
		}
		if b.repels {
			pull = -pull
		}
		shared := dice.Fork()
		switch {
		case b.isPlus(shared, pull-unknown):
			b.spin[v] = 1
		case unknown == 0 || !b.isPlus(shared, pull+unknown):
			b.spin[v] = -1
		default:
			b.spin[v] = 0
			b.undecided++
		}
	}
	return chain.Budget(20+20*len(b.spin)+2*len(b.graph.Edges)) * time.Nanosecond
}

// isPlus is true with probability 1/(1+r^pull), where r is the smaller of B and 1/B.
func (b *spinBounds) isPlus(dice chain.Dice, pull int) bool {
	// The relative error of the power grows with its exponent.
	slack := float64(len(b.chances)+8) * 0x1p-50
	return dice.FlipNear(b.chances[pull+len(b.chances)/2], slack, func() *chain.Coin {
		power := chain.Powers(b.odds)(max(pull, -pull))
		total := new(big.Rat).Add(power, big.NewRat(1, 1))
		if pull < 0 {
			return chain.NewCoin(total.Quo(power, total))
		}
		return chain.NewCoin(total.Inv(total))
	})
}

func (b *spinBounds) Undecided() int { return b.undecided }

func (b *spinBounds) State(_ *chain.Dice, buf chain.State) chain.State {
	buf = buf[:0]
	for v, spin := range b.spin {
		if spin < 0 {
			buf = append(buf, chain.Entry{Cell: v, Value: 1})
		}
	}
	return buf
}

// colourBounds is the bounding chain for colourings (Huber 1998).
//
// A sweep visits the vertices in order. Each is offered the colours in a random order, and takes
// the first that no neighbour has. The bounds list the colours that a vertex may have. Its new list
// passes over the colours that some neighbour surely has, and ends at one that no neighbour may
// have, or when it is longer than the undecided neighbours can block.
type colourBounds struct {
	graph     *graphs.Graph
	colours   int
	lists     [][]int32 // by vertex; an empty list stands for every colour
	offered   []int32
	undecided int
	compared  int // the colours compared in this sweep
}

func (c *Colouring) newColourBounds() cftp.Bounds {
	b := &colourBounds{graph: c.graph, colours: c.colours, lists: make([][]int32, c.graph.N)}
	room := make([]int32, c.graph.N+2*len(c.graph.Edges))
	for v := range b.lists {
		longest := c.graph.Degree(v) + 1
		b.lists[v], room = room[:0:longest], room[longest:]
	}
	return b
}

func (b *colourBounds) Reset() {
	for v := range b.lists {
		b.lists[v] = b.lists[v][:0]
	}
	b.undecided = len(b.lists)
}

func (b *colourBounds) Sweep(dice *chain.Dice) chain.Budget {
	b.undecided, b.compared = 0, 0
	for v := range b.lists {
		// The number of offers depends on the bounds, so they come from dice of their own.
		b.recolour(v, dice.Fork())
		if len(b.lists[v]) != 1 {
			b.undecided++
		}
	}
	return chain.Budget(20+40*len(b.lists)+3*b.compared) * time.Nanosecond
}

func (b *colourBounds) recolour(v int, dice chain.Dice) {
	neighbours := b.graph.Neighbours(v)
	blockers := 0
	for _, u := range neighbours {
		if len(b.lists[u]) != 1 {
			blockers++
		}
	}
	list := b.lists[v][:0]
	for b.offered = b.offered[:0]; len(list) <= blockers && len(b.offered) < b.colours; {
		colour := int32(dice.Pick(b.colours))
		b.compared += 2 + len(b.offered)/2
		if slices.Contains(b.offered, colour) {
			continue
		}
		b.offered = append(b.offered, colour)
		surely, possibly := b.blocked(neighbours, colour)
		if !surely {
			list = append(list, colour)
		}
		if !possibly {
			break
		}
	}
	b.lists[v] = list
}

// blocked reports whether one of the vertices surely has the colour, and whether one may have it.
func (b *colourBounds) blocked(vertices []int32, colour int32) (surely, possibly bool) {
	for _, u := range vertices {
		list := b.lists[u]
		b.compared += 1 + len(list)
		if len(list) == 0 || slices.Contains(list, colour) {
			if len(list) == 1 {
				return true, true
			}
			possibly = true
		}
	}
	return false, possibly
}

func (b *colourBounds) Undecided() int { return b.undecided }

func (b *colourBounds) State(_ *chain.Dice, buf chain.State) chain.State {
	buf = buf[:0]
	for v, list := range b.lists {
		if list[0] != 0 {
			buf = append(buf, chain.Entry{Cell: v, Value: int(list[0])})
		}
	}
	return buf
}
