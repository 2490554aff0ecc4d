package permutation

// These tests take the rows and columns in the order given, and cost time linear
// in the number of rows.

// Convex reports whether every row is an interval, and none is empty (Matthews
// 2008, condition (6.1)).
func (r *Restrictions) Convex() bool {
	for row := range r.Len() {
		if len(r.row(row)) != 1 {
			return false
		}
	}
	return true
}

// Biconvex reports whether every row and every column is an interval (Matthews
// 2008, Definition 6.7).
//
// A run of rows begins in a column wherever a row has it and the row above does
// not. The columns are intervals if each has just one such beginning, so the
// search ends after at most n of them.
func (r *Restrictions) Biconvex() bool {
	if !r.Convex() {
		return false
	}
	begun := make([]bool, r.Len())
	count := 0
	above := run{0, -1}
	for _, row := range r.runs {
		for col := row.lo; col <= row.hi; col++ {
			switch {
			case above.lo <= col && col <= above.hi:
				col = above.hi
			case begun[col]:
				return false
			default:
				begun[col] = true
				count++
			}
		}
		above = row
	}
	return count == r.Len()
}

// Monotone reports whether the rows are intervals neither of whose ends ever moves
// left (Matthews 2008, conditions (6.3) and (6.4)).
func (r *Restrictions) Monotone() bool {
	if !r.Convex() {
		return false
	}
	for i, row := range r.runs[1:] {
		if above := r.runs[i]; row.lo < above.lo || row.hi < above.hi {
			return false
		}
	}
	return true
}

// LeftAligned reports whether every row is an interval that begins at the first
// column (Matthews 2008, §6.6). Their lengths may come in any order.
func (r *Restrictions) LeftAligned() bool {
	for _, row := range r.runs {
		if row.lo != 0 {
			return false
		}
	}
	return r.Convex()
}
