package kernel

import "github.com/oddwalk/oddwalk/internal/ints"

// MaxRanked is the most keys that [Level.Ranks] takes.
const MaxRanked = 128

// Ranks sets out[i] to how many of the first n keys are less than keys[i], for each i < n. It may overwrite the
// rest of out. It compares all pairs, which in a short list costs less than the branches that a sort mispredicts.
func (l Level) Ranks(out, keys *[MaxRanked]int32, n int) {
	const keysAtOnce = 32
	list := keys[:n]
	if l != Go {
		for i := 0; i < n; i += keysAtOnce {
			ranksAVX2(n, &list[0], &keys[i], &out[i])
		}
		return
	}
	for i := 0; i < n; i += 2 {
		first, second := keys[i], keys[i+1]
		var belowFirst, belowSecond int
		for _, other := range list {
			belowFirst += ints.Indicator(other < first)
			belowSecond += ints.Indicator(other < second)
		}
		out[i], out[i+1] = int32(belowFirst), int32(belowSecond)
	}
}
