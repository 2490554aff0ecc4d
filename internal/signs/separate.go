package signs

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	leastViolation = 0.02 // of a triangle that is worth adding
	addedPerSign   = 10   // the most triangles that are added at once, for each sign
)

// separate adds triangles that the vectors violate. To try all of them would cost the cube of the signs. So
// it takes the pairs that are in a term or in a triangle already, finds the worst triangle on each, and adds
// those that matter most.
func (r *Relaxation) separate(p *Program) {
	n := r.vectors.n
	products := kernel.NewDense(n, n, nil)
	for panel := range r.vectors.panels() {
		v := kernel.NewDense(n, lanes, r.vectors.panel(panel))
		kernel.Best().MultiplySerial(products, 1, v, v.T())
	}
	index := newPairIndex(n)
	for _, t := range p.Terms {
		index.number(t.I, t.J)
	}
	known := make(map[triangle]bool, len(r.triangles))
	for _, t := range r.triangles {
		for k := range 3 {
			i, j, _ := t.side(k)
			index.number(i, j)
		}
		t.multiplier = 0
		known[t] = true
	}

	type candidate struct {
		triangle
		score float64
	}
	var candidates []candidate
	degree := p.degrees()
	for _, pair := range index.pairs {
		t, violation := worstTriangle(products, int(pair.I), int(pair.J))
		if violation > leastViolation && !known[t] {
			known[t] = true
			least := min(degree[t.index[0]], degree[t.index[1]], degree[t.index[2]])
			candidates = append(candidates, candidate{t, violation * math.Sqrt(least)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates[:min(len(candidates), addedPerSign*n)] {
		r.triangles = append(r.triangles, c.triangle)
	}
	r.Work += work.Budget(n*(len(index.pairs)+4*n)) * time.Nanosecond
}

// worstTriangle returns the triangle on i and j that the products violate most, and by how much.
//
// With j negated or not, the slack is 1 ± Xᵢⱼ + σ(Xᵢₖ ± Xⱼₖ), and the worse sign σ for k makes the last term
// −|Xᵢₖ ± Xⱼₖ|. If k is i or j the slack is 0, so those need not be left out.
func worstTriangle(products kernel.Dense, i, j int) (t triangle, violation float64) {
	first := products.Row(i)
	second := products.Row(j)
	between := first[j]
	sumAbove, differenceAbove := 1+between, 1-between // what |Xᵢₖ ± Xⱼₖ| must pass
	for k, a := range first {
		b := second[k]
		if math.Abs(a+b) <= sumAbove && math.Abs(a-b) <= differenceAbove {
			continue
		}
		sign := 1.0
		if math.Abs(a-b) > differenceAbove {
			sign = -1
		}
		violation = math.Abs(a+sign*b) - 1 - sign*between
		sumAbove = 1 + between + violation
		differenceAbove = 1 - between + violation
		third := int8(math.Copysign(1, -(a + sign*b)))
		t = triangle{index: [3]int32{int32(i), int32(j), int32(k)}, sign: [3]int8{1, int8(sign), third}}
	}
	return t.canonical(), violation
}
