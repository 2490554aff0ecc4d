package kernel

// SparseRows is a square matrix in compressed rows. Row x has the entries
// Offsets[x] to Offsets[x+1]−1, and entry e lies in column Targets[e]. Its value is
// Values[Codes[e]], or Values[e] if there are no codes. The assembly trusts all these indices.
type SparseRows struct {
	Offsets []int
	Targets []int32
	Codes   []uint8
	Values  []float64
}

// Value returns entry e.
func (a *SparseRows) Value(e int) float64 {
	if a.Codes != nil {
		e = int(a.Codes[e])
	}
	return a.Values[e]
}

// tailMask, read from place 4−k, has k ones and then zeros.
var tailMask = [8]float64{1, 1, 1, 1}

// RowsTimes sets out to the products of v, which must be finite, with the rows from the given one on.
//
// What costs is waiting for one running sum, and mispredicting where a row ends. So
// the assembly keeps four sums, and takes the last few entries of a row without a
// branch: it reads on into the next row, and multiplies what it finds there by 0.
func (l Level) RowsTimes(out []float64, a *SparseRows, first int, v []float64) {
	offsets := a.Offsets[first:][:len(out)+1]
	v = v[:len(a.Offsets)-1]
	fast := len(out)
	if l == Go {
		fast = 0
	}
	for fast > 0 && offsets[fast]+3 > len(a.Targets) {
		fast--
	}
	switch equal := len(a.Values) == 1; {
	case fast == 0:
	case a.Codes == nil:
		plainRowsAVX2(fast, &out[0], &offsets[0], &a.Targets[0], nil, &a.Values[0], &v[0], &tailMask[0])
	case equal:
		equalRowsAVX2(fast, &out[0], &offsets[0], &a.Targets[0], &a.Codes[0], &a.Values[0], &v[0], &tailMask[0])
	default:
		codedRowsAVX2(fast, &out[0], &offsets[0], &a.Targets[0], &a.Codes[0], &a.Values[0], &v[0], &tailMask[0])
	}
	for i := fast; i < len(out); i++ {
		var even, odd float64
		e := offsets[i]
		end := offsets[i+1]
		for ; e+1 < end; e += 2 {
			even += a.Value(e) * v[a.Targets[e]]
			odd += a.Value(e+1) * v[a.Targets[e+1]]
		}
		if e < end {
			even += a.Value(e) * v[a.Targets[e]]
		}
		out[i] = even + odd
	}
}
