package signs

import (
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A lagrangian is the augmented Lagrangian of a relaxation, as a function of the vectors. To F it adds, for
// each constraint g ≥ 0 with multiplier λ and penalty ρ, the term (max(0, λ − ρg)² − λ²)/2ρ. The number
// max(0, λ − ρg) is the constraint's next multiplier.
type lagrangian struct {
	*Program
	from    *Relaxation // whose multipliers it has
	penalty float64     // of the constraint on Normal·s

	pairs     []kernel.Pair // of vectors whose products it needs
	weights   []float64     // of each pair in F
	sides     []triangleSides
	adjacency kernel.Sparse // of the pairs. Each row also has its diagonal, with the code len(pairs)
	curvature []float64     // by vector: about its second derivative

	// What evaluate finds.
	products    []float64 // by pair
	slopes      []float64 // the derivatives by the products, and then a 0
	gradient    vectors
	multipliers []float64 // the next, by triangle
	force       float64   // the next multiplier of the constraint on Normal·s
	plain       float64   // the Lagrangian with the next multipliers and no penalty
}

// triangleSides is a triangle in terms of the pairs.
type triangleSides struct {
	pair       [3]int32
	sign       [3]float32
	multiplier float64
	penalty    float64
}

// A pairIndex numbers unordered pairs of indices, in the order in which they are met.
type pairIndex struct {
	n       int
	numbers []int32 // 1 + the number of (i, j) at i·n + j, for i < j
	pairs   []kernel.Pair
}

func newPairIndex(n int) *pairIndex { return &pairIndex{n: n, numbers: make([]int32, n*n)} }

func (x *pairIndex) number(i, j int32) int32 {
	i, j = min(i, j), max(i, j)
	number := &x.numbers[int(i)*x.n+int(j)]
	if *number == 0 {
		x.pairs = append(x.pairs, kernel.Pair{I: uint32(i), J: uint32(j)})
		*number = int32(len(x.pairs))
	}
	return *number - 1
}

func newLagrangian(p *Program, r *Relaxation) *lagrangian {
	n := r.vectors.n
	degree := p.degrees()
	l := &lagrangian{Program: p, from: r, gradient: r.vectors.clone(), curvature: p.degrees()}
	// With a smaller penalty the force would pull w to 0, where |w| has no derivative.
	l.penalty = max(30, 2*max(r.force, 0.1)/p.Radius)
	index := newPairIndex(n)
	l.weights = make([]float64, len(p.Terms)+3*len(r.triangles))
	for _, t := range p.Terms {
		l.weights[index.number(t.I, t.J)] += t.Weight
	}
	for _, t := range r.triangles {
		least := min(degree[t.index[0]], degree[t.index[1]], degree[t.index[2]])
		sides := triangleSides{multiplier: t.multiplier, penalty: least / 2}
		for k := range 3 {
			i, j, sign := t.side(k)
			sides.pair[k] = index.number(i, j)
			sides.sign[k] = float32(sign)
			l.curvature[i] += sides.penalty / 16
		}
		l.sides = append(l.sides, sides)
	}
	for i, entry := range p.Normal {
		l.curvature[i] += l.penalty * entry * entry
	}
	l.pairs = index.pairs
	l.weights = l.weights[:len(l.pairs)]
	l.products = make([]float64, len(l.pairs))
	l.slopes = make([]float64, len(l.pairs)+1)
	l.multipliers = make([]float64, len(r.triangles))
	l.adjacency = adjacencyOf(n, l.pairs)
	return l
}

// adjacencyOf returns the symmetric matrix in which each pair's code is its number.
func adjacencyOf(n int, pairs []kernel.Pair) kernel.Sparse {
	counts := make([]int, n)
	for _, pair := range pairs {
		counts[pair.I]++
		counts[pair.J]++
	}
	s := kernel.Sparse{Offsets: make([]int, n+1), Links: make([]kernel.Link, n+2*len(pairs))}
	next := make([]int, n)
	add := func(i, j uint32, code int) {
		s.Links[next[i]] = kernel.Link{Index: j, Code: uint32(code)}
		next[i]++
	}
	for i, count := range counts {
		s.Offsets[i+1] = s.Offsets[i] + count + 1
		next[i] = s.Offsets[i]
		add(uint32(i), uint32(i), len(pairs)) // the kernel allows no empty row
	}
	for code, pair := range pairs {
		add(pair.I, pair.J, code)
		add(pair.J, pair.I, code)
	}
	return s
}

// cost returns the work of one evaluation, with the step of the minimiser that goes with it.
func (l *lagrangian) cost() work.Budget {
	v := l.gradient
	return work.Budget(v.panels()*(6*len(l.pairs)+150*v.n)+5*len(l.sides)) * time.Nanosecond
}

// evaluate returns the value at some unit vectors, and sets the gradient as if their lengths were free.
func (l *lagrangian) evaluate(v vectors) float64 {
	level := kernel.Best()
	clear(l.products)
	for p := range v.panels() {
		level.AddPairDots(l.products, l.pairs, v.panel(p))
	}
	value := l.Constant + floats.Dot(l.weights, l.products)
	l.plain = value

	products, slopes := l.products, l.slopes
	copy(slopes, l.weights)
	for k := range l.sides {
		t := &l.sides[k]
		a := float64(t.sign[0])
		b := float64(t.sign[1])
		c := float64(t.sign[2])
		slack := 1 + a*products[t.pair[0]] + b*products[t.pair[1]] + c*products[t.pair[2]]
		next := positivePart(t.multiplier - t.penalty*slack)
		value += (next - t.multiplier) * (next + t.multiplier) / (2 * t.penalty)
		l.plain -= next * slack
		l.multipliers[k] = next
		slopes[t.pair[0]] -= a * next
		slopes[t.pair[1]] -= b * next
		slopes[t.pair[2]] -= c * next
	}
	for p := range v.panels() {
		level.Gather64(&l.adjacency, l.gradient.panel(p), v.panel(p), lanes, slopes, 0, 0, v.n)
	}

	// The constraint on Normal·s becomes Radius − |w| ≥ 0, where w = Σ Normal[i]·vᵢ.
	w := combination(l.Normal, v)
	length := math.Sqrt(w.dot(0, w, 0))
	l.force = positivePart(l.from.force - l.penalty*(l.Radius-length))
	l.plain -= l.force * (l.Radius - length)
	if l.force > 0 && length > 0 {
		for p := range v.panels() {
			for i, entry := range l.Normal {
				floats.AddScaled(l.gradient.part(p, i)[:], l.force*entry/length, w.part(p, 0)[:])
			}
		}
	}
	return value + (l.force-l.from.force)*(l.force+l.from.force)/(2*l.penalty)
}

// positivePart is max(0, x), with no branch to mispredict.
func positivePart(x float64) float64 { return (x + math.Abs(x)) / 2 }

// combination returns the one vector Σ factors[i]·vᵢ.
func combination(factors []float64, v vectors) vectors {
	w := vectors{1, make([]float64, lanes*v.panels())}
	for p := range v.panels() {
		for i, factor := range factors {
			floats.AddScaled(w.part(p, 0)[:], factor, v.part(p, i)[:])
		}
	}
	return w
}
