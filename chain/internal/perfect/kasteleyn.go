package perfect

import (
	"context"
	"iter"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/planar"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxEntries bounds the residues that are held at once.
const maxEntries = 1 << 27

// A kasteleyn is the elimination of a planar graph's Kasteleyn matrix, region by region, modulo primes.
//
// This is the multifrontal method. A region's front is the sum of what its parts left over. The inside
// vertices are eliminated from it as far as they can be, and the rest is left over in turn: the
// boundary, and those inside vertices that found no pivot. One prime chooses the pivots for all.
type kasteleyn struct {
	g         *graphs.Graph
	reversed  []bool // the Pfaffian orientation
	regions   []region
	fronts    []front
	fields    iter.Seq[modular.Field]
	primeBits float64 // every prime is above 2^primeBits
}

// A front is the layout of a region's matrix.
type front struct {
	vertices []int32 // those that are eliminated, then the other inside ones, then the boundary
	pivots   int     // how many are eliminated
	places   []int32 // where the vertices that are left over stand in the parent's front
	parent   int32
}

func (f *front) leftOver() []int32 { return f.vertices[f.pivots:] }

// A remnant is what a region leaves over, modulo one prime. For any set T on its boundary, the factor
// times the Pfaffian on T and the inside vertices left over is, up to a sign that is the same for all
// primes, the number of ways in which the region matches T and all that is inside.
type remnant struct {
	skew
	factor uint64
}

// errTooLarge refuses a planar graph.
var errTooLarge = work.Exceeded(work.Effort, 0, "the planar graph is too large for its Pfaffian")

// newKasteleyn plans the elimination for a connected graph with a perfect matching.
// It returns nil if the graph is not planar.
func newKasteleyn(ctx context.Context, g *graphs.Graph, budget chain.Budget) (*kasteleyn, error) {
	embedding, ok := planar.Embed(g)
	if !ok {
		return nil, nil
	}
	k := &kasteleyn{g: g, reversed: embedding.Kasteleyn(), fields: modular.Fields(), primeBits: modular.Bits - 1}
	bits := 0.0
	for v := range g.N {
		bits += vertexBits(g, v)
	}
	primes := float64(k.primes(bits))
	if primes*float64(g.N)*vertexCost > float64(budget) {
		return nil, errTooLarge
	}
	var err error
	k.regions, err = mergeRegions(ctx, g, min(maxEntries, float64(budget)/primes))
	if err != nil {
		return nil, err
	}
	if k.regions == nil {
		return nil, errTooLarge
	}
	if err := k.choosePivots(ctx); err != nil {
		return nil, err
	}
	if k.countCost() > float64(budget) {
		return nil, errTooLarge
	}
	return k, nil
}

// primes returns how many are enough to tell apart the integers of so many bits and either sign.
func (k *kasteleyn) primes(bits float64) int { return int((bits+2)/k.primeBits) + 1 }

func (k *kasteleyn) root() int { return len(k.regions) - 1 }

// vertexCost is the nanoseconds of bookkeeping for each vertex and prime.
const vertexCost = 400

// countCost is in nanoseconds.
func (k *kasteleyn) countCost() float64 {
	cost := float64(k.g.N) * vertexCost
	for _, f := range k.fronts {
		order := float64(len(f.vertices))
		cost += order * order * (1 + float64(f.pivots)/3)
	}
	return cost * float64(k.primes(k.regions[k.root()].bits))
}

// choosePivots lays out the fronts, by an elimination modulo the first prime.
func (k *kasteleyn) choosePivots(ctx context.Context) error {
	var first field
	for f := range k.fields {
		first = newField(f)
		break
	}
	k.fronts = make([]front, len(k.regions))
	remnants := k.edgeRemnants(first)
	place := make([]int32, k.g.N)
	locate := func(r int) {
		for i, v := range k.fronts[r].vertices {
			place[v] = int32(i)
		}
		for _, part := range k.regions[r].parts {
			f := &k.fronts[part]
			f.parent, f.places = int32(r), f.places[:0]
			for _, v := range f.leftOver() {
				f.places = append(f.places, place[v])
			}
		}
	}
	// To keep the sides of a bipartite graph apart puts the zeros of each row together.
	side, bipartite := graphs.Bipartition(k.g)
	if !bipartite {
		side = make([]int8, k.g.N)
	}
	bySide := func(u, v int32) int { return int(side[u] - side[v]) }
	var sum skew
	for r, region := range k.regions {
		if err := ctx.Err(); err != nil {
			return err
		}
		f := &k.fronts[r]
		f.vertices = slices.Clone(region.inside)
		for _, part := range region.parts {
			f.vertices = append(f.vertices, k.delayed(int(part))...)
		}
		inside := len(f.vertices)
		f.vertices = append(f.vertices, region.boundary...)
		if region.parts == nil {
			continue
		}
		slices.SortStableFunc(f.vertices[:inside], bySide)
		slices.SortStableFunc(f.vertices[inside:], bySide)
		locate(r)
		k.assemble(&sum, first, r, remnants)
		f.pivots, _ = sum.eliminate(inside, f.vertices)
		remnants[r].skew = sum.corner(len(f.leftOver()))
		remnants[r].entries = slices.Clone(remnants[r].entries)
		locate(r)
	}
	return nil
}

// delayed returns the inside vertices that a region leaves over.
func (k *kasteleyn) delayed(r int) []int32 {
	left := k.fronts[r].leftOver()
	return left[:len(left)-len(k.regions[r].boundary)]
}

// edgeRemnants returns a remnant for each region, filled in for the single edges.
func (k *kasteleyn) edgeRemnants(f field) []remnant {
	remnants := make([]remnant, len(k.regions))
	forward := []uint64{1}
	backward := []uint64{f.negative(1)}
	for e, reversed := range k.reversed {
		remnants[e] = remnant{skew{f, 2, forward}, 1}
		if reversed {
			remnants[e].entries = backward
		}
	}
	return remnants
}

// assemble sets sum to the front of a region, and returns the product of its parts' factors.
// It frees their remnants.
func (k *kasteleyn) assemble(sum *skew, f field, r int, remnants []remnant) (factor uint64) {
	sum.reset(f, len(k.fronts[r].vertices))
	factor = 1
	for _, part := range k.regions[r].parts {
		sum.addAll(&remnants[part].skew, k.fronts[part].places)
		factor = f.Mul(factor, remnants[part].factor)
		remnants[part].entries = nil
	}
	return factor
}

// factorise eliminates modulo one prime, and calls keep, if there is one, with each remnant.
// It returns that of the whole graph, or false if the prime divides a pivot.
func (k *kasteleyn) factorise(f field, keep func(r int, left remnant)) (remnant, bool) {
	remnants := k.edgeRemnants(f)
	var sum skew
	for r, region := range k.regions {
		if region.parts != nil {
			factor := k.assemble(&sum, f, r, remnants)
			factor = f.Mul(factor, sum.pfaffian(k.fronts[r].pivots))
			if factor == 0 {
				return remnant{}, false
			}
			remnants[r] = remnant{sum.corner(len(k.fronts[r].leftOver())), factor}
			remnants[r].entries = slices.Clone(remnants[r].entries)
		}
		if keep != nil {
			keep(r, remnants[r])
		}
	}
	return remnants[k.root()], true
}

// eachPrime calls try, on all threads, until it has succeeded once for each index below the number of
// primes that the whole graph needs. No prime is used twice.
func (k *kasteleyn) eachPrime(ctx context.Context, try func(index int, f field) bool) error {
	next, stop := iter.Pull(k.fields)
	defer stop()
	needed := k.primes(k.regions[k.root()].bits)
	for done := make([]bool, needed); slices.Contains(done, false); {
		fields := make([]field, needed)
		for i := range fields {
			if !done[i] {
				f, _ := next()
				fields[i] = newField(f)
			}
		}
		err := work.Each(ctx, needed, func(_, i int) error {
			done[i] = done[i] || try(i, fields[i])
			work.Report(ctx, "eliminating", i, needed)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A residue is a number modulo a prime.
type residue struct {
	field
	value uint64
}

// magnitude returns the least absolute value of an integer with the given residues.
func magnitude(residues []residue) *big.Int {
	if len(residues) == 1 {
		only := residues[0]
		return new(big.Int).SetUint64(min(only.value, only.negative(only.value)))
	}
	var remainders modular.Remainders
	for _, r := range residues {
		remainders.Add(r.Field, []uint64{r.value})
	}
	return remainders.Values[0].Abs(remainders.Values[0])
}

// count returns the number of perfect matchings.
func (k *kasteleyn) count(ctx context.Context) (*big.Int, error) {
	residues := make([]residue, k.primes(k.regions[k.root()].bits))
	err := k.eachPrime(ctx, func(i int, f field) bool {
		whole, ok := k.factorise(f, nil)
		if ok {
			residues[i] = residue{f, f.Mul(whole.factor, whole.pfaffian(whole.order))}
		}
		return ok
	})
	if err != nil {
		return nil, err
	}
	return magnitude(residues), nil
}
