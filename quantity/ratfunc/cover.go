package ratfunc

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Part is a range, and the result that a computation has throughout it.
type Part[T any] struct {
	Range
	Result T
}

// Cover splits a range into open intervals and points, in ascending order, on each of which a
// computation takes the same branches, and returns its result on each. The computation must depend
// on the parameter only through its trace. Cover refuses to make more than the given number of parts.
func Cover[T any](ctx context.Context, r Range, most int, compute func(*Trace) (T, error)) ([]Part[T], error) {
	c := &cover[T]{whole: r, compute: compute, roots: map[string][]quantity.Quantity{}}
	pending := []Range{r}
	if !r.IsPoint() {
		pending = []Range{{From: r.From, To: r.To}}
		if r.FromIncluded {
			pending = append(pending, Point(r.From))
		}
		if r.ToIncluded {
			pending = append(pending, Point(r.To))
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if len(c.parts)+len(pending) > most {
			return nil, work.Limitf("the interval would have to be split into more than %d parts", most)
		}
		left, err := c.take(ctx, pending[0])
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		pending = append(pending, left...)
	}
	slices.SortFunc(c.parts, func(a, b Part[T]) int {
		switch {
		case a.From.IsNull() || !b.From.IsNull() && less(a.From, b.From):
			return -1
		case b.From.IsNull() || less(b.From, a.From) || b.FromIncluded:
			return 1
		}
		return -1
	})
	return c.parts, nil
}

type cover[T any] struct {
	whole   Range
	compute func(*Trace) (T, error)
	parts   []Part[T]
	roots   map[string][]quantity.Quantity // of each polynomial, in the whole range
}

// take makes a part of a point, or of as much of an open interval as one run of the
// computation covers. It returns what is left.
func (c *cover[T]) take(ctx context.Context, r Range) (left []Range, err error) {
	t := At(r.From)
	if !r.FromIncluded {
		t.at = quantity.Rat(r.Inside())
		t.alone = false
	}
	result, err := c.compute(t)
	switch {
	case t.lost != nil && err != nil && !work.Stopped(err):
		return nil, Opaque(t.lost.Error() + ": " + err.Error())
	case t.lost != nil || err != nil:
		return nil, cmp.Or(err, t.lost)
	}
	if t.alone {
		c.parts = append(c.parts, Part[T]{r, result})
		return nil, nil
	}
	for _, q := range t.asked {
		if q.sign == 0 {
			return []Range{{From: r.From, To: t.at}, {From: t.at, To: r.To}, Point(t.at)}, nil
		}
	}
	covered := r
	var cutBelow, cutAbove bool
	for _, key := range slices.Sorted(maps.Keys(t.asked)) {
		if _, known := c.roots[key]; !known {
			if c.roots[key], err = rootsIn(ctx, t.asked[key].Primitive(), c.whole); err != nil {
				return nil, err
			}
		}
		for _, root := range c.roots[key] {
			switch {
			case !covered.Contains(root):
			case less(root, t.at):
				covered.From, cutBelow = root, true
			default:
				covered.To, cutAbove = root, true
			}
		}
	}
	c.parts = append(c.parts, Part[T]{covered, result})
	if cutBelow {
		left = append(left, Range{From: r.From, To: covered.From}, Point(covered.From))
	}
	if cutAbove {
		left = append(left, Range{From: covered.To, To: r.To}, Point(covered.To))
	}
	return left, nil
}

// rootsIn returns the roots of a primitive polynomial that lie strictly between the ends of a range.
func rootsIn(ctx context.Context, p poly.Poly, r Range) ([]quantity.Quantity, error) {
	if lacksRoots(p, r.From.Lower(), r.To.Upper()) {
		return nil, nil
	}
	factors, err := p.Factors(ctx)
	if err != nil {
		return nil, err
	}
	var roots []quantity.Quantity
	for _, f := range factors {
		if f.Degree() == 1 {
			roots = append(roots, quantity.Rat(f.Root()))
			continue
		}
		if r.To.IsNull() || r.To.Upper().Sign() > 0 {
			roots = appendPositiveRoots(ctx, roots, f.Poly, quantity.Int(1))
		}
		if r.From.IsNull() || r.From.Lower().Sign() < 0 {
			roots = appendPositiveRoots(ctx, roots, f.Scale(big.NewRat(-1, 1)), quantity.Int(-1))
		}
	}
	inside := Range{From: r.From, To: r.To}
	return slices.DeleteFunc(roots, func(root quantity.Quantity) bool { return !inside.Contains(root) }), ctx.Err()
}

// appendPositiveRoots appends the positive roots of p, each times a factor.
func appendPositiveRoots(
	ctx context.Context, roots []quantity.Quantity, p poly.Poly, factor quantity.Quantity,
) []quantity.Quantity {
	for in := range p.PositiveRoots(ctx, false) {
		roots = append(roots, quantity.Root(p, in.Lo, in.Hi).Mul(factor))
	}
	return roots
}

// lacksRoots reports whether Descartes' rule of signs shows that p has no root strictly between
// lo and hi, each of which is nil if infinite. That spares most polynomials their factorisation.
func lacksRoots(p poly.Poly, lo, hi *big.Rat) bool {
	if lo == nil {
		return false
	}
	p = p.Shift(new(big.Rat).Neg(lo))
	if hi != nil { // map (0, hi − lo) onto (0, ∞)
		width := new(big.Rat).Sub(hi, lo)
		p = p.Scale(width.Inv(width)).Reverse().Shift(big.NewRat(-1, 1))
	}
	return p.Variations() == 0
}

// Join returns the union of the parts, in ascending order, whose results pass a test, as
// ranges that do not touch. The parts must have no gaps between them.
func Join[T any](parts []Part[T], test func(T) bool) []Range {
	var joined []Range
	touches := false
	for _, p := range parts {
		passes := test(p.Result)
		switch {
		case passes && touches:
			last := &joined[len(joined)-1]
			last.To, last.ToIncluded = p.To, p.ToIncluded
		case passes:
			joined = append(joined, p.Range)
		}
		touches = passes
	}
	return joined
}
