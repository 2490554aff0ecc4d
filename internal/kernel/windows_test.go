package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWindowsMatchTheRows(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	var finder WindowFinder
	for trial := range 200 {
		n := 8 + r.IntN(100)
		a := SparseRows{Offsets: []int{0}, Values: []float64{3, -2, 5, 7, -1, 4}[:1+trial%6]}
		shifts := r.Perm(n)[:r.IntN(n)]
		for x := range n {
			for y := range n {
				if shift := (y - x + n) % n; slices.Contains(shifts, shift) && r.IntN(4) > 0 {
					a.Targets = append(a.Targets, int32(y))
					a.Codes = append(a.Codes, uint8((shift+r.IntN(9)/8)%len(a.Values)))
				}
			}
			a.Offsets = append(a.Offsets, len(a.Targets))
		}
		lo := r.IntN(n - 7)
		hi := lo + (n-lo)/8*8
		v, holds, w := randomView(r, 1, n, false).Row(0), randomView(r, 1, n, false).Row(0), randomView(r, 1, n, false).Row(0)
		want := slices.Clone(w)
		Go.RowsTimes(want[lo:hi], &a, lo, v)
		for x := lo; x < hi; x++ {
			want[x] = 2*(want[x]+holds[x]*v[x]) - 3*w[x]
		}
		for _, level := range Levels() {
			got := slices.Clone(w)
			finder.Windows(level, &a, lo, hi).Times(got, holds, v, 2, -3)
			if !slices.Equal(got, want) {
				t.Fatalf("%v: got %v, want %v", level, got, want)
			}
		}
	}
}
