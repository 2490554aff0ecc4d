package kernel

// These make one pass over three vectors of one length, where Lanczos's method
// would otherwise make three.

// vectorPart returns how much of a length the assembly takes.
func (l Level) vectorPart(n int) int {
	if l == Go {
		return 0
	}
	return n &^ 7
}

// Dots returns w·v, w·u and v·u.
func (l Level) Dots(w, v, u []float64) (wv, wu, vu float64) {
	v, u = v[:len(w)], u[:len(w)]
	done := l.vectorPart(len(w))
	var sums [3]float64
	if done > 0 {
		dotsAVX2(done/8, &w[0], &v[0], &u[0], &sums[0])
	}
	wv, wu, vu = sums[0], sums[1], sums[2]
	for i := done; i < len(w); i++ {
		wv += w[i] * v[i]
		wu += w[i] * u[i]
		vu += v[i] * u[i]
	}
	return wv, wu, vu
}

// Subtract takes a·v and b·u from w, and returns w·w.
func (l Level) Subtract(w []float64, a float64, v []float64, b float64, u []float64) (ww float64) {
	v, u = v[:len(w)], u[:len(w)]
	done := l.vectorPart(len(w))
	if done > 0 {
		subtractAVX2(a, b, done/8, &w[0], &v[0], &u[0], &ww)
	}
	for i := done; i < len(w); i++ {
		w[i] = w[i] - a*v[i] - b*u[i]
		ww += w[i] * w[i]
	}
	return ww
}
