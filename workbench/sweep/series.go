package sweep

import (
	"cmp"
	"math"
	"slices"
)

// A column keeps the series whose labels come first, and in each the sizes whose
// hashes do. So what is kept depends on the rows, and not on their order.
const (
	MaxSeries = 16  // in a column
	MaxPoints = 256 // in a series
)

// A Series follows a column against the size, for one setting of all else that varies.
type Series struct {
	Label  string  `json:"label,omitempty"` // such as "fugacity=2"
	Points []Point `json:"points"`          // ascending in X
}

// A Point has a column's extremes over the instances of one size.
type Point struct {
	X     float64 `json:"x"`
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

// addPoint adds a point to the series with the given label, if that is one to keep.
func (col *Column) addPoint(label string, p Point) {
	i, found := slices.BinarySearchFunc(col.Series, label, func(s *Series, label string) int {
		return cmp.Compare(s.Label, label)
	})
	if i == MaxSeries {
		return
	}
	if !found {
		kept := col.Series[:min(len(col.Series), MaxSeries-1)]
		col.Series = slices.Insert(kept, i, &Series{Label: label})
	}
	col.Series[i].add(p)
}

// add widens the point of the same size, or inserts a new one.
func (s *Series) add(p Point) {
	i, found := slices.BinarySearchFunc(s.Points, p.X, func(q Point, x float64) int { return cmp.Compare(q.X, x) })
	if found {
		s.Points[i].Least = min(s.Points[i].Least, p.Least)
		s.Points[i].Most = max(s.Points[i].Most, p.Most)
		return
	}
	s.Points = slices.Insert(s.Points, i, p)
	if len(s.Points) > MaxPoints {
		last := slices.MaxFunc(s.Points, func(a, b Point) int { return cmp.Compare(hash(a.X), hash(b.X)) })
		s.Points = slices.DeleteFunc(s.Points, func(q Point) bool { return q.X == last.X })
	}
}

// hash is one to one, and spreads the sizes that are kept over their whole range.
func hash(x float64) uint64 {
	h := math.Float64bits(x)
	for range 2 {
		h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	}
	return h
}
