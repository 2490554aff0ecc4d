package kernel

import "math"

// A Link is an entry of a sparse matrix: its column, and the place of its value
// in a table that is given with each product.
type Link struct{ Index, Code uint32 }

// Sparse is a square matrix whose row i is Links[Offsets[i]:Offsets[i+1]]. No row
// may be empty. The assembly trusts every Index and Code to be in range.
type Sparse struct {
	Offsets []int
	Links   []Link
}

// A sparse matrix multiplies a dense one, stored row by row, that has one of these
// numbers of lanes (columns). The wide ones are the faster for each lane.
const (
	Narrow32 = 8
	Wide32   = 32
	Narrow64 = 4
	Wide64   = 16
)

// Gather64 sets the rows from..to-1 of dst, at least one, to those of keep·dst + S·src.
func (l Level) Gather64(s *Sparse, dst, src []float64, lanes int, values []float64, keep float64, from, to int) {
	_ = src[(len(s.Offsets)-1)*lanes-1]
	dst = dst[from*lanes : to*lanes]
	ends := s.Offsets[from+1 : to+1]
	switch {
	case l == AVX512 && lanes == Wide64:
		gatherWide64AVX512(keep, len(ends), &ends[0], &s.Links[0].Index, s.Offsets[from], &dst[0], &src[0], &values[0])
	case l == AVX2 && lanes == Wide64:
		gatherWide64AVX2(keep, len(ends), &ends[0], &s.Links[0].Index, s.Offsets[from], &dst[0], &src[0], &values[0])
	case l != Go && lanes == Narrow64:
		gatherNarrow64AVX2(keep, len(ends), &ends[0], &s.Links[0].Index, s.Offsets[from], &dst[0], &src[0], &values[0])
	default:
		gather(s, dst, src, lanes, values, keep, from)
	}
}

// Gather32 sets the rows from..to-1 of dst, at least one, to those of S·src, and
// totals to the sums of |dst[i] − centre[i]| over those rows, lane by lane.
func (l Level) Gather32(s *Sparse, dst, src []float32, lanes int, values, centre, totals []float32, from, to int) {
	_ = src[(len(s.Offsets)-1)*lanes-1]
	dst = dst[from*lanes : to*lanes]
	ends := s.Offsets[from+1 : to+1]
	centre = centre[from:to]
	totals = totals[:lanes]
	switch {
	case l == AVX512 && lanes == Wide32:
		gatherWide32AVX512(len(ends), &ends[0], &s.Links[0].Index, s.Offsets[from], &dst[0], &src[0], &values[0], &centre[0], &totals[0])
	case l == AVX2 && lanes == Wide32:
		gatherWide32AVX2(len(ends), &ends[0], &s.Links[0].Index, s.Offsets[from], &dst[0], &src[0], &values[0], &centre[0], &totals[0])
	case l != Go && lanes == Narrow32:
		gatherNarrow32AVX2(len(ends), &ends[0], &s.Links[0].Index, s.Offsets[from], &dst[0], &src[0], &values[0], &centre[0], &totals[0])
	default:
		gather(s, dst, src, lanes, values, 0, from)
		clear(totals)
		for i, middle := range centre {
			for lane, f := range dst[i*lanes:][:len(totals)] {
				totals[lane] += math.Float32frombits(math.Float32bits(f-middle) &^ (1 << 31))
			}
		}
	}
}

// gather works on four lanes at a time, so that the sums stay in registers.
func gather[F float32 | float64](s *Sparse, dst, src []F, lanes int, values []F, keep F, row int) {
	for ; len(dst) > 0; dst, row = dst[lanes:], row+1 {
		links := s.Links[s.Offsets[row]:s.Offsets[row+1]]
		for lane := 0; lane < lanes; lane += 4 {
			out := (*[4]F)(dst[lane:])
			a := keep * out[0]
			b := keep * out[1]
			c := keep * out[2]
			d := keep * out[3]
			for _, link := range links {
				f := values[link.Code]
				in := (*[4]F)(src[int(link.Index)*lanes+lane:])
				a += f * in[0]
				b += f * in[1]
				c += f * in[2]
				d += f * in[3]
			}
			*out = [4]F{a, b, c, d}
		}
	}
}
