package signs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
)

// randomProgram returns a program on n signs, whose weights differ by many orders of magnitude if it is wild.
func randomProgram(random *rand.Rand, n int, wild bool) *Program {
	p := &Program{Constant: random.NormFloat64(), Radius: 0.05 + random.Float64()/2}
	for i := range int32(n) {
		p.Normal = append(p.Normal, random.NormFloat64()/float64(n))
		for j := range i {
			weight := random.NormFloat64() / float64(n)
			if wild {
				weight *= math.Pow(10, -12*random.Float64())
			}
			if random.IntN(2) == 0 {
				p.Terms = append(p.Terms, Term{i, j, weight})
			}
		}
	}
	return p
}

// feasible returns F at each vector of signs that meets the constraint, by the vector's spelling.
func feasible(p *Program) map[string]float64 {
	values := map[string]float64{}
	s := make([]float64, len(p.Normal))
	for bits := 0; bits < 1<<len(s); bits += 2 {
		for i := range s {
			s[i] = float64(1 - 2*(bits>>i&1))
		}
		value := p.Constant
		for _, t := range p.Terms {
			value += t.Weight * s[t.I] * s[t.J]
		}
		if math.Abs(floats.Dot(p.Normal, s)) <= p.Radius {
			values[fmt.Sprint(s)] = value
		}
	}
	return values
}

func least(values map[string]float64) float64 {
	least := math.Inf(1)
	for _, value := range values {
		least = min(least, value)
	}
	return least
}

// The bound holds at every stage, and a listing misses nothing.
func TestAgainstAllSigns(t *testing.T) {
	tight, solvable := 0, 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := randomProgram(random, 2+random.IntN(8), seed%4 == 0)
		values := feasible(p)
		want := least(values)
		r := NewRelaxation(len(p.Normal))
		var c *Certificate
		for step := range 10 {
			r.Improve(t.Context(), p, 20*step)
			if c = r.Certify(t.Context(), p); c == nil || c.Bound > want {
				t.Fatalf("seed %d, step %d: the certificate is %v, and the least value %v", seed, step, c, want)
			}
		}
		if len(values) > 0 {
			solvable++
		}
		if c.Bound > want-0.01 {
			tight++
		}
		listed := map[string]bool{}
		complete, _ := c.Below(t.Context(), want+0.2, time.Second, func(s []float64) bool {
			listed[fmt.Sprint(s)] = true
			return true
		})
		for s, value := range values {
			if value <= want+0.2 && (!complete || !listed[s]) {
				t.Fatalf("seed %d: %s has the value %v, and was not listed", seed, s, value)
			}
		}
	}
	if 4*tight < 3*solvable {
		t.Errorf("only %d of %d bounds were near the truth", tight, solvable)
	}
}

// On a cycle of five signs that should all differ from their neighbours, vectors reach −5·cos(π/5) = −4.045.
// With triangles they do no better than signs, at −3.
func oddCycle(t *testing.T) (*Program, *Relaxation) {
	t.Helper()
	p := &Program{Normal: make([]float64, 5), Radius: 1}
	for i := range int32(5) {
		p.Terms = append(p.Terms, Term{i, (i + 1) % 5, 1})
	}
	r := NewRelaxation(5)
	for range 20 {
		r.Improve(t.Context(), p, 200)
	}
	return p, r
}

func TestTrianglesCloseAnOddCycle(t *testing.T) {
	p, r := oddCycle(t)
	if bound := r.Certify(t.Context(), p).Bound; bound > -3 || bound < -3.001 {
		t.Errorf("the bound is %v, want −3", bound)
	}
}

func TestABoundThatIsTooHighIsRejected(t *testing.T) {
	p, r := oddCycle(t)
	c := r.Certify(t.Context(), p)
	// To lower the shift raises the bound that is claimed, here to a millionth above the truth.
	shift := c.shift - (-3+1e-6-c.Bound)/floats.Sum(c.degree)
	if wrong := c.certify(t.Context(), shift, c.order); wrong != nil {
		t.Errorf("the bound %v was proved, though −3 is attained", wrong.Bound)
	}
}

func TestAListingKeepsToItsBudget(t *testing.T) {
	p, r := oddCycle(t)
	if complete, _ := r.Certify(t.Context(), p).Below(t.Context(), 5, 100, func([]float64) bool { return true }); complete {
		t.Error("16 vectors were listed in 100 ns")
	}
}

func TestFixedKeepsTrianglesValid(t *testing.T) {
	_, r := oddCycle(t)
	for _, triangle := range r.Fixed(2, -1).triangles {
		if !slices.IsSorted(triangle.index[:]) || triangle.index[0] == triangle.index[1] || triangle.index[2] > 3 {
			t.Errorf("the triangle %v is not on three of four signs", triangle)
		}
	}
}
