package sample

import (
	"math"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
)

// A watch follows every cell of the state along several runs. An observable of the whole
// state would lose a small part that is stuck in the noise of a large part that is not.
//
// If most cells are always empty, as the pairs of a sparse graph are, they share buckets.
//
// In a dense part that is stuck, each cell may still flicker so much that its runs seem to
// agree. The sum over a cell's neighbours does not, so a cell with many has a bucket for that too.
type watch struct {
	around  [][]int32 // the cells that each of the last buckets sums
	buckets int
	shared  bool
	origin  []float64 // by bucket, a value that is taken from all, to keep them small
	runs    []record
}

// A record is what one run has shown.
type record struct {
	looks   int
	now     []float64
	tallies []tally
}

// A tally sums a bucket's values, their squares and their squared changes, and counts the changes.
type tally struct{ last, sum, squares, jumps, changes float32 }

// crowd is the fewest neighbours whose sum is watched.
const crowd = 5

func newWatch(c chain.Chain, size, runs int, typical chain.State) *watch {
	cells, _ := c.Space().Cells()
	w := &watch{buckets: cells, runs: make([]record, runs)}
	if cells > 2*size+1<<12 {
		w.buckets, w.shared = size+1<<12, true
	} else if neighbours := chain.HintsOf(c).Neighbours; neighbours != nil {
		for cell := range cells {
			if near := neighbours(cell); len(near) >= crowd {
				w.around = append(w.around, near)
			}
		}
		w.buckets += len(w.around)
	}
	w.origin = make([]float64, w.buckets)
	w.fill(w.origin, typical)
	return w
}

func (w *watch) fill(values []float64, s chain.State) {
	clear(values)
	for _, e := range s {
		bucket := uint64(e.Cell)
		if w.shared {
			x := bucket * 0x9e3779b97f4a7c15
			bucket, _ = bits.Mul64((x^x>>32)*0xd6e8feb86659fd93, uint64(w.buckets))
		}
		values[bucket] += float64(e.Value)
	}
	sums := values[w.buckets-len(w.around):]
	for i, near := range w.around {
		for _, cell := range near {
			sums[i] += values[cell]
		}
	}
}

// look adds a state of one run.
func (w *watch) look(run int, s chain.State) {
	r := &w.runs[run]
	if r.tallies == nil {
		r.now = make([]float64, w.buckets)
		r.tallies = make([]tally, w.buckets)
	}
	w.fill(r.now, s)
	for i, now := range r.now {
		t := &r.tallies[i]
		value := float32(now - w.origin[i])
		if r.looks == 0 {
			t.last = value
		}
		jump := (value - t.last) * (value - t.last)
		// A change is at least 1, and this counts it without a branch.
		changed := float32(min(math.Float32bits(jump), 1))
		*t = tally{value, t.sum + value, t.squares + value*value, t.jumps + jump, t.changes + changed}
	}
	r.looks++
}

// forget drops the looks so far.
func (w *watch) forget() {
	for r := range w.runs {
		w.runs[r].looks = 0
		clear(w.runs[r].tallies)
	}
}

// pool adds up a bucket's tallies: its squared deviations between the runs and within them, its
// squared changes, and their number.
func (w *watch) pool(bucket int) (between, within, jumps, changes float64) {
	runs := float64(len(w.runs))
	looks := float64(w.runs[0].looks)
	var sum, means, squares float64
	for r := range w.runs {
		t := &w.runs[r].tallies[bucket]
		sum += float64(t.sum)
		means += float64(t.sum) * float64(t.sum) / looks
		squares += float64(t.squares)
		jumps += float64(t.jumps)
		changes += float64(t.changes)
	}
	between = means - sum*sum/(runs*looks)
	if between < 1e-5*squares || between < 0.25 && changes == 0 {
		between = 0 // it is rounding
	}
	return between, max(0, squares-means), jumps, changes
}

// lingering returns those of the buckets whose values so many looks apart seem to be correlated, with
// no allowance for chance. A bucket that rarely changes its value matters the less, by its variance.
func (w *watch) lingering(buckets []int, lag int) []int {
	const fairCoin, most = 0.25, 0.02
	runs := float64(len(w.runs))
	looks := float64(w.runs[0].looks)
	// Below this memory, the correlation at the lag is too small whatever the variance.
	harmless := math.Pow(most, 1/float64(lag))
	return slices.DeleteFunc(buckets, func(bucket int) bool {
		between, within, jumps, _ := w.pool(bucket)
		if between+within == 0 {
			return true
		}
		memory := 1 - jumps/(2*(between+within))*looks/(looks-1)
		share := min(1, (between+within)/(runs*looks)/fairCoin)
		return memory <= harmless || share*math.Pow(memory, float64(lag)) <= most
	})
}

// judge returns the buckets that are slow: the runs disagree on them by more than chance allows,
// or they surely keep too much from one look to the next. It also returns the greatest
// correlation between successive looks that some bucket surely has.
//
// Among many buckets, chance excuses a great deal, and a slow one would pass some round by luck.
// So the suspects, which were slow in an earlier round, are excused only as one among themselves.
func (w *watch) judge(suspects map[int]bool) (slow []int, memory float64) {
	runs := float64(len(w.runs))
	looks := float64(w.runs[0].looks)
	// A rare value that lasts through k looks of one run gives a ratio of k/(1−k/looks).
	// Among so many buckets, some do last about as long as this.
	burst := min(math.Log(float64(w.buckets)*runs*looks)+2, 0.85*looks)
	limit := max(ratioLimit(len(w.runs), w.buckets), burst/(1-burst/looks))
	// A Poisson count c is from a mean above c + √(2c·doubt) + doubt with a chance below exp(−doubt).
	amongAll := math.Log(float64(w.buckets)) + 2
	amongSuspects := math.Log1p(float64(len(suspects))) + 2
	for i := range w.buckets {
		between, within, jumps, changes := w.pool(i)
		own := 0.0
		if between/(runs-1) > limit*within/(runs*(looks-1)) {
			own = 1
		} else if total := between + within; changes > 0 && total > 0 {
			doubt := amongAll
			if suspects[i] {
				doubt = amongSuspects
			}
			forgets := jumps / (2 * total) * looks / (looks - 1)
			own = 1 - forgets*(1+math.Sqrt(2*doubt/changes)+doubt/changes)
		}
		memory = max(memory, own)
		if own > maxMemory {
			slow = append(slow, i)
		}
	}
	return slow, memory
}
