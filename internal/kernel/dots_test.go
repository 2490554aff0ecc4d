package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAddPairDotsMatchesGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]float64, 5*Wide64)
	for i := range rows {
		rows[i] = random.NormFloat64()
	}
	row := func(i uint32) []float64 { return rows[i*Wide64 : (i+1)*Wide64] }
	pairs := []Pair{{0, 4}, {3, 1}, {2, 2}}
	for _, level := range Levels() {
		out := []float64{1, 1, 1}
		level.AddPairDots(out, pairs, rows)
		for k, pair := range pairs {
			if want := 1 + floats.Dot(row(pair.I), row(pair.J)); math.Abs(out[k]-want) > 1e-13 {
				t.Errorf("%v: pair %v gave %v, want %v", level, pair, out[k], want)
			}
		}
	}
}
