package paths

import (
	"math"
	"math/big"
)

// A rounding turns the floating-point shares of a split into fractions that add up to 1.
type rounding struct {
	denominator int
	// numerators appends a numerator for each route to parts, which is empty.
	numerators func(parts []int, routes split, denominator int) []int
}

// fineRounding stays close to the split that the search found.
var fineRounding = rounding{1_000_000, roundSharesDown}

// simpleRoundings often hit the optimum that a search only approaches, since on a chain
// with symmetries it has shares such as 1/2 or 1/3.
var simpleRoundings = []rounding{{2, roundSharesToNearest}, {6, roundSharesToNearest}, {60, roundSharesToNearest}}

// roundSharesDown gives what is left over to the largest share, so that a route that is
// nearly unused stays so.
func roundSharesDown(parts []int, routes split, denominator int) []int {
	largest, rest := 0, denominator
	for i, c := range routes {
		parts = append(parts, int(c.share*float64(denominator)))
		rest -= parts[i]
		if c.share > routes[largest].share {
			largest = i
		}
	}
	parts[largest] += rest
	return parts
}

// roundSharesToNearest rounds the partial sums of the shares, which keeps their total.
func roundSharesToNearest(parts []int, routes split, denominator int) []int {
	sum, given := 0.0, 0
	for _, c := range routes[:len(routes)-1] {
		sum += c.share
		due := min(denominator, int(math.Round(sum*float64(denominator))))
		parts = append(parts, due-given)
		given = due
	}
	return append(parts, denominator-given)
}

// scheme returns the search's splits as a scheme.
func (s *search) scheme(r rounding) Scheme {
	p, g, splits := s.p, s.network, s.splits
	newRouter := func() router {
		var demands []demand
		var arcs []int32
		var parts []int
		from, k, share := int32(-1), 0, nat{0}
		return func(x, y int32, visit func([]int32, nat)) error {
			if x != from {
				from = x
				k = 0
				demands = p.demands(x, demands)
			}
			for demands[k].to != y { // they are mostly asked for in order
				k = (k + 1) % len(demands)
			}
			routes := splits[x][k]
			parts = r.numerators(parts[:0], routes, r.denominator)
			for i, c := range routes {
				if parts[i] > 0 {
					share[0] = big.Word(parts[i])
					arcs = g.arcsAt(append(arcs[:0], c.places...))
					visit(arcs, share)
				}
			}
			return nil
		}
	}
	return Scheme{bestName, func(*Problem) (plan, error) {
		return plan{shares: big.NewInt(int64(r.denominator)), newRouter: newRouter}, nil
	}}
}
